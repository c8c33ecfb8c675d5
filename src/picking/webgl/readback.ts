import { inOneStep, type Steps } from '../../tasks/steps.ts'
import { PickError } from '../../units/PickError.ts'

export function contextLost(): PickError {
  return new PickError('context-lost', 'The WebGL context is lost. Pick again once it is restored.')
}

/**
 * Starts reading the bottom left of the bound target: bytes from an RGBA8 one, words from an RGBA32UI one. The
 * steps give the pixels, and must be run. three's own reader may refuse integer formats, and waits for ever
 * on a lost context.
 */
export function startRead(
  gl: WebGL2RenderingContext,
  width: number,
  height: number,
  format: 'bytes' | 'words',
  blocking: boolean,
): Steps<Uint32Array> {
  const words = new Uint32Array(width * height * (format === 'words' ? 4 : 1))
  const target = format === 'words' ? words : new Uint8Array(words.buffer)
  const [layout, type] = format === 'words' ? [gl.RGBA_INTEGER, gl.UNSIGNED_INT] : [gl.RGBA, gl.UNSIGNED_BYTE]
  if (blocking) {
    withPackBuffer(gl, null, () => gl.readPixels(0, 0, width, height, layout, type, target))
    return inOneStep(() => words)
  }
  const buffer = gl.createBuffer()
  withPackBuffer(gl, buffer, () => {
    gl.bufferData(gl.PIXEL_PACK_BUFFER, words.byteLength, gl.STREAM_READ)
    gl.readPixels(0, 0, width, height, layout, type, 0)
  })
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)
  gl.flush()
  return finish()

  function* finish(): Steps<Uint32Array> {
    if (!fence) throw contextLost()
    try {
      yield () => gl.getSyncParameter(fence, gl.SYNC_STATUS) !== gl.UNSIGNALED
      withPackBuffer(gl, buffer, () => gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, target))
      return words
    } finally {
      gl.deleteSync(fence)
      gl.deleteBuffer(buffer)
    }
  }
}

/** The app may have a read of its own under way, with its buffer still bound. */
function withPackBuffer(gl: WebGL2RenderingContext, buffer: WebGLBuffer | null, work: () => void): void {
  const bound = gl.getParameter(gl.PIXEL_PACK_BUFFER_BINDING) as WebGLBuffer | null
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer)
  work()
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, bound)
}
