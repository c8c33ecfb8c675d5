import { encode } from 'fast-png'
import * as THREE from 'three'
import { expect, test } from 'vitest'
import { seeded } from '../../support/random.ts'
import { expectRefusal, grid, oneColor } from '../grounds.ts'
import { stage } from './stage.ts'
import { addTerrain, createTopView, differingBytes, frameOf, image } from './terrainRig.ts'

const flat = grid(17, 17, () => 0)
const only = (texture) => ({ textures: { only: texture }, biomes: oneColor().biomes })
const stripes = (textures) => ({
  textures,
  biomeMap: grid(Object.keys(textures).length, 1, (x) => x),
  biomes: Object.fromEntries(Object.keys(textures).map((texture, id) => [id, { altitude: [{ texture }] }])),
})

function expectColor(actual, expected, tolerance) {
  const error = Math.max(...expected.map((value, i) => Math.abs(value - actual[i])))
  expect(error, `${actual} should be ${expected}`).toBeLessThanOrEqual(tolerance)
}

test('colours blend by the weights that sample() gives, and no rule gives grey', async () => {
  const rig = createTopView(16)
  const terrain = await addTerrain(rig, {
    heightmap: grid(17, 17, (x, z) => (x + z) / 10),
    biomeMap: grid(3, 1, (x) => x),
    textures: { red: { color: 'red' }, green: { color: 'lime' }, blue: { color: 'blue' } },
    biomes: {
      0: { altitude: [{ upTo: 1, texture: 'red' }, { texture: 'green' }] },
      1: { altitude: [{ texture: 'blue' }] },
    },
  })
  for (const [changes, tolerance] of [
    [{}, 0.03],
    [{ blendRadius: 0 }, 0.03],
    [{ blendRadius: 1, biomeBlend: 4 }, 0.1],
  ]) {
    await terrain.update(changes)
    const colorAt = rig.look()
    for (let x = -7.875; x < 8; x += 0.75) {
      for (let z = -7.875; z < 8; z += 1.25) {
        const { red = 0, green = 0, blue = 0 } = terrain.sample(x, z).weights
        const drawn = new THREE.Color()
          .fromArray(colorAt(x, z))
          .multiplyScalar(1 / 255)
          .convertSRGBToLinear()
        expectColor(
          [...drawn],
          [red, green, blue].map((share) => share + 0.216 * (1 - red - green - blue)),
          tolerance + 0.02,
        )
      }
    }
  }
})

test('maps of every source and of unequal sizes keep their colours, whatever their alpha', async () => {
  const rig = createTopView(16)
  const png = encode({ width: 5, height: 3, channels: 4, data: image(5, 3, () => [200, 40, 90, 0]).data })
  const canvas = new OffscreenCanvas(300, 7)
  canvas.getContext('2d').putImageData(
    image(300, 7, () => [20, 150, 60]),
    0,
    0,
  )
  const late = new THREE.Texture()
  const textures = {
    url: { albedo: URL.createObjectURL(new Blob([png])), roughness: image(9, 9, () => [255, 255, 255]) },
    canvas: { albedo: canvas },
    tinted: { albedo: image(2, 2, () => [255, 255, 255]), color: '#3050d0' },
    late: { albedo: late },
  }
  await addTerrain(rig, { heightmap: flat, blendRadius: 1, ...stripes(textures) })
  const swatch = new THREE.Mesh(new THREE.BoxGeometry(2, 2, 2), new THREE.MeshStandardMaterial())
  rig.scene.add(swatch.translateZ(6))
  const expectLikeSwatch = (x, color) => {
    swatch.material.color.set(color)
    const colorAt = rig.look()
    expectColor(colorAt(x, 0), colorAt(0, 6), 5)
  }
  expectLikeSwatch(-7, 'rgb(200,40,90)')
  expectLikeSwatch(-2.5, 'rgb(20,150,60)')
  expectLikeSwatch(2, '#3050d0')
  Object.assign(late, { image: image(4, 4, () => [180, 180, 30]), needsUpdate: true })
  expectLikeSwatch(7, 'rgb(180,180,30)')
  expect(late.colorSpace).toBe(THREE.NoColorSpace)
})

test('a map that is no image is refused by name, unless no rule needs it', async () => {
  const rig = createTopView(16)
  const textures = { only: { color: 'red' }, bad: { normal: URL.createObjectURL(new Blob(['<html>'])) } }
  const terrain = await addTerrain(rig, { heightmap: flat, textures, biomes: oneColor().biomes })
  await expectRefusal(() => terrain.update(stripes(textures)), 'load-failed', /normal map of texture "bad"/)
})

