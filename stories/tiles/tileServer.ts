import { createLandscape } from './landscape.ts'

/** The middle of the map, as `[longitude, latitude]`. The mountains there are made up. */
export const TRAILHEAD = [-71.3, 44.27]

const PIXELS = 128
const METRES_A_DEGREE = 111_000

const hikingCountry = createLandscape(3)

/** Metres above the sea. */
export function altitudeAt(longitude: number, latitude: number): number {
  const east = (longitude - TRAILHEAD[0]) * METRES_A_DEGREE * Math.cos((TRAILHEAD[1] * Math.PI) / 180)
  const south = (TRAILHEAD[1] - latitude) * METRES_A_DEGREE
  return 400 + 1.6 * hikingCountry.altitudeAt(east / 2, south / 2)
}

/** Stands for a server of Terrarium tiles, so that the map needs no network. */
export async function fetchTile(url: string): Promise<Response> {
  const [zoom, x, y] = url.split(/\D+/).filter(Boolean).map(Number)
  const image = new ImageData(PIXELS, PIXELS)
  for (let row = 0; row < PIXELS; row++) {
    const latitude =
      (Math.atan(Math.sinh(Math.PI * (1 - (2 * (y + (row + 0.5) / PIXELS)) / 2 ** zoom))) * 180) / Math.PI
    for (let column = 0; column < PIXELS; column++) {
      const longitude = ((x + (column + 0.5) / PIXELS) / 2 ** zoom) * 360 - 180
      const code = Math.round((altitudeAt(longitude, latitude) + 32_768) * 256)
      image.data.set([code >> 16, (code >> 8) & 255, code & 255, 255], 4 * (row * PIXELS + column))
    }
  }
  const canvas = Object.assign(document.createElement('canvas'), { width: PIXELS, height: PIXELS })
  canvas.getContext('2d', { willReadFrequently: true })?.putImageData(image, 0, 0)
  // toBlob would wait for the page to be idle, which can take seconds while it draws.
  return fetch(canvas.toDataURL())
}
