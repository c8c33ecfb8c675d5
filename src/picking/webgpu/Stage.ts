import { Scene } from 'three'
import type {
  Camera,
  DataTexture,
  GeometryGroup,
  InstancedMesh,
  Material,
  Object3D,
  SkinnedMesh,
} from 'three'
import type { ClippingGroup, LightsNode, WebGPURenderer } from 'three/webgpu'
import { hasInstances, isBatched, isWireframe, ownHook } from '../../scene/drawn.ts'
import { overlay } from '../../scene/overlay.ts'
import { withFields } from '../../scene/withFields.ts'
import { partOf } from '../../units/part.ts'
import { messageOf } from '../../units/PickError.ts'
import { glOf, isCompatibilityMode } from '../../webgpu/threeInternals.ts'
import { ignoresDepth, type Draw } from '../candidates/Draw.ts'
import { stateFor, turnsOf, type Purpose, type Turn } from '../gpu/drawState.ts'
import { ALL_ORDINALS } from '../gpu/highlightState.ts'
import { ProvokingVertex } from '../gpu/ProvokingVertex.ts'
import { mixesFeatures, slotRule } from '../gpu/slotRule.ts'
import { MOST_KEPT_BYTES } from '../gpu/targets.ts'
import { ALWAYS, coveringOpacity, leastStrength, NEVER } from '../samples/drawRules.ts'
import type { IdRange } from '../samples/Numbering.ts'
import type { View } from '../view/View.ts'
import { callHook, type Cleared } from './renderHooks.ts'
import { Subset, WordList } from './Subsets.ts'
import { drawReady, failsInPicture, getReady, type BuilderListener } from './threeInternals.ts'
import { renderObjectFor, withBuilders, type Readiness, type RenderObject } from './threeInternals.ts'
import { patchBuilder } from './tsl/patchBuilder.ts'
import { PickUniforms } from './tsl/PickUniforms.ts'
import { ITEMS_WIDTH } from './tsl/vertex.ts'
import { variantOf, type Variant } from './variantOf.ts'

/** How a highlight draws, where it differs from a pick. */
export interface Paint {
  /** Each one that a pass draws needs its own. */
  name: string
  /** How many textures the target has. */
  outputs: number
  /** Sets the colour, and gives the state to draw with. */
  lend(draw: Draw): Partial<Material>
}

export interface PassSettings {
  eye: Pick<View, 'camera' | 'frozen' | 'viewport'>
  purpose: Purpose
  /** How many earlier passes it excludes. For regions and highlights, more than 0 means that marks are read. */
  pass: number
  hasStencil: boolean
  /** Whether new shaders compile off the main thread. Their draws are left out until then. */
  inBackground: boolean
  /** Draws nothing. */
  onlyCompiles?: boolean
  paint?: Paint
}

export interface DrawReport {
  undrawn: Map<Draw, string>
  clearedDepth: Set<Draw>
  /** The pass is incomplete, and must be drawn again once these have settled. */
  compiling: Promise<void>[]
}

/** One draw of a plan, with its scratch buffers. */
interface PlannedDraw extends IdRange {
  /** Of a highlight: all that it draws is marked. */
  isWhole?: boolean
  itemsStart: number
  subset?: Subset
  elements?: ReturnType<Subset['elementsOf']>
}

/** It can be drawn any number of times, until the stage makes another. */
export interface Plan {
  calls: PlannedDraw[]
  items: DataTexture | undefined
}

interface Call extends PlannedDraw {
  settings: PassSettings
  variant: Variant
}

/** Counts down, away from the ids of real nodes. */
let lastContextId = 0

/** The enabled groups between the scene and the object that the camera's layers let count, from the outermost in. */
function clippingGroupsOf(object: Object3D, root: Object3D, { layers }: Camera): ClippingGroup[] {
  const groups: ClippingGroup[] = []
  for (let node: Object3D | null = object; node && node !== root.parent; node = node.parent) {
    const group = node as ClippingGroup
    if (group.isClippingGroup && group.enabled && group.layers.test(layers)) groups.unshift(group)
  }
  return groups
}

