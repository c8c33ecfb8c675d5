import { UnsignedByteType, type RenderTarget } from 'three'
import type { WebGPURenderer } from 'three/webgpu'
import { PickError } from '../../units/PickError.ts'
import { glOf } from '../../webgpu/threeInternals.ts'
import { deviceOf, gpuTextureOf, withFence } from './threeInternals.ts'

/** `GPUBufferUsage.MAP_READ | COPY_DST`, and `GPUMapMode.READ`. */
const READABLE_BUFFER = 0x1 | 0x8
const MAP_TO_READ = 0x1
/** WebGPU starts each row of a copy at a multiple of this many bytes. */
const ROW_ALIGNMENT = 256

/** Texels in the GPU's order: top row first on WebGPU, and bottom row first on WebGL. */
interface Rows {
  words: Uint32Array
  /** Words from one row to the next. */
  stride: number
}

export function deviceLost(): PickError {
  return new PickError(
    'context-lost',
    'The GPU device is lost. Make a new renderer, and a new picker for it.',
  )
}

const wordsPerTexel = ({ texture }: RenderTarget): number => (texture.type === UnsignedByteType ? 1 : 4)

/** On WebGL, three looks at its fence once a frame, and never in a hidden tab. This does so by timer. */
function finished(gl: WebGL2RenderingContext): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)
  gl.flush()
  return new Promise((resolve) => {
    const look = (): void => {
      if (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) return void setTimeout(look)
      gl.deleteSync(fence)
      resolve()
    }
    setTimeout(look)
  })
}

async function readOnWebGL(
  renderer: WebGPURenderer,
  target: RenderTarget,
  width: number,
  rows: number,
): Promise<Rows> {
  const gl = glOf(renderer) as WebGL2RenderingContext
  const start = (): Promise<ArrayBufferView> =>
    renderer.readRenderTargetPixelsAsync(target, 0, 0, width, rows)
  const pixels = await withFence(renderer, () => finished(gl), start)
  return { words: new Uint32Array(pixels.buffer), stride: width * wordsPerTexel(target) }
}

/** All of the target's textures side by side, in one copy. three would take a round trip for each. */
async function readOnWebGPU(
  renderer: WebGPURenderer,
  target: RenderTarget,
  width: number,
  rows: number,
): Promise<Rows> {
  const device = deviceOf(renderer) as GPUDevice
  const rowBytes = 4 * width * wordsPerTexel(target)
  const bytesPerRow = Math.ceil((rowBytes * target.textures.length) / ROW_ALIGNMENT) * ROW_ALIGNMENT
  const buffer = device.createBuffer({ size: bytesPerRow * rows, usage: READABLE_BUFFER })
  const encoder = device.createCommandEncoder()
  target.textures.forEach((texture, at) => {
    const source = { texture: gpuTextureOf(renderer, texture) }
    encoder.copyTextureToBuffer(source, { buffer, bytesPerRow, offset: at * rowBytes }, [width, rows])
  })
  device.queue.submit([encoder.finish()])
  try {
    await buffer.mapAsync(MAP_TO_READ)
    return { words: new Uint32Array(buffer.getMappedRange().slice(0)), stride: bytesPerRow / 4 }
  } catch (error) {
    // A lost device may end a readback before it tells of its loss.
    throw error instanceof DOMException && error.name === 'AbortError' ? deviceLost() : error
  } finally {
    buffer.destroy()
  }
}

/** Whether a target with several textures can be read at once. */
export const readsSideBySide = (renderer: WebGPURenderer): boolean => !glOf(renderer)

/**
 * Reads tiles that lie one after the other, each followed by a row of its serial number. Gives each bottom row
 * first, or nothing if a number is not the one expected.
 */
export async function readTiles(
  renderer: WebGPURenderer,
  target: RenderTarget,
  { width, height }: { width: number; height: number },
  serials: number[],
): Promise<Uint32Array | undefined> {
  const isTopFirst = !glOf(renderer)
  const read = isTopFirst ? readOnWebGPU : readOnWebGL
  const { words, stride } = await read(renderer, target, width, serials.length * (height + 1))
  const rowLength = width * wordsPerTexel(target) * target.textures.length
  // A deep pass leaves the first word for ids, and has the number in the second.
  const serialAt = wordsPerTexel(target) > 1 ? 1 : 0
  const tiles = new Uint32Array(serials.length * height * rowLength)
  for (const [tile, serial] of serials.entries()) {
    const start = tile * (height + 1) * stride
    if (words[start + height * stride + serialAt] !== serial) return undefined
    for (let row = 0; row < height; row++) {
      const from = start + (isTopFirst ? height - 1 - row : row) * stride
      tiles.set(words.subarray(from, from + rowLength), (tile * height + row) * rowLength)
    }
  }
  return tiles
}
