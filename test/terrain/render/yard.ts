import * as THREE from 'three'
import { grid, oneColor } from '../grounds.ts'
import { stage } from './stage.ts'
import { addTerrain } from './terrainRig.ts'

const [WIDTH, HEIGHT] = [96, 72]
const COLOR_NAMES = { '000': 'black', 100: 'red', '010': 'green', '001': 'blue', 111: 'white' }

export const LEVEL = { heightmap: grid(65, 65, () => 0), ...oneColor('white') }

/** Level white ground, seen from above, over a red floor 10 below it. The sun stands 45° high in the east. */
export async function createYard(options = {}) {
  const camera = new THREE.PerspectiveCamera(50, WIDTH / HEIGHT, 0.5, 500)
  camera.position.set(0, 70, 0)
  camera.rotation.x = -Math.PI / 2
  camera.updateMatrixWorld()
  const rig = stage.createRig({ width: WIDTH, height: HEIGHT, camera })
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
  rig.scene.add(sun, floor)
  rig.renderer.shadowMap.enabled = true
  const terrain = Object.assign(await addTerrain(rig, { ...LEVEL, ...options }), { name: 'ground' })
  terrain.material.shadowSide = THREE.DoubleSide

  /** In CSS pixels. */
  function onCanvas(point) {
    const { x, y } = new THREE.Vector3(...point).project(camera)
    return { x: ((x + 1) / 2) * WIDTH, y: ((1 - y) / 2) * HEIGHT }
  }

  /** Draws a frame, and gives the name of the colour at a point. */
  function look() {
    const bytes = rig.frame()
    return (...point) => {
      const { x, y } = onCanvas(point)
      const at = 4 * (Math.floor(HEIGHT - y) * WIDTH + Math.floor(x))
      return COLOR_NAMES[Array.from(bytes.subarray(at, at + 3), (byte) => Number(byte > 128)).join('')]
    }
  }

  const hitsAt = (...point) => rig.hits({ ...onCanvas(point), depth: 3 })
  const namesAt = async (...point) => (await hitsAt(...point)).map((hit) => hit.object.name)
  return { ...rig, terrain, floor, look, hitsAt, namesAt }
}
