import { inOneStep, type Steps } from '../../tasks/steps.ts'
import { PickError } from '../../units/PickError.ts'

export function contextLost(): PickError {
  return new PickError('context-lost', 'The WebGL context is lost. Pick again once it is restored.')
}

/** A read of at most this many words takes far less than `HELD_UP_MS`, unless it has to wait. */
const MAX_SMALL_READ = 2 ** 16
const HELD_UP_MS = 8
/** A hidden tab has no frames. */
const MAX_FRAME_WAIT_MS = 250

/**
 * The contexts whose last read was held up. Chromium holds a read, even of finished work, until the newest frame
 * has been presented. Between frames, that leaves the GPU with nothing to do until the next has been issued. So
 * these read just after the app's own frame callback, when the GPU already has its next frame.
 */
const behindOnFrames = /* @__PURE__ */ new WeakSet<WebGL2RenderingContext>()

function afterFrameScript(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve)
    setTimeout(resolve, MAX_FRAME_WAIT_MS)
  })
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
      const isSignalled = (): boolean => gl.getSyncParameter(fence, gl.SYNC_STATUS) !== gl.UNSIGNALED
      const isSmall = words.length <= MAX_SMALL_READ
      if (isSmall && behindOnFrames.has(gl)) {
        do yield afterFrameScript()
        while (!isSignalled())
      } else yield isSignalled
      const start = performance.now()
      withPackBuffer(gl, buffer, () => gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, target))
      if (isSmall && performance.now() - start > HELD_UP_MS) behindOnFrames.add(gl)
      else behindOnFrames.delete(gl)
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
