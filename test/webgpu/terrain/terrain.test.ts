import { createPicker, createTerrain } from 'pickable-scene/webgpu/core'
import { Discard, Fn, glslFn, mix, uniform, vec3, wgslFn } from 'three/tsl'
import * as THREE from 'three/webgpu'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { grid, oneColor } from '../../terrain/grounds.ts'
import { BACKENDS } from '../backends.ts'
import { HEIGHT, ON_WEBGL, pixelAt, shareRenderers, WIDTH } from './rig.ts'

const createRig = shareRenderers()

const LEVEL = { heightmap: grid(65, 65, () => 0), ...oneColor('white') }

/** Level ground, seen from above, over a floor 10 below it. The sun stands 45° high in the east. */
async function createYard(backend, options) {
  const rig = await createRig(backend)
  const { renderer, scene, camera } = rig
  camera.position.set(0, 70, 0)
  camera.rotation.x = -Math.PI / 2
  camera.updateMatrixWorld()
  const sun = Object.assign(new THREE.DirectionalLight('white', Math.PI * Math.SQRT2), { castShadow: true })
  sun.position.set(60, 60, 0)
  sun.shadow.mapSize.set(128, 128)
  sun.shadow.normalBias = 1
  Object.assign(sun.shadow.camera, { left: -50, right: 50, top: 50, bottom: -50 })
  const floor = new THREE.Mesh(
    new THREE.PlaneGeometry(200, 200).rotateX(-Math.PI / 2),
    new THREE.MeshLambertMaterial({ color: 'red' }),
  )
  Object.assign(floor, { name: 'floor', receiveShadow: true }).position.y = -10
  scene.add(sun, floor)
  const terrain = Object.assign(await rig.add({ ...LEVEL, ...options }), { name: 'ground' })
  terrain.material.shadowSide = THREE.DoubleSide
  const picker = createPicker({ renderer, scene, camera })
  onTestFinished(() => picker.dispose())
  const pick = async (...point) => {
    const { x, y } = new THREE.Vector3(...point).project(camera)
    const { hits, complete } = await picker.pick({
      x: ((x + 1) / 2) * WIDTH,
      y: ((1 - y) / 2) * HEIGHT,
      depth: 3,
    })
    expect(complete).toBe(true)
    return hits
  }
  /** Draws a frame, and gives the name of the colour at a point. */
  const look = async () => {
    const bytes = await rig.frame()
    const NAMES = { '000': 'black', 100: 'red', '010': 'green', '001': 'blue', 111: 'white' }
    return (...point) =>
      NAMES[
        pixelAt(bytes, camera, ...point)
          .slice(0, 3)
          .map((byte) => Number(byte > 128))
          .join('')
      ]
  }
  const namesAt = async (...point) => (await pick(...point)).map((hit) => hit.object.name)
  return { ...rig, terrain, floor, pick, namesAt, look }
}