test('green is north in an OpenGL normal map and south in a DirectX one, and the higher texture wins', async () => {
  const rig = createTopView(16)
  const sun = new THREE.DirectionalLight('white', 2)
  sun.position.set(0, 1, -1)
  rig.scene.add(sun).remove(rig.ambient)
  const normal = image(2, 2, () => [128, 205, 230])
  const terrain = await addTerrain(rig, {
    heightmap: flat,
    ...stripes({ gl: { normal }, none: {}, dx: { normal, normalFormat: 'directx' } }),
  })
  const [north, level, south] = [-6, 0, 6].map((x) => rig.look()(x, 0)[0])
  expect(north).toBeGreaterThan(level + 15)
  expect(south).toBeLessThan(level - 15)

  const heights = (red, blue) =>
    stripes({
      red: { color: 'red', height: image(1, 1, () => [red]) },
      blue: { color: 'blue', height: image(1, 1, () => [blue]) },
    })
  for (const [red, blue] of [
    [200, 60],
    [60, 200],
  ]) {
    await terrain.update(heights(red, blue))
    const [r, , b] = rig.look()(-0.5, 0)
    expect((r - b) * Math.sign(red - blue)).toBeGreaterThan(100)
  }
})

test('20 textures with normal maps, shadows, fog and an environment leave texture units to spare', async () => {
  const rig = createTopView(16)
  const textures = Object.fromEntries(
    Array.from({ length: 20 }, (_, i) => [
      i,
      { albedo: image(4, 4, () => [i * 12, 99, 0]), normal: image(4, 4, () => [128, 128, 255]) },
    ]),
  )
  const heightmap = grid(41, 41, (x, z) => (x + z === 0 ? NaN : 0))
  const terrain = await addTerrain(rig, { heightmap, size: [16, 16], biomeBlend: 2, ...stripes(textures) })
  rig.renderer.shadowMap.enabled = true
  for (const light of [new THREE.DirectionalLight(), new THREE.PointLight()]) {
    light.shadow.mapSize.setScalar(16)
    rig.scene.add(Object.assign(light, { castShadow: true }))
  }
  rig.scene.fog = new THREE.Fog('blue', 1, 9000)
  rig.scene.environment = Object.assign(new THREE.Texture(image(64, 32, () => [40, 40, 40])), {
    mapping: THREE.EquirectangularReflectionMapping,
    needsUpdate: true,
  })
  const colorAt = rig.look()
  expect(colorAt(7, 0)[0]).toBeGreaterThan(colorAt(-7, 0)[0] + 100)
  expect(stage.texturesBound(rig.renderer, terrain)).toBeLessThanOrEqual(14)
})

test("a low sun's shadow follows a ridge, from the first frame", async () => {
  const rig = createTopView(64)
  const crest = (z) => 6 * Math.sin(z / 9) - 10
  const heightmap = grid(65, 65, (x, z) => Math.max(0, 6 - 1.5 * Math.abs(x - 32 - crest(z - 32))))
  const terrain = await addTerrain(rig, { heightmap, ...oneColor('white') })
  const sun = Object.assign(new THREE.DirectionalLight('white', 6), { castShadow: true })
  sun.position.set(-90, 30, 0)
  Object.assign(sun.shadow.camera, { left: -40, right: 40, top: 40, bottom: -40 })
  rig.scene.add(sun).remove(rig.ambient)
  rig.renderer.shadowMap.enabled = true
  const colorAt = rig.look()
  for (let z = -24.5; z < 25; z += 7) {
    expect([-8, 8, 14, 21].map((east) => colorAt(crest(z) + east, z)[0] > 100)).toEqual([
      true,
      false,
      false,
      true,
    ])
  }
  terrain.castShadow = false
  expect(rig.look()(crest(0) + 10, 0)[0]).toBeGreaterThan(100)
})

test('a lamp in a crater casts the shadow of its rim to every side', async () => {
  const rig = createTopView(160)
  const heightmap = grid(161, 161, (x, z) => Math.max(0, 8 - 2 * Math.abs(Math.hypot(x - 80, z - 80) - 45)))
  await addTerrain(rig, { heightmap, ...oneColor('white') })
  const lamp = Object.assign(new THREE.PointLight('white', 9, 0, 0), { castShadow: true })
  lamp.position.y = 12
  rig.scene.add(lamp).remove(rig.ambient)
  rig.renderer.shadowMap.enabled = true
  const colorAt = rig.look()
  for (let angle = 0; angle < 6.2; angle += Math.PI / 4) {
    const isLit = (out) => colorAt(out * Math.cos(angle), out * Math.sin(angle))[0] > 60
    expect([angle, isLit(20), isLit(65)]).toEqual([angle, true, false])
  }
})

