// Counts the memory that any library asks WebGL for, by listening to the calls that allocate it.
const GL = WebGL2RenderingContext

/** By internal format. Any other that these libraries use takes four. */
const TEXEL_BYTES: Record<number, number> = { [GL.R8]: 1, [GL.RG8]: 2, [GL.RG32UI]: 8, [GL.RGBA32F]: 16 }

const BINDINGS: Record<number, number> = {
  [GL.TEXTURE_2D]: GL.TEXTURE_BINDING_2D,
  [GL.TEXTURE_2D_ARRAY]: GL.TEXTURE_BINDING_2D_ARRAY,
  [GL.ARRAY_BUFFER]: GL.ARRAY_BUFFER_BINDING,
  [GL.ELEMENT_ARRAY_BUFFER]: GL.ELEMENT_ARRAY_BUFFER_BINDING,
}

function textureBytes(levels: number, format: number, width: number, height: number, layers = 1): number {
  let texels = 0
  for (let level = 0; level < levels; level++)
    texels += Math.max(width >> level, 1) * Math.max(height >> level, 1)
  return texels * layers * (TEXEL_BYTES[format] ?? 4)
}

function listen(name: string, listener: (gl: WebGL2RenderingContext, ...args: never[]) => void): void {
  const original = Reflect.get(GL.prototype, name) as (...args: never[]) => unknown
  Reflect.set(GL.prototype, name, function (this: WebGL2RenderingContext, ...args: never[]) {
    listener(this, ...args)
    return original.apply(this, args)
  })
}

/** Gives a function that tells the bytes of the textures and buffers in the context that last made one. */
export function watchGpuBytes(): () => number {
  const contexts = new WeakMap<WebGL2RenderingContext, Map<unknown, number>>()
  let latest = new Map<unknown, number>()
  function note(gl: WebGL2RenderingContext, target: number, bytes: number): void {
    latest = contexts.get(gl) ?? new Map<unknown, number>()
    contexts.set(gl, latest)
    if (target in BINDINGS) latest.set(gl.getParameter(BINDINGS[target]), bytes)
  }
  for (const name of ['texStorage2D', 'texStorage3D'])
    listen(name, (gl, target: number, ...shape: Parameters<typeof textureBytes>) =>
      note(gl, target, textureBytes(...shape)),
    )
  listen('bufferData', (gl, target: number, data: number | ArrayBufferView) =>
    note(gl, target, typeof data === 'number' ? data : data.byteLength),
  )
  for (const name of ['deleteTexture', 'deleteBuffer'])
    listen(name, (gl, object: unknown) => contexts.get(gl)?.delete(object))
  return () => [...latest.values()].reduce((sum, bytes) => sum + bytes, 0)
}
