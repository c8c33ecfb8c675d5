import type { Terrain } from 'pickable-scene'
import { Vector2 } from 'three'

export interface March {
  goal: Vector2
  /** Metres left to walk before giving up, for a goal that cannot be reached. */
  stamina: number
  /** The way round the water, 1 or -1. Keeping to it stops a soldier from dithering on the shore. */
  turn?: number
}

/** Metres between soldiers. */
export const SPACING = 2.4
/** The most rings of places around an order: enough to reach across the lake, or in from a corner. */
const RINGS = 80
const ORIGIN = new Vector2()

/** False off the map, and in the water. */
const isDry = (terrain: Terrain, { x, y }: Vector2): boolean => (terrain.heightAt(x, y) ?? 0) > 0.2

/** The `count` dry places nearest to `centre`, in square rings. */
export function placesAround(terrain: Terrain, centre: Vector2, count: number): Vector2[] {
  const places: Vector2[] = []
  for (let ring = 0; ring <= RINGS && places.length < count; ring++) {
    for (let row = -ring; row <= ring; row++) {
      const isWholeRow = Math.abs(row) === ring
      for (let column = -ring; column <= ring; column += isWholeRow ? 1 : 2 * ring) {
        const place = new Vector2(column, row).multiplyScalar(SPACING).add(centre)
        if (isDry(terrain, place)) places.push(place)
      }
    }
  }
  return places.slice(0, count)
}

export function startMarch(from: Vector2, goal: Vector2): March {
  return { goal, stamina: from.distanceTo(goal) + 300 }
}

/** Moves `place` by `stride` metres towards the goal, or along the shore. Returns whether the march goes on. */
export function advance(terrain: Terrain, place: Vector2, march: March, stride: number): boolean {
  if (place.distanceTo(march.goal) <= stride) {
    place.copy(march.goal)
    return false
  }
  const ahead = march.goal.clone().sub(place).setLength(stride)
  for (let angle = 0; angle < Math.PI; angle += Math.PI / 12) {
    for (const turn of march.turn ? [march.turn] : [1, -1]) {
      const next = ahead
        .clone()
        .rotateAround(ORIGIN, turn * angle)
        .add(place)
      if (!isDry(terrain, next)) continue
      if (angle > 0) march.turn = turn
      place.copy(next)
      march.stamina -= stride
      return march.stamina > 0
    }
  }
  return false
}
