import { createTerrain } from 'pickable-scene/core'
import { Mesh, Raycaster, Scene, Vector3 } from 'three'
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js'
import { OBJExporter } from 'three/addons/exporters/OBJExporter.js'
import { expect, test } from 'vitest'
import { seeded } from '../support/random.ts'
import { expectRefusal, grid, plainMesh, randomHills } from './grounds.ts'

test('toGeometry gives the vertices, uvs and triangles of a PlaneGeometry', async () => {
  const heightmap = randomHills(1, 9, 6)
  const geometry = (await createTerrain({ heightmap, size: [16, 20] })).toGeometry()
  const plane = plainMesh(heightmap, [16, 20]).geometry
  expect([...geometry.index.array]).toEqual([...plane.index.array])
  for (const name of ['position', 'uv']) {
    expect([...geometry.attributes[name].array]).toEqual(
      [...plane.attributes[name].array].map((value) => expect.closeTo(value, 5)),
    )
  }
})

test.each([0, 0.2, 1, 5])(
  'toGeometry stays within %f of the ground, with exact holes and no crack',
  async (maxError) => {
    const terrain = await createTerrain({ heightmap: randomHills(2, 50, 37, { relief: 2 }) })
    terrain.sculpt({ x: -12, z: 0, radius: 14, hardness: 0.9, mode: 'flatten' })
    terrain.cut({ x: 10, z: 5, radius: 4 })
    const geometry = terrain.toGeometry({ maxError })
    const [mesh, random] = [new Mesh(geometry), seeded(1)]
    for (let i = 0; i < 200; i++) {
      const [x, z] = [(random() - 0.5) * 49, (random() - 0.5) * 36]
      const hits = new Raycaster(new Vector3(x, 99, z), new Vector3(0, -1, 0)).intersectObject(mesh)
      const altitude = terrain.heightAt(x, z)
      expect(hits).toHaveLength(altitude === null ? 0 : 1)
      if (hits[0]) expect(Math.abs(hits[0].point.y - altitude)).toBeLessThanOrEqual(maxError + 1e-5)
    }

    // An edge that only one triangle has lies on the outline or on the hole's rim.
    const { index, attributes } = geometry
    const edges = new Set(
      Array.from(index.array, (from, i) => [from, index.array[i % 3 === 2 ? i - 2 : i + 1]].join(' ')),
    )
    const open = [...edges].map((edge) => edge.split(' ')).filter(([from, to]) => !edges.has(`${to} ${from}`))
    const cracks = open
      .map(([from]) => new Vector3().fromBufferAttribute(attributes.position, Number(from)))
      .filter(({ x, z }) => Math.abs(x) < 24.5 && Math.abs(z) < 18 && Math.hypot(x - 10, z - 5) > 6)
    expect(cracks).toEqual([])
    if (maxError > 0) expect(index.count).toBeLessThan(0.9 * terrain.toGeometry().index.count)
  },
)

test('exporters and toJSON are refused, and never given the template', async () => {
  const scene = new Scene().add(await createTerrain({ heightmap: grid(3, 3, () => 1) }))
  for (const write of [
    () => scene.toJSON(),
    () => new GLTFExporter().parseAsync(scene),
    () => new OBJExporter().parse(scene),
  ]) {
    await expectRefusal(write, 'not-exportable', /toGeometry/)
  }
})
