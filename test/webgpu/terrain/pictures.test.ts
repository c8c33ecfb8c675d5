// One scene on all three renderers. This holds the TSL to the GLSL.
import * as THREE from 'three/webgpu'
import { expect, test } from 'vitest'
import { grid, randomHills } from '../../terrain/grounds.ts'
import { image } from '../../terrain/render/terrainRig.ts'
import { BACKENDS } from '../backends.ts'
import { differingShare, HEIGHT, ON_WEBGL, shareRenderers, WIDTH } from './rig.ts'

const createRig = shareRenderers()

const wave = (at) => 128 + 100 * Math.sin((at * Math.PI) / 8)

const MAPPED = {
  textures: {
    tiles: {
      albedo: image(32, 32, (x, y) => [wave(x), 6 * y, 90]),
      normal: image(32, 32, (x, y) => [wave(y), 100 + 2 * x, 255]),
      scale: 9,
      farScale: 30,
    },
    clay: { color: '#b06030' },
  },
  biomes: { 0: { altitude: [{ texture: 'tiles' }] }, 1: { altitude: [{ texture: 'clay' }] } },
  biomeMap: grid(4, 4, (x, z) => Number(x + z > 3), Uint16Array),
  biomeBlend: 6,
}

const square = [
  [-12, -8],
  [9, -11],
  [12, 9],
  [-6, 12],
  [-12, -8],
]

const MARKED = {
  overlays: [
    { image: image(8, 8, (x, y) => [30 * x, 30 * y, 200, x < 4 ? 200 : 0]), opacity: 0.7 },
    { geojson: { type: 'Polygon', coordinates: [square] }, color: 'red', width: 2 },
  ],
  contours: { interval: 4 },
}

/** Pictures of a terrain that goes through the built-in look, edits, maps, overlays and a debug view. */
async function picturesOn(backend) {
  const { renderer, scene, camera, add, frame } = await createRig(backend)
  const sun = new THREE.DirectionalLight('white', 2.5)
  sun.position.set(3, 4, 1)
  scene.add(sun, new THREE.AmbientLight('white', 0.8))
  const terrain = await add({ heightmap: randomHills(5, 97, 81, { relief: 14 }) })
  const from = async (...eye) => {
    camera.position.set(...eye)
    camera.lookAt(0, 0, 0)
    await terrain.settled()
    return frame()
  }
  const pictures = { near: await from(9, terrain.heightAt(9, 12) + 9, 12), far: await from(40, 110, 70) }
  terrain.sculpt({ x: 8, z: 4, radius: 12, mode: 'raise', amount: 9 })
  terrain.paint({ x: -12, z: 0, radius: 9, texture: 'snow' })
  terrain.cut({ x: 0, z: 14, radius: 5 })
  pictures.edited = await from(10, 40, 30)
  pictures.editedFar = await from(40, 190, 70)
  terrain.paint({ x: -12, z: 0, radius: 12, texture: null })
  await terrain.update({ ...MAPPED, paint: null })
  pictures.mapped = await from(5, 30, 20)
  await terrain.update(MARKED)
  // Lines take their widths from derivatives, which back ends take from different pixels of a quad. On the small
  // canvas, lines are so much of the picture that this alone changes 3% of it.
  renderer.setSize(4 * WIDTH, 4 * HEIGHT)
  pictures.marked = await from(5, 45, 20)
  renderer.setSize(WIDTH, HEIGHT)
  await terrain.update({ overlays: [], contours: null, debug: 'slope' })
  pictures.debug = await from(5, 45, 20)
  return pictures
}

let onWebGL

test.each(BACKENDS)(
  'pictures on $name differ from those on WebGL in under 1% of pixels',
  async (backend) => {
    const expected = await (onWebGL ??= picturesOn(ON_WEBGL))
    const pictures = await picturesOn(backend)
    const names = Object.keys(expected)
    for (const name of names) {
      expect(new Set(expected[name]).size, `shades in ${name}`).toBeGreaterThan(100)
      expect(differingShare(pictures[name], expected[name]), name).toBeLessThan(0.01)
    }
  },
  120_000,
)
