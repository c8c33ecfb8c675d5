import { encode } from 'fast-png'
import { TextureDatabase } from 'pickable-scene/core'
import * as THREE from 'three'
import { expect, inject, onTestFinished, test, vi } from 'vitest'
import { seeded } from '../../support/random.ts'
import { editedOptions, randomEdit } from '../edits.ts'
import { grid, randomHills, randomRules } from '../grounds.ts'
import { runRandomUpdates } from '../randomUpdates.ts'
import { isOnWebGLRenderer, stage } from './stage.ts'
import { addTerrain, compareSplatMap, createTopView, differingBytes, frameOf, image } from './terrainRig.ts'
import { createYard } from './yard.ts'

/** Ground near and far, under a low sun that casts shadows. */
async function createSunlitView() {
  const camera = new THREE.PerspectiveCamera(60, 1.5, 1, 900)
  const rig = await stage.createOwnRig({ width: 96, height: 64, camera })
  rig.camera.position.set(-70, 35, 50)
  rig.camera.lookAt(-20, 0, 10)
  const sun = Object.assign(new THREE.DirectionalLight('white', 3), { castShadow: true })
  sun.position.set(90, 40, 30)
  sun.shadow.mapSize.setScalar(128)
  Object.assign(sun.shadow.camera, { left: -90, right: 90, top: 90, bottom: -90 })
  rig.scene.add(sun, new THREE.AmbientLight())
  rig.renderer.shadowMap.enabled = true
  return rig
}

/** On llvmpipe a pixel or two of ground that was baked by rectangles is one level off that baked whole. */
const ROUNDING = inject('driver') === 'llvmpipe' ? 1 : 0

async function picksOf(rig) {
  const picks = await Promise.all([10, 30, 50, 70, 90].map((x) => rig.hits({ x, y: 20 + x / 3 })))
  return picks.map((hits) => hits.map((hit) => [hit.distance, hit.terrain]))
}

test('edits and holes show in pictures, shadows and picks, and undo takes them back', async () => {
  const { terrain, hitsAt, namesAt, look } = await createYard()
  expect(look()(0, 0, 0)).toBe('white')
  expect(await namesAt(0, 0, 0)).toEqual(['ground', 'floor'])

  // With no frame in between.
  const cut = terrain.cut({ x: 0, z: 0, radius: 12 })
  const heights = grid(9, 9, () => 12)
  const tower = terrain.setHeights({ column: 44, row: 6, ...heights })
  expect(await namesAt(0, 0, 0)).toEqual(['floor'])
  const [top] = await hitsAt(16, 12, -22)
  expect(top.point.y).toBeCloseTo(12, 1)
  expect(top.terrain.texture).toBe(terrain.sample(16, -22).texture)

  const colorAt = look()
  expect(colorAt(-8, -10, 0), 'the floor, lit through the hole').toBe('red')
  expect(colorAt(8, -10, 0), 'the floor, under the rim').toBe('black')
  expect(colorAt(5, 0, -22), 'behind the tower').toBe('black')
  expect(colorAt(-10, 0, -22)).toBe('white')

  tower.undo()
  cut.undo()
  const after = look()
  expect([after(0, 0, 0), after(5, 0, -22)]).toEqual(['white', 'white'])
})

test('edited ground in pages has the pixels, shadows and picks of a fresh terrain, also after a lost context', async () => {
  const rig = await createSunlitView()
  const rules = randomRules(1, -8, 8)
  rules.textures.t5 = { albedo: image(8, 8, (x, y) => [x * 30, y * 30, 0]), grain: 0.5 }
  // No device has so low a limit, and three warns that the table of rules is wider.
  vi.spyOn(console, 'warn').mockImplementation(() => {})
  const limit = stage.textureLimit(rig.renderer)
  stage.limitTextures(rig.renderer, 128)
  const terrain = await addTerrain(rig, {
    heightmap: randomHills(1, 161, 131, { holes: 0.002 }),
    biomeBlend: 6,
    ...rules,
  })
  const [atStart, random, edits] = [rig.frame(), seeded(4), []]
  for (let round = 0; round < 3; round++) {
    for (let i = 0; i < 8; i++) {
      edits.push(randomEdit(terrain, random))
      if (i % 3 === 0) rig.render()
    }
    // These picks come before the frame that draws the last edit.
    const [picks, edited] = [await picksOf(rig), rig.frame()]
    const fresh = await addTerrain(rig, editedOptions(terrain))
    terrain.visible = false
    expect([round, differingBytes(rig.frame(), edited, ROUNDING)]).toEqual([round, 0])
    expect(await picksOf(rig)).toEqual(picks)
    fresh.dispose()
    terrain.visible = true
  }
  const atEnd = rig.frame()
  expect(differingBytes(atEnd, atStart)).toBeGreaterThan(2000)
  expect(await compareSplatMap(rig, terrain, { width: 161, height: 131 })).toMatchObject({ differing: 0 })
  for (const edit of edits.toReversed()) edit.undo()
  expect(differingBytes(rig.frame(), atStart, ROUNDING)).toBe(0)
  for (const edit of edits) edit.redo()

  const recover = await stage.lose(rig)
  const recovered = await recover()
  recovered.renderer.shadowMap.enabled = true
  expect(stage.textureLimit(recovered.renderer)).toBe(limit)
  expect(differingBytes(recovered.frame(), atEnd, ROUNDING)).toBe(0)
})

