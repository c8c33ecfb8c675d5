/** Least x, y and z, then greatest x, y and z. Unlike three's Box3, growing one passes over NaN. */
export type Box = Float64Array

export function emptyBox(box: Box = new Float64Array(6)): Box {
  box[0] = box[1] = box[2] = Infinity
  box[3] = box[4] = box[5] = -Infinity
  return box
}

/** The box of something whose extent is unknown. Every test lets it through. */
export function endlessBox(box: Box): Box {
  return box.fill(-Infinity, 0, 3).fill(Infinity, 3)
}

export function growByPoint(box: Box, x: number, y: number, z: number): void {
  if (x < box[0]) box[0] = x
  if (y < box[1]) box[1] = y
  if (z < box[2]) box[2] = z
  if (x > box[3]) box[3] = x
  if (y > box[4]) box[4] = y
  if (z > box[5]) box[5] = z
}

/** Grows `box` to hold `other` under the affine matrix whose 16 elements start at `m[at]`. */
export function growByPlacedBox(box: Box, other: Box, m: ArrayLike<number>, at = 0): void {
  const x = other[3] + other[0]
  const y = other[4] + other[1]
  const z = other[5] + other[2]
  const width = other[3] - other[0]
  const height = other[4] - other[1]
  const depth = other[5] - other[2]
  if (width + height + depth === Infinity) return void endlessBox(box)
  const half = 0.5 / m[at + 15]
  for (let axis = 0; axis < 3; axis++) {
    const a = m[at + axis]
    const b = m[at + axis + 4]
    const c = m[at + axis + 8]
    const center = (a * x + b * y + c * z + 2 * m[at + axis + 12]) * half
    const reach = (Math.abs(a) * width + Math.abs(b) * height + Math.abs(c) * depth) * Math.abs(half)
    if (center - reach < box[axis]) box[axis] = center - reach
    if (center + reach > box[axis + 3]) box[axis + 3] = center + reach
  }
}

export function padBox(box: Box, padding: number, target: Box): Box {
  for (let axis = 0; axis < 3; axis++) {
    target[axis] = box[axis] - padding
    target[axis + 3] = box[axis + 3] + padding
  }
  return target
}

/** How far from the origin the box reaches. */
export function reachOf(box: Box): number {
  return Math.hypot(Math.max(-box[0], box[3]), Math.max(-box[1], box[4]), Math.max(-box[2], box[5]))
}

/** A bound on how far a matrix stretches a length, squared. It is exact for a rotated and scaled object. */
export function stretchSquared(m: number[]): number {
  const xy = Math.abs(m[0] * m[4] + m[1] * m[5] + m[2] * m[6])
  const xz = Math.abs(m[0] * m[8] + m[1] * m[9] + m[2] * m[10])
  const yz = Math.abs(m[4] * m[8] + m[5] * m[9] + m[6] * m[10])
  return Math.max(
    m[0] * m[0] + m[1] * m[1] + m[2] * m[2] + xy + xz,
    m[4] * m[4] + m[5] * m[5] + m[6] * m[6] + xy + yz,
    m[8] * m[8] + m[9] * m[9] + m[10] * m[10] + xz + yz,
  )
}
