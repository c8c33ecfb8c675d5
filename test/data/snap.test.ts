import * as THREE from 'three'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { expect, test } from 'vitest'
import { createReference, expectAsReference } from '../picking/tools/snapReference.ts'
import { placesNear } from '../picking/tools/snapScenes.ts'
import { createRig } from '../support/rig.ts'

test.each([
  ['from outside', false],
  ['cut open, through an orthographic camera', true],
])('snaps on FZK-Haus agree with a brute-force search, %s', async (_, isCut) => {
  const { scene } = await new GLTFLoader().loadAsync('/models/FZK-Haus.glb')
  const { center, radius } = new THREE.Box3().setFromObject(scene).getBoundingSphere(new THREE.Sphere())
  const half = radius * 0.6
  const camera = isCut
    ? new THREE.OrthographicCamera((-half * 4) / 3, (half * 4) / 3, half, -half, 0, radius * 5)
    : new THREE.PerspectiveCamera(40, 4 / 3, radius / 4, radius * 5)
  camera.position.set(1, 0.9, 1.2).multiplyScalar(radius).add(center)
  camera.lookAt(center)
  const rig = createRig({ camera, width: 640, height: 480 })
  rig.renderer.clippingPlanes = isCut ? [new THREE.Plane(new THREE.Vector3(0, -1, 0), 1.63)] : []
  rig.add(scene)
  const reference = createReference(rig)
  const counts = await expectAsReference(rig, reference, placesNear(rig, reference, 1, 40))
  expect(Math.min(counts.vertex, counts.midpoint, counts.edge)).toBeGreaterThan(8)
  expect(counts.doubtful).toBeLessThan(6)
})
