const ERROR_NAMES = [
  'INVALID_ENUM',
  'INVALID_VALUE',
  'INVALID_OPERATION',
  'INVALID_FRAMEBUFFER_OPERATION',
  'OUT_OF_MEMORY',
] as const

/** Held weakly, so that tests for leaks can see a context go. */
const contexts = new Set<WeakRef<WebGL2RenderingContext>>()

function watch(gl: WebGL2RenderingContext): void {
  const reference = new WeakRef(gl)
  contexts.add(reference)
  // After a restore, three deletes objects of the lost context, which is an error and does no harm.
  gl.canvas.addEventListener('webglcontextlost', () => contexts.delete(reference))
}

// Node has no canvas.
if (typeof HTMLCanvasElement !== 'undefined') {
  const { prototype } = HTMLCanvasElement
  prototype.getContext = new Proxy(Reflect.get(prototype, 'getContext'), {
    apply(getContext, canvas, parameters) {
      const context = Reflect.apply(getContext, canvas, parameters)
      if (context instanceof WebGL2RenderingContext) watch(context)
      return context
    },
  })
}

/** The errors that the page's WebGL contexts have raised since the last call. */
export function takeGlErrors(): string[] {
  const errors: string[] = []
  for (const reference of contexts) {
    const gl = reference.deref()
    if (!gl || gl.isContextLost()) {
      contexts.delete(reference)
      continue
    }
    for (let code = gl.getError(); code !== gl.NO_ERROR; code = gl.getError()) {
      const name = ERROR_NAMES.find((error) => gl[error] === code)
      if (name) errors.push(`WebGL error: ${name}`)
    }
  }
  return errors
}
