import * as THREE from 'three'
import { sharedRig } from '../../support/rig.ts'

/** A shared rig in a light that shows colours as they are. */
export function createLitRig() {
  const rig = sharedRig()
  rig.scene.add(new THREE.AmbientLight('white', Math.PI))
  return rig
}

export function aim({ camera }, from, to) {
  camera.position.fromArray(from)
  camera.lookAt(...to)
  camera.updateMatrixWorld()
}

/** Looks straight down, north up, so that a pixel spans `step` units of the ground at y = 0. */
export function lookDown({ camera, height }, step, x = 0, z = 0) {
  const distance = (step * height) / 2 / Math.tan(THREE.MathUtils.degToRad(camera.fov / 2))
  camera.position.set(x, distance, z)
  camera.rotation.set(-Math.PI / 2, 0, 0)
  Object.assign(camera, { near: distance / 10, far: 2 * distance }).updateProjectionMatrix()
  camera.updateMatrixWorld()
}

/** The bytes of a frame, once the terrain has loaded all that the rig's camera sees. */
export async function settle(rig, terrain) {
  rig.add(terrain)
  await terrain.settled()
  return rig.frame()
}

/** Where a point shows, in pixels from the bottom left. */
export function screenOf({ camera, width, height }, ...point) {
  const { x, y } = new THREE.Vector3(...point).project(camera)
  return new THREE.Vector2(((x + 1) * width) / 2, ((y + 1) * height) / 2)
}

/** Draws a frame, and gives which of red, green and blue are bright at (x, 0, z), as in '101'. */
export function channelsOf(rig) {
  const bytes = rig.frame()
  return (x, z) => {
    const pixel = screenOf(rig, x, 0, z).floor()
    const at = 4 * (pixel.y * rig.width + pixel.x)
    return [...bytes.subarray(at, at + 3)].map((value) => Number(value > 200)).join('')
  }
}
