import { nextTask } from '../../tasks/steps.ts'
import { show } from '../../units/PickError.ts'
import { checkNumber } from '../check.ts'
import { throwIfAborted } from '../load/Source.ts'
import { MAX_BIOME } from '../rules/rule.ts'
import { TerrainError } from '../TerrainError.ts'
import type { TileContent, TiledTerrainOptions, TileFunction } from './options.ts'
import { toTileData, type TileData, type TileSource } from './TileSource.ts'
import { squareOf, type Tiling } from './Tiling.ts'

/** The widest tile is 4,096 of the finest across. */
const COARSEST_LEVEL = 12

function readBiomes(values: ArrayLike<number>, subject: string): TileData['biomes'] {
  const data = Uint16Array.from(values)
  const ids = new Set<number>()
  for (let i = 0; i < data.length; i++) {
    if (data[i] !== values[i])
      checkNumber(`${subject}: a biome id`, values[i], { min: 0, max: MAX_BIOME, whole: true })
    if (i === 0 || data[i] !== data[i - 1]) ids.add(data[i])
  }
  return { data, ids: [...ids] }
}

function readContent(content: TileContent, samples: number, scale: number, subject: string): TileData {
  const isPair = typeof content === 'object' && content !== null && 'heights' in content
  const { heights, biomes } = isPair ? content : { heights: content, biomes: undefined }
  for (const [name, values] of Object.entries(biomes ? { heights, biomes } : { heights })) {
    if (values?.length === samples ** 2) continue
    const got = show(values?.length ?? values)
    throw new TerrainError('invalid-option', `${subject} must have ${samples ** 2} ${name}; got ${got}.`)
  }
  return { ...toTileData(heights, samples, 0, scale), biomes: biomes && readBiomes(biomes, subject) }
}

/** An endless world, whose tiles the user's function makes. */
export function createFunctionSource(make: TileFunction, options: TiledTerrainOptions): TileSource {
  const { tileSize = 256, samples = 129, heightScale = 1 } = options
  const tiling: Tiling = {
    x: 0,
    z: 0,
    sizeX: tileSize,
    sizeZ: tileSize,
    cells: samples - 1,
    coarsestLevel: COARSEST_LEVEL,
    hasPixels: false,
  }
  return {
    tiling,
    async load(key, signal) {
      // Each call has a task of its own, so that those of a synchronous function do not add up to a long one.
      await nextTask()
      throwIfAborted(signal)
      const { minX: x, minZ: z } = squareOf(tiling, key)
      const size = tileSize * 2 ** key.level
      const subject = `The tile at (${x}, ${z}) of size ${size}`
      let content: TileContent
      try {
        content = await make({ x, z, size, samples, signal })
      } catch (cause) {
        const reason = cause instanceof Error ? cause.message : String(cause)
        throw new TerrainError('load-failed', `${subject} could not be made: ${reason}`, { cause })
      }
      return readContent(content, samples, heightScale, subject)
    },
    toLonLat: () => null,
    fromLonLat: () => null,
    georeferenceOf: () => undefined,
  }
}
