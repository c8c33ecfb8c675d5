import { BufferAttribute, BufferGeometry } from 'three'
import { gradientAt } from './gradient.ts'
import { GROUND, xOf, zOf, type Heightfield } from './Heightfield.ts'

/** A block of cells, by the texels at its corners. */
interface Block {
  west: number
  north: number
  east: number
  south: number
}

type Triangles = (emit: (a: number, b: number, c: number) => void) => void

/**
 * Whether a block's ground has no hole, and lies between two parallel planes that are `maxError` apart. Then any
 * triangles with their corners on that ground lie within `maxError` of it.
 */
function isFlat({ heights, holes, width }: Heightfield, block: Block, maxError: number): boolean {
  const { west, north, east, south } = block
  const [nw, ne] = [heights[north * width + west], heights[north * width + east]]
  const [sw, se] = [heights[south * width + west], heights[south * width + east]]
  const riseX = (ne + se - nw - sw) / 2 / (east - west)
  const riseZ = (sw + se - nw - ne) / 2 / (south - north)
  let low = Infinity
  let high = -Infinity
  for (let z = north; z <= south; z++) {
    for (let x = west; x <= east; x++) {
      const offset = heights[z * width + x] - riseX * (x - west) - riseZ * (z - north)
      low = Math.min(low, offset)
      high = Math.max(high, offset)
      if (high - low > maxError || (holes && holes[z * width + x] !== GROUND)) return false
    }
  }
  return true
}

/** Cuts the grid into flat blocks, each with a texel inside it, and strips that are drawn cell by cell. */
function partition(field: Heightfield, maxError: number): { flats: Block[]; strips: Block[] } {
  const flats: Block[] = []
  const strips: Block[] = []
  const visit = (block: Block): void => {
    const { west, north, east, south } = block
    if (maxError === 0 || east - west < 2 || south - north < 2) strips.push(block)
    else if (isFlat(field, block, maxError)) flats.push(block)
    else if (east - west < 4 && south - north < 4) strips.push(block)
    else if (east - west >= south - north) {
      const middle = (west + east) >> 1
      visit({ ...block, east: middle })
      visit({ ...block, west: middle })
    } else {
      const middle = (north + south) >> 1
      visit({ ...block, south: middle })
      visit({ ...block, north: middle })
    }
  }
  visit({ west: 0, north: 0, east: field.width - 1, south: field.height - 1 })
  return { flats, strips }
}

/** The two triangles of each cell, but for those with a corner in a hole. */
function cellsOf({ width, holes }: Heightfield, strips: Block[]): Triangles {
  const isGround = (texel: number): boolean => !holes || holes[texel] === GROUND
  return (emit) => {
    for (const { west, north, east, south } of strips) {
      for (let z = north; z < south; z++) {
        for (let nw = z * width + west; nw < z * width + east; nw++) {
          const sw = nw + width
          if (!isGround(sw) || !isGround(nw + 1)) continue
          if (isGround(nw)) emit(nw, sw, nw + 1)
          if (isGround(sw + 1)) emit(sw, sw + 1, nw + 1)
        }
      }
    }
  }
}

/** A fan from the middle of each block to every vertex on its rim, its neighbours' included: so none leaves a crack. */
function fansOf({ width }: Heightfield, flats: Block[], isVertex: Uint8Array): Triangles {
  return (emit) => {
    for (const { west, north, east, south } of flats) {
      const middle = ((north + south) >> 1) * width + ((west + east) >> 1)
      let texel = north * width + west
      let previous = texel
      const walk = (steps: number, stride: number): void => {
        for (let step = 0; step < steps; step++) {
          texel += stride
          if (!isVertex[texel]) continue
          emit(middle, previous, texel)
          previous = texel
        }
      }
      walk(south - north, width)
      walk(east - west, 1)
      walk(south - north, -width)
      walk(east - west, -1)
    }
  }
}

/** Gives the geometry a vertex for each marked texel, and returns each one's number by texel. */
function addVertices(geometry: BufferGeometry, field: Heightfield, isVertex: Uint8Array): Uint32Array {
  const { width, height, heights } = field
  const numbers = new Uint32Array(isVertex.length)
  let count = 0
  for (let texel = 0; texel < isVertex.length; texel++) if (isVertex[texel]) numbers[texel] = count++
  const position = new BufferAttribute(new Float32Array(count * 3), 3)
  const normal = new BufferAttribute(new Float32Array(count * 3), 3)
  const uv = new BufferAttribute(new Float32Array(count * 2), 2)
  for (let z = 0, texel = 0; z < height; z++) {
    for (let x = 0; x < width; x++, texel++) {
      if (!isVertex[texel]) continue
      const east = gradientAt(field, x, z, 1, 0)
      const south = gradientAt(field, x, z, 0, 1)
      const length = Math.sqrt(east * east + south * south + 1)
      position.setXYZ(numbers[texel], xOf(field, x), heights[texel], zOf(field, z))
      normal.setXYZ(numbers[texel], -east / length, 1 / length, -south / length)
      uv.setXY(numbers[texel], x / (width - 1), 1 - z / (height - 1))
    }
  }
  geometry.setAttribute('position', position).setAttribute('normal', normal).setAttribute('uv', uv)
  return numbers
}

/** The ground as plain indexed triangles, nowhere further than `maxError` above or below it. Holes are exact. */
export function toGeometry(field: Heightfield, maxError: number): BufferGeometry {
  const { width, height } = field
  const { flats, strips } = partition(field, maxError)
  const isVertex = new Uint8Array(width * height)
  for (const { west, north, east, south } of flats) {
    for (const z of [north, south]) isVertex[z * width + west] = isVertex[z * width + east] = 1
  }
  const sets = [cellsOf(field, strips), fansOf(field, flats, isVertex)]

  let count = 0
  for (const triangles of sets) {
    triangles((a, b, c) => {
      isVertex[a] = isVertex[b] = isVertex[c] = 1
      count += 3
    })
  }
  const geometry = new BufferGeometry()
  const numbers = addVertices(geometry, field, isVertex)
  const index = new Uint32Array(count)
  let at = 0
  for (const triangles of sets) {
    triangles((a, b, c) => {
      index[at++] = numbers[a]
      index[at++] = numbers[b]
      index[at++] = numbers[c]
    })
  }
  return geometry.setIndex(new BufferAttribute(index, 1))
}
