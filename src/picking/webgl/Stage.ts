import { Material, Matrix3, Matrix4, Mesh, Scene, Vector2, Vector3, Vector4 } from 'three'
import type { GeometryGroup, Light, Object3D, Texture, WebGLRenderer } from 'three'
import { overlay } from '../../scene/overlay.ts'
import { partOf } from '../../units/part.ts'
import { messageOf } from '../../units/PickError.ts'
import { ignoresDepth, type Draw } from '../candidates/Draw.ts'
import { Dependents } from '../gpu/Dependents.ts'
import { stateFor, turnsOf, type Purpose, type Turn } from '../gpu/drawState.ts'
import { ProvokingVertex } from '../gpu/ProvokingVertex.ts'
import { mixesFeatures, slotRule } from '../gpu/slotRule.ts'
import { withFields } from '../../scene/withFields.ts'
import type { Undrawn } from '../PickBackend.ts'
import { ALWAYS, blendOf, coveringOpacity, leastStrength, NEVER } from '../samples/drawRules.ts'
import type { View } from '../view/View.ts'
import type { Variant } from './glsl/patch.ts'
import { linkFault } from './linking.ts'
import type { MergedRange } from './Merger.ts'
import { PickMaterial } from './PickMaterial.ts'
import { callHooks, hasHooks } from './renderHooks.ts'
import type { StockShaders } from './stockShaders.ts'
import { SubsetBuffers, type Subset } from './SubsetBuffers.ts'
import { emptyRenderList, renderListOf } from '../../webgl/threeInternals.ts'
import { aliasesOf, variantOf } from './variantOf.ts'

/** What it takes to draw through a camera. */
export type Eye = Pick<
  View,
  'camera' | 'frozen' | 'unprojection' | 'viewport' | 'pixelRatio' | 'logDepth' | 'depthRange'
>

/** What is drawn in place of a user's object. */
export interface StandIn extends MergedRange {
  variant: Variant
  material: PickMaterial
  /** Reads like the user's object, and keeps its own writes. */
  object: Object3D
  subset?: Subset
  /** Holds the subset's buffers. */
  carrier?: Object3D
}

export interface PassSettings {
  /** How many earlier passes it excludes. For regions and highlights, more than 0 means that marks are read. */
  pass: number
  hasStencil: boolean
}

export interface DrawReport {
  undrawn: Undrawn
  clearedDepth: Set<Draw>
}

/** Scratch buffers beyond this many bytes are freed after use. */
const MOST_KEPT_BYTES = 1 << 22
/** The depths, as powers of two, that the depth test tells apart even where the camera's range is less. */
const LEAST_DEPTH_RANGE = [-16, 32]

/** The stage's own render only uploads: three does that for an object whose material is hidden too. */
function uploadOnly(): object {
  const material = Object.assign(new Material(), { visible: false })
  return { children: [], visible: true, frustumCulled: false, layers: { test: () => true }, material }
}

/** Draws stand-ins from within the render of a private scene, which has lights only where a shader needs them. */
export class Stage {
  /** Shared by all pick programs; `glsl/shaders.ts` says what each holds. */
  readonly uniforms = {
    pickDraw: { value: new Vector4() },
    pickOrdinals: { value: 0 },
    pickLimits: { value: new Vector4() },
    pickBlend: { value: new Vector3() },
    pickBlendColor: { value: new Vector4() },
    pickCells: { value: new Vector4() },
    pickWindow: { value: new Vector4() },
    pickShift: { value: new Vector4() },
    pickColor: { value: new Vector4() },
    pickUnproject: { value: new Matrix4() },
    pickDepthRange: { value: new Vector2() },
    pickReversed: { value: false },
    pickPass: { value: 0 },
    pickFound: { value: null as Texture | null },
  }
  private readonly renderer: WebGLRenderer
  private readonly root: Object3D
  private readonly shaders: StockShaders
  private readonly scene = Object.assign(new Scene(), { matrixWorldAutoUpdate: false })
  private readonly materials = new Dependents<PickMaterial>()
  private readonly scratch: { buffers: SubsetBuffers; carrier: Object3D }[] = []
  private readonly provoking: ProvokingVertex
  private readonly uploadOnly = uploadOnly()
  private readonly matrices = { modelViewMatrix: new Matrix4(), normalMatrix: new Matrix3() }

  constructor(renderer: WebGLRenderer, root: Object3D, shaders: StockShaders) {
    this.renderer = renderer
    this.root = root
    this.shaders = shaders
    this.provoking = new ProvokingVertex(renderer.getContext())
  }

