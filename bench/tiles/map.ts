// The view and the tiles that every library is given.
import { MathUtils, Vector3 } from 'three'
import { altitudeAt, TRAILHEAD } from '../../stories/tiles/tileServer.ts'
import { terrariumTile, tileOf } from '../../test/terrain/tiles/webTiles.ts'

export const [WIDTH, HEIGHT] = [640, 360]
export const [LONGITUDE, LATITUDE] = TRAILHEAD
export const [ZOOM, PITCH, MAX_ZOOM] = [12, 50, 14]
export const TILES = '/dem/{z}/{x}/{y}.png'

/** deck.gl's camera, in degrees and metres: it stands one and a half heights of the view from what it looks at. */
export const FOV = 2 * Math.atan(1 / 3) * MathUtils.RAD2DEG
const DISTANCE = (1.5 * HEIGHT * 40_075_017 * Math.cos(LATITUDE * MathUtils.DEG2RAD)) / (512 * 2 ** ZOOM)
export const FAR = 4 * DISTANCE
export const EYE = new Vector3().setFromSphericalCoords(DISTANCE, PITCH * MathUtils.DEG2RAD, 0)

/** One library, once its view has settled. */
export interface Viewer {
  /** Draws a frame, and waits until the GPU has done all of it. */
  frame(): void
  /** Resolves when it has done what it leaves for spare time, which may take more memory. */
  rest?(): Promise<void>
  dispose(): void
}

/** Has `fetch` answer from memory. A tile is made on its first request, so each library is run once untimed. */
export function serveTiles(): { requests: number } {
  const files = new Map<string, Uint8Array<ArrayBuffer>>()
  const served = { requests: 0 }
  globalThis.fetch = async (request) => {
    const tile = tileOf(request instanceof Request ? request.url : String(request))
    const file = files.get(tile.join()) ?? terrariumTile(altitudeAt, tile, 256)
    files.set(tile.join(), file)
    served.requests++
    return new Response(file, { headers: { 'Content-Type': 'image/png' } })
  }
  return served
}