test('a tile does not repeat, and is not stretched down a cliff', async () => {
  const rig = createTopView(16, 96)
  const random = seeded(1)
  const blots = Array.from({ length: 16 }, () => (random() < 0.5 ? 30 : 230))
  const albedo = image(64, 64, (x, y) => [blots[(x >> 4) + 4 * (y >> 4)], 0, 0])
  const terrain = await addTerrain(rig, { heightmap: flat, ...only({ albedo, scale: 2 }) })
  const differenceAt = (rows) => {
    const bytes = rig.frame()
    let sum = 0
    for (let i = 0; i < 96 * 40; i++)
      sum += Math.abs(bytes[(i + 96 * 16) * 4] - bytes[(i + 96 * (16 + rows)) * 4])
    return sum / (96 * 40)
  }
  // Two tiles are 24 rows.
  expect(differenceAt(24)).toBeGreaterThan(0.6 * differenceAt(19))
  await terrain.update({ heightmap: grid(17, 17, (_, z) => (8 - z) * 30) })
  rig.camera.position.set(0, 0, 100)
  rig.camera.rotation.x = 0
  expect(differenceAt(3)).toBeGreaterThan(30)
})

test('a speckle of textures is an even colour in the distance', async () => {
  const rig = createTopView(200, 32)
  const random = seeded(2)
  const options = stripes({ black: { color: 'black' }, white: { color: 'white' } })
  await addTerrain(rig, {
    ...options,
    heightmap: grid(257, 257, () => 0),
    biomeMap: grid(257, 257, () => (random() < 0.5 ? 1 : 0)),
  })
  const reds = rig.frame().filter((_, i) => i % 4 === 0)
  expect(Math.max(...reds) - Math.min(...reds)).toBeLessThan(60)
})

test('each debug view tells apart what it is named for', async () => {
  const rig = createTopView(16)
  const rules = {
    altitude: [{ upTo: -1, texture: 'grass' }, { texture: 'grass' }],
    gradient: [{ slope: [30, 90], texture: 'rock' }],
  }
  const heightmap = grid(17, 17, (_, z) => Math.min(Math.max(z - 10, -4), 0))
  const terrain = await addTerrain(rig, {
    heightmap,
    biomeMap: grid(2, 1, (x) => x),
    biomes: { 0: rules, 1: rules },
  })
  // Beside the north-west plain: another biome, a slope, and a higher plain.
  const expected = {
    biome: [true, false, false],
    texture: [false, true, false],
    slope: [false, true, false],
    rule: [false, true, true],
  }
  for (const [debug, differs] of Object.entries(expected)) {
    await terrain.update({ debug })
    const colorAt = rig.look()
    const isUnlike = ([x, z]) => colorAt(x, z).some((value, i) => Math.abs(value - colorAt(-5, -6)[i]) > 25)
    expect([
      debug,
      [
        [5, -6],
        [-5, 0],
        [-5, 6],
      ].map(isUnlike),
    ]).toEqual([debug, differs])
  }
})

test('a larger tile takes over with distance, so a map does not fade to one colour', async () => {
  const rig = createTopView(16)
  const checks = image(8, 8, (x, y) => (x < 4 === y < 4 ? [255, 0, 0] : [0, 0, 255]))
  const withFarScale = (farScale) => stripes({ only: { albedo: checks, scale: 0.05, farScale } })
  const terrain = await addTerrain(rig, { heightmap: flat, ...withFarScale(0.05) })
  const shareOfPureRed = () => {
    const bytes = rig.frame()
    return bytes.filter((red, i) => i % 4 === 0 && red > 2 * bytes[i + 2]).length / (bytes.length / 4)
  }
  expect(shareOfPureRed()).toBe(0)
  for (const farScale of [8, undefined]) {
    await terrain.update(withFarScale(farScale))
    expect(shareOfPureRed()).toBeGreaterThan(0.1)
  }
})

test('going from plain colours to grain, to a map and back gives the pixels of a fresh terrain each time', async () => {
  const rig = createTopView(16, 16)
  const plain = { color: 'olive' }
  const terrain = await addTerrain(rig, { heightmap: flat, ...only(plain) })
  let last = frameOf(rig, terrain)
  for (const texture of [
    { ...plain, grain: 1 },
    plain,
    { albedo: image(2, 2, (x) => [200 * x, 0, 99]) },
    plain,
  ]) {
    await terrain.update(only(texture))
    const updated = frameOf(rig, terrain)
    const fresh = await addTerrain(rig, { heightmap: flat, ...only(texture) })
    expect(differingBytes(updated, frameOf(rig, fresh))).toBe(0)
    expect(differingBytes(updated, last)).toBeGreaterThan(100)
    last = updated
  }
})

test('grain that the database gives a plain texture shows in a frame of the same task', async () => {
  const rig = createTopView(16, 16)
  const terrain = await addTerrain(rig, { heightmap: flat, ...only({ color: 'olive' }) })
  const plain = frameOf(rig, terrain)
  terrain.database.updateTexture('only', { grain: 1 })
  const updated = frameOf(rig, terrain)
  const fresh = await addTerrain(rig, { heightmap: flat, ...only({ color: 'olive', grain: 1 }) })
  expect(differingBytes(updated, frameOf(rig, fresh))).toBe(0)
  expect(differingBytes(updated, plain)).toBeGreaterThan(100)
})
