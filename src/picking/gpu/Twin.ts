import {
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  MathUtils,
  RedIntegerFormat,
  UnsignedIntType,
} from 'three'
import type { InterleavedBufferAttribute, TypedArray } from 'three'
import { instanceCap } from '../../spatial/threeInternals.ts'
import type { Attribute } from '../../spatial/Vertices.ts'
import type { Draw } from '../draw.ts'
import {
  hasInstances,
  instanceCountOf,
  instancesPerValue,
  isBatched,
  isPoints,
  itemAttributes,
} from '../kinds.ts'

type ArrayType = new (length: number) => TypedArray

/** A geometry that borrows a user's attributes, and draws only what survived culling. */
export class Twin {
  readonly geometry: BufferGeometry
  private readonly scratch = new Map<string, BufferAttribute>()
  private memberIds: DataTexture | undefined

  constructor(source: BufferGeometry) {
    this.geometry = hasInstances(source) ? new InstancedBufferGeometry() : new BufferGeometry()
  }

  /** `aliases` are further names for borrowed attributes, which cannot clash with a shader's own. */
  mirror(draw: Draw, aliases: Record<string, Attribute>): void {
    const { object, geometry: source, items, faces } = draw
    const { geometry } = this
    const attributes = { ...source.attributes, ...aliases }
    let { index, drawRange } = source
    if (faces) {
      index = this.reserve('index', Uint32Array, 1, faces.length * 3)
      for (let at = 0; at < faces.length * 3; at++) {
        const element = faces[Math.floor(at / 3)] * 3 + (at % 3)
        index.array[at] = source.index ? source.index.getX(element) : element
      }
      drawRange = { start: 0, count: faces.length * 3 }
    } else if (items && !isBatched(object)) {
      const instanced = !isPoints(object)
      for (const [name, attribute] of itemAttributes(object))
        attributes[name] = this.gather(name, attribute, items)
      if (!instanced && aliases.pickPosition) attributes.pickPosition = attributes.position
      attributes.pickItem = this.reserve('pickItem', Uint32Array, 1, items.length, instanced)
      attributes.pickItem.array.set(items)
      if (!instanced) [index, drawRange] = [null, { start: 0, count: items.length }]
    }
    const { groups, morphAttributes, morphTargetsRelative } = source
    Object.assign(geometry, { attributes, index, drawRange, groups, morphAttributes, morphTargetsRelative })
    if (hasInstances(geometry)) {
      geometry.instanceCount = items?.length ?? instanceCountOf(object) ?? 0
      instanceCap(geometry)._maxInstanceCount = Infinity
    }
  }

  /** The texture through which a BatchedMesh's shader turns a draw's number into a batchId. */
  listMembers(members: Uint32Array): DataTexture {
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

  dispose(): void {
    this.freeBuffers()
    this.memberIds?.dispose()
  }

  /** three frees every attribute of a disposed geometry, so the borrowed ones go first. */
  private freeBuffers(): void {
    Object.assign(this.geometry, { attributes: Object.fromEntries(this.scratch), index: null })
    this.geometry.dispose()
  }

  private reserve(
    name: string,
    Type: ArrayType,
    itemSize: number,
    count: number,
    instanced = false,
  ): BufferAttribute {
    let attribute = this.scratch.get(name)
    if (
      !attribute ||
      attribute.count < count ||
      attribute.itemSize !== itemSize ||
      !(attribute.array instanceof Type)
    ) {
      // Buffers cannot grow, and only a geometry's disposal frees one.
      if (attribute) this.freeBuffers()
      const array = new Type(MathUtils.ceilPowerOfTwo(Math.max(count, 64)) * itemSize)
      attribute = new (instanced ? InstancedBufferAttribute : BufferAttribute)(array, itemSize)
      this.scratch.set(name, attribute.setUsage(DynamicDrawUsage))
    }
    attribute.clearUpdateRanges()
    attribute.addUpdateRange(0, count * itemSize)
    attribute.needsUpdate = true
    return attribute
  }

  private gather(name: string, source: Attribute, items: Uint32Array): BufferAttribute {
    const { array, itemSize, normalized } = source
    const { data, offset = 0 } = source as Partial<InterleavedBufferAttribute>
    const stride = data?.stride ?? itemSize
    const shared = instancesPerValue(source)
    const target = this.reserve(
      name,
      array.constructor as ArrayType,
      itemSize,
      items.length,
      shared !== undefined,
    )
    const { gpuType, isFloat16BufferAttribute } = source as BufferAttribute & {
      isFloat16BufferAttribute?: true
    }
    Object.assign(target, { normalized, gpuType, isFloat16BufferAttribute })
    const copy = target.array
    for (let at = 0; at < items.length; at++) {
      const from = Math.floor(items[at] / (shared ?? 1)) * stride + offset
      for (let component = 0; component < itemSize; component++)
        copy[at * itemSize + component] = array[from + component]
    }
    return target
  }
}
