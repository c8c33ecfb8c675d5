import { raycastAll, raycastAny, raycastNearest } from 'pickable-scene/core'
import * as THREE from 'three'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { expect, test } from 'vitest'
import { expectSameHits } from '../raycast/sameHits.ts'
import { drawables, widenBounds } from '../spatial/randomScene.ts'
import { seeded } from '../support/random.ts'
import { createRig, label } from '../support/rig.ts'

const MODELS = [
  'FZK-Haus.glb',
  'Fox.glb',
  'MorphStressTest.glb',
  'SimpleInstancing.glb',
  'PrimitiveModeNormalsTest.glb',
  'tree/scene.gltf',
]

async function load(file) {
  const { scene, animations } = await new GLTFLoader().loadAsync(`/models/${file}`)
  const mixer = new THREE.AnimationMixer(scene)
  if (animations.length > 0) mixer.clipAction(animations.at(-1)).play()
  const { center, radius } = new THREE.Box3().setFromObject(scene).getBoundingSphere(new THREE.Sphere())
  const advance = () => {
    mixer.update(0.37)
    scene.updateMatrixWorld(true)
  }
  return { scene, center, radius, advance }
}

test.each(MODELS)('rays through %s agree with the Raycaster as it plays, seed 5', async (file) => {
  const { scene, center, radius, advance } = await load(file)
  const random = seeded(5)
  const around = (distance) =>
    new THREE.Vector3(random(), random(), random()).subScalar(0.5).multiplyScalar(distance).add(center)
  let hits = 0
  for (let pose = 0; pose < 4; pose++) {
    advance()
    for (let ray = 0; ray < 30; ray++) {
      const origin = around(4 * radius)
      const raycaster = new THREE.Raycaster(
        origin,
        around(0.6 * radius)
          .sub(origin)
          .normalize(),
      )
      raycaster.params.Line.threshold = raycaster.params.Points.threshold = radius / 300
      const all = raycastAll(raycaster, scene)
      widenBounds(scene)
      expectSameHits(all, raycaster.intersectObject(scene))
      expect(raycastNearest(raycaster, scene)?.distance).toBe(all[0]?.distance)
      expect(raycastAny(raycaster, scene)).toBe(all.length > 0)
      hits += all.length
    }
  }
  expect(hits).toBeGreaterThan(15)
})

test.each(MODELS)('culled picks of %s equal unculled ones as it plays, seed 6', async (file) => {
  // A pick that draws all of this model's million points and segments takes seconds in software.
  const picksEachPose = file === 'PrimitiveModeNormalsTest.glb' ? 2 : 8
  const results = []
  for (const culled of [true, false]) {
    const { scene, center, radius, advance } = await load(file)
    const camera = new THREE.PerspectiveCamera(40, 4 / 3, radius / 10, radius * 10)
    camera.position.set(0.9, 0.6, 1.4).multiplyScalar(radius).add(center)
    camera.lookAt(center)
    const rig = createRig({ camera })
    drawables(scene).forEach((object, at) => {
      object.name = `part ${at}`
      // A material with a hook may move its vertices anywhere, so nothing that it draws is culled.
      if (!culled) object.material.onBeforeCompile = () => {}
    })
    rig.add(scene)
    await rig.picker.prepare()
    const random = seeded(6)
    const pick = () => rig.picker.pickSync({ x: 24 + 48 * random(), y: 18 + 36 * random(), depth: 200 })
    const picks = [0, 1, 2].flatMap(() => {
      scene.rotateY(0.1)
      advance()
      rig.render()
      return Array.from({ length: picksEachPose }, pick)
    })
    results.push({
      labels: picks.map(({ hits }) => hits.map(label).sort()),
      candidates: picks.reduce((sum, { stats }) => sum + stats.candidates, 0),
    })
  }
  const [culled, whole] = results
  expect(culled.labels.flat().length).toBeGreaterThan(2)
  expect(culled.labels).toEqual(whole.labels)
  // The fox is one skinned mesh, which is drawn whole wherever a pick meets its bounds.
  if (file !== 'Fox.glb') expect(culled.candidates).toBeLessThan(whole.candidates)
})