/**
 * Draws the app's own objects and materials with pick shaders, into the pass that the renderer has open. Whatever
 * must differ from the picture is lent to them for the length of one draw call.
 */
export class Stage {
  readonly uniforms = new PickUniforms()
  private readonly renderer: WebGPURenderer
  private readonly root: Object3D
  private readonly scene: Scene
  private readonly noLights: LightsNode
  private readonly provoking: ProvokingVertex | undefined
  private readonly subsets: Subset[] = []
  private readonly items = new WordList()
  /** three shares built shaders by a key that takes in the id of the renderer's context node. Each variant has its own. */
  private readonly contextIds = new Map<string, number>()
  /** The materials whose nodes threw while a pick shader was built, each with its `version` then. */
  private readonly unbuildable = new WeakMap<object, number>()
  private readonly compiling = new Set<Promise<void>>()
  private building: { variant: Variant; renderObject: RenderObject; tries: number } | undefined

  constructor(renderer: WebGPURenderer, root: Object3D) {
    const gl = glOf(renderer)
    this.renderer = renderer
    this.root = root
    this.scene = (root as Scene).isScene ? (root as Scene) : new Scene()
    this.noLights = renderer.lighting.createNode()
    this.provoking = gl && new ProvokingVertex(gl)
  }

  /** Fills scratch buffers with what survived culling. No pass that reads them may be open. */
  plan(ranges: readonly IdRange[]): Plan {
    let bytes = 0
    for (const subset of this.subsets) if ((bytes += subset.bytes) > MOST_KEPT_BYTES) subset.dispose()
    const calls: PlannedDraw[] = []
    const lists: Uint32Array[] = []
    let [listed, subsets] = [0, 0]
    for (const range of ranges) {
      const { draw } = range
      const { object, geometry, material, items, faces } = draw
      // This renderer draws none.
      if ('isLineLoop' in object) continue
      const canTurn = !isWireframe(material) && geometry.index?.array !== null
      const turnCorners = !this.takesFirstCorner && canTurn && mixesFeatures(draw)
      const subset = items || faces || turnCorners ? (this.subsets[subsets++] ??= new Subset()) : undefined
      calls.push({ ...range, itemsStart: listed, subset, elements: subset?.elementsOf(draw, turnCorners) })
      if (!items || isBatched(object)) continue
      lists.push(items)
      listed += items.length
    }
    return { calls, items: listed > 0 ? this.items.fill(lists, ITEMS_WIDTH) : undefined }
  }

  /** Call it from a render hook. It throws nothing, since that would leave the renderer in the middle of its work. */
  draw({ calls, items }: Plan, settings: PassSettings): DrawReport {
    const { renderer, provoking } = this
    const { purpose, eye, paint } = settings
    const target = { orthographic: 'isOrthographicCamera' in eye.frozen, outputs: paint?.outputs }
    if (items) this.uniforms.items.value = items
    const report: DrawReport = { undrawn: new Map(), clearedDepth: new Set(), compiling: [] }
    const drawAll = (): void => {
      for (const call of calls)
        this.drawCall({ ...call, settings, variant: variantOf(call.draw, purpose, target) }, report)
    }
    // Nodes that read the picture behind them get the copy that the last frame made.
    const muted = { copyFramebufferToTexture: (): void => {}, getMRT: () => null }
    withFields(renderer, muted, () =>
      withFields(renderer.lighting, { enabled: false }, () =>
        withBuilders(renderer, this.onBuilder, () => (provoking ? provoking.first(drawAll) : drawAll())),
      ),
    )
    for (const compiled of report.compiling) {
      this.compiling.add(compiled)
      void compiled.then(() => this.compiling.delete(compiled))
    }
    return report
  }

