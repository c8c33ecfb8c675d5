// A software driver turns each shader into machine code once for each context, which takes longer than most tests.
// So a test gets a renderer of its own, on a context that an earlier test has finished with.
import { WebGLRenderer } from 'three'
import { onTestFinished } from 'vitest'

let idleContexts: WebGL2RenderingContext[] = []

function takeIdleCanvas() {
  // The browser drops its oldest context when a page has too many.
  idleContexts = idleContexts.filter((gl) => !gl.isContextLost())
  return idleContexts.pop()?.canvas
}

function resetContext(renderer) {
  const gl = renderer.getContext()
  renderer.resetState()
  // three knows nothing of these two.
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null)
  gl.depthRange(0, 1)
  // Its older releases leave these as the last upload had them.
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false)
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false)
  gl.canvas.removeAttribute('style')
}

/**
 * A new renderer with alpha and a stencil buffer, which is disposed when the test ends. With any parameter it has a
 * new context too. A test that hides an extension needs that, since a context keeps those that were ever turned on.
 */
export function rendererForTest(parameters = {}) {
  let isReusable = Object.keys(parameters).length === 0
  const canvas = isReusable ? takeIdleCanvas() : undefined
  const renderer = new WebGLRenderer({ canvas, alpha: true, stencil: true, ...parameters })
  const gl = renderer.getContext()
  // glErrors.ts stops watching a context that was once lost.
  gl.canvas.addEventListener('webglcontextlost', () => (isReusable = false))
  onTestFinished(() => {
    if (isReusable) {
      resetContext(renderer)
      idleContexts.push(gl)
    }
    renderer.dispose()
    if (!isReusable && !gl.isContextLost()) renderer.forceContextLoss()
    renderer.domElement.remove()
  })
  return renderer
}