describe.each(BACKENDS)('terrain on $name', { timeout: 60_000 }, (backend) => {
  test('edits and holes show in pictures, shadows and picks, and undo takes them back', async () => {
    const { terrain, pick, namesAt, look } = await createYard(backend)
    expect((await look())(0, 0, 0)).toBe('white')
    expect(await namesAt(0, 0, 0)).toEqual(['ground', 'floor'])

    // With no frame in between.
    const cut = terrain.cut({ x: 0, z: 0, radius: 12 })
    const heights = grid(9, 9, () => 12)
    const tower = terrain.setHeights({ column: 44, row: 6, ...heights })
    expect(await namesAt(0, 0, 0)).toEqual(['floor'])
    const [top] = await pick(16, 12, -22)
    expect(top.point.y).toBeCloseTo(12, 1)
    expect(top.terrain.texture).toBe(terrain.sample(16, -22).texture)

    const colorAt = await look()
    expect(colorAt(-8, -10, 0), 'the floor, lit through the hole').toBe('red')
    expect(colorAt(8, -10, 0), 'the floor, under the rim').toBe('black')
    expect(colorAt(5, 0, -22), 'behind the tower').toBe('black')
    expect(colorAt(-10, 0, -22)).toBe('white')

    tower.undo()
    cut.undo()
    const after = await look()
    expect([after(0, 0, 0), after(5, 0, -22)]).toEqual(['white', 'white'])
  })

  test('terrains that share their shaders each draw their own ground, also under an override material', async () => {
    const { terrain, floor, scene, add, look } = await createYard(backend, { size: [20, 20] })
    const other = await add({ heightmap: grid(9, 9, () => 0), size: [20, 20], ...oneColor('lime') })
    other.position.x = 22
    other.cut({ x: 0, z: 0, radius: 3 })
    floor.visible = false
    const colorAt = await look()
    expect([colorAt(0, 0, 0), colorAt(22, 0, 8), colorAt(22, 0, 0)]).toEqual(['white', 'green', 'black'])
    terrain.dispose()
    scene.overrideMaterial = new THREE.MeshNormalNodeMaterial()
    const normalAt = await look()
    expect([normalAt(0, 0, 0), normalAt(22, 0, 0)]).toEqual(['black', 'black'])
    expect(normalAt(22, 0, 8)).not.toBe('black')
  })

  test('a shader reads weights and live uniforms, and what it discards is gone from shadows and picks', async () => {
    const radius = uniform(0)
    const shader = ({ albedo, position, weights }) => {
      Discard(position.xz.length().lessThan(radius))
      return { albedo: mix(albedo, vec3(0, 0, 1), weights.paint.add(weights.unknown)) }
    }
    const textures = { ...LEVEL.textures, paint: { color: 'white' } }
    const { terrain, namesAt, look } = await createYard(backend, { shader, textures })
    terrain.paint({ x: 20, z: 20, radius: 6, texture: 'paint' })
    const before = await look()
    expect([before(20, 0, 20), before(0, 0, 0)]).toEqual(['blue', 'white'])
    radius.value = 12
    const colorAt = await look()
    expect([colorAt(-8, -10, 0), colorAt(8, -10, 0)]).toEqual(['red', 'black'])
    expect(await namesAt(0, 0, 0)).toEqual(['floor'])
    expect(await namesAt(20, 0, 0)).toEqual(['ground', 'floor'])
  })

  const native = backend.forceWebGL
    ? glslFn('vec3 wet() { return puddle; }')
    : wgslFn('fn wet() -> vec3f { return puddle; }')

  test.each([
    ['does not compile', () => ({ albedo: native() })],
    [
      'throws',
      () => ({
        albedo: Fn(() => {
          throw new Error('no puddle')
        })(),
      }),
    ],
  ])('a shader that %s raises one error event, and the ground is drawn without it', async (_, shader) => {
    vi.mocked(console.error).mockImplementation(() => {})
    vi.spyOn(console, 'warn').mockImplementation(() => {})
    const { terrain, look, renderer } = await createYard(backend, { shader })
    const errors = []
    terrain.addEventListener('error', ({ error }) => errors.push(error))
    await look()
    await expect.poll(() => errors, { timeout: 20_000 }).toHaveLength(1)
    expect(errors[0]).toMatchObject({ code: 'shader-failed', message: expect.stringContaining('puddle') })
    expect((await look())(0, 0, 0)).toBe('white')
    // three's own complaints about that shader.
    await renderer.backend.device?.queue.onSubmittedWorkDone()
    while (renderer.backend.gl?.getError());
    expect(errors).toHaveLength(1)
    vi.mocked(console.error).mockClear()
  })
})

test('GLSL is refused, and WebGLRenderer is told which entry point to use', async () => {
  await expect(createTerrain({ ...LEVEL, shader: { fragment: '' } })).rejects.toThrow(/TSL function/)
  vi.mocked(console.error).mockImplementation(() => {})
  const { scene, render } = await createRig(ON_WEBGL)
  const terrain = await createTerrain(LEVEL)
  onTestFinished(() => terrain.dispose())
  scene.add(terrain)
  render()
  render()
  expect(console.error).toHaveBeenCalledExactlyOnceWith(
    expect.objectContaining({ message: expect.stringContaining("'pickable-scene/core'") }),
  )
  vi.mocked(console.error).mockClear()
})
