/** Waits for a later task too, since the browser refuses a restore that is asked for within the event of the loss. */
const after = (canvas, type) =>
  new Promise((resume) => canvas.addEventListener(type, () => setTimeout(resume), { once: true }))

/** Loses a WebGL context, and resolves once its listeners know. Gives a function that restores it likewise. */
export async function loseContext(gl) {
  const extension = gl.getExtension('WEBGL_lose_context')
  const lost = after(gl.canvas, 'webglcontextlost')
  extension.loseContext()
  await lost
  return async () => {
    const restored = after(gl.canvas, 'webglcontextrestored')
    extension.restoreContext()
    await restored
  }
}