  /** The stand-ins share scratch buffers with those of any other call, so draw them before the next. */
  cast(ranges: MergedRange[], purpose: Purpose): StandIn[] {
    this.trimScratch()
    let subsets = 0
    return ranges.map((range) => {
      const { draw } = range
      const variant = variantOf(draw, purpose, range.merged !== undefined)
      const turnCorners =
        !this.provoking.canBeFirst && mixesFeatures(draw) && draw.geometry.index?.array !== null
      const scratch = draw.items || draw.faces || turnCorners ? this.scratchAt(subsets++) : undefined
      const subset = scratch?.buffers.fill(draw, turnCorners)
      const object = overlay(draw.object, {
        ...this.uploadOnly,
        ...this.matrices,
        ...subset?.object,
        geometry: draw.geometry,
        // three frees an InstancedMesh's buffers through a listener, which belongs on the real one.
        addEventListener: draw.object.addEventListener.bind(draw.object),
      })
      return {
        ...range,
        variant,
        material: this.materialFor(draw, variant),
        object,
        subset,
        carrier: scratch?.carrier,
      }
    })
  }

  /** Draws into the bound target. Call it with the renderer borrowed. */
  render(standIns: StandIn[], eye: Eye, settings: PassSettings): DrawReport {
    const { renderer, scene, uniforms } = this
    const [near, far] = eye.depthRange.map(Math.log2)
    const low = Math.min(LEAST_DEPTH_RANGE[0], Number.isFinite(near) ? near : 0)
    uniforms.pickDepthRange.value.set(
      low,
      Math.max(LEAST_DEPTH_RANGE[1], Number.isFinite(far) ? far : 0) - low,
    )
    uniforms.pickUnproject.value = eye.unprojection
    uniforms.pickReversed.value = renderer.state.buffers.depth.getReversed()
    uniforms.pickPass.value = settings.pass

    let report: DrawReport = { undrawn: new Map(), clearedDepth: new Set() }
    const onAfterRender = (): void =>
      void (report = this.provoking.first(() => this.drawAll(standIns, eye, settings)))
    const children = standIns.flatMap(({ object, carrier }) => (carrier ? [object, carrier] : object))
    this.staged(standIns, eye, children, () =>
      withFields(scene, { onAfterRender }, () => renderer.render(scene, eye.frozen)),
    )
    emptyRenderList(renderListOf(renderer, scene))
    return report
  }

  /** Starts compiling, for the bound target, without waiting. */
  compile(standIns: StandIn[], eye: Eye): void {
    const { renderer, scene } = this
    const compileSome = (some: StandIn[]): void => {
      const children = some.map(({ object, material }) => overlay(object, { material: material.material }))
      this.staged(standIns, eye, children, () => renderer.compile(scene, eye.frozen))
    }
    compileSome(standIns.filter(({ draw }) => !hasHooks(draw)))
    // A hook may change the material's shaders for the length of its draw.
    for (const standIn of standIns.filter(({ draw }) => hasHooks(draw))) {
      try {
        this.withHooks(standIn, eye, standIn.draw.groups?.[0] ?? null, () => compileSome([standIn]))
      } catch {
        // Its draw will throw again, and be reported then.
      }
    }
  }

  dispose(): void {
    this.materials.dispose()
    for (const { buffers } of this.scratch) buffers.dispose()
  }

  private staged(standIns: StandIn[], eye: Eye, children: Object3D[], work: () => void): void {
    const { fog = null, environment = null } = this.root as Partial<Scene>
    const lit = standIns.some(({ material }) => material.needsLights)
    const lights: Object3D[] = []
    if (lit) {
      this.root.traverseVisible((object) => {
        if ((object as Light).isLight && object.layers.test(eye.camera.layers))
          lights.push(overlay(object, { children: [] }))
      })
    }
    withFields(
      this.scene,
      { children: [...children, ...lights], fog, environment: lit ? environment : null },
      work,
    )
  }

  private drawAll(standIns: StandIn[], eye: Eye, settings: PassSettings): DrawReport {
    const { renderer } = this
    const undrawn = new Map<Draw, string>()
    const clearedDepth = new Set<Draw>()
    for (const standIn of standIns) {
      const { draw, material, merged } = standIn
      let { fault } = material
      try {
        if (!fault && this.drawGroups(standIn, eye, settings)) clearedDepth.add(draw)
      } catch (error) {
        fault = `drawing it threw: ${messageOf(error)}`
      }
      // A material that does not link for the picture either is not drawn, so it is not picked.
      if (!fault || !draw.pickable || typeof linkFault(renderer, draw.material) === 'string') continue
      for (const each of merged ?? [draw]) undrawn.set(each, fault)
    }
    // As three leaves it after a scene, so that the next frame can be cleared.
    const { state } = renderer
    state.buffers.depth.setTest(true)
    state.buffers.depth.setMask(true)
    state.buffers.color.setMask(true)
    state.setPolygonOffset(false)
    return { undrawn, clearedDepth }
  }

