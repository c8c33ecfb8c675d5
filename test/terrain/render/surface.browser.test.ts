import * as THREE from 'three'
import { expect, test, vi } from 'vitest'
import { box } from '../../support/rig.ts'
import { grid, oneColor, randomHills } from '../grounds.ts'
import { stage } from './stage.ts'
import { addTerrain, createOwnTopView, createTopView, differingBytes, image } from './terrainRig.ts'

const FULL_DETAIL = 2 * 299 * 230

async function hillsInPerspective(options = {}) {
  const rig = stage.createRig({
    width: 160,
    height: 120,
    camera: new THREE.PerspectiveCamera(60, 4 / 3, 0.5, 900),
  })
  const terrain = await addTerrain(rig, {
    heightmap: randomHills(3, 300, 231, { relief: 4 }),
    ...oneColor('white'),
    ...options,
  })
  rig.camera.position.set(-120, 25, 90)
  rig.camera.lookAt(-60, 0, 40)
  const rayAt = (x, y) => {
    const raycaster = new THREE.Raycaster()
    raycaster.setFromCamera(new THREE.Vector2((x + 0.5) / 80 - 1, 1 - (y + 0.5) / 60), rig.camera)
    return raycaster.intersectObject(terrain)[0]
  }
  return { ...rig, terrain, rayAt }
}

test('levels of detail meet with no gap, and are shaded alike', async () => {
  const rig = await hillsInPerspective()
  const sun = new THREE.DirectionalLight('white', Math.PI)
  sun.position.set(1, 1, 0)
  rig.scene.add(sun)
  for (const [x, y, z] of [
    [-120, 25, 90],
    [130, 14, -100],
    [0, 30, 100],
  ]) {
    rig.camera.position.set(x, y, z)
    rig.camera.lookAt(x / 2, 0, z / 2)
    const bytes = rig.frame()
    expect(rig.renderer.info.render.triangles).toBeLessThan(FULL_DETAIL)
    let compared = 0
    for (let column = 0; column < 160; column++) {
      for (let row = 0; row < 120; row++) {
        const at = ((119 - row) * 160 + column) * 4
        const isInner = (hit) => hit && Math.abs(hit.point.x) < 140 && Math.abs(hit.point.z) < 105
        if (bytes[at + 3] === 0)
          expect(isInner(rig.rayAt(column, row - 2)) && isInner(rig.rayAt(column, row))).toBeFalsy()
        const hit = (column + row) % 17 === 0 && rig.rayAt(column, row)
        if (!hit || hit.distance > 80 || bytes[at + 3] === 0) continue
        const lit = new THREE.Color().setScalar(bytes[at] / 255).convertSRGBToLinear().r
        expect(Math.abs(lit - hit.normal.dot(sun.position) / Math.SQRT2)).toBeLessThan(0.15)
        compared++
      }
    }
    expect(compared).toBeGreaterThan(300)
  }
})

test('patches out of view are not drawn', async () => {
  const rig = await hillsInPerspective()
  rig.camera.lookAt(-120, 0, 89)
  rig.render()
  expect(rig.renderer.info.render.triangles).toBeLessThan(FULL_DETAIL / 8)
})

test('a GPU pick finds the terrain once, within two pixels of the ray, and its children apart', async () => {
  const { terrain, hits: hitsAt, rayAt, camera, scene, centre } = await hillsInPerspective()
  scene.updateMatrixWorld()
  camera.updateMatrixWorld()
  for (let i = 0; i < 20; i++) {
    const [x, y] = [(i * 37) % 160, 45 + ((i * 13) % 75)]
    const hits = await hitsAt({ x: x + 0.5, y: y + 0.5 })
    expect(hits.map((hit) => [hit.object, hit.instanceId])).toEqual([[terrain, undefined]])
    const [{ point, distance, terrain: ground, worldNormal }] = hits
    expect(Math.abs(point.y - ground.altitude)).toBeLessThan((2 * distance) / 104)
    expect(ground.texture).toBe('only')
    expect(worldNormal.y).toBeGreaterThan(0.5)
  }
  const hut = box('hut')
  hut.position.copy(rayAt(80, 60).point)
  terrain.add(hut).updateMatrixWorld()
  expect((await hitsAt(centre)).map((hit) => hit.object)).toEqual([hut, terrain])
})

test('holes are neither drawn nor picked, exactly where sample() has none', async () => {
  const rig = createTopView(20, 80)
  const terrain = await addTerrain(rig, {
    heightmap: grid(129, 129, (x, z) => ((x * 7 + z * 13) % 31 === 0 || (x === 64 && z === 64) ? NaN : 5)),
  })
  const colorAt = rig.look()
  for (let x = -9.875; x < 10; x += 0.25) {
    for (let z = -9.875; z < 10; z += 0.25) {
      const onDiagonal = Number.isInteger(x + z)
      if (!onDiagonal) expect(colorAt(x, z)[3] === 0).toBe(terrain.sample(x, z) === null)
    }
  }
  expect(await rig.hits(rig.centre)).toEqual([])
})

