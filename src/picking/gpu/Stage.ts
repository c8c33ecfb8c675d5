import { BatchedMesh, IntType, Material, Matrix3, Matrix4, Object3D, Scene, Vector4 } from 'three'
import type {
  BufferAttribute,
  BufferGeometry,
  GeometryGroup,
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
import type { IdRange, Numbering } from '../slots.ts'
import type { View } from '../View.ts'
import { Dependents } from './Dependents.ts'
import { coveringAlpha, leastAlpha, stateFor, writesStencil } from './drawState.ts'
import { slotRule } from './slotRule.ts'
import type { Variant } from './patch.ts'
import { PickMaterial } from './PickMaterial.ts'
import { runHook } from './rendererState.ts'
import type { Purpose } from './shaders.ts'
import { Twin } from './Twin.ts'

/** What is drawn in place of a user's object, which is never assigned to. */
export interface StandIn {
  draw: Draw
  object: Object3D
  material: PickMaterial
}

/** What every stand-in has in place of the object's own place in the scene. */
const DETACHED = {
  children: [],
  visible: true,
  frustumCulled: false,
  castShadow: false,
  layers: { test: () => true },
}

const DEFAULT_HOOKS = /* @__PURE__ */ (() =>
  new Set<unknown>(
    [Object3D, BatchedMesh, Material].flatMap(({ prototype }) =>
      ['onBeforeRender', 'onAfterRender'].map((name): unknown => Reflect.get(prototype, name)),
    ),
  ))()

function glslType(attribute: Attribute): Variant['feature'] {
  const { array, gpuType } = attribute as BufferAttribute
  if (!(array instanceof Int32Array || array instanceof Uint32Array || gpuType === IntType)) return 'float'
  return array.constructor.name.startsWith('U') ? 'uint' : 'int'
}

function variantOf({ object, items, itemized, features }: Draw, purpose: Purpose): Variant {
  return {
    purpose,
    items: isBatched(object)
      ? 'members'
      : items && (isPoints(object) ? 'gathered points' : 'gathered instances'),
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
  cast({ ranges }: Numbering, purpose: Purpose, view: View): StandIn[] {
    const twinsInUse = new Map<BufferGeometry, number>()
    return ranges.flatMap((range) => {
      const { draw } = range
      const masks = this.hasStencil && purpose !== 'highlight' && writesStencil(draw.material)
      const roles = [...(draw.pickable || purpose === 'visible' ? [false] : []), ...(masks ? [true] : [])]
      if (roles.length === 0 && !draw.material.stencilWrite) return []
      const variant = variantOf(draw, purpose)
      const material = this.materialFor(draw, variant)
      const { object, groups } = draw
      const fields = {
        ...DETACHED,
        ...this.matrices,
        ...this.geometryFor(draw, variant, twinsInUse),
        matrixWorld: draw.matrixWorld,
        material:
          groups && !draw.faces
            ? Object.assign([], { [groups[0].materialIndex ?? 0]: material.material })
            : material.material,
        // three frees an InstancedMesh's buffers through a listener, which belongs on the real one.
        addEventListener: object.addEventListener.bind(object),
      }
      return (roles.length > 0 ? roles : [true]).map((mask) => {
        const hooks = this.hooksFor(range, material, purpose, mask, mask || !masks, view)
        return { draw, material, object: overlay(object, { ...fields, ...hooks }) }
      })
    })
  }

  /** Draws into the bound target. Call it with the renderer borrowed. */
  render(standIns: StandIn[], view: View): void {
    this.uniforms.pickUnproject.value = view.unprojection
    this.uniforms.pickReversed.value = this.renderer.state.buffers.depth.getReversed()
    this.staged(standIns, view, () => this.renderer.render(this.scene, view.frozen))
  }

  /** Starts compiling, for the bound target, without waiting. */
  compile(standIns: StandIn[], view: View): void {
    // three compiles every entry of a list of materials, and ours have gaps.
    const single = standIns.map((standIn) => ({
      ...standIn,
      object: overlay(standIn.object, { material: standIn.material.material }),
    }))
    this.staged(single, view, () => this.renderer.compile(this.scene, view.frozen))
  }

  dispose(): void {
    this.materials.dispose()
    this.twins.dispose()
  }

  private staged(standIns: StandIn[], view: View, work: () => void): void {
    const { scene } = this
    const { fog = null, environment = null } = this.root as Partial<Scene>
    const lit = standIns.some(({ material }) => material.needsLights)
    const children = standIns.map(({ object }) => object)
    if (lit) {
      this.root.traverseVisible((object) => {
        if ((object as Light).isLight && object.layers.test(view.camera.layers)) {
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

  private geometryFor(draw: Draw, variant: Variant, inUse: Map<BufferGeometry, number>): object {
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
    return { geometry: twin.geometry, count, instanceMatrix, instanceColor }
  }

  private hooksFor(
    { draw, first, perItem }: IdRange,
    pick: PickMaterial,
    purpose: Purpose,
    mask: boolean,
    last: boolean,
    view: View,
  ): object {
    const { renderer, uniforms } = this
    const { object, geometry, material, part } = draw
    const scene = this.root as Scene
    const { camera } = view
    const slotBy = purpose === 'deep' ? slotRule(draw) : 0
    const logDepth = view.logDepth ? Math.log2(((camera as { far?: number }).far ?? 0) + 1) : 0
    // three's types call the last argument a Group, but it is a geometry's.
    const call = (
      owner: Object3D | Material,
      name: 'onBeforeRender' | 'onAfterRender',
      drawn: unknown,
      group: unknown,
    ): void => {
      const hook: unknown = Reflect.get(owner, name)
      if (DEFAULT_HOOKS.has(hook)) return
      const effects = runHook(renderer, view, () => {
        Reflect.apply(hook as () => void, owner, [renderer, scene, camera, geometry, drawn, group])
      })
      if (effects.clearedDepth && name === 'onBeforeRender') draw.onTop = true
      if (purpose === 'highlight') return
      if (effects.clearedStencil) renderer.clearStencil()
      if (effects.clearedDepth && purpose === 'visible') renderer.clearDepth()
    }
    const groupIn = (args: unknown[]): GeometryGroup | null =>
      (args[5] as GeometryGroup | null) ?? draw.groups?.[0] ?? null
    return {
      onBeforeRender: (...args: unknown[]): void => {
        // Real frames may have chosen another level of detail since the part was culled.
        if (part) part.cull(() => false, view.frozen, view.viewport.height)
        else call(object, 'onBeforeRender', material, groupIn(args))
        call(material, 'onBeforeRender', object, groupIn(args))
        pick.refresh()
        Object.assign(pick.material, stateFor(draw, purpose, mask, this.hasStencil))
        uniforms.pickDraw.value.set(
          first,
          perItem,
          slotBy,
          mask || !draw.pickable ? 0 : uniforms.pickPass.value,
        )
        // A mask works on the stencil whatever its alpha.
        const least = mask || !draw.pickable ? -1e30 : leastAlpha(draw)
        uniforms.pickLimits.value.set(
          least,
          purpose === 'visible' ? coveringAlpha(draw) : 2,
          +draw.onTop,
          logDepth,
        )
      },
      onAfterRender: (...args: unknown[]): void => {
        if (last) call(object, 'onAfterRender', material, groupIn(args))
      },
    }
  }
}
