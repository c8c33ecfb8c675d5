// Whether a pick under a still pointer could answer otherwise. Only the candidates there are compared, and they are
// few, so every field of them is: no list of the fields that matter can go out of date.
import { DynamicDrawUsage } from 'three'
import type {
  BufferAttribute,
  InstancedMesh,
  InterleavedBufferAttribute,
  Material,
  Object3D,
  SkinnedMesh,
  Texture,
} from 'three'
import { instancesPerValue } from '../../scene/attributes.ts'
import { clippersOf } from '../../scene/clipping.ts'
import { isBatched, isPoints } from '../../scene/drawn.ts'
import { batchMatrices, batchMembers } from '../../spatial/threeInternals.ts'
import { isStorage, versionOf, type Attribute } from '../../spatial/Vertices.ts'
import { partOf } from '../../units/part.ts'
import { ownPickOptions } from '../../units/pickOptions.ts'
import { collectDraws } from '../candidates/collectDraws.ts'
import type { Draw } from '../candidates/Draw.ts'
import type { RendererFacts } from '../candidates/RendererFacts.ts'
import type { PickRequest } from '../Picker.ts'
import type { PointPicker } from '../pointPicker.ts'
import { coreOf, type PickerCore } from '../PickerCore.ts'
import { blendOf } from '../samples/drawRules.ts'
import { idsOf } from '../samples/Piece.ts'
import { aimAt } from '../view/Aim.ts'
import { NumberRecord } from './NumberRecord.ts'

/** Enough for an array of structs that hold matrices. */
const MAX_NESTING = 4
/** A buffer of more numbers than this costs more to compare than a pick does. */
const MAX_COMPARED = 2 ** 17
/** Fields of a material that no pixel depends on. three bumps `version` on every frame for some. */
const BOOKKEEPING = ['version', 'userData', 'uniforms', 'uniformsNeedUpdate', '_listeners', '__r3f']

/** Notes the state of one query's candidates, as numbers. */
class CandidateState {
  private readonly record = new NumberRecord()
  private readonly core: PickerCore
  private readonly identities = new WeakMap<object, number>()
  /** In this check. The parts of a model share a few materials. */
  private readonly notedMaterials = new Set<Material>()
  private lastIdentity = 0

  constructor(core: PickerCore) {
    this.core = core
  }

  /** Numbers, and those within plain values such as vectors. What a render target holds cannot be compared. */
  noteValue(value: unknown, nesting = MAX_NESTING): void {
    const { record } = this
    if (typeof value === 'number' || typeof value === 'boolean') record.add(Number(value))
    if (typeof value !== 'object' || !value || nesting < 0) return
    const texture = value as Texture
    if (texture.isTexture) {
      if (texture.isRenderTargetTexture || 'isDepthTexture' in texture) record.add(this.core.frameNumber)
      else record.addAll([texture.id, texture.version, ...texture.matrix.elements])
    } else if ((value as Object3D).isObject3D) record.addAll((value as Object3D).matrixWorld.elements)
    else if (ArrayBuffer.isView(value)) record.addAll(value as Float32Array)
    else for (const field of Object.values(value)) this.noteValue(field, nesting - 1)
  }

  noteDraw(draw: Draw, facts: RendererFacts): void {
    const { record } = this
    const { object, kind, geometry, items, faces, groups } = draw
    this.noteIdentity(object)
    this.noteIdentity(draw.owner)
    record.addAll([draw.groupOrder, object.renderOrder, +draw.pickable, +draw.hitArea, draw.count])
    record.addAll(draw.matrixWorld.elements)
    this.noteOptions(object)
    for (const group of clippersOf(object)) this.noteValue([group.clippingPlanes, group.clipIntersection])
    const part = partOf(object)
    // A part's own version tells of all that its shaders and buffers do.
    if (part) return this.noteValue([part.version, draw.material.clippingPlanes])

    this.noteIdentity(geometry)
    this.noteValue([geometry.drawRange, groups, items, faces, kind.itemCount(object)])
    const { instanceMatrix, morphTargetInfluences, morphTexture } = object as InstancedMesh
    for (const attribute of [geometry.index, instanceMatrix, ...Object.values(geometry.attributes)])
      if (attribute) this.noteAttribute(attribute, draw)
    this.noteValue([morphTargetInfluences, morphTexture, (object as { center?: unknown }).center])
    this.noteValue((object as SkinnedMesh).skeleton?.bones)
    if (isBatched(object)) {
      record.add(batchMatrices(object).version)
      for (const item of items ?? []) record.add(batchMembers(object)[item].geometryIndex)
    }
    if (draw.namer.hasItemOptions) {
      for (let ordinal = 0; ordinal < draw.count; ordinal++)
        this.noteOptions(draw.namer.itemObjectOf(idsOf({ draw, ordinal, vertex: 0 })) ?? null)
    }
    this.noteMaterial(draw, facts)
  }

