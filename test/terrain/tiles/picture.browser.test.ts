import { createHighlight } from 'pickable-scene/core'
import * as THREE from 'three'
import { expect, onTestFinished, test, vi } from 'vitest'
import { addTerrain, createTopView, differingBytes } from '../render/terrainRig.ts'
import { aim, channelsOf, createLitRig, lookDown, settle } from './views.ts'
import { createWorld, gridOf, hills, PLAIN } from './worlds.ts'

const SMALL = { tileSize: 32, samples: 33 }

const level = (square) => gridOf(() => 0, square)
const ROCK = { biomes: { 0: { altitude: [{ texture: 'rock' }] } } }

test('at one level the picture and its shadows are those of one terrain', async () => {
  const rig = createTopView(24, 96)
  const sun = new THREE.DirectionalLight('white', 2)
  sun.position.set(-30, 14, 8)
  sun.castShadow = rig.renderer.shadowMap.enabled = true
  Object.assign(sun.shadow.camera, { left: -20, right: 20, top: 20, bottom: -20 })
  rig.ambient.intensity = 1
  rig.scene.add(sun)
  // Rough enough that one terrain is drawn at full detail too.
  const bumps = (x, z) => 4 * Math.sin(x / 3) * Math.cos(z / 4) + 0.5 * Math.sin(2.5 * x)
  const biomeAt = (x, z) => (x + z > 2 ? 1 : 0)
  const look = {
    biomes: {
      0: { altitude: [{ upTo: 0, texture: 'grass' }, { texture: 'snow' }] },
      1: { altitude: [{ texture: 'forest' }], gradient: [{ slope: [30, 90], texture: 'rock' }] },
    },
    biomeBlend: 6,
  }
  const tiles = (square) => ({ heights: gridOf(bumps, square), biomes: gridOf(biomeAt, square) })
  const world = createWorld({ ...SMALL, ...look, tiles })
  const tiled = await settle(rig, world.terrain)
  expect([world.tilesAt(-1, -1), world.tilesAt(1, 1)].flat().map(({ key }) => key)).toEqual([
    '0/-1/-1',
    '0/0/0',
  ])
  world.terrain.dispose()

  const grid = (at) => ({
    width: 65,
    height: 65,
    data: gridOf(at, { x: -32, z: -32, size: 64, samples: 65 }),
  })
  const whole = await addTerrain(rig, { heightmap: grid(bumps), biomeMap: grid(biomeAt), ...look })
  expect(differingBytes(tiled, rig.frame(), 2)).toBe(0)
  whole.castShadow = false
  expect(differingBytes(tiled, rig.frame(), 2)).toBeGreaterThan(500)
})

test('no pixel shows through between levels, and picks see one unit', async () => {
  const rig = createLitRig()
  const rough = (x, z) => hills(x, z) / 3 + 2 * Math.sin(x * 1.9) * Math.sin(z * 2.3)
  const { terrain, tiles } = createWorld({
    ...SMALL,
    ...PLAIN,
    tiles: (square) => gridOf(rough, square),
    cellPixels: 2,
  })
  for (const [x, z] of [
    [70, 40],
    [-45, 60],
  ]) {
    aim(rig, [3, 42, 5], [x, -20, z])
    const bytes = await settle(rig, terrain)
    expect(new Set([...tiles.values()].map(({ level }) => level)).size).toBeGreaterThan(2)
    expect(bytes.filter((alpha, i) => i % 4 === 3 && alpha < 255)).toHaveLength(0)
  }
  const { hits } = rig.picker.pickSync({ ...rig.centre, radius: 30 })
  expect(hits.map(({ object }) => object)).toEqual([terrain])
  expect(Math.abs(hits[0].terrain.altitude - hits[0].point.y)).toBeLessThan(1.5)
})

test('ground 1,000 km from the origin looks as it does at the origin', async () => {
  const rig = createLitRig()
  const frames = []
  for (const away of [0, 2 ** 20]) {
    const tiles = (square) => gridOf((x, z) => hills(x - away, z) / 9, square)
    const { terrain } = createWorld({ ...SMALL, ...ROCK, tiles })
    aim(rig, [away + 0.013, 4, 0.021], [away + 2, 0, 2])
    frames.push(await settle(rig, terrain))
    terrain.dispose()
  }
  expect(new Set(frames[0]).size).toBeGreaterThan(20)
  expect(differingBytes(frames[0], frames[1], 1)).toBe(0)
})

