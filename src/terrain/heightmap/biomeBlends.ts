import { Line3, Vector3 } from 'three'
import type { Steps } from '../../tasks/steps.ts'
import type { Load } from './Load.ts'

/** Set beside a pixel's 0xRRGGBB if the palette lacks that colour. */
export const UNKNOWN = 1 << 24
/** Pixels from a blend to the nearest palette colour, beyond which it is an area and no border. */
const REACH = 8
/** Levels by which a mix of two colours may miss the line between them, from rounding or blending in linear light. */
const MIX_TOLERANCE = 24

export interface PaintedMap {
  width: number
  height: number
  colours: Uint32Array
  /** Biome ids, right wherever the colour is known. */
  data: Uint16Array<ArrayBuffer>
}

const toVector = (colour: number): Vector3 =>
  new Vector3((colour >> 16) & 255, (colour >> 8) & 255, colour & 255)

/** The palette colours within `radius` of a pixel, with their ids. */
function knownAround(
  { width, height, colours, data }: PaintedMap,
  x: number,
  y: number,
  radius: number,
): Map<number, number> {
  const found = new Map<number, number>()
  for (let row = Math.max(0, y - radius); row <= Math.min(height - 1, y + radius); row++) {
    for (let column = Math.max(0, x - radius); column <= Math.min(width - 1, x + radius); column++) {
      const cell = row * width + column
      if (colours[cell] < UNKNOWN) found.set(colours[cell], data[cell])
    }
  }
  return found
}

/** Whether the square of `side` pixels from `x`, `y` is in the map and of one colour. A thinner map thins it. */
function isSolid({ width, height, colours }: PaintedMap, x: number, y: number, side: number): boolean {
  const across = Math.min(side, width)
  const down = Math.min(side, height)
  if (x < 0 || y < 0 || x + across > width || y + down > height) return false
  for (let at = 1; at < across * down; at++) {
    if (colours[(y + Math.floor(at / across)) * width + x + (at % across)] !== colours[y * width + x])
      return false
  }
  return true
}

function isMix(colour: number, around: Map<number, number>, tolerance: number): boolean {
  const point = toVector(colour)
  const others = [...around.keys()].filter((other) => other !== colour).map(toVector)
  const misses = (a: Vector3, b: Vector3): number =>
    new Line3(a, b).closestPointToPoint(point, true, new Vector3()).distanceTo(point)
  return others.some((a, index) => others.slice(index + 1).some((b) => misses(a, b) <= tolerance))
}

/** A blend can hit a third palette colour by chance: grey between black and white. Its company gives it away. */
function unmaskNeighbours(map: PaintedMap, x: number, y: number, found: number[]): void {
  const { width, height, colours } = map
  for (let row = Math.max(0, y - 1); row <= Math.min(height - 1, y + 1); row++) {
    for (let column = Math.max(0, x - 1); column <= Math.min(width - 1, x + 1); column++) {
      const cell = row * width + column
      if (colours[cell] >= UNKNOWN) continue
      const inArea =
        isSolid(map, column, row, 2) ||
        isSolid(map, column - 1, row, 2) ||
        isSolid(map, column, row - 1, 2) ||
        isSolid(map, column - 1, row - 1, 2)
      if (!inArea && isMix(colours[cell], knownAround(map, column, row, 2), 1)) found.push(cell)
    }
  }
}

/** The id of the closest colour among the nearest pixels that have a palette colour. */
function settle(map: PaintedMap, x: number, y: number, load: Load): number {
  const colour = map.colours[y * map.width + x] & ~UNKNOWN
  let around = knownAround(map, x, y, 1)
  for (let radius = 2; around.size === 0 && radius <= REACH; radius++) around = knownAround(map, x, y, radius)

  const isPatch = isSolid(map, x, y, 2) && !isMix(colour, knownAround(map, x, y, REACH), MIX_TOLERANCE)
  if (around.size === 0 || isPatch || isSolid(map, x, y, 3)) {
    const hex = `#${colour.toString(16).padStart(6, '0')}`
    throw load.error(
      'invalid-file',
      `has an area of ${hex} at column ${x}, row ${y}, and its palette lacks that colour. Add it to the palette.`,
    )
  }
  const point = toVector(colour)
  const distance = ([other]: number[]): number => toVector(other).distanceToSquared(point)
  return [...around].reduce((best, entry) => (distance(entry) < distance(best) ? entry : best))[1]
}

/**
 * Gives each anti-aliased pixel the biome of a neighbour. The closest colour of the whole palette would not do:
 * between red and green it may be a brown that belongs elsewhere.
 */
export function* settleBlends(map: PaintedMap, load: Load): Steps<void> {
  const { width, height, colours, data } = map
  function* eachUnknown(visit: (x: number, y: number) => void): Steps<void> {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) if (colours[y * width + x] >= UNKNOWN) visit(x, y)
      yield
    }
  }
  const lookalikes: number[] = []
  yield* eachUnknown((x, y) => unmaskNeighbours(map, x, y, lookalikes))
  for (const cell of lookalikes) colours[cell] |= UNKNOWN
  yield* eachUnknown((x, y) => (data[y * width + x] = settle(map, x, y, load)))
}