  dispose(): void {
    const free = (): void => {
      for (const resource of [this.noLights, this.uniforms, this.items, ...this.subsets]) resource.dispose()
    }
    // three comes back to a program when it has compiled.
    if (this.compiling.size > 0) void Promise.all(this.compiling).then(free)
    else free()
  }

  /** Whether a primitive's flat values come from its first corner. */
  private get takesFirstCorner(): boolean {
    return this.provoking?.canBeFirst ?? !isCompatibilityMode(this.renderer)
  }

  private drawCall(call: Call, report: DrawReport): void {
    const { draw, settings } = call
    const { object, material } = draw
    const turns = turnsOf(draw, settings.purpose, settings.hasStencil)
    // What is not drawn may still clear the stencil buffer in its hook.
    if (turns.length === 0 && !material.stencilWrite) return
    try {
      // Real frames may have chosen another level of detail since the part was culled.
      if (settings.purpose !== 'highlight')
        partOf(object)?.cull(() => false, settings.eye.frozen, settings.eye.viewport.height)
      // three poses a skeleton once a frame, and its bones may have moved since.
      ;(object as Partial<SkinnedMesh>).skeleton?.update()
      const groups = draw.faces ? [null] : (draw.groups ?? [null])
      for (const group of groups) {
        this.withHooks(call, group ?? draw.groups?.[0] ?? null, (clearedDepth) => {
          if (clearedDepth) report.clearedDepth.add(draw)
          for (const turn of turns) {
            this.setUniforms(call, turn, report.clearedDepth.has(draw) || ignoresDepth(draw))
            const { compiling, fault } = this.drawTurn(call, turn, group)
            if (compiling) report.compiling.push(compiling)
            // A material that fails for the picture too is not drawn, so it is not picked.
            if (fault !== undefined && draw.pickable && !failsInPicture(this.renderer, object, material))
              report.undrawn.set(draw, `its pick shader did not link: ${fault}`)
          }
        })
      }
    } catch (error) {
      if (draw.pickable) report.undrawn.set(draw, `drawing it threw: ${messageOf(error)}`)
    }
  }

  /** Runs `work` with the object where it was when the pick was asked for, unless its hook has moved it. */
  private withHooks(
    { draw, settings }: Call,
    group: GeometryGroup | null,
    work: (clearedDepth: boolean) => void,
  ): void {
    const { renderer, root } = this
    const { object } = draw
    const { eye, purpose } = settings
    const call = (name: 'onBeforeRender' | 'onAfterRender'): Cleared => {
      const cleared = callHook(renderer, root, eye.camera, draw, name, group)
      const [depth, stencil] = [
        cleared.depth && purpose === 'visible',
        cleared.stencil && purpose !== 'highlight',
      ]
      if (depth || stencil) renderer.clear(false, depth, stencil)
      return cleared
    }
    const before = ownHook(object, 'onBeforeRender') ? object.matrixWorld.clone() : object.matrixWorld
    const { depth } = call('onBeforeRender')
    try {
      if (!object.matrixWorld.equals(before) || before.equals(draw.matrixWorld)) work(depth)
      else withFields(object, { matrixWorld: draw.matrixWorld }, () => work(depth))
    } finally {
      call('onAfterRender')
    }
  }

  private setUniforms(
    { draw, first, perItem, isWhole, itemsStart, settings }: Call,
    turn: Turn,
    onTop: boolean,
  ): void {
    const { uniforms } = this
    const { purpose, pass } = settings
    const { blendColor, blendAlpha } = draw.material
    const isNamed = draw.pickable && turn === 'id'
    uniforms.firstId.value = first
    uniforms.idsPerItem.value = perItem
    uniforms.ordinals.value = isWhole && !draw.items ? ALL_ORDINALS : draw.count
    uniforms.itemsStart.value = itemsStart
    uniforms.slotRule.value = purpose === 'deep' ? slotRule(draw) : 0
    uniforms.pass.value = pass
    uniforms.excluded.value = isNamed && !isWhole ? pass : 0
    // A mask works on the stencil whatever its alpha.
    uniforms.leastStrength.value = isNamed ? leastStrength(draw) : ALWAYS
    uniforms.coveringOpacity.value = purpose === 'visible' ? coveringOpacity(draw) : NEVER
    uniforms.onTop.value = Number(onTop)
    uniforms.blendColor.value.set(blendColor.r, blendColor.g, blendColor.b, blendAlpha)
  }

