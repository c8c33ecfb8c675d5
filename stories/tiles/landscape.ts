export interface Landscape {
  altitudeAt(x: number, z: number): number
  /** 0 for meadows, 1 for desert and 2 for tundra. */
  biomeAt(x: number, z: number): number
}

/** Mountains without end, in metres. It uses nothing from outside itself, so that its text can run in a worker. */
export function createLandscape(seed: number): Landscape {
  const stream = Math.imul(seed + 1, 0x9e3779b1)
  const corner = (column: number, row: number): number => {
    const bits = Math.imul(column, 0x1b873593) ^ Math.imul(row, 0x2c1b3c6d) ^ stream
    const mixed = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b)
    return Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) / 2 ** 31
  }
  const noise = (x: number, z: number): number => {
    const [column, row] = [Math.floor(x), Math.floor(z)]
    const east = (x - column) ** 2 * (3 - 2 * (x - column))
    const south = (z - row) ** 2 * (3 - 2 * (z - row))
    const north = corner(column, row) * (1 - east) + corner(column + 1, row) * east
    return (
      north * (1 - south) +
      (corner(column, row + 1) * (1 - east) + corner(column + 1, row + 1) * east) * south
    )
  }
  return {
    altitudeAt(x, z) {
      let [u, v, sum] = [x / 2600, z / 2600, 0]
      // Each octave is turned, so that no lattice shows, and is strongest on the ridges of the last.
      for (let octave = 0, strength = 1; octave < 7; octave++) {
        const ridge = (1 - Math.abs(noise(u, v))) ** 2
        sum += strength * ridge
        strength *= 0.3 + 0.25 * ridge
        const turned = 1.6 * u - 1.2 * v + 17
        v = 1.2 * u + 1.6 * v + 5
        u = turned
      }
      return 520 * sum
    },
    biomeAt(x, z) {
      const warmth = noise(x / 5000 + 40.5, z / 5000) + 0.15 * noise(x / 500, z / 500)
      return Math.abs(warmth) < 0.3 ? 0 : 1 + Number(warmth < 0)
    },
  }
}
