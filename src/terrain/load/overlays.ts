// What overlays have to wait for: their files, and the code that places them.
import { show } from '../../units/PickError.ts'
import type * as OverlayCode from '../overlay/index.ts'
import { isImageOverlay, type Overlay } from '../overlay/Overlay.ts'
import type { MapEntry } from '../rules/texture.ts'
import { TerrainError } from '../TerrainError.ts'
import { isLate, loadMap } from './maps.ts'

let code: typeof OverlayCode | undefined

/** Undefined until an overlay has been loaded. */
export const overlayCode = (): typeof OverlayCode | undefined => code

/** An overlay's image or GeoJSON, or the URL of it. */
export function sourceOf(overlay: Overlay): string | object {
  const source = isImageOverlay(overlay) ? overlay.image : overlay.geojson
  return source instanceof URL ? source.href : source
}

/** The images and GeoJSON objects that have been through `loadOverlay`. */
const loaded = /* @__PURE__ */ new WeakSet<object>()

export const isLoaded = (source: string | object): source is object =>
  typeof source !== 'string' && loaded.has(source)

async function fetchGeoJSON(url: string, signal: AbortSignal): Promise<object> {
  try {
    const response = await fetch(url, { signal })
    if (response.ok) return Object(await response.json()) as object
    void response.body?.cancel()
    throw new Error(`the server answered ${response.status}`)
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause)
    const problem = `An overlay's GeoJSON could not be loaded from ${show(url.slice(0, 200))}`
    throw new TerrainError('load-failed', `${problem}: ${reason}`, { cause })
  }
}

async function contentOf(overlay: Overlay, signal: AbortSignal): Promise<object> {
  const source = sourceOf(overlay)
  if (!isImageOverlay(overlay)) return typeof source === 'string' ? fetchGeoJSON(source, signal) : source
  const image = source as MapEntry['source']
  return isLate(image) ? loadMap(image, "An overlay's image", signal) : image
}

/** Gives the overlay's image or GeoJSON object. Any terrain that is then given that drapes it at once. */
export async function loadOverlay(overlay: Overlay, signal: AbortSignal): Promise<object> {
  const [imported, content] = await Promise.all([import('../overlay/index.ts'), contentOf(overlay, signal)])
  code = imported
  if (!isImageOverlay(overlay)) code.readGeoJSON(content)
  loaded.add(content)
  return content
}
