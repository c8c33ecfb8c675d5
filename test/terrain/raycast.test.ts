import { createTerrain, raycastAll, raycastAny, raycastNearest } from 'pickable-scene/core'
import { DoubleSide, Raycaster, Vector3 } from 'three'
import { expect, test } from 'vitest'
import { seeded } from '../support/random.ts'
import { grid, plainMesh, randomHills } from './grounds.ts'

const near = (vector) => vector.toArray().map((value) => expect.closeTo(value, 2))

test.each([1, 2, 3, 4, 5, 6, 7, 8])("rays equal three's on the same triangles, seed %i", async (seed) => {
  const random = seeded(seed)
  const heightmap = randomHills(seed, 2 + Math.floor(random() * 70), 2 + Math.floor(random() * 40), {
    holes: seed % 2 ? 0 : 0.04,
  })
  const size = [60, 90]
  const [terrain, mesh] = [await createTerrain({ heightmap, size }), plainMesh(heightmap, size)]
  for (const object of [terrain, mesh]) {
    object.position.set(5, -3, 2)
    object.rotation.set(0.1 * seed, seed, 0)
    object.scale.set(seed % 3 ? 1 : -1.5, 2, 0.8)
    object.updateMatrixWorld()
    if (seed > 5) object.material.side = DoubleSide
  }
  const point = (spread) =>
    mesh.localToWorld(
      new Vector3(random() - 0.5, (random() - 0.5) * 0.3, random() - 0.5).multiplyScalar(spread),
    )
  let crossings = 0
  for (let i = 0; i < 150; i++) {
    const origin = point(120)
    const raycaster = new Raycaster(
      origin,
      point(50).sub(origin).normalize(),
      i % 5 ? 0 : 20,
      i % 7 ? Infinity : 60,
    )
    const expected = raycaster.intersectObject(mesh)
    const hits = raycaster.intersectObject(terrain)
    expect(hits.map((hit) => hit.faceIndex)).toEqual(expected.map((hit) => hit.faceIndex))
    hits.forEach((hit, n) => {
      const { distance, face, point: place, uv, barycoord } = expected[n]
      expect(hit.object).toBe(terrain)
      expect(hit.distance).toBeCloseTo(distance, 2)
      expect([hit.face.a, hit.face.b, hit.face.c]).toEqual([face.a, face.b, face.c])
      expect([hit.point, hit.uv, hit.barycoord, hit.face.normal].map((vector) => vector.toArray())).toEqual(
        [place, uv, barycoord, face.normal].map(near),
      )
      expect(hit.terrain.altitude).toBeCloseTo(terrain.worldToLocal(hit.point.clone()).y, 4)
    })
    expect(raycastAll(raycaster, terrain)).toHaveLength(hits.length)
    expect(raycastNearest(raycaster, terrain)?.terrain).toEqual(hits[0]?.terrain)
    expect(raycastAny(raycaster, terrain)).toBe(hits.length > 0)
    crossings += hits.length
  }
  expect(crossings).toBeGreaterThan(30)
})

test.each([
  ['hills', randomHills(1, 38, 9, { holes: 0.03 })],
  ['a plain', grid(38, 9, () => 0.1)],
])('a vertical ray through a vertex, an edge or a diagonal of %s hits once', async (_, heightmap) => {
  const terrain = await createTerrain({ heightmap, size: [3.7, 2.4] })
  for (let z = 0; z <= 8; z += 0.5) {
    for (let x = 0; x <= 37; x += 0.5) {
      const origin = new Vector3(x * 0.1 - 1.85, 50, z * 0.3 - 1.2)
      const sample = terrain.sample(origin.x, origin.z)
      const hits = new Raycaster(origin, new Vector3(0, -1, 0)).intersectObject(terrain)
      expect(hits.map((hit) => hit.point.y)).toEqual(sample ? [expect.closeTo(sample.altitude, 6)] : [])
    }
  }
})

test('a slanting ray through a vertex hits once, and a ray of NaN never', async () => {
  const terrain = await createTerrain({ heightmap: grid(65, 65, (x) => x / 8) })
  for (const [x, z] of [
    [1, 0],
    [0, -1],
    [1, 1],
    [-1, 1],
    [-3, -2],
  ]) {
    const raycaster = new Raycaster(new Vector3(5 * x, 9, 5 * z), new Vector3(-x, -1, -z).normalize())
    expect(raycaster.intersectObject(terrain).map((hit) => hit.point.toArray())).toEqual([
      near(new Vector3(0, 4, 0)),
    ])
  }
  expect(new Raycaster(new Vector3(NaN, 9, 0), new Vector3(0.6, -0.8, 0)).intersectObject(terrain)).toEqual(
    [],
  )
})
