import { createTiledTerrain } from 'pickable-scene/core'
import * as THREE from 'three'
import { onTestFinished } from 'vitest'

export const hills = (x, z) => 30 * Math.sin(x / 47) * Math.cos(z / 61) + 6 * Math.sin(x / 7.3 + z / 5.1)

/** The values of `at` over a square that a `tiles` function is asked for. */
export const gridOf = (at, { x, z, size, samples }) =>
  Float32Array.from({ length: samples ** 2 }, (_, i) =>
    at(x + ((i % samples) * size) / (samples - 1), z + (Math.floor(i / samples) * size) / (samples - 1)),
  )

export const PLAIN = {
  textures: { green: { color: '#40a040' } },
  biomes: { 0: { altitude: [{ texture: 'green' }] } },
}

/** A tiled terrain that lasts for the test, with its errors and the tiles that it says are drawn. */
export function createWorld(options) {
  const terrain = createTiledTerrain(options)
  onTestFinished(() => terrain.dispose())
  const errors = []
  const tiles = new Map()
  terrain.addEventListener('error', ({ error }) => errors.push(error))
  terrain.addEventListener('tileload', ({ tile }) => tiles.set(tile.key, tile))
  terrain.addEventListener('tileunload', ({ tile }) => tiles.delete(tile.key))
  const tilesAt = (x, z) =>
    [...tiles.values()].filter(
      (at) => x >= at.x && x < at.x + at.size[0] && z >= at.z && z < at.z + at.size[1],
    )
  return { terrain, errors, tiles, tilesAt }
}

export function cameraAt(from, to, far = 4000) {
  const camera = new THREE.PerspectiveCamera(50, 1.5, 1, far)
  camera.position.fromArray(from)
  camera.lookAt(new THREE.Vector3(...to))
  return camera
}

const cameras = new WeakMap()

/** Where there is no GPU: tells a terrain what a frame of this view would, through the hook that three calls. */
export function showTo(terrain, view, height = 100) {
  const camera = (cameras.get(terrain) ?? view).copy(view)
  cameras.set(terrain, camera)
  camera.updateMatrixWorld()
  terrain.updateMatrixWorld()
  const canvas = { getRenderTarget: () => null, getSize: (size) => size.set(1.5 * height, height) }
  terrain.children[0].onBeforeRender(canvas, null, camera)
}