  /** Ends one check. True when anything differs from the one before. */
  finish(): boolean {
    this.notedMaterials.clear()
    return this.record.finish()
  }

  private noteIdentity(value: object | null | undefined): void {
    if (value && !this.identities.has(value)) this.identities.set(value, ++this.lastIdentity)
    this.record.add(value ? (this.identities.get(value) ?? 0) : 0)
  }

  private noteOptions(object: Object3D | null): void {
    for (let node = object; node; node = node.parent) this.noteIdentity(ownPickOptions(node))
  }

  private noteAttribute(attribute: Attribute, { object, items }: Draw): void {
    const { record } = this
    this.noteIdentity(attribute)
    const { array, usage } = (attribute as InterleavedBufferAttribute).data ?? (attribute as BufferAttribute)
    const shared = instancesPerValue(attribute)
    if (isStorage(attribute)) record.add(this.core.frameNumber)
    // drei's <Instances> and <Points> bump the version on every frame, whether or not anything moved.
    if (usage !== DynamicDrawUsage || !array) record.add(versionOf(attribute))
    else if (items && (shared || isPoints(object))) {
      const stride = array.length / attribute.count
      for (const item of items) {
        const first = Math.floor(item / (shared ?? 1)) * stride
        record.addAll(array.subarray(first, first + stride))
      }
    } else if (array.length <= MAX_COMPARED) record.addAll(array)
    else record.add(versionOf(attribute))
  }

  private noteMaterial({ material, object }: Draw, facts: RendererFacts): void {
    const isStock = facts.keepsVertices(material, object) && facts.keepsFragments(material)
    const colourCounts = !isStock || blendOf(material) !== undefined
    const alphaCounts =
      material.transparent || material.alphaTest > 0 || material.alphaHash || material.alphaToCoverage
    this.noteIdentity(material)
    if (isStock && this.notedMaterials.has(material)) return
    this.notedMaterials.add(material)
    for (const [name, value] of Object.entries<unknown>(material as object as Record<string, unknown>)) {
      const { isColor, isTexture } = (value ?? {}) as { isColor?: true; isTexture?: true }
      const fades = alphaCounts && (name === 'map' || name === 'alphaMap')
      const onlyColours = isColor || (isTexture && !fades && name !== 'displacementMap')
      if (!BOOKKEEPING.includes(name) && (colourCounts || !onlyColours)) this.noteValue(value, 2)
    }
    if (!isStock) this.noteValue(facts.ownUniformsOf(material), MAX_NESTING + 1)
  }
}

/**
 * Returns a function that tells whether a pick could answer otherwise than at its previous call. That is far cheaper
 * than picking again. Where a shader reads a render target, every drawn frame counts as a change. With no request,
 * all that is in view is compared. A picker that a user wrote never changes.
 */
export function trackSceneChanges(picker: PointPicker): (request?: PickRequest) => boolean {
  const core = coreOf(picker)
  if (!core) return () => false
  const { renderer, scene } = core
  const state = new CandidateState(core)
  return (request) => {
    const { radius = 0, engine = 'gpu' } = request ?? {}
    const view = core.viewAt(request ?? { x: 0, y: 0 })
    const facts = core.factsFor(view)
    const window = request ? aimAt(view, request, radius).window : view.visible
    state.noteValue([view.viewProjection, view.viewport, view.pixelRatio, window, facts.hasStencil])
    state.noteValue([renderer.domElement.width, renderer.domElement.height])
    state.noteValue([renderer.clippingPlanes, renderer.localClippingEnabled, renderer.sortObjects])
    for (const draw of collectDraws({ scene, view, facts, engine, options: request ?? {} }, window))
      state.noteDraw(draw, facts)
    return state.finish()
  }
}
