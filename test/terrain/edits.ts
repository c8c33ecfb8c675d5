import { Vector3 } from 'three'
import { optionsOf } from '../../src/terrain/readBack.ts'
import { TerrainObject } from '../../src/terrain/TerrainObject.ts'
import { BIOME_IDS } from './grounds.ts'

/** Options for a fresh terrain of a terrain's present data. It knows nothing of what its holes have buried. */
export function editedOptions(terrain) {
  return { ...optionsOf(TerrainObject.stateOf(terrain)), heightmap: terrain.getHeights() }
}

/** One edit of any kind, which may hang over the edge. The terrain has the textures of `randomRules`. */
export function randomEdit(terrain, random) {
  const { max } = terrain.getBounds()
  const oneOf = (list) => list[Math.floor(random() * list.length)]
  const point = () =>
    new Vector3((random() * 2.2 - 1.1) * max.x, random() * 8 - 4, (random() * 2.2 - 1.1) * max.z)
  const [{ x, z }, end] = [point(), point()]
  const place = oneOf([
    { x, z },
    { x, z },
    { x, z, to: [end.x, end.z] },
    { path: [point(), point(), point()] },
  ])
  const brush = { ...place, radius: random() ** 2 * 0.35 * max.x + 1 }
  const setHeights = () => {
    const grid = terrain.getHeights()
    const [column, row] = [grid.width, grid.height].map((side) => Math.floor(random() * side))
    const [width, height] = [grid.width - column, grid.height - row].map(
      (room) => 1 + Math.floor(random() * Math.min(room, 30)),
    )
    const data = Array.from({ length: width * height }, () => (random() < 0.1 ? NaN : random() * 3))
    return terrain.setHeights({ column, row, width, height, data })
  }
  return oneOf([
    () =>
      terrain.sculpt({ ...brush, mode: oneOf(['raise', 'lower']), amount: random() * 9, hardness: random() }),
    () => terrain.sculpt({ ...brush, mode: oneOf(['flatten', 'smooth']), amount: random() }),
    () => terrain.paint({ ...brush, texture: oneOf(['t0', 't5', 't11', null]), opacity: oneOf([1, 0.5]) }),
    () => terrain.paint({ ...brush, biome: oneOf(BIOME_IDS) }),
    () => terrain.cut({ ...brush, hole: random() < 0.6 }),
    setHeights,
  ])()
}
