import { Group, Scene } from 'three'
import { expect, onTestFinished, test } from 'vitest'
import { createPicker, markMoved, setPickOptions } from '../../src/core.ts'
import { trackSceneChanges } from '../../src/picking/hover/trackSceneChanges.ts'
import { seeded } from '../support/random.ts'
import { basic, createRig, label, range, shader, sharedRig } from '../support/rig.ts'
import { rigidWall, twinModels } from './twinModels.ts'

test('picks and regions answer as without `rigid` through seeded edits', async () => {
  const { renderer, camera } = createRig()
  camera.position.z = 14
  camera.updateMatrixWorld()
  const holders = [new Scene(), new Scene()]
  const pickers = holders.map((scene) => createPicker({ renderer, scene, camera }))
  onTestFinished(() => pickers.forEach((picker) => picker.dispose()))
  let hits = 0
  for (const seed of range(2)) {
    const models = twinModels(seed, { parts: 300 })
    holders.forEach((scene, at) => scene.clear().add(models[at].root))
    // Unsorted, ties go by the order of the scene graph.
    renderer.sortObjects = seed === 0
    const random = seeded(seed + 99)
    const compare = () => {
      for (let pick = 0; pick < 5; pick++) {
        const engine = pick === 4 ? 'cpu' : 'gpu'
        const request = {
          x: 24 + 48 * random(),
          y: 12 + 48 * random(),
          depth: 30,
          radius: pick ? 0 : 2,
          engine,
        }
        const [ours, theirs] = pickers.map((picker) => picker.pickSync(request))
        expect(ours.hits.map(label), `seed ${seed}`).toEqual(theirs.hits.map(label))
        expect(ours.stats.candidates).toBe(theirs.stats.candidates)
        hits += ours.hits.length
      }
    }
    for (let round = 0; round < 3; round++) {
      for (const scene of holders) renderer.render(scene, camera)
      compare()
      for (const { edit } of models) edit()
      compare()
    }
    const region = { rect: { x: 44, y: 32, width: 6, height: 6 }, through: true }
    const [ours, theirs] = await Promise.all(pickers.map((picker) => picker.pickRegion(region)))
    expect(ours.units.map(label).sort()).toEqual(theirs.units.map(label).sort())
  }
  expect(hits).toBeGreaterThan(100)
})

test('a far part that a material or a hook brings under the pointer is found with no call', () => {
  const rig = sharedRig()
  const { root, centre, looksDuring } = rigidWall(48)
  const far = root.children.at(-1)
  const front = () => rig.picker.pickSync(rig.centre).hits[0]?.object
  const changed = trackSceneChanges(rig.picker)
  far.frustumCulled = false
  rig.add(new Group().add(root))
  expect(front()).toBe(centre)
  expect(looksDuring(front)).toBeLessThan(40)
  changed(rig.centre)
  expect(looksDuring(() => expect(changed(rig.centre)).toBe(false))).toBeLessThan(40)

  const toCentre = 'p.xyz += vec3(-23.0, -23.0, 1.0);'
  far.material = shader(toCentre)
  rig.render()
  expect(front()).toBe(far)
  expect(changed(rig.centre)).toBe(true)
  setPickOptions(root, { boundsPadding: 23 })
  expect(front()).toBe(far)
  setPickOptions(root, { boundsPadding: undefined })

  far.material = basic()
  expect(front()).toBe(centre)
  far.material.onBeforeCompile = (program) => {
    const move = `transformed += vec3(-23.0, -23.0, 1.0);\n#include <project_vertex>`
    program.vertexShader = program.vertexShader.replace('#include <project_vertex>', move)
  }
  rig.render()
  expect(front()).toBe(far)

  far.material = basic()
  expect(front()).toBe(centre)
  far.onBeforeRender = () => far.matrixWorld.setPosition(0, 0, 1)
  rig.render()
  expect(front()).toBe(far)
})

test('a wireframe reaches past its box at once, in a model of any size', () => {
  const rig = sharedRig()
  const { root, centre } = rigidWall(50)
  root.children.forEach((part) => (part.visible = part === centre))
  rig.add(root)
  const beside = { x: rig.centre.x + 3, y: rig.centre.y }
  const candidates = () => rig.picker.pickSync(beside).stats.candidates
  expect(candidates()).toBe(0)
  centre.material = basic({ wireframe: true })
  expect(candidates()).toBe(1)
})

test('what comes, moves or goes under a resting pointer counts', () => {
  const rig = sharedRig()
  const { root, centre } = rigidWall(20)
  const front = () => rig.picker.pickSync(rig.centre).hits[0]?.object
  rig.add(root)
  expect(front()).toBe(centre)
  const [far] = root.children
  markMoved(far.translateX(10).translateY(10).translateZ(1))
  rig.render()
  expect(front()).toBe(far)
  root.remove(far)
  expect(front()).toBe(centre)
  root.add(far)
  expect(front()).toBe(far)
  root.position.x = 1
  rig.render()
  expect(front().position.toArray()).toEqual([-1, 0, 0])
})

test('an override material may draw any part anywhere', () => {
  const rig = sharedRig()
  const { root } = rigidWall(10)
  rig.add(root)
  expect(rig.labels()).toHaveLength(1)
  rig.scene.overrideMaterial = shader('p.x += 2.0;')
  expect(rig.picker.pickSync(rig.centre).hits[0].object.position.toArray()).toEqual([-2, 0, 0])
})
