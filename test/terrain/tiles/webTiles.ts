import { encode } from 'fast-png'

/** The longitude and latitude of a place given in tiles of a zoom, by the formula of OpenStreetMap's tile names. */
export const lonLatOf = (z: number, x: number, y: number): [number, number] => [
  (x / 2 ** z) * 360 - 180,
  (Math.atan(Math.sinh(Math.PI * (1 - (2 * y) / 2 ** z))) * 180) / Math.PI,
]

/** A Terrarium PNG of `altitudeAt(longitude, latitude)` at its pixels' centres, which for an odd side run from edge to edge. */
export function terrariumTile(
  altitudeAt: (lon: number, lat: number) => number,
  [z, x, y]: number[],
  side = 32,
) {
  const data = new Uint8Array(side * side * 3)
  const shareAt = (pixel: number) => (side % 2 ? pixel / (side - 1) : (pixel + 0.5) / side)
  for (let i = 0; i < side * side; i++) {
    const place = lonLatOf(z, x + shareAt(i % side), y + shareAt(Math.floor(i / side)))
    const code = Math.round((altitudeAt(...place) + 32768) * 256)
    data.set([code >> 16, (code >> 8) & 255, code & 255], i * 3)
  }
  return encode({ width: side, height: side, channels: 3, data }, { zlib: { level: 1 } }).slice()
}

/** The zoom, x and y in a URL that ends with them. */
export const tileOf = (url: string) => /(\d+)\/(\d+)\/(\d+)\.png/.exec(url)!.slice(1).map(Number)
