import * as THREE from 'three'
import { expect, test } from 'vitest'
import { PickFrustum } from '../../src/spatial/PickFrustum.ts'
import { Planes } from '../../src/spatial/Planes.ts'
import { skipMisses } from '../../src/spatial/skipMisses.ts'
import { seeded } from '../support/random.ts'
import { sceneMaker } from './randomScene.ts'

function kept(planes, meshes) {
  const found = []
  for (let at = 0; (at = skipMisses(planes, meshes, at)) < meshes.length; at++) found.push(meshes[at])
  return found
}

test.each([1, 2, 3])(
  'a ray or a frustum through any corner of a mesh keeps it, and few others, seed %i',
  (seed) => {
    const { matrix, vector, oneOf } = sceneMaker(seeded(seed))
    // A cube's corners lie on its sphere, so a bound that is any too small loses them.
    const shapes = [new THREE.BoxGeometry(), new THREE.BoxGeometry().translate(3, -2, 1)]
    const meshes = Array.from({ length: 200 }, () => {
      const mesh = new THREE.Mesh(oneOf(shapes))
      mesh.matrixWorld.copy(matrix(30))
      return mesh
    })
    const camera = new THREE.PerspectiveCamera()
    const counts = []
    for (const mesh of meshes) {
      const { position } = mesh.geometry.attributes
      for (let vertex = 0; vertex < 8; vertex++) {
        const corner = new THREE.Vector3()
          .fromBufferAttribute(position, vertex)
          .applyMatrix4(mesh.matrixWorld)
        camera.position.copy(vector(60))
        camera.lookAt(corner)
        camera.updateMatrixWorld()
        const viewProjection = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse)
        const frustum = new PickFrustum().setFromClip(viewProjection, -1e-4, 1e-4, -1e-4, 1e-4)
        const ray = new THREE.Ray(camera.position).lookAt(corner)
        for (const planes of [frustum.planes, new Planes().setFromRay(ray, 0)]) {
          const found = kept(planes, meshes)
          expect(found.includes(mesh)).toBe(true)
          counts.push(found.length)
        }
      }
    }
    expect(counts.reduce((sum, count) => sum + count) / counts.length).toBeLessThan(3)
  },
)

test('a mesh that may reach beyond its geometry is never passed over', () => {
  const aside = () => new THREE.BoxGeometry().translate(9, 0, 0)
  const morphed = aside()
  morphed.morphAttributes.position = [new THREE.BoxGeometry().attributes.position]
  const doubtful = [
    new THREE.Mesh(morphed),
    new THREE.Mesh(aside()).add(new THREE.Mesh()),
    new THREE.Mesh(new THREE.InstancedBufferGeometry().copy(aside())),
    new THREE.SkinnedMesh(aside()),
    Object.assign(new THREE.Mesh(aside()), { raycast() {} }),
  ]
  const meshes = doubtful.flatMap((mesh) => [new THREE.Mesh(aside()), mesh])
  const ids = (list) => list.map(({ id }) => id)
  expect(ids(kept(new Planes().setFromRay(new THREE.Ray(), 0), meshes))).toEqual(ids(doubtful))
})
