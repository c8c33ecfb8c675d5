import type { Vector3 } from 'three'

/** The floor's width and depth, in metres, around the origin. */
export const ROOM = { width: 8, depth: 6 }

/** A cube that stands on the floor, or on the crates that come before it in a list. */
export interface Crate {
  id: number
  size: number
  color: string
  x: number
  z: number
}

/** Crates that only touch do not carry each other. In metres. */
const CLEARANCE = 0.01

export const FIRST_CRATES: Crate[] = [
  { id: 1, size: 1.4, color: '#b98a55', x: -2.5, z: -1.5 },
  { id: 2, size: 1, color: '#6f9fc9', x: -2.5, z: -1.5 },
  { id: 3, size: 1.2, color: '#c9735f', x: 0.5, z: -1.5 },
  { id: 4, size: 0.8, color: '#7fb285', x: 2.5, z: 0.5 },
  { id: 5, size: 1, color: '#d4b45e', x: -0.5, z: 1.25 },
]

function overlaps(a: Crate, b: Crate): boolean {
  const reach = (a.size + b.size) / 2 - CLEARANCE
  return Math.abs(a.x - b.x) < reach && Math.abs(a.z - b.z) < reach
}

/** The height of each crate's underside. */
export function baseHeights(crates: Crate[]): number[] {
  const bases: number[] = []
  for (const crate of crates) {
    const tops = bases.map((base, at) => (overlaps(crate, crates[at]) ? base + crates[at].size : 0))
    bases.push(Math.max(0, ...tops))
  }
  return bases
}

/** The list with one crate at another place in the room, on top of whatever is there. */
export function withCrateAt(crates: Crate[], id: number, x: number, z: number): Crate[] {
  const crate = crates.find((other) => other.id === id)
  if (!crate) return crates
  const within = (at: number, room: number): number =>
    Math.max((crate.size - room) / 2, Math.min(at, (room - crate.size) / 2))
  return [
    ...crates.filter((other) => other !== crate),
    { ...crate, x: within(x, ROOM.width), z: within(z, ROOM.depth) },
  ]
}

/** Where a crate goes for a point of a surface: onto a level one, on the grid, and against an upright one. */
export function placeOn(point: Vector3, normal: Vector3, size: number, grid: number): [x: number, z: number] {
  const along = (at: number, outward: number): number => {
    if (Math.abs(outward) > 0.5) return at + (Math.sign(outward) * size) / 2
    return grid > 0 ? Math.round(at / grid) * grid : at
  }
  return [along(point.x, normal.x), along(point.z, normal.z)]
}
