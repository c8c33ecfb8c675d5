import * as THREE from 'three'
import { expect, test } from 'vitest'
import { seeded } from '../../support/random.ts'
import { compareWithRaycaster } from '../../support/raycaster.ts'
import { basic, box, instances, range } from '../../support/rig.ts'

function jumble(seed, material) {
  const random = seeded(seed)
  const shapes = [
    new THREE.TorusKnotGeometry(1, 0.4, 40, 8),
    new THREE.IcosahedronGeometry(1.3, 1),
    new THREE.BoxGeometry(2, 2, 2),
  ]
  for (const shape of shapes)
    shape.setAttribute('uv1', shape.attributes.uv.clone().applyMatrix3(new THREE.Matrix3().makeScale(2, 3)))
  const batch = new THREE.BatchedMesh(3, 100, 100, basic())
  batch.addGeometry(new THREE.PlaneGeometry())
  batch.addGeometry(new THREE.BoxGeometry(2, 1, 1))
  for (const i of range(3))
    batch.setMatrixAt(batch.addInstance(1), new THREE.Matrix4().makeRotationY(i).setPosition(i, i, -i))
  const objects = [
    ...shapes.map((shape) => new THREE.Mesh(shape, material({ side: THREE.DoubleSide }))),
    box(
      'sides',
      0,
      range(6).map(() => material()),
    ),
    instances('many', 4, (i) => [i - 2, 0, -i], material(), shapes[0]),
    batch,
    new THREE.Sprite(),
  ]
  for (const object of objects) {
    object.position.set(random() * 5 - 2.5, random() * 3 - 1.5, random() * 6 - 4)
    object.rotation.set(random() * 6, random() * 6, 0)
    object.scale.set(
      0.6 + random(),
      (0.6 + random()) * (random() < 0.3 && !object.isSprite ? -1 : 1),
      0.6 + random(),
    )
  }
  return objects
}

export function hitsContract({ open, onGpu }) {
  test.each([1, 2, 3])("hits at every depth are the Raycaster's, seed %i", async (seed) => {
    const rig = await open({ width: 320, height: 240 })
    rig.add(...jumble(seed, basic))
    const { same, other } = await compareWithRaycaster(rig, { step: 13, tolerance: 1e-3 })
    expect(same).toBeGreaterThan(100)
    // Only a pixel within rounding of an edge may name the neighbouring triangle.
    expect(other / same).toBeLessThan(onGpu ? 0.04 : 1e-9)
  })
}
