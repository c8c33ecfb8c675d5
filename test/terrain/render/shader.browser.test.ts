import * as THREE from 'three'
import { expect, test, vi } from 'vitest'
import { takeGlErrors } from '../../support/glErrors.ts'
import { isOnWebGLRenderer, stage } from './stage.ts'
import { addTerrain, createTopView } from './terrainRig.ts'
import { createYard, LEVEL } from './yard.ts'

/** It rises to the east at 45 degrees. Sand is west of the middle. */
const RAMP = {
  heightmap: { width: 65, height: 65, data: Float32Array.from({ length: 65 * 65 }, (_, i) => i % 65) },
  textures: { 'wet sand': { color: 'black' }, grass: { color: 'black' } },
  biomes: { 0: { altitude: [{ upTo: 32, texture: 'wet sand' }, { texture: 'grass' }] } },
}

const lit = (pixel) => pixel.slice(0, 3).map((byte) => Number(byte > 200))

test('a shader reads the surface, has live uniforms, and discards in pictures, shadows and picks', async () => {
  const rig = createTopView(64)
  // Fog brings names of three's own into the shader, which the user's may share.
  rig.scene.fog = new THREE.Fog('black', 1e4, 1e5)
  const color = new THREE.Color('red')
  const withEdge = stage.shaders.tinted(color)
  const floor = new THREE.Mesh(
    new THREE.PlaneGeometry(64, 64).rotateX(-Math.PI / 2),
    new THREE.ShadowMaterial({ color: 'blue' }),
  )
  floor.position.y = -5
  const sun = new THREE.DirectionalLight('white', 0)
  sun.position.y = 200
  sun.shadow.mapSize.set(64, 64)
  Object.assign(sun.shadow.camera, { left: -40, right: 40, top: 40, bottom: -40 })
  rig.renderer.shadowMap.enabled = sun.castShadow = floor.receiveShadow = true
  rig.scene.add(floor, sun)
  const terrain = await addTerrain(rig, { ...RAMP, shader: withEdge(16) })
  terrain.material.shadowSide = THREE.DoubleSide

  let at = rig.look()
  expect([lit(at(-16, 24)), lit(at(16, 0)), at(16, 24)]).toEqual([
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 0, 0],
  ])
  const pick = async (y) => (await rig.hits({ x: 48, y, filter: (object) => object === terrain })).length
  expect([await pick(32), await pick(56)]).toEqual([1, 0])

  const takeWork = stage.watchWork(rig.renderer)
  color.set('blue')
  await terrain.update({ shader: withEdge(40) })
  at = rig.look()
  expect([lit(at(-16, 24)), lit(at(16, 24))]).toEqual([
    [0, 0, 1],
    [0, 1, 0],
  ])
  expect(takeWork().compiles).toBe(0)
  await terrain.update({ shader: null })
  rig.render()
  await terrain.update({ shader: withEdge(40) })
  expect(lit(rig.look()(-16, 24))).toEqual([0, 0, 1])
  // With the ground itself unseen, its shadow shows.
  Object.assign(terrain.material, { colorWrite: false, depthWrite: false })
  expect(lit(rig.look()(16, 24))).toEqual([0, 0, 1])
})

test('a shader reads painted weights, and light falls through what it discards', async () => {
  const { shader, radius } = stage.shaders.pit()
  const textures = { ...LEVEL.textures, paint: { color: 'white' } }
  const { terrain, namesAt, look } = await createYard({ shader, textures })
  terrain.paint({ x: 20, z: 20, radius: 6, texture: 'paint' })
  const before = look()
  expect([before(20, 0, 20), before(0, 0, 0)]).toEqual(['blue', 'white'])
  radius.value = 12
  const colorAt = look()
  expect([colorAt(-8, -10, 0), colorAt(8, -10, 0)]).toEqual(['red', 'black'])
  expect(await namesAt(0, 0, 0)).toEqual(['floor'])
  expect(await namesAt(20, 0, 0)).toEqual(['ground', 'floor'])
})

test.each(stage.shaders.mistakes(stage.gl))(
  'a shader that %s raises one error with the reason, and the ground is drawn without it',
  async (_, shader, reason) => {
    vi.mocked(console.error).mockImplementation(() => {})
    if (!isOnWebGLRenderer) vi.spyOn(console, 'warn').mockImplementation(() => {})
    const { terrain, look, renderer } = await createYard({ shader })
    const errors = []
    terrain.addEventListener('error', ({ error }) => errors.push(error))
    look()
    // WebGPURenderer draws with the shader before it is known to be wrong, and complains too.
    if (!isOnWebGLRenderer) await expect.poll(() => errors, { timeout: 20_000 }).toHaveLength(1)
    expect(look()(0, 0, 0)).toBe('white')
    if (!isOnWebGLRenderer) {
      await renderer.backend.device?.queue.onSubmittedWorkDone()
      takeGlErrors()
    }
    expect(errors).toMatchObject([{ code: 'shader-failed', message: expect.stringMatching(reason) }])
    vi.mocked(console.error).mockClear()
  },
)

test("a shader in the other renderer's language is refused", async () => {
  const [shader, reason] = stage.shaders.foreign
  const terrain = await addTerrain(createTopView(64), RAMP)
  await expect(terrain.update({ shader })).rejects.toThrow(reason)
  await expect(stage.library.createTerrain({ ...RAMP, shader })).rejects.toThrow(reason)
})
