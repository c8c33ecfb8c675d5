import * as THREE from 'three'
import { onTestFinished } from 'vitest'
import { stage } from './stage.ts'

function cameraAbove(span) {
  const camera = new THREE.OrthographicCamera(-span / 2, span / 2, span / 2, -span / 2, 1, 2000)
  camera.position.y = 1000
  camera.rotation.x = -Math.PI / 2
  return camera
}

function asTopView(rig, span) {
  const side = rig.width
  const ambient = new THREE.AmbientLight('white', Math.PI)
  rig.scene.add(ambient)
  /** Draws a frame, and gives its RGBA at local (x, z). */
  const look = () => {
    const bytes = rig.frame()
    return (x, z) => {
      const at = 4 * (Math.floor((0.5 - z / span) * side) * side + Math.floor((0.5 + x / span) * side))
      return [...bytes.subarray(at, at + 4)]
    }
  }
  return { ...rig, ambient, look }
}

/** A rig that looks straight down on `span` units, north up, in a light that shows colours as they are. */
export const createTopView = (span, side = 64) =>
  asTopView(stage.createRig({ width: side, height: side, camera: cameraAbove(span) }), span)

/** The same, on a renderer that no other test uses. */
export const createOwnTopView = async (span, side = 64) =>
  asTopView(await stage.createOwnRig({ width: side, height: side, camera: cameraAbove(span) }), span)

export async function addTerrain(rig, options) {
  const terrain = await stage.library.createTerrain(options)
  onTestFinished(() => terrain.dispose())
  rig.scene.add(terrain)
  return terrain
}

export function image(width, height, rgbaAt) {
  const data = Uint8ClampedArray.from(
    { length: width * height * 4 },
    (_, i) => rgbaAt((i >> 2) % width, Math.floor((i >> 2) / width))[i & 3] ?? 255,
  )
  return new ImageData(data, width, height)
}

/** Counts the texels at which the splat map on the GPU and `sample()` name different textures. */
export async function compareSplatMap(rig, terrain, { width, height }) {
  // A terrain out of view bakes nothing.
  terrain.frustumCulled = false
  rig.render()
  const ids = await stage.readSplatMap(rig, terrain, { width, height })
  const names = [null, ...terrain.database.getTextures().map((texture) => texture.name)]
  const { min, max } = terrain.getBounds()
  const seen = new Set()
  let [compared, differing] = [0, 0]
  for (let i = 0; i < width * height; i++) {
    const x = THREE.MathUtils.lerp(min.x, max.x, (i % width) / (width - 1))
    const sample = terrain.sample(x, THREE.MathUtils.lerp(min.z, max.z, Math.floor(i / width) / (height - 1)))
    if (!sample) continue
    compared++
    if (sample.texture !== names[ids[i]]) differing++
    seen.add(ids[i])
  }
  return { compared, differing, textures: seen.size }
}

export const differingBytes = (a, b, tolerance = 0) =>
  a.filter((byte, i) => Math.abs(byte - b[i]) > tolerance).length

/** The bytes of a frame of the rig's scene with `object` in it. */
export function frameOf(rig, object) {
  rig.scene.add(object)
  const bytes = rig.frame()
  rig.scene.remove(object)
  return bytes
}
