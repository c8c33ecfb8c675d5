import { IntType, Matrix3, Matrix4, Scene, Vector4 } from 'three'
import type {
  BufferAttribute,
  BufferGeometry,
  Object3D,
  InstancedMesh,
  Light,
  Texture,
  WebGLRenderer,
} from 'three'
import { batchDrawList } from '../../spatial/threeInternals.ts'
import type { Attribute } from '../../spatial/Vertices.ts'
import { isStock } from '../stock.ts'
import type { Draw } from '../draw.ts'
import { isBatched, isInstanced, isPoints, isWireframe } from '../kinds.ts'
import { overlay } from '../overlay.ts'
import type { IdRange } from '../slots.ts'
import type { Eye } from '../View.ts'
import { Dependents } from './Dependents.ts'
import { ANY_ALPHA, coveringAlpha, leastAlpha, NO_ALPHA, stateFor, writesStencil } from './drawState.ts'
import { slotRule } from './slotRule.ts'
import type { Variant } from './patch.ts'
import { PickMaterial } from './PickMaterial.ts'
import { forwardHooks } from './userHooks.ts'
import type { Purpose } from './shaders.ts'
import { Twin } from './Twin.ts'

/** What is drawn in place of a user's object, which is never assigned to. */
export interface StandIn {
  draw: Draw
  object: Object3D
  material: PickMaterial
  /** Copies the surviving instances or points again, for one that is drawn frame after frame. */
  regather?: () => void
}

/** What every stand-in has in place of the object's own place in the scene. */
const DETACHED = {
  children: [],
  visible: true,
  frustumCulled: false,
  castShadow: false,
  layers: { test: () => true },
}

function glslType(attribute: Attribute): Variant['feature'] {
  const { array, gpuType } = attribute as BufferAttribute
  if (!(array instanceof Int32Array || array instanceof Uint32Array || gpuType === IntType)) return 'float'
  return array.constructor.name.startsWith('U') ? 'uint' : 'int'
}

function itemsOf({ object, items, merged }: Draw): Variant['items'] {
  if (merged) return 'merged triangles'
  if (isBatched(object)) return 'members'
  return items && (isPoints(object) ? 'gathered points' : 'gathered instances')
}

function variantOf(draw: Draw, purpose: Purpose): Variant {
  const { itemized, features } = draw
  return {
    purpose,
    items: itemsOf(draw),
    oneUnit: !itemized,
    feature: features && purpose === 'deep' ? glslType(features) : undefined,
  }
}

/** A private scene of stand-ins. It has no background or shadows, and lights only where a shader needs them. */
export class Stage {
  /** Shared by all pick programs; `shaders.ts` says what each holds. */
  readonly uniforms = {
    pickDraw: { value: new Vector4() },
    pickLimits: { value: new Vector4() },
    pickCells: { value: new Vector4() },
    pickWindow: { value: new Vector4() },
    pickShift: { value: new Vector4() },
    pickColor: { value: new Vector4() },
    pickUnproject: { value: new Matrix4() },
    pickReversed: { value: false },
    pickPass: { value: 0 },
    pickFound: { value: null as Texture | null },
  }
  private readonly renderer: WebGLRenderer
  private readonly root: Object3D
  private readonly scene = Object.assign(new Scene(), { matrixWorldAutoUpdate: false })
  private readonly materials = new Dependents<PickMaterial>()
  private readonly twins = new Dependents<Twin>()
  private readonly matrices = { modelViewMatrix: new Matrix4(), normalMatrix: new Matrix3() }
  private readonly hasStencil: boolean

  constructor(renderer: WebGLRenderer, root: Object3D) {
    this.renderer = renderer
    this.root = root
    this.hasStencil = renderer.getContext().getContextAttributes()?.stencil ?? false
  }

  /** The stand-ins share scratch buffers with those of any other call, so draw them before the next. */
  cast(ranges: IdRange[], purpose: Purpose, eye: Eye): StandIn[] {
    const twinsInUse = new Map<BufferGeometry, number>()
    return ranges.flatMap((range) => {
      const { draw } = range
      const masks = this.hasStencil && purpose !== 'highlight' && writesStencil(draw.material)
      const roles = [...(draw.pickable || purpose === 'visible' ? [false] : []), ...(masks ? [true] : [])]
      if (roles.length === 0 && !draw.material.stencilWrite) return []
      const variant = variantOf(draw, purpose)
      const material = this.materialFor(draw, variant)
      const { object, groups } = draw
      const { regather, ...shape } = this.shapeFor(draw, variant, twinsInUse)
      const fields = {
        ...DETACHED,
        ...this.matrices,
        ...shape,
        matrixWorld: draw.matrixWorld,
        material:
          groups && !draw.faces
            ? Object.assign([], { [groups[0].materialIndex ?? 0]: material.material })
            : material.material,
        // three frees an InstancedMesh's buffers through a listener, which belongs on the real one.
        addEventListener: object.addEventListener.bind(object),
      }
      return (roles.length > 0 ? roles : [true]).map((mask) => {
        const hooks = this.hooksFor(range, material, purpose, mask, mask || !masks, eye)
        return { draw, material, regather, object: overlay(object, { ...fields, ...hooks }) }
      })
    })
  }

