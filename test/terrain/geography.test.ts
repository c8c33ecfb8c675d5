import { createTerrain } from 'pickable-scene/core'
import { Raycaster, Vector3 } from 'three'
import { expect, test } from 'vitest'
import { grid } from './grounds.ts'

const near = (pair, digits) => pair.map((value) => expect.closeTo(value, digits))

test('places follow the georeference, whatever the size, and hits carry theirs', async () => {
  // The middle of this grid is where UTM zone 19's central meridian, 69° W, meets the equator.
  const geo = { crs: 'EPSG:32619', bounds: [499_000, -500, 501_000, 500] }
  const terrain = await createTerrain({ heightmap: { ...grid(21, 11, () => 0), geo }, size: [2, 1] })
  expect(terrain.toLonLat(0, 0)).toEqual(near([-69, 0], 7))
  const northEast = terrain.toLonLat(1, -0.5)
  expect(northEast).toEqual(near([-69 + 1000 / 0.9996 / 111_319.5, 500 / 0.9996 / 110_574.3], 6))
  expect(terrain.fromLonLat(...northEast)).toEqual(near([1, -0.5], 5))
  const [hit] = new Raycaster(new Vector3(1, 9, -0.5), new Vector3(0, -1, 0)).intersectObject(terrain)
  expect(hit.terrain.lonLat).toEqual(near(northEast, 9))
  expect(terrain.getHeights({ column: 10, row: 0, width: 11, height: 6 }).geo.bounds).toEqual([
    500_000, 0, 501_000, 500,
  ])

  await terrain.update({ heightmap: grid(3, 3, () => 0) })
  expect([terrain.toLonLat(0, 0), terrain.fromLonLat(-69, 0), terrain.sample(0, 0).lonLat]).toEqual([
    null,
    null,
    null,
  ])
})