  /** Returns whether a hook cleared the depth buffer first. */
  private drawGroups(standIn: StandIn, eye: Eye, settings: PassSettings): boolean {
    const { draw, variant, object, material } = standIn
    const { purpose } = variant
    const turns = turnsOf(draw, purpose, settings.hasStencil)
    // What is not drawn may still clear the stencil buffer in its hook.
    if (turns.length === 0 && !draw.material.stencilWrite) return false
    // Real frames may have chosen another level of detail since the part was culled.
    if (purpose !== 'highlight') partOf(draw.object)?.cull(() => false, eye.frozen, eye.viewport.height)
    const groups = draw.groups ?? [null]
    let clearedDepth = false
    for (const group of draw.faces ? groups.slice(0, 1) : groups) {
      this.withHooks(
        standIn,
        eye,
        group,
        (matrixWorld, clearsDepth) => {
          clearedDepth ||= clearsDepth
          if (hasHooks(draw)) material.rekey()
          object.matrixWorld = matrixWorld
          object.modelViewMatrix.multiplyMatrices(eye.frozen.matrixWorldInverse, matrixWorld)
          object.normalMatrix.getNormalMatrix(object.modelViewMatrix)
          for (const turn of turns) {
            this.setUp(standIn, turn, eye, settings, clearedDepth || ignoresDepth(draw))
            this.drawOnce(standIn, eye, draw.faces ? null : group)
          }
        },
        true,
      )
    }
    return clearedDepth
  }

  /** `work` gets the world matrix to draw with, which the hook may have set, and whether the hook cleared depth. */
  private withHooks(
    { draw, variant: { purpose } }: StandIn,
    eye: Eye,
    group: GeometryGroup | null,
    work: (matrixWorld: Matrix4, clearsDepth: boolean) => void,
    isDrawing = false,
  ): void {
    if (!hasHooks(draw)) return work(draw.matrixWorld, false)
    const { renderer, root } = this
    const call = (name: 'onBeforeRender' | 'onAfterRender'): boolean => {
      const { depth, stencil } = callHooks(renderer, root, eye, draw, name, group)
      if (isDrawing && depth && purpose === 'visible') renderer.clearDepth()
      if (isDrawing && stencil && purpose !== 'highlight') renderer.clearStencil()
      return depth
    }
    const { matrixWorld } = draw.object
    const before = matrixWorld.clone()
    const clearsDepth = call('onBeforeRender')
    try {
      work(draw.object.matrixWorld.equals(before) ? draw.matrixWorld : draw.object.matrixWorld, clearsDepth)
    } finally {
      call('onAfterRender')
    }
  }

  private setUp(
    standIn: StandIn,
    turn: Turn,
    eye: Eye,
    { pass, hasStencil }: PassSettings,
    onTop: boolean,
  ): void {
    const { uniforms } = this
    const { draw, first, perItem, material, variant } = standIn
    const { purpose } = variant
    const isNamed = draw.pickable && turn === 'id'
    material.refresh()
    Object.assign(material.material, stateFor(draw, purpose, turn, hasStencil, pass))
    uniforms.pickDraw.value.set(first, perItem, purpose === 'deep' ? slotRule(draw) : 0, isNamed ? pass : 0)
    uniforms.pickOrdinals.value = draw.count
    uniforms.pickLimits.value.set(
      // A mask works on the stencil whatever its alpha.
      isNamed ? leastStrength(draw) : ALWAYS,
      purpose === 'visible' ? coveringOpacity(draw) : NEVER,
      Number(onTop),
      eye.logDepth ? Math.log2(((eye.camera as { far?: number }).far ?? 0) + 1) : 0,
    )
    if (!variant.blended) return
    const { blendColor, blendAlpha } = draw.material
    uniforms.pickBlend.value.fromArray(blendOf(draw.material) ?? [])
    uniforms.pickBlendColor.value.set(blendColor.r, blendColor.g, blendColor.b, blendAlpha)
  }

  private drawOnce(
    { draw, variant, object, material, subset }: StandIn,
    eye: Eye,
    group: GeometryGroup | null,
  ): void {
    const { geometry } = draw
    const aliases = aliasesOf(draw, variant)
    const render = (): void =>
      this.renderer.renderBufferDirect(
        eye.frozen,
        this.scene,
        geometry,
        material.material,
        object,
        group as GeometryGroup,
      )
    if (!subset && aliases.length === 0) return render()
    const attributes = { ...geometry.attributes, ...subset?.attributes }
    for (const [alias, name] of aliases) attributes[alias] = attributes[name]
    withFields(geometry, { ...subset?.geometry, attributes }, render)
  }

  private materialFor({ object, material }: Draw, variant: Variant): PickMaterial {
    const { renderer, uniforms, shaders } = this
    const isStock = shaders.isStock(material, 'vertexShader') && shaders.isStock(material, 'fragmentShader')
    // One for each program that three would make, so that each is checked and none is switched between draws.
    const key = `${Object.values(variant).join()}${object.type}${'isInstancedMesh' in object}${isStock}`
    return this.materials.get(
      material,
      key,
      () => new PickMaterial(renderer, material, variant, uniforms, shaders),
    )
  }

  private scratchAt(place: number): (typeof this.scratch)[number] {
    if (place < this.scratch.length) return this.scratch[place]
    const buffers = new SubsetBuffers()
    return (this.scratch[place] = {
      buffers,
      carrier: Object.assign(new Mesh(buffers.carrier), this.uploadOnly),
    })
  }

  private trimScratch(): void {
    let bytes = 0
    for (const { buffers } of this.scratch) if ((bytes += buffers.bytes) > MOST_KEPT_BYTES) buffers.dispose()
  }
}
