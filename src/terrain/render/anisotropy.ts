export function rendererNameOf(gl: WebGL2RenderingContext): string {
  const masked = String(gl.getParameter(gl.RENDERER))
  const names = masked.startsWith('WebKit') && gl.getExtension('WEBGL_debug_renderer_info')
  return names ? String(gl.getParameter(names.UNMASKED_RENDERER_WEBGL)) : masked
}

/** On software renderers anisotropic filtering makes a frame several times slower, and Mesa's stalls for minutes. */
export function anisotropyOn(rendererName: string): number {
  return /swiftshader|llvmpipe|softpipe|basic render/i.test(rendererName) ? 1 : 8
}
