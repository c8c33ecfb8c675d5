import { DataTexture, LinearFilter, RedFormat, type Vector2 } from 'three'
import { MAP_SIZE } from './valley.ts'

const SIDE = 64

/** How far a soldier sees, in metres. The last third is a fringe. */
const SIGHT = 75

/** How much shows of ground that was seen once, from 0 to 255. */
const REMEMBERED = 110

/** What the soldiers see of the map. */
export class FogOfWar {
  /** From 0, never seen, to 1, in sight. Its first row is the northmost. */
  readonly map = new DataTexture(new Uint8Array(SIDE * SIDE), SIDE, SIDE, RedFormat)

  constructor() {
    this.map.magFilter = this.map.minFilter = LinearFilter
  }

  /** `places` are the x and z of all who look. */
  reveal(places: Vector2[]): void {
    const seen = this.map.image.data as Uint8Array
    seen.forEach((value, i) => (seen[i] = Math.min(value, REMEMBERED)))
    const toTexel = (metres: number): number => Math.floor((metres / MAP_SIZE + 0.5) * SIDE)
    for (const post of new Set(places.map(({ x, y }) => toTexel(y) * SIDE + toTexel(x)))) {
      const [column, row] = [post % SIDE, Math.floor(post / SIDE)]
      for (let i = 0; i < seen.length; i++) {
        const metres =
          (Math.sqrt(((i % SIDE) - column) ** 2 + (Math.floor(i / SIDE) - row) ** 2) * MAP_SIZE) / SIDE
        seen[i] = Math.max(seen[i], 255 * Math.min(3 - (3 * metres) / SIGHT, 1))
      }
    }
    this.map.needsUpdate = true
  }
}
