import * as THREE from 'three'
import { expect, onTestFinished } from 'vitest'
import { grid, oneColor, plainMesh } from '../grounds.ts'
import { stage } from './stage.ts'
import { differingBytes, frameOf, image } from './terrainRig.ts'

export const textureOf = (rgbaAt) =>
  Object.assign(new THREE.Texture(image(8, 8, rgbaAt)), { needsUpdate: true })

/** A terrain with a hole, and a plain mesh of the same ground. Neither is in the rig's scene. */
export async function createTwins(parameters = {}) {
  const rig = stage.createRig({ width: 64, height: 48, ...parameters })
  Object.assign(rig.camera, { near: 15, far: 90 }).updateProjectionMatrix()
  rig.camera.position.set(5, 30, 30)
  rig.camera.lookAt(0, 0, 0)
  const sun = new THREE.DirectionalLight('white', 3)
  sun.position.set(1, 1, 0)
  rig.scene.add(sun)
  const heightmap = grid(33, 33, (x, z) => 3 * Math.sin(x / 6) * Math.cos(z / 7))
  const whole = plainMesh(heightmap).geometry
  whole.computeVertexNormals()
  heightmap.data.fill(NaN, 33 * 20 + 10, 33 * 20 + 20)
  const mesh = plainMesh(heightmap)
  mesh.geometry.setAttribute('normal', whole.attributes.normal)
  mesh.material = new THREE.MeshStandardMaterial()
  const terrain = await stage.library.createTerrain({ heightmap, ...oneColor('white') })
  onTestFinished(() => terrain.dispose())
  const expectAlike = (name) => {
    const [ours, theirs] = [frameOf(rig, terrain), frameOf(rig, mesh)]
    expect(new Set(theirs).size, name).toBeGreaterThan(20)
    // The normals of the rim and of the hole's rim are made from other neighbours.
    expect(differingBytes(ours, theirs, 6), name).toBeLessThan(0.002 * ours.length)
  }
  return { rig, terrain, mesh, expectAlike }
}
