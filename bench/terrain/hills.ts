import { fractal } from '../../stories/terrain/noise.ts'

export interface Hills {
  width: number
  height: number
  data: Float32Array
}

/** Fractal ground, rough down to single cells, with slopes of about 25°. Fine detail is tiled, which is quick. */
export function hills(side: number): Hills {
  const TILE = 256
  const tile = (period: number, octaves: number): Float32Array =>
    Float32Array.from({ length: TILE * TILE }, (_, i) =>
      fractal((i % TILE) / TILE, (i >> 8) / TILE, period, octaves, period),
    )
  const [broad, fine] = [tile(4, 4), tile(5, 5)]
  const at = (x: number, z: number): number => broad[(z % TILE) * TILE + (x % TILE)]
  const data = new Float32Array(side * side)
  for (let z = 0; z < side; z++) {
    for (let x = 0; x < side; x++) {
      const [column, row, u, v] = [x >> 4, z >> 4, (x & 15) / 16, (z & 15) / 16]
      const north = at(column, row) * (1 - u) + at(column + 1, row) * u
      const south = at(column, row + 1) * (1 - u) + at(column + 1, row + 1) * u
      data[z * side + x] = 200 * (north * (1 - v) + south * v) + 10 * fine[(z % TILE) * TILE + (x % TILE)]
    }
  }
  return { width: side, height: side, data }
}
