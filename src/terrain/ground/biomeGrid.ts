import { checkNumber } from '../check.ts'
import type { IdMap } from '../rules/histogramFilter.ts'
import { MAX_BIOME } from '../rules/rule.ts'
import type { Steps } from '../steps.ts'
import { checkGrid, type Layout } from './Heightfield.ts'

/** A biome id for each place. It is stretched over the terrain, so it need not match the heightmap's size. */
export interface BiomeMap {
  width: number
  height: number
  /** `width × height` ids from 0 to 65535, row by row from the north-west corner. */
  data: ArrayLike<number>
}

/** The map's ids at the heightfield's texels. */
export function* resampleBiomes(map: BiomeMap, { width, height }: Layout): Steps<IdMap> {
  checkGrid('biome map', map, 1)
  const data = new Uint16Array(width * height)
  const columns = Int32Array.from({ length: width }, (_, x) => ((x + 0.5) * map.width) / width)
  const copyRow = (z: number): void => {
    const row = Math.floor(((z + 0.5) * map.height) / height)
    for (let x = 0; x < width; x++) {
      const id = map.data[row * map.width + columns[x]]
      data[z * width + x] = id
      if (data[z * width + x] === id) continue
      checkNumber(`The biome id at column ${columns[x]}, row ${row}`, id, {
        min: 0,
        max: MAX_BIOME,
        whole: true,
      })
    }
  }
  for (let z = 0; z < height; z++) yield copyRow(z)
  return { width, height, data }
}
