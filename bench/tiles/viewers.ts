import { TilesRenderer } from '3d-tiles-renderer'
// @ts-expect-error: its release has the plugin, and no types for it.
import { TerrariumMeshPlugin } from '3d-tiles-renderer/plugins'
import { Deck } from '@deck.gl/core'
import { TerrainLayer } from '@deck.gl/geo-layers'
import { createTiledTerrain, type TerrainLook } from 'pickable-scene/core'
import { MathUtils, Matrix4 } from 'three'
import { createStage } from '../terrain/stage.ts'
import {
  EYE,
  FAR,
  FOV,
  HEIGHT,
  LATITUDE,
  LONGITUDE,
  MAX_ZOOM,
  PITCH,
  TILES,
  WIDTH,
  ZOOM,
  type Viewer,
} from './map.ts'

/** The installed copy. By default deck.gl would fetch it from a CDN. */
const DECK_WORKER = '/node_modules/@deck.gl/geo-layers/node_modules/@loaders.gl/raster/dist/terrain-worker.js'

function createMapStage(): ReturnType<typeof createStage> {
  const stage = createStage(WIDTH, HEIGHT)
  Object.assign(stage.camera, { fov: FOV, near: 50, far: FAR }).updateProjectionMatrix()
  // A low sun shows how much detail each library draws.
  stage.scene.children[0].position.set(-3, 2, 1)
  stage.camera.position.copy(EYE)
  stage.camera.lookAt(0, 0, 0)
  stage.camera.updateMatrixWorld()
  return stage
}

/** Draws on demand, as the others do. */
export async function viewOurs(look: TerrainLook): Promise<Viewer> {
  const { renderer, scene, camera, frame } = createMapStage()
  const origin = [LONGITUDE, LATITUDE]
  const terrain = createTiledTerrain({
    tiles: TILES,
    encoding: 'terrarium',
    origin,
    maxZoom: MAX_ZOOM,
    // That gives the texels about the size that deck.gl's have.
    cellPixels: 3,
    ...look,
  })
  scene.add(terrain)
  let asked = 0
  terrain.addEventListener('change', () => {
    cancelAnimationFrame(asked)
    asked = requestAnimationFrame(() => renderer.render(scene, camera))
  })
  renderer.render(scene, camera)
  await terrain.settled()
  cancelAnimationFrame(asked)
  frame()
  return {
    frame,
    // Ten tiles beside the view are baked each second.
    rest: () => new Promise((resolve) => setTimeout(resolve, 2000)),
    dispose() {
      terrain.dispose()
      cancelAnimationFrame(asked)
      renderer.dispose()
    },
  }
}

export async function viewDeck(): Promise<Viewer> {
  const layer = new TerrainLayer({
    elevationData: TILES,
    elevationDecoder: { rScaler: 256, gScaler: 1, bScaler: 1 / 256, offset: -32_768 },
    maxZoom: MAX_ZOOM,
    loadOptions: { terrain: { workerUrl: DECK_WORKER } },
  })
  const canvas = document.body.appendChild(document.createElement('canvas'))
  const deck = await new Promise<Deck>((resolve, reject) => {
    const made: Deck = new Deck({
      canvas,
      width: WIDTH,
      height: HEIGHT,
      useDevicePixels: false,
      deviceProps: { webgl: { antialias: false } },
      initialViewState: { longitude: LONGITUDE, latitude: LATITUDE, zoom: ZOOM, pitch: PITCH },
      layers: [layer],
      onAfterRender: () => layer.isLoaded && resolve(made),
      onError: reject,
    })
  })
  const gl = canvas.getContext('webgl2')!
  const finish = (): void => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
  finish()
  return {
    frame() {
      deck.redraw('benchmark')
      finish()
    },
    dispose() {
      deck.finalize()
      canvas.remove()
    },
  }
}

export async function viewTilesRenderer(): Promise<Viewer> {
  const { renderer, scene, camera, frame } = createMapStage()
  const tiles = new TilesRenderer()
  tiles.registerPlugin(new TerrariumMeshPlugin({ url: TILES, maxZoom: MAX_ZOOM }))
  // That shades with about the detail of the others. Its default of 1 is sharper, and takes longer.
  tiles.errorTarget = 2
  const [latitude, longitude] = [LATITUDE, LONGITUDE].map(MathUtils.degToRad)
  const toLocal = tiles.ellipsoid.getEastNorthUpFrame(latitude, longitude, 0, new Matrix4()).invert()
  tiles.group.applyMatrix4(toLocal.premultiply(new Matrix4().makeRotationX(-Math.PI / 2)))
  scene.add(tiles.group).updateMatrixWorld()
  tiles.setCamera(camera)
  tiles.setResolutionFromRenderer(camera, renderer)
  let hasChanged = false
  tiles.addEventListener('tile-visibility-change', () => (hasChanged = true))
  // Its tree grows between updates, so it has settled when two in a row find nothing to do.
  for (let idle = 0; idle < 2;) {
    await new Promise(requestAnimationFrame)
    hasChanged = false
    tiles.update()
    if (hasChanged) renderer.render(scene, camera)
    const isBusy =
      hasChanged || tiles.loadProgress < 1 || tiles.processNodeQueue.running || tiles.visibleTiles.size === 0
    idle = isBusy ? 0 : idle + 1
  }
  const gl = renderer.getContext()
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
  return {
    frame,
    dispose() {
      tiles.dispose()
      renderer.dispose()
    },
  }
}