test('where the pattern of textures turns back, it goes on as its own mirror image', async () => {
  const rig = createLitRig()
  const { terrain } = createWorld({ ...SMALL, ...ROCK, tiles: level })
  const frameAt = (x) => {
    lookDown(rig, 0.25, x, 16)
    return settle(rig, terrain)
  }
  const mirrored = (bytes) =>
    bytes.map((_, i) => {
      const column = (i >> 2) % rig.width
      return bytes[i + 4 * (rig.width - 1 - 2 * column)]
    })
  const home = await frameAt(0)
  expect(differingBytes(home, mirrored(home), 3)).toBeGreaterThan(5000)
  const turn = await frameAt(2 ** 14)
  expect(differingBytes(turn, mirrored(turn), 3)).toBe(0)
  // The tiles on either side count from another start there.
  expect(differingBytes(await frameAt(2 ** 15), mirrored(home), 3)).toBe(0)
})

test('a frame bakes no tile, neither when tiles arrive nor when the camera turns', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  const rig = createLitRig()
  const { terrain } = createWorld({ ...SMALL, ...PLAIN, tiles: level })
  aim(rig, [5, 20, 5], [40, 0, 5])
  rig.add(terrain)
  await terrain.settled()
  // Passes alone draw with no index.
  const passes = vi.spyOn(rig.renderer.getContext(), 'drawArrays')
  rig.render()
  expect(passes).not.toHaveBeenCalled()

  await terrain.settled()
  vi.runAllTimers()
  expect(passes).toHaveBeenCalled()
  passes.mockClear()
  aim(rig, [5, 20, 5], [25, 0, 50])
  rig.render()
  expect(passes).not.toHaveBeenCalled()
})

test('a highlight marks all the tiles as one unit, also those that come later', async () => {
  const rig = createLitRig()
  const { terrain } = createWorld({ ...SMALL, ...PLAIN, tiles: level })
  lookDown(rig, 0.5)
  await settle(rig, terrain)
  const highlight = createHighlight({ renderer: rig.renderer, scene: rig.scene, color: 'red', opacity: 1 })
  onTestFinished(() => highlight.dispose())
  const unmarked = (bytes) => bytes.filter((red, i) => i % 4 === 0 && red < 250).length
  expect(unmarked(rig.frame())).toBe(rig.width * rig.height)
  highlight.set({ of: rig.picker.pickSync(rig.centre).hits })
  expect(unmarked(rig.frame())).toBe(0)
  lookDown(rig, 0.5, 640)
  expect(unmarked(await settle(rig, terrain))).toBe(0)
  highlight.set({ of: terrain })
  expect(unmarked(rig.frame())).toBe(0)
})

test('tiles that leave free their textures and geometries', async () => {
  const rig = createLitRig()
  const before = { ...rig.renderer.info.memory }
  const { terrain } = createWorld({ ...SMALL, ...PLAIN, tiles: level, memoryLimit: 2e6 })
  const counts = []
  for (let x = 0; x < 12_000; x += 1000) {
    aim(rig, [x, 20, 0], [x, 0, 1])
    await settle(rig, terrain)
    counts.push(rig.renderer.info.memory.geometries - before.geometries)
  }
  // A tile has two, and nine tiles fit.
  expect(Math.max(...counts)).toBeLessThanOrEqual(2 * 9 + 1)
  terrain.dispose()
  expect(rig.renderer.info.memory.geometries).toBe(before.geometries)
  // three keeps one texture of its own for standard materials.
  expect(rig.renderer.info.memory.textures).toBeLessThanOrEqual(before.textures + 1)
})

test("a shader reads the whole terrain's position on every tile, and its uniforms are live", async () => {
  const rig = createLitRig()
  lookDown(rig, 0.7)
  const uniforms = { edge: { value: 20 } }
  const shader = {
    uniforms,
    fragment: 'uniform float edge; if (position.x > edge) albedo = vec3(1.0, 0.0, 0.0);',
  }
  const { terrain } = createWorld({
    ...SMALL,
    ...PLAIN,
    shader,
    tiles: level,
    cellPixels: 2,
  })
  await settle(rig, terrain)
  const redAt = (at) => [-25, -5, 15, 25].map((x) => at(x, 9) === '100')
  expect(redAt(channelsOf(rig))).toEqual([false, false, false, true])
  uniforms.edge.value = -10
  expect(redAt(channelsOf(rig))).toEqual([false, true, true, true])
})
