import { FloatType, MathUtils, RedFormat, type Texture } from 'three'
import type { Ground } from '../ground/Ground.ts'
import { GROUND, type Heightfield } from '../ground/Heightfield.ts'
import { copyOut, sizeOf, tilesOf, wholeOf, type TerrainRectangle } from '../ground/rectangle.ts'
import type { Pages } from './Pages.ts'
import type { TerrainDevice } from './TerrainBackend.ts'

/**
 * A hole is stored as its stand-in height times `HOLE_SCALE`, which is exact, and which puts it past
 * `LARGEST_HEIGHT`. So holes need no texture of their own, and the first one needs no new storage.
 */
export const HOLE_SCALE = 2 ** 84
export const LARGEST_HEIGHT = 2 ** 60

/** Stand-ins are kept within these magnitudes, so that scaled they are neither too small to tell nor infinite. */
const STAND_IN = { min: 2 ** -20, max: 2 ** 40 }

/** Texels along the side of one upload, which bounds the memory that it takes. */
const UPLOAD_SIDE = 1024

function encode(field: Heightfield, area: TerrainRectangle, values: Float32Array<ArrayBuffer>): Float32Array {
  const { heights, holes, holeCount, width, min, max } = field
  copyOut(heights, width, area, values)
  if (Math.max(-min, max) > LARGEST_HEIGHT) {
    for (let i = 0; i < values.length; i++)
      values[i] = MathUtils.clamp(values[i], -LARGEST_HEIGHT, LARGEST_HEIGHT)
  }
  if (!holes || holeCount === 0) return values
  for (let row = 0, i = 0; row < area.height; row++) {
    const start = (area.row + row) * width + area.column
    for (let texel = start; texel < start + area.width; texel++, i++) {
      if (holes[texel] === GROUND) continue
      const scale = values[i] < 0 ? -HOLE_SCALE : HOLE_SCALE
      values[i] = MathUtils.clamp(Math.abs(values[i]), STAND_IN.min, STAND_IN.max) * scale
    }
  }
  return values
}

/** The heights and holes on the GPU. Pictures, shadows and picks all place their vertices by them. */
export class HeightPages {
  readonly texture: Texture
  readonly #pages: Pages
  /** By context: what it holds of the ground. */
  readonly #held = new WeakMap<object, { generation: number; version: number }>()

  constructor(pages: Pages) {
    this.#pages = pages
    this.texture = pages.createTexture(RedFormat, FloatType)
  }

  /** Uploads the rectangles that the device lacks. */
  catchUp(device: TerrainDevice, ground: Ground): void {
    const held = this.#held.get(device.context)
    const isSameGround = held?.generation === ground.generations.heights
    if (isSameGround && held.version === ground.version) return
    const { field } = ground.grids
    let buffer = new Float32Array(0)
    for (const area of isSameGround ? ground.heightChangesSince(held.version) : [wholeOf(field)]) {
      for (const tile of tilesOf(area, UPLOAD_SIDE)) {
        for (const { inGrid, inTexture } of this.#pages.partsOf(tile)) {
          const size = sizeOf(inGrid)
          if (buffer.length < size) buffer = new Float32Array(size)
          device.write(this.texture, inTexture, encode(field, inGrid, buffer.subarray(0, size)))
        }
      }
    }
    this.#held.set(device.context, { generation: ground.generations.heights, version: ground.version })
  }
}
