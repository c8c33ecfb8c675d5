import { createTerrain } from 'pickable-scene/core'
import * as THREE from 'three'
import { expect, test, vi } from 'vitest'
import { addTerrain, createTopView } from './terrainRig.ts'

/** It rises to the east at 45 degrees. Sand is west of the middle. */
const RAMP = {
  heightmap: { width: 65, height: 65, data: Float32Array.from({ length: 65 * 65 }, (_, i) => i % 65) },
  textures: { 'wet sand': { color: 'black' }, grass: { color: 'black' } },
  biomes: { 0: { altitude: [{ upTo: 32, texture: 'wet sand' }, { texture: 'grass' }] } },
}

const lit = (pixel) => pixel.slice(0, 3).map((byte) => Number(byte > 200))

test('a shader reads the surface, has live uniforms, and discards in pictures, shadows and picks', async () => {
  const rig = createTopView(64)
  // three has a fogColor and a rand of its own.
  rig.scene.fog = new THREE.Fog('black', 1e4, 1e5)
  const uniforms = { fogColor: { value: new THREE.Color('red') }, edge: { value: 16 } }
  const fragment = `
    uniform float edge; // discard
    float rand(vec2 at) { return step(abs(at.x - 45.0), 0.5); }
    albedo = fogColor * weights['wet sand'];
    emissive.g = weights.grass * rand(vec2(slope)) + weights.missing;
    if (position.z > edge && weights.grass > 0.5) discard;`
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
  const terrain = await addTerrain(rig, { ...RAMP, shader: { uniforms, fragment } })
  terrain.material.shadowSide = THREE.DoubleSide

  let at = rig.look()
  expect([lit(at(-16, 24)), lit(at(16, 0)), at(16, 24)]).toEqual([
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 0, 0],
  ])
  const pick = (y) => rig.picker.pickSync({ x: 48, y, filter: (object) => object === terrain }).hits.length
  expect([pick(32), pick(56)]).toEqual([1, 0])

  const programs = rig.renderer.info.programs.length
  uniforms.fogColor.value.set('blue')
  await terrain.update({ shader: { uniforms: { ...uniforms, edge: { value: 40 } }, fragment } })
  at = rig.look()
  expect([lit(at(-16, 24)), lit(at(16, 24))]).toEqual([
    [0, 0, 1],
    [0, 1, 0],
  ])
  expect(rig.renderer.info.programs.length).toBe(programs)
  await terrain.update({ shader: null })
  rig.render()
  await terrain.update({ shader: { uniforms: { ...uniforms, edge: { value: 40 } }, fragment } })
  expect(lit(rig.look()(-16, 24))).toEqual([0, 0, 1])
  // With the ground itself unseen, its shadow shows.
  Object.assign(terrain.material, { colorWrite: false, depthWrite: false })
  expect(lit(rig.look()(16, 24))).toEqual([0, 0, 1])
})

test("a mistake raises one error with the compiler's message, and the ground is still drawn", async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => undefined)
  const rig = createTopView(64)
  const terrain = await addTerrain(rig, { ...RAMP, shader: { fragment: 'albedo *= 0.5;\nalbedo = colour;' } })
  const errors = []
  terrain.addEventListener('error', ({ error }) => errors.push(error))
  rig.render()
  expect(rig.look()(0, 0)[3]).toBe(255)
  expect(errors).toMatchObject([{ code: 'shader-failed', message: expect.stringMatching(/0:2: 'colour'/) }])
  logged.mockRestore()
  await expect(terrain.update({ shader: (surface) => surface })).rejects.toThrow(/webgpu/)
  await expect(createTerrain({ ...RAMP, shader: (surface) => surface })).rejects.toThrow(/webgpu/)
})
