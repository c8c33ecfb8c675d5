// Between a terrain's grid and places on Earth.
import type { Georeference } from './geo/Georeference.ts'
import { fromLonLat, toLonLat } from './geo/lonLat.ts'
import { xOf, zOf, type Layout } from './ground/Heightfield.ts'

/** The place of a column and a row, with their fractions. */
export function lonLatAt(
  geo: Georeference | undefined,
  grid: Layout,
  column: number,
  row: number,
): [longitude: number, latitude: number] | null {
  return toLonLat(geo, column / (grid.width - 1), row / (grid.height - 1))
}

/** The local x and z of a place. */
export function localOf(
  geo: Georeference | undefined,
  grid: Layout,
  longitude: number,
  latitude: number,
): [x: number, z: number] | null {
  const shares = fromLonLat(geo, longitude, latitude)
  return shares && [xOf(grid, shares[0] * (grid.width - 1)), zOf(grid, shares[1] * (grid.height - 1))]
}