test('a large terrain shows at once, sharpens in short draws, and is then edited by rectangle', async () => {
  const rig = createTopView(16, 48)
  // The stripe lies where two pages meet, and between the samples that the preview is made from.
  stage.limitTextures(rig.renderer, 1024)
  const side = 1281
  const terrain = await addTerrain(rig, {
    heightmap: { width: side, height: side, data: new Float32Array(side * side) },
    biomeMap: { width: side, height: 1, data: Array.from({ length: side }, (_, x) => (x === 640 ? 1 : 0)) },
    textures: {
      red: { color: 'red' },
      blue: { color: 'blue' },
      mapped: { albedo: image(2, 2, () => [0, 255, 0]) },
    },
    biomes: { 0: { altitude: [{ texture: 'red' }] }, 1: { altitude: [{ texture: 'blue' }] } },
    blendRadius: 0,
  })
  const takeWork = stage.watchWork(rig.renderer)
  const onChange = vi.fn()
  terrain.addEventListener('change', onChange)
  const strongest = (x, z) => {
    const [red, green, blue, alpha] = rig.look()(x, z)
    return alpha === 0
      ? 'hole'
      : ['red', 'green', 'blue'][[red, green, blue].indexOf(Math.max(red, green, blue))]
  }
  expect(strongest(0, 0)).toBe('red')
  terrain.paint({ x: -4, z: 0, radius: 2, texture: 'blue' })
  await terrain.settled()
  expect([strongest(0, 0), strongest(1, 0), strongest(-4, 0)]).toEqual(['blue', 'red', 'blue'])
  expect(onChange.mock.calls.length).toBeGreaterThan(1)
  expect(takeWork().largestViewport).toBeLessThanOrEqual(256 * 256)

  terrain.sculpt({ x: 0, z: 0, radius: 8, mode: 'raise', amount: 0.1 })
  terrain.cut({ x: -4, z: -4, radius: 2 })
  expect(strongest(-4, -4)).toBe('hole')
  const { uploadedBytes, compiles } = takeWork()
  expect(uploadedBytes).toBeGreaterThan(0)
  expect(uploadedBytes).toBeLessThan(16_000)
  terrain.paint({ x: 5, z: 5, radius: 2, texture: 'mapped' })
  expect(strongest(5, 5)).toBe('green')
  expect([compiles, takeWork().compiles]).toEqual([0, 0])
})

test('random updates and database edits end in the pixels of a fresh terrain', async () => {
  vi.spyOn(console, 'error').mockImplementation(() => {})
  vi.spyOn(globalThis, 'fetch').mockImplementation(async (url) => {
    const [, kind, name] = url.split('/')
    const number = parseInt(name)
    if (kind !== 'quick') await new Promise((resume) => kind !== 'stalled' && setTimeout(resume, 20))
    const heights = `ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1000\n0 1 2 ${number}`
    const map = encode({ width: 1, height: 1, channels: 3, data: Uint8Array.of(number * 30, 200, 99) })
    return new Response(name.endsWith('asc') ? heights : map, {
      status: kind.endsWith('missing') ? 404 : 200,
    })
  })
  const rig = createTopView(16, 16)
  for (const seed of [1, 2, 3]) {
    const { terrain, fresh } = await runRandomUpdates(seed, (path) => `/${path}`, {
      createTerrain: stage.library.createTerrain,
      onStep: (each) => frameOf(rig, each),
    })
    onTestFinished(() => [terrain, fresh].forEach((each) => each.dispose()))
    expect([seed, differingBytes(frameOf(rig, terrain), frameOf(rig, fresh))]).toEqual([seed, 0])
  }
  expect(vi.mocked(console.error).mock.calls.filter(([error]) => error.code !== 'load-failed')).toEqual([])
  vi.mocked(console.error).mockClear()
})

test('terrains with one database share its texture arrays, which are sized as for a fresh terrain', async () => {
  const rig = createTopView(16, 16)
  const takeWork = stage.watchWork(rig.renderer)
  const arrays = () => takeWork().layerArrays
  const textures = {
    fine: { albedo: image(512, 1, () => [255, 0, 0]) },
    coarse: { albedo: image(1, 1, () => [0, 0, 255]) },
  }
  const database = TextureDatabase.from({
    textures,
    biomes: { 0: { altitude: [{ upTo: 0, texture: 'fine' }, { texture: 'coarse' }] } },
  })
  const [first, second] = [
    await addTerrain(rig, { heightmap: grid(17, 17, () => 0), database }),
    await addTerrain(rig, { heightmap: grid(17, 17, () => 1), database }),
  ]
  rig.render()
  expect(arrays()).toEqual([
    [512, 3],
    // WebGPURenderer takes a target for an array only if it has two layers.
    [256, isOnWebGLRenderer ? 1 : 2],
  ])
  first.dispose()
  expect([rig.look()(0, 0)[2] > 200, arrays()]).toEqual([true, []])
  await second.update({ biomes: { 0: { altitude: [{ texture: 'coarse' }] } } })
  expect([rig.look()(0, 0)[2] > 200, arrays()]).toEqual([true, [[256, 2]]])
})
