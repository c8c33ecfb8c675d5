import {
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  MathUtils,
  RedIntegerFormat,
  UnsignedIntType,
} from 'three'
import type { InstancedMesh, InterleavedBufferAttribute, TypedArray } from 'three'
import { instancesPerValue, itemAttributes } from '../../scene/attributes.ts'
import { hasInstances, isBatched, isPoints, isWireframe } from '../../scene/drawn.ts'
import { batchDrawList, memberDrawList, uncappedInstances } from '../../spatial/threeInternals.ts'
import { versionOf, type Attribute } from '../../spatial/Vertices.ts'
import type { Draw } from '../candidates/Draw.ts'
import { subsetIndex } from '../gpu/subsetIndex.ts'

type ArrayType = new (length: number) => TypedArray

/** The fields that make three draw only what survived culling. */
export interface Subset {
  /** For the stand-in. */
  object: object
  /** For the user's geometry. */
  geometry: object
  /** In place of, or beside, the geometry's own. */
  attributes: Record<string, Attribute>
}

/** Some items of an attribute, copied together. */
interface Copy {
  source: Attribute
  target: BufferAttribute
  items: Uint32Array
  /** The source's version when it was copied. */
  version: number
}

function markForUpload(attribute: BufferAttribute, count: number): void {
  attribute.clearUpdateRanges()
  attribute.addUpdateRange(0, count * attribute.itemSize)
  attribute.needsUpdate = true
}

function copyItems({ source, target: { array: copy }, items }: Copy): void {
  const { array, itemSize } = source
  const { data, offset = 0 } = source as Partial<InterleavedBufferAttribute>
  const stride = data?.stride ?? itemSize
  const shared = instancesPerValue(source) ?? 1
  for (let at = 0; at < items.length; at++) {
    const from = Math.floor(items[at] / shared) * stride + offset
    for (let component = 0; component < itemSize; component++)
      copy[at * itemSize + component] = array[from + component]
  }
}

/** Scratch buffers for one draw at a time. They hold copies, and none of the user's buffers. */
export class SubsetBuffers {
  /** three uploads and frees buffers by way of a geometry. This one is never drawn. */
  readonly carrier = new BufferGeometry()
  private memberIds: DataTexture | undefined
  private readonly copies: Copy[] = []

  get bytes(): number {
    const { attributes, index } = this.carrier
    return Object.values(attributes).reduce(
      (sum, { array }) => sum + array.byteLength,
      index?.array.byteLength ?? 0,
    )
  }

  /** `turnCorners` is for a GPU that takes flat values from a primitive's last corner, where the first is wanted. */
  fill(draw: Draw, turnCorners: boolean): Subset {
    const { object, items, faces, material } = draw
    const subset: Subset = { object: {}, geometry: {}, attributes: {} }
    const index = subsetIndex(draw, turnCorners, (count) => this.reserve('index', Uint32Array, 1, count))
    if (index) subset.geometry = index
    if (items && isBatched(object)) {
      const ids = this.listMembers(items)
      subset.object = faces
        ? memberDrawList(ids, faces.length * 3)
        : batchDrawList(object, items, ids, isWireframe(material), index?.index ?? object.geometry.index)
    } else if (items) this.gatherItems(draw, items, subset)
    return subset
  }

  /** Copies again from the attributes that have been edited since. */
  refresh(): void {
    for (const copy of this.copies) {
      const version = versionOf(copy.source)
      if (version === copy.version || !copy.source.array) continue
      copy.version = version
      copyItems(copy)
      markForUpload(copy.target, copy.items.length)
    }
  }

  /** Call it before it is filled for another draw. */
  forgetSources(): void {
    this.copies.length = 0
  }

  dispose(): void {
    this.carrier.dispose()
    Object.assign(this.carrier, { attributes: {}, index: null })
    this.memberIds?.dispose()
    this.memberIds = undefined
  }

  /** WebGL2 has no base instance, so survivors are copied together, and carry their old numbers. */
  private gatherItems({ object, geometry }: Draw, items: Uint32Array, subset: Subset): void {
    const { attributes } = subset
    for (const [name, attribute] of itemAttributes(object))
      attributes[name] = this.gather(name, attribute, items)
    attributes.pickItem = this.reserve('pickItem', Uint32Array, 1, items.length, !isPoints(object))
    attributes.pickItem.array.set(items)
    const count = items.length
    if (isPoints(object)) subset.geometry = { index: null, drawRange: { start: 0, count } }
    else if (hasInstances(geometry)) Object.assign(subset.geometry, uncappedInstances(count))
    const { instanceMatrix, instanceColor = null } = attributes as unknown as Partial<InstancedMesh>
    if (instanceMatrix) subset.object = { count, instanceMatrix, instanceColor }
  }

  /** The texture through which a BatchedMesh's shader turns a draw's number into a batchId. */
  private listMembers(members: Uint32Array): DataTexture {
    const side = MathUtils.ceilPowerOfTwo(Math.sqrt(members.length))
    if (!this.memberIds || this.memberIds.image.width < side) {
      this.memberIds?.dispose()
      this.memberIds = new DataTexture(
        new Uint32Array(side * side),
        side,
        side,
        RedIntegerFormat,
        UnsignedIntType,
      )
    }
    this.memberIds.image.data?.set(members)
    this.memberIds.needsUpdate = true
    return this.memberIds
  }

  private reserve(
    name: string,
    Type: ArrayType,
    itemSize: number,
    count: number,
    instanced = false,
  ): BufferAttribute {
    const { carrier } = this
    const key = `${name} ${Type.name} ${itemSize} ${instanced}`
    let attribute =
      name === 'index' ? carrier.index : (carrier.attributes[key] as BufferAttribute | undefined)
    if (!attribute || attribute.count < count) {
      // Buffers cannot grow, and only a geometry's disposal frees one.
      if (attribute) carrier.dispose()
      const array = new Type(MathUtils.ceilPowerOfTwo(Math.max(count, 64)) * itemSize)
      attribute = new (instanced ? InstancedBufferAttribute : BufferAttribute)(array, itemSize).setUsage(
        DynamicDrawUsage,
      )
      if (name === 'index') carrier.index = attribute
      else carrier.attributes[key] = attribute
    }
    markForUpload(attribute, count)
    return attribute
  }

  private gather(name: string, source: Attribute, items: Uint32Array): BufferAttribute {
    const { array, itemSize, normalized } = source
    const shared = instancesPerValue(source)
    const { gpuType, isFloat16BufferAttribute } = source as BufferAttribute & {
      isFloat16BufferAttribute?: true
    }
    // three reads how a buffer's numbers are meant only when it first uses that buffer.
    const key = `${name} ${normalized} ${gpuType} ${isFloat16BufferAttribute}`
    const target = this.reserve(
      key,
      array.constructor as ArrayType,
      itemSize,
      items.length,
      shared !== undefined,
    )
    Object.assign(target, { normalized, gpuType, isFloat16BufferAttribute })
    const copy = { source, target, items, version: versionOf(source) }
    copyItems(copy)
    this.copies.push(copy)
    return target
  }
}
