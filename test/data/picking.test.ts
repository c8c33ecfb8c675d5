import * as THREE from 'three'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { expect, test } from 'vitest'
import { widenBounds } from '../spatial/randomScene.ts'
import { expectPicture } from '../support/picture.ts'
import { compareWithRaycaster } from '../support/raycaster.ts'
import { createRig, range } from '../support/rig.ts'

/** The model in view, picked once at rest and then posed part way through its last clip. */
async function stage(file) {
  const { scene, animations } = await new GLTFLoader().loadAsync(`/models/${file}`)
  const { center, radius } = new THREE.Box3().setFromObject(scene).getBoundingSphere(new THREE.Sphere())
  const camera = new THREE.PerspectiveCamera(40, 4 / 3, radius / 4, radius * 5)
  camera.position.set(1.2, 0.6, 1.4).multiplyScalar(radius).add(center)
  camera.lookAt(center)
  const rig = createRig({ camera, width: 160, height: 120 })
  rig.add(scene)
  rig.labels()
  const mixer = new THREE.AnimationMixer(scene)
  if (animations.length > 0) mixer.clipAction(animations.at(-1)).play()
  mixer.update(0.6)
  scene.traverse((object) => (object.name = `${object.name}#${object.id}`))
  rig.render()
  return rig
}

const SOLID = ['FZK-Haus.glb', 'Fox.glb', 'MorphStressTest.glb', 'SimpleInstancing.glb']

test.each([...SOLID, 'tree/scene.gltf', 'PrimitiveModeNormalsTest.glb'])(
  'picks of %s agree with the picture',
  async (file) => {
    const rig = await stage(file)
    // Thousands of points cannot each be drawn alone.
    rig.scene.traverse((object) => (object.visible = !object.isPoints))
    await expectPicture(rig, { step: 7, least: 15 })
  },
)

test.each(SOLID.flatMap((file) => ['gpu', 'cpu'].map((engine) => [file, engine])))(
  'whole hits on %s agree with the Raycaster, on the %s',
  async (file, engine) => {
    const rig = await stage(file)
    widenBounds(rig.scene)
    const { same, other } = await compareWithRaycaster(rig, { step: 7, tolerance: 1e-3, engine })
    expect(same).toBeGreaterThan(20)
    // The GPU snaps corners to a sixteenth of a pixel, so beside an edge it may name the next triangle.
    expect(other).toBeLessThanOrEqual(engine === 'gpu' ? same / 10 : same / 50)
  },
)

const GRID = range(400).map((at) => ({ x: 40 + (at % 20) * 4, y: 20 + Math.floor(at / 20) * 4, depth: 200 }))

test('the holes in the leaves of the tree let a pick through, where a ray stops', async () => {
  const { picker } = await stage('tree/scene.gltf')
  const front = (point, engine) => picker.pickSync({ ...point, engine }).hits[0]?.distance ?? Infinity
  const through = GRID.filter((point) => front(point, 'gpu') > 1.01 * front(point, 'cpu'))
  expect(through.length).toBeGreaterThan(20)
})

test('grouped by element, a door or a window of the house is one hit', async () => {
  const { picker } = await stage('FZK-Haus.glb')
  const groupBy = (object) => (object.parent.isGroup ? object.parent : object)
  let merged = 0
  for (const point of GRID) {
    const plain = picker.pickSync(point).hits
    const owners = picker.pickSync({ ...point, groupBy }).hits.map(({ owner }) => owner.id)
    expect(owners).toEqual([...new Set(plain.map(({ object }) => groupBy(object).id))])
    merged += plain.length - owners.length
  }
  expect(merged).toBeGreaterThan(0)
})