  /** Draws into the bound target. Call it with the renderer borrowed. */
  render(standIns: StandIn[], eye: Eye): void {
    this.uniforms.pickUnproject.value = eye.unprojection
    this.uniforms.pickReversed.value = this.renderer.state.buffers.depth.getReversed()
    this.staged(standIns, eye, () => this.renderer.render(this.scene, eye.frozen))
  }

  /** Starts compiling, for the bound target, without waiting. */
  compile(standIns: StandIn[], eye: Eye): void {
    // three compiles every entry of a list of materials, and ours have gaps.
    const single = standIns.map((standIn) => ({
      ...standIn,
      object: overlay(standIn.object, { material: standIn.material.material }),
    }))
    this.staged(single, eye, () => this.renderer.compile(this.scene, eye.frozen))
  }

  dispose(): void {
    this.materials.dispose()
    this.twins.dispose()
  }

  private staged(standIns: StandIn[], eye: Eye, work: () => void): void {
    const { scene } = this
    const { fog = null, environment = null } = this.root as Partial<Scene>
    const lit = standIns.some(({ material }) => material.needsLights)
    const children = standIns.map(({ object }) => object)
    if (lit) {
      this.root.traverseVisible((object) => {
        if ((object as Light).isLight && object.layers.test(eye.camera.layers)) {
          children.push(overlay(object, { children: [] }))
        }
      })
    }
    Object.assign(scene, { children, fog, environment: lit ? environment : null })
    try {
      work()
    } finally {
      scene.children = []
    }
  }

  private materialFor({ object, material }: Draw, variant: Variant): PickMaterial {
    // One for each program that three would make, so that each is checked and none is switched between draws.
    const key = `${Object.values(variant).join()}${object.type}${isInstanced(object)}${isStock(material)}`
    return this.materials.get(
      material,
      key,
      () => new PickMaterial(this.renderer, material, variant, this.uniforms),
    )
  }

  private shapeFor(
    draw: Draw,
    variant: Variant,
    inUse: Map<BufferGeometry, number>,
  ): Record<string, unknown> & Pick<StandIn, 'regather'> {
    const { object, geometry, material, items, faces, features, count } = draw
    const aliases: Record<string, Attribute> = {}
    if (variant.feature && features) aliases.pickFeature = features
    const { position } = geometry.attributes
    if ('isRawShaderMaterial' in material && position) aliases.pickPosition = position
    if (!items && !faces && Object.keys(aliases).length === 0) return { geometry, count }

    const serial = inUse.get(geometry) ?? 0
    inUse.set(geometry, serial + 1)
    const twin = this.twins.get(geometry, `${serial}${variant.items}`, () => new Twin(geometry))
    twin.mirror(draw, aliases)
    if (items && isBatched(object)) {
      return {
        geometry: twin.geometry,
        ...batchDrawList(object, items, twin.listMembers(items), isWireframe(material)),
      }
    }
    const { instanceMatrix, instanceColor = null } = (
      items ? twin.geometry.attributes : object
    ) as Partial<InstancedMesh>
    const regather = items && (() => twin.mirror(draw, aliases))
    return { geometry: twin.geometry, count, instanceMatrix, instanceColor, regather }
  }

  /** The hooks with which a stand-in sets up its own draw. `last` is the one that ends the object's turn. */
  private hooksFor(
    { draw, first, perItem }: IdRange,
    pick: PickMaterial,
    purpose: Purpose,
    mask: boolean,
    last: boolean,
    eye: Eye,
  ): object {
    const { renderer, uniforms, root } = this
    const slotBy = purpose === 'deep' ? slotRule(draw) : 0
    const named = draw.pickable && !mask
    const forward = (when: 'onBeforeRender' | 'onAfterRender', group: unknown): void => {
      const { depth, stencil } = forwardHooks(renderer, root, eye, draw, when, group)
      if (depth && when === 'onBeforeRender') draw.onTop = true
      if (depth && purpose === 'visible') renderer.clearDepth()
      if (stencil && purpose !== 'highlight') renderer.clearStencil()
    }
    return {
      onBeforeRender: (...args: unknown[]): void => {
        // Real frames may have chosen another level of detail since the part was culled.
        if (purpose !== 'highlight') draw.part?.cull(() => false, eye.frozen, eye.viewport.height)
        forward('onBeforeRender', args[5])
        pick.refresh()
        const buffers = { hasStencil: this.hasStencil, reversedDepth: uniforms.pickReversed.value }
        Object.assign(pick.material, stateFor(draw, purpose, mask, buffers, uniforms.pickPass.value))
        uniforms.pickDraw.value.set(first, perItem, slotBy, named ? uniforms.pickPass.value : 0)
        uniforms.pickLimits.value.set(
          // A mask works on the stencil whatever its alpha.
          named ? leastAlpha(draw) : ANY_ALPHA,
          purpose === 'visible' ? coveringAlpha(draw) : NO_ALPHA,
          +draw.onTop,
          eye.logDepth ? Math.log2(((eye.camera as { far?: number }).far ?? 0) + 1) : 0,
        )
      },
      onAfterRender: (...args: unknown[]): void => {
        if (last) forward('onAfterRender', args[5])
      },
    }
  }
}
