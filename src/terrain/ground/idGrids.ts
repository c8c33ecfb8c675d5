// The two grids of ids that lie over the heights: biomes and paint.
import type { Steps } from '../../tasks/steps.ts'
import { show } from '../../units/PickError.ts'
import { checkNumber, checkObject } from '../check.ts'
import type { IdMap } from '../rules/histogramFilter.ts'
import { MAX_BIOME } from '../rules/rule.ts'
import { MAX_TEXTURES } from '../rules/texture.ts'
import { TerrainError } from '../TerrainError.ts'
import { checkGrid } from './Heightfield.ts'
import type { GridSize } from './rectangle.ts'

/** A biome id for each place. It is stretched over the terrain, so it need not match the heightmap's size. */
export interface BiomeMap {
  width: number
  height: number
  /** `width × height` ids from 0 to 65535, row by row from the north-west corner. */
  data: ArrayLike<number>
}

/** Textures that win over the rules. Like a biome map, it is stretched over the terrain. */
export interface PaintMap {
  width: number
  height: number
  /** `width × height` numbers, row by row from the north-west corner: 0 for no paint, or n for `textures[n - 1]`. */
  data: ArrayLike<number>
  /** Up to 255 names of textures. */
  textures: readonly string[]
}

/** A biome map at the heightfield's texels. */
export interface BiomeGrid extends IdMap {
  /** Every id that it holds, or has held. */
  ids: readonly number[]
}

/** A paint map at the heightfield's texels. */
export interface PaintGrid extends PaintMap {
  data: Uint8Array<ArrayBuffer>
}

export function checkPaint(paint: PaintMap): void {
  checkObject('paint', paint, ['width', 'height', 'data', 'textures'])
  checkGrid('paint', paint, 1)
  const { textures } = paint
  if (Array.isArray(textures) && textures.length <= MAX_TEXTURES) return
  const message = `paint.textures must be a list of up to ${MAX_TEXTURES} names; got ${show(textures)}.`
  throw new TerrainError('invalid-option', message)
}

/** Stretches `map` over `data`, which has the size of `grid`. Returns 1 for each id that it met. */
function* resample(
  name: string,
  map: BiomeMap,
  max: number,
  { width, height }: GridSize,
  data: Uint8Array | Uint16Array,
): Steps<Uint8Array> {
  const seen = new Uint8Array(max + 1)
  const columns = Int32Array.from({ length: width }, (_, x) => ((x + 0.5) * map.width) / width)
  const copyRow = (z: number): void => {
    const row = Math.floor(((z + 0.5) * map.height) / height)
    for (let x = 0; x < width; x++) {
      const id = map.data[row * map.width + columns[x]]
      data[z * width + x] = id
      if (data[z * width + x] !== id || id > max) {
        checkNumber(`${name} at column ${columns[x]}, row ${row}`, id, { min: 0, max, whole: true })
      }
      seen[id] = 1
    }
  }
  for (let z = 0; z < height; z++) yield copyRow(z)
  return seen
}

export function* resampleBiomes(map: BiomeMap, grid: GridSize): Steps<BiomeGrid> {
  const { width, height } = grid
  const data = new Uint16Array(width * height)
  const seen = yield* resample('The biome id', map, MAX_BIOME, grid, data)
  return { width, height, data, ids: [...seen.keys()].filter((id) => seen[id]) }
}

export function* resamplePaint(map: PaintMap, grid: GridSize): Steps<PaintGrid> {
  const { width, height } = grid
  const data = new Uint8Array(width * height)
  yield* resample('The paint', map, map.textures.length, grid, data)
  return { width, height, data, textures: map.textures }
}
