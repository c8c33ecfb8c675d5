import { encodeHeightmap, saveTerrain, type Terrain } from 'pickable-scene'

/** What each button writes, and the file's name. */
export const EXPORTS: Record<string, [name: string, write: (terrain: Terrain) => Promise<Blob>]> = {
  Save: ['island.zip', saveTerrain],
  GeoTIFF: ['island.tif', (terrain) => encodeHeightmap(terrain.getHeights(), 'tiff')],
  PNG: ['island.png', (terrain) => encodeHeightmap(terrain.getHeights(), 'png')],
}

export function download(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob)
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
