import * as THREE from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { expect, test } from 'vitest'
import { getFace, raycastNearest } from 'pickable-scene/core'
import { stitchedSquare } from './snapScenes.ts'

/** The first hit of a ray that runs down -z through x and y. */
function hitOn(object, x = 0.13, y = 0.07) {
  object.updateMatrixWorld(true)
  return raycastNearest(new THREE.Raycaster(new THREE.Vector3(x, y, 50), new THREE.Vector3(0, 0, -1)), object)
}
const meshOf = (geometry, parameters = {}) =>
  new THREE.Mesh(geometry, new THREE.MeshBasicMaterial(parameters))
const towards = (x, y, z) => [x, y, z].map((value) => expect.closeTo(value, 5))

test.each([
  ['shared', (geometry) => geometry],
  ['unwelded', (geometry) => geometry.toNonIndexed()],
])('the side of a box with %s vertices, measured in world space', (_, prepare) => {
  const mesh = meshOf(prepare(new THREE.BoxGeometry(2, 3, 4, 20, 30, 2)))
  mesh.scale.set(2, 1, 1)
  mesh.rotation.y = 0.3
  const hit = hitOn(mesh)
  const { triangles, area, normal } = getFace(hit)
  expect(triangles).toHaveLength(1200)
  expect(triangles).toContain(hit.faceIndex)
  expect(triangles.at(-1) - triangles[0]).toBe(1199)
  expect(area).toBeCloseTo(12, 5)
  expect(normal.toArray()).toEqual(towards(Math.sin(0.3), 0, Math.cos(0.3)))
})

test('creaseAngle joins the facets of a cylinder across its seam, and leaves its caps', () => {
  const hit = hitOn(meshOf(new THREE.CylinderGeometry(1, 1, 2, 32)))
  expect(getFace(hit).triangles).toHaveLength(2)
  const side = getFace(hit, { creaseAngle: 12 })
  expect(side.triangles).toHaveLength(64)
  expect(side.area).toBeCloseTo(2 * 64 * Math.sin(Math.PI / 32), 5)
  expect(side.normal.dot(hit.worldNormal)).toBeGreaterThan(0.99)
  expect(getFace(hit, { creaseAngle: 90 }).triangles).toHaveLength(128)
})

test('it stops at a gap and at another feature, but not at a triangle that is wound the other way', () => {
  const tile = (x, id) => {
    const geometry = new THREE.PlaneGeometry(1, 1).translate(x, 0, 0)
    return geometry.setAttribute('featureId', new THREE.Float32BufferAttribute([id, id, id, id], 1))
  }
  const flipped = tile(1, 7)
  flipped.index.array.reverse()
  const face = getFace(hitOn(meshOf(mergeGeometries([tile(0, 7), flipped, tile(-1, 8), tile(2.1, 7)]))))
  expect(face.triangles).toEqual([0, 1, 2, 3])
  expect(face.normal.toArray()).toEqual(towards(0, 0, 1))
})

test('instances, members of a batch and morphs are measured where they are', () => {
  const place = new THREE.Matrix4().makeScale(3, 2, 1)
  const instances = new THREE.InstancedMesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial(), 2)
  instances.setMatrixAt(0, new THREE.Matrix4().makeTranslation(9, 0, 0))
  instances.setMatrixAt(1, place)
  expect(getFace(hitOn(instances))).toMatchObject({ triangles: [8, 9], area: expect.closeTo(6, 5) })

  const batch = new THREE.BatchedMesh(2, 100, 100, new THREE.MeshBasicMaterial())
  batch.addGeometry(new THREE.PlaneGeometry().translate(1, 0, 0.5))
  batch.setMatrixAt(batch.addInstance(batch.addGeometry(new THREE.BoxGeometry())), place)
  expect(getFace(hitOn(batch))).toMatchObject({ triangles: [10, 11], area: expect.closeTo(6, 5) })

  const geometry = new THREE.PlaneGeometry()
  geometry.morphAttributes.position = [new THREE.PlaneGeometry(3, 3).attributes.position]
  const morphed = meshOf(geometry)
  morphed.morphTargetInfluences[0] = 0.5
  expect(getFace(hitOn(morphed)).area).toBeCloseTo(4, 5)
})

test('the normal is on the side that was hit', () => {
  const back = meshOf(new THREE.PlaneGeometry().rotateY(Math.PI), { side: THREE.DoubleSide })
  const mirrored = meshOf(new THREE.PlaneGeometry())
  mirrored.scale.x = -1
  for (const mesh of [back, mirrored]) expect(getFace(hitOn(mesh)).normal.toArray()).toEqual(towards(0, 0, 1))
  expect(getFace({ object: mirrored, faceIndex: 0 }).normal.toArray()).toEqual(towards(0, 0, 1))
})

test('it goes on across triangles with no area', () => {
  expect(getFace(hitOn(stitchedSquare()))).toMatchObject({ triangles: [0, 1, 4, 5, 6, 7], area: 16 })
})

test('what is no triangle has no face, and a bad option is named', () => {
  const geometry = new THREE.PlaneGeometry()
  for (const object of [new THREE.Line(geometry), new THREE.Points(geometry), new THREE.Sprite()])
    expect(getFace({ object, faceIndex: 0 })).toBeNull()
  expect(getFace({ object: meshOf(geometry), faceIndex: 2 })).toBeNull()
  expect(() => getFace(undefined)).toThrow(/hit must be/)
  expect(() => getFace(hitOn(meshOf(geometry)), { creaseAngle: -1 })).toThrow(/creaseAngle must be/)
})
