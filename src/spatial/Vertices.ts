import type { BufferAttribute, InterleavedBufferAttribute, TypedArray } from 'three'
import { emptyBox, type Box } from './box.ts'

export type Attribute = BufferAttribute | InterleavedBufferAttribute

/** Vertices that one call measures. Engines optimise many short calls far sooner than one that takes millions. */
const STRETCH = 1 << 10

/** Positions as plain numbers. Each edit gets a new one, so its identity tells whether anything changed. */
export class Vertices {
  readonly array: Float32Array | Float64Array
  readonly count: number
  readonly stride: number
  readonly offset: number
  private bounds: Box | undefined

  constructor(array: Float32Array | Float64Array, count: number, stride = 3, offset = 0) {
    this.array = array
    this.count = count
    this.stride = stride
    this.offset = offset
  }

  get box(): Box {
    return (this.bounds ??= this.measure())
  }

  private measure(): Box {
    const { array, stride, offset, count } = this
    const box = emptyBox()
    for (let first = 0; first < count; first += STRETCH) {
      const end = Math.min(first + STRETCH, count)
      growByVertices(box, array, offset + first * stride, offset + end * stride, stride)
    }
    return box
  }
}

function growByVertices(
  box: Box,
  array: Vertices['array'],
  start: number,
  end: number,
  stride: number,
): void {
  let minX = box[0]
  let minY = box[1]
  let minZ = box[2]
  let maxX = box[3]
  let maxY = box[4]
  let maxZ = box[5]
  for (let at = start; at < end; at += stride) {
    const x = array[at]
    const y = array[at + 1]
    const z = array[at + 2]
    if (x < minX) minX = x
    if (y < minY) minY = y
    if (z < minZ) minZ = z
    if (x > maxX) maxX = x
    if (y > maxY) maxY = y
    if (z > maxZ) maxZ = z
  }
  box.set([minX, minY, minZ, maxX, maxY, maxZ])
}

export function versionOf(attribute: Attribute): number {
  return (attribute as BufferAttribute).version ?? (attribute as InterleavedBufferAttribute).data.version
}

/** A compute shader may write to such an attribute, which leaves its array as it was. */
export function isStorage(attribute: Attribute): boolean {
  return 'isStorageBufferAttribute' in attribute || 'isStorageInstancedBufferAttribute' in attribute
}

/** Whether its array holds what is drawn: it is no GLBufferAttribute or storage buffer, and was not freed after upload. */
export function isOnCpu(attribute: Attribute | undefined): attribute is Attribute {
  return !!attribute?.array && !isStorage(attribute)
}

function read(attribute: Attribute): Vertices {
  const { array, count, itemSize } = attribute
  if (array instanceof Float32Array && itemSize >= 3) {
    return 'data' in attribute
      ? new Vertices(array, count, attribute.data.stride, attribute.offset)
      : new Vertices(array, count, itemSize)
  }
  const decoded = new Float64Array(Math.ceil(count) * 3)
  for (let vertex = 0; vertex < count; vertex++) {
    decoded[vertex * 3] = attribute.getX(vertex)
    if (itemSize > 1) decoded[vertex * 3 + 1] = attribute.getY(vertex)
    if (itemSize > 2) decoded[vertex * 3 + 2] = attribute.getZ(vertex)
  }
  return new Vertices(decoded, count)
}

const readings = new WeakMap<Attribute, { array: TypedArray; version: number; vertices: Vertices }>()

/** Undefined when the numbers are on the GPU alone. */
export function verticesOf(attribute: Attribute | undefined): Vertices | undefined {
  if (!isOnCpu(attribute)) return undefined
  const { array, count } = attribute
  const version = versionOf(attribute)
  let reading = readings.get(attribute)
  if (reading?.version !== version || reading.array !== array || reading.vertices.count !== count) {
    reading = { array, version, vertices: read(attribute) }
    readings.set(attribute, reading)
  }
  return reading.vertices
}
