/** From 0 up to 1, the same for the same arguments. */
export function hash(x: number, y: number, seed: number): number {
  let bits = Math.imul(x, 0x1b873593) ^ Math.imul(y, 0x2c1b3c6d) ^ Math.imul(seed + 1, 0x9e3779b1)
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b)
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32
}

const DIRECTIONS = Float64Array.from({ length: 64 }, (_, i) => Math.sin((i * Math.PI) / 16))

/** Gradient noise from about -1 to 1, which repeats every `periodX` by `periodY`. */
export function noise(x: number, y: number, seed: number, periodX = 4096, periodY = periodX): number {
  const column = Math.floor(x)
  const row = Math.floor(y)
  let sum = 0
  for (let corner = 0; corner < 4; corner++) {
    const dx = x - column - (corner & 1)
    const dy = y - row - (corner >> 1)
    const wrappedX = (column + (corner & 1) + 64 * periodX) % periodX
    const turn = (hash(wrappedX, (row + (corner >> 1) + 64 * periodY) % periodY, seed) * 32) | 0
    const weight = (1 - dx * dx * (3 - 2 * Math.abs(dx))) * (1 - dy * dy * (3 - 2 * Math.abs(dy)))
    sum += weight * (dx * DIRECTIONS[turn] + dy * DIRECTIONS[turn + 8])
  }
  return sum * 1.6
}

/** Octaves of noise that tile over the unit square, the first with `period` cells a side. */
export function fractal(
  u: number,
  v: number,
  period: number,
  octaves: number,
  seed: number,
  falloff = 0.5,
): number {
  let sum = 0
  for (let octave = 0, strength = 1; octave < octaves; octave++, strength *= falloff) {
    const cells = period << octave
    sum += strength * noise(u * cells + 0.37 * octave, v * cells + 0.61 * octave, seed + octave, cells)
  }
  return sum
}

/** Cobbles that tile over the unit square: how far inside its stone a place is, and a number for that stone. */
export function cobbles(
  u: number,
  v: number,
  across: number,
  down: number,
  seed: number,
): [inside: number, stone: number] {
  let [nearest, second, stone] = [9, 9, 0]
  for (let neighbour = 0; neighbour < 9; neighbour++) {
    const column = Math.floor(u * across) + (neighbour % 3) - 1
    const row = Math.floor(v * down) + Math.floor(neighbour / 3) - 1
    const x = (column + 2 * across) % across
    const y = (row + 2 * down) % down
    const dx = column + hash(x, y, seed) - u * across
    const dy = row + hash(x, y, seed + 1) - v * down
    const distance = Math.sqrt(dx * dx + dy * dy)
    second = Math.min(second, Math.max(distance, nearest))
    if (distance >= nearest) continue
    nearest = distance
    stone = hash(x, y, seed + 2)
  }
  return [second - nearest, stone]
}