test('a changed rule compiles nothing, and uploads no geometry, heights or maps', async () => {
  const rig = createTopView(16)
  const textures = {
    red: { albedo: image(8, 8, () => [255, 0, 0]) },
    blue: { albedo: image(8, 8, () => [0, 0, 255]) },
  }
  const split = (upTo) => ({ 0: { altitude: [{ upTo, texture: 'red' }, { texture: 'blue' }] } })
  const terrain = await addTerrain(rig, { heightmap: grid(17, 17, (x) => x), textures, biomes: split(3) })
  expect(rig.look()(0, 0)[2]).toBeGreaterThan(200)
  const takeWork = stage.watchWork(rig.renderer)
  await terrain.update({ biomes: split(13) })
  expect(rig.look()(0, 0)[0]).toBeGreaterThan(200)
  terrain.database.setRules(0, { altitude: [{ texture: 'blue' }] })
  expect(rig.look()(0, 0)[2]).toBeGreaterThan(200)
  const { textureWidths, ...work } = takeWork()
  expect(work).toMatchObject({ compiles: 0, geometryUploads: 0, layerArrays: [], layerDraws: 0 })
  expect(textureWidths).not.toContain(17)
})

const everything = () => ({
  heightmap: randomHills(1, 17, 17, { holes: 0.02 }),
  biomeMap: grid(2, 1, (x) => x),
  biomeBlend: 4,
  textures: { a: { albedo: image(8, 8, (x) => [x * 30, 99, 0]) }, b: { color: 'blue', grain: 1 } },
  biomes: { 0: { altitude: [{ texture: 'a' }] }, 1: { altitude: [{ texture: 'b' }] } },
})

test('the picture is the same after a lost context, and in a second renderer', async () => {
  const rig = await createOwnTopView(16, 32)
  const terrain = await addTerrain(rig, everything())
  const before = rig.frame()
  const recover = await stage.lose(rig)
  const edit = terrain.sculpt({ x: 0, z: 0, radius: 5, mode: 'raise' })
  rig.render()
  await terrain.settled()
  edit.undo()
  expect(differingBytes((await recover()).frame(), before)).toBe(0)
  const other = createTopView(16, 32)
  other.scene.add(terrain)
  expect(differingBytes(other.frame(), before)).toBe(0)
})

test('updates and disposal free all that was on the GPU', async () => {
  const rig = await createOwnTopView(16, 8)
  rig.renderer.shadowMap.enabled = true
  const warm = Object.assign(box('warm', 0, new THREE.MeshStandardMaterial()), { receiveShadow: true })
  rig.scene.add(Object.assign(new THREE.DirectionalLight(), { castShadow: true }), warm)
  const heldAfterFrame = () => {
    rig.render()
    return stage.held(rig.renderer)
  }
  const before = heldAfterFrame()
  const terrain = await addTerrain(rig, everything())
  const during = heldAfterFrame()
  await terrain.update({ ...everything(), heightmap: randomHills(2, 9, 30, { holes: 0.1 }) })
  expect(heldAfterFrame()).toEqual(during)
  terrain.dispose()
  expect(heldAfterFrame()).toEqual(before)
})

test.each(['x', 'z'])('the longest grid is drawn and picked at its far end, along %s', async (axis) => {
  const rig = createTopView(4, 16)
  const side = Math.min(8193, stage.textureLimit(rig.renderer))
  const rise = (x, z) => (axis === 'x' ? x : z) - side + 1
  const terrain = await addTerrain(rig, {
    heightmap: axis === 'x' ? grid(side, 5, rise) : grid(5, side, rise),
    ...oneColor('red'),
  })
  terrain.position[axis] = 1 - (side - 1) / 2
  const colorAt = rig.look()
  expect([colorAt(0, 0)[0] > 200, colorAt(1.5, 1.5)[3]]).toEqual([true, 0])
  expect((await rig.hits(rig.centre))[0].point.y).toBeCloseTo(-0.875, 1)
})

test('a grid too large even for pages is reported once, and the frame goes on', async () => {
  const rig = createTopView(16, 8)
  stage.limitTextures(rig.renderer, 32)
  const terrain = await addTerrain(rig, { heightmap: grid(4097, 2, () => 0) })
  const onError = vi.fn()
  terrain.addEventListener('error', onError)
  rig.render()
  rig.render()
  expect(onError.mock.calls.map(([{ error }]) => [error.code, error.message])).toEqual([
    ['too-large', expect.stringMatching(/4097×2.*32/)],
  ])
  vi.mocked(console.error).mockClear()
  stage.limitTextures(rig.renderer, 2048)
  await terrain.update({ heightmap: grid(17, 17, () => 0) })
  expect(rig.look()(0, 0)[3]).toBe(255)
})
