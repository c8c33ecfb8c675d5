import { PickError } from '../../units/PickError.ts'
import type { Steps } from '../steps.ts'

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
    gl.readPixels(0, 0, width, height, layout, type, target)
    return finish()
  }
  const buffer = gl.createBuffer()
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer)
  gl.bufferData(gl.PIXEL_PACK_BUFFER, words.byteLength, gl.STREAM_READ)
  gl.readPixels(0, 0, width, height, layout, type, 0)
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null)
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)
  gl.flush()
  return finish({ buffer, fence })

  function* finish(queued?: { buffer: WebGLBuffer; fence: WebGLSync | null }): Steps<Uint32Array> {
    if (!queued) return words
    const { buffer, fence } = queued
    if (!fence) throw contextLost()
    try {
      yield () => gl.getSyncParameter(fence, gl.SYNC_STATUS) !== gl.UNSIGNALED
      gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer)
      gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, target)
      gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null)
      return words
    } finally {
      gl.deleteSync(fence)
      gl.deleteBuffer(buffer)
    }
  }
}