  private drawTurn(call: Call, turn: Turn, group: GeometryGroup | null): Readiness {
    const { renderer } = this
    const { draw, variant, settings, subset, elements } = call
    const { object, geometry, material } = draw
    const { eye, purpose, hasStencil, paint } = settings
    const variantKey = Object.values(variant).join()
    const lent = {
      renderer: { contextNode: overlay(renderer.contextNode, { id: this.contextIdOf(variantKey) }) },
      material: paint?.lend(draw) ?? stateFor(draw, purpose, turn, hasStencil),
    }
    return withFields(renderer, lent.renderer, () =>
      withFields(material, lent.material, () => {
        const renderObject = renderObjectFor(renderer, {
          object,
          material,
          scene: this.scene,
          camera: eye.frozen,
          lights: this.noLights,
          clippingGroups: clippingGroupsOf(object, this.root, eye.camera),
          // A render object has one set of uniforms for a whole pass.
          passId: `pick ${variantKey} ${paint?.name ?? turn} ${hasStencil} ${draw.groups?.[0].materialIndex}`,
        })
        Object.assign(renderObject, { group, drawRange: elements?.drawRange ?? geometry.drawRange })
        const index = elements?.index ?? geometry.index
        return withFields(geometry, { index }, () =>
          withFields(object, subset?.membersOf(draw, index) ?? {}, () => this.submit(call, renderObject)),
        )
      }),
    )
  }

  private submit({ draw, variant, settings, subset }: Call, renderObject: RenderObject): Readiness {
    const { renderer } = this
    const { object, geometry, material, items } = draw
    this.build(variant, renderObject)
    if (this.unbuildable.get(material) === material.version) return { fault: 'one of its nodes threw' }
    const canGather = variant.items === 'instances' && !geometry.indirect
    const gathered = canGather && items ? subset?.instancesOf(renderObject, items) : undefined
    this.uniforms.isGathered.value = gathered ? 1 : 0
    return withFields(renderObject, gathered ?? {}, () => {
      const readiness = getReady(renderer, renderObject, settings.inBackground)
      if (readiness.compiling || readiness.fault !== undefined || settings.onlyCompiles) return readiness
      const drawNow = (): void => drawReady(renderer, renderObject)
      if (!gathered) drawNow()
      else if ((object as InstancedMesh).isInstancedMesh || !hasInstances(geometry))
        withFields(object, { count: draw.count }, drawNow)
      else withFields(geometry, { instanceCount: draw.count }, drawNow)
      return readiness
    })
  }

  /** Has the renderer build the render object's shaders, unless it has them. */
  private build(variant: Variant, renderObject: RenderObject): void {
    const building = (this.building = { variant, renderObject, tries: 0 })
    try {
      renderObject.getAttributes()
    } finally {
      this.building = undefined
    }
    // When a node throws, three logs that and builds a blank material in its place.
    if (building.tries > 1) this.unbuildable.set(renderObject.material, renderObject.material.version)
  }

  private readonly onBuilder: BuilderListener = (builder, renderObject) => {
    const { building } = this
    // A node may draw something of its own while it is built, as one that filters an environment does.
    if (building?.renderObject !== renderObject) return
    building.tries++
    patchBuilder(builder, building.variant, this.uniforms)
  }

  private contextIdOf(variantKey: string): number {
    const key = `${this.renderer.contextNode.id} ${variantKey}`
    const id = this.contextIds.get(key) ?? --lastContextId
    this.contextIds.set(key, id)
    return id
  }
}
