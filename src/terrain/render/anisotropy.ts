const names = /* @__PURE__ */ new WeakMap<WebGL2RenderingContext, string>()

function askName(gl: WebGL2RenderingContext): string {
  const masked = String(gl.getParameter(gl.RENDERER))
  const debugInfo = masked.startsWith('WebKit') && gl.getExtension('WEBGL_debug_renderer_info')
  return debugInfo ? String(gl.getParameter(debugInfo.UNMASKED_RENDERER_WEBGL)) : masked
}

/** A context is asked once, since the answer waits for all the commands that came before. */
export function rendererNameOf(gl: WebGL2RenderingContext): string {
  const name = names.get(gl) ?? askName(gl)
  if (!gl.isContextLost()) names.set(gl, name)
  return name
}

/** On software renderers anisotropic filtering makes a frame several times slower, and Mesa's stalls for minutes. */
export function anisotropyOn(rendererName: string): number {
  return /swiftshader|llvmpipe|softpipe|basic render/i.test(rendererName) ? 1 : 8
}
