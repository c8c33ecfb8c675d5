// Makes the renderer draw only what survived culling. The buffers here hold copies, and nothing of the app's.
import { BufferAttribute, DataTexture, InstancedBufferAttribute, InterleavedBufferAttribute } from 'three'
import { MathUtils, RedIntegerFormat, UnsignedIntType } from 'three'
import type { BufferGeometry, InterleavedBuffer, TypedArray } from 'three'
import { instancesPerValue } from '../../scene/attributes.ts'
import { isBatched, isPoints, isWireframe } from '../../scene/drawn.ts'
import { batchDrawList } from '../../spatial/threeInternals.ts'
import { isOnCpu, type Attribute } from '../../spatial/Vertices.ts'
import type { Draw } from '../candidates/Draw.ts'
import { subsetIndex } from '../gpu/subsetIndex.ts'
import { memberDraws, type RenderObject, type VertexBuffer } from './threeInternals.ts'

type ArrayType = new (length: number) => TypedArray

const bufferOf = (attribute: Attribute): VertexBuffer => ('data' in attribute ? attribute.data : attribute)

/** A list of words for a shader to read. Its texture is replaced when it must grow. */
export class WordList {
  private made: DataTexture | undefined

  get bytes(): number {
    return this.made?.image.data?.byteLength ?? 0
  }

  fill(lists: Uint32Array[], width: number): DataTexture {
    const count = lists.reduce((sum, { length }) => sum + length, 0)
    const rows = MathUtils.ceilPowerOfTwo(Math.max(1, count / width))
    // All of it is uploaded each time, so one that is far too large goes too.
    const kept = this.made?.image
    if (!this.made || kept?.width !== width || kept.height < rows || kept.height > 8 * rows) {
      this.made?.dispose()
      this.made = new DataTexture(
        new Uint32Array(width * rows),
        width,
        rows,
        RedIntegerFormat,
        UnsignedIntType,
      )
    }
    let at = 0
    for (const list of lists) {
      this.made.image.data?.set(list, at)
      at += list.length
    }
    this.made.needsUpdate = true
    return this.made
  }

  dispose(): void {
    this.made?.dispose()
    this.made = undefined
  }
}

/** Whether instances can be copied out of it. three widens small integers, but not those that are interleaved. */
function canCopy(attribute: Attribute): boolean {
  const isPlain = !('data' in attribute) || attribute.array instanceof Float32Array
  return (
    isPlain &&
    instancesPerValue(attribute) === 1 &&
    isOnCpu(attribute) &&
    isOnCpu(bufferOf(attribute) as Attribute)
  )
}

const goesByInstance = (attribute: Attribute): boolean =>
  instancesPerValue(attribute) !== undefined ||
  !!(attribute as InstancedBufferAttribute).isInstancedBufferAttribute

/** Scratch buffers for one draw of a pass. On WebGPU, all uploads of a pass come before its first draw. */
export class Subset {
  private readonly buffers = new Map<string, BufferAttribute>()
  private readonly members = new WordList()

  get bytes(): number {
    return [...this.buffers.values()].reduce((sum, { array }) => sum + array.byteLength, this.members.bytes)
  }

  /** The fields that make the geometry draw just the draw's faces or points. */
  elementsOf(draw: Draw, turnCorners: boolean): Pick<BufferGeometry, 'index' | 'drawRange'> | undefined {
    const { object, items } = draw
    const reserve = (count: number): BufferAttribute =>
      this.reserve('index', Uint32Array, 1, count, BufferAttribute)
    if (!items || !isPoints(object)) return subsetIndex(draw, turnCorners, reserve)
    const index = reserve(items.length)
    index.array.set(items)
    return { index, drawRange: { start: 0, count: items.length } }
  }

  /** The fields that make a batch draw just the draw's members. */
  membersOf({ object, items, material }: Draw, index: BufferAttribute | null): object | undefined {
    if (!items || !isBatched(object)) return undefined
    const ids = this.members.fill([items], MathUtils.ceilPowerOfTwo(Math.sqrt(items.length)))
    const wireframe = isWireframe(material)
    return {
      ...batchDrawList(object, items, ids, wireframe, index),
      ...memberDraws(object, items, ids, wireframe),
    }
  }

  /**
   * The fields that make a render object read just these instances, copied together. That takes in the attributes
   * of its nodes. Undefined where some are on the GPU alone: all are drawn then, and the shader drops the others.
   */
  instancesOf(renderObject: RenderObject, items: Uint32Array): Partial<RenderObject> | undefined {
    const own = renderObject.getAttributes()
    if (!own.filter(goesByInstance).every(canCopy)) return undefined
    const copies = new Map<VertexBuffer, BufferAttribute>()
    const attributes = own.map((attribute): Attribute => {
      if (!goesByInstance(attribute)) return attribute
      const source = bufferOf(attribute)
      const copy = copies.get(source) ?? this.gather(copies.size, source, items)
      copies.set(source, copy)
      if (!('data' in attribute)) return copy
      const { itemSize, offset, normalized } = attribute
      return new InterleavedBufferAttribute(copy as object as InterleavedBuffer, itemSize, offset, normalized)
    })
    return { attributes, vertexBuffers: [...new Set(attributes.map(bufferOf))] }
  }

  dispose(): void {
    for (const buffer of this.buffers.values()) buffer.dispose()
    this.buffers.clear()
    this.members.dispose()
  }

  private gather(place: number, source: VertexBuffer, items: Uint32Array): BufferAttribute {
    const { array } = source
    const { normalized = false, gpuType } = source as Partial<BufferAttribute>
    const stride = 'stride' in source ? source.stride : source.itemSize
    const isFloat16BufferAttribute = 'isFloat16BufferAttribute' in source
    // three reads how a buffer's numbers are meant only when it first uses that buffer.
    const key = [place, array.constructor.name, stride, normalized, gpuType, isFloat16BufferAttribute].join()
    const copy = this.reserve(
      key,
      array.constructor as ArrayType,
      stride,
      items.length,
      InstancedBufferAttribute,
    )
    Object.assign(copy, { normalized, gpuType: gpuType ?? copy.gpuType, isFloat16BufferAttribute })
    const copied = copy.array
    for (let at = 0; at < items.length; at++) {
      for (let component = 0; component < stride; component++)
        copied[at * stride + component] = array[items[at] * stride + component]
    }
    return copy
  }

  private reserve(
    key: string,
    Type: ArrayType,
    itemSize: number,
    count: number,
    Class: typeof BufferAttribute,
  ): BufferAttribute {
    let buffer = this.buffers.get(key)
    if (!buffer || buffer.count < count) {
      buffer?.dispose()
      buffer = new Class(new Type(MathUtils.ceilPowerOfTwo(Math.max(count, 64)) * itemSize), itemSize)
      this.buffers.set(key, buffer)
    }
    buffer.clearUpdateRanges()
    buffer.addUpdateRange(0, count * itemSize)
    buffer.needsUpdate = true
    return buffer
  }
}
