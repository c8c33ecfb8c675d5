import { FloatType, HalfFloatType } from 'three'
import type { Camera, Material, MeshStandardMaterial, PointsMaterial, SpriteMaterial, Vector3 } from 'three'
import { isWireframe, ownHook, type Drawn } from '../../scene/drawn.ts'
import { lineWidthOf, marginOfLine } from '../../scene/kinds/culling.ts'
import type { CullWindow, ObjectKind, Survivors } from '../../scene/kinds/ObjectKind.ts'
import type { FrustumQuery } from '../../scene/rigid/searches.ts'
import type { PickFrustum } from '../../spatial/PickFrustum.ts'
import { OutOfTime, type Deadline } from '../../tasks/Deadline.ts'
import { partOf } from '../../units/part.ts'
import type { PixelRect } from '../view/PixelRect.ts'
import type { View } from '../view/View.ts'
import type { RendererFacts } from './RendererFacts.ts'

/** Half the largest point that any driver draws, in pixels. */
const WIDEST_POINT = 1024
/** The search of a rigid model leaves room for lines and wireframes this wide, so any part may become one. */
const WIDEST_BOXED_LINE = 4

/** Finds what of each object can reach a rectangle of pixels. It never drops what would be drawn there. */
export class Culler implements CullWindow {
  readonly camera: Camera
  readonly viewportHeight: number
  readonly pixelRatio: number
  private readonly view: View
  private readonly rect: PixelRect
  private readonly shaders: RendererFacts | undefined
  private readonly deadline: Deadline | undefined
  private readonly frustums = new Map<number, PickFrustum>()

  /** With no `shaders`, as for the CPU engine, every material counts as three's own and no hook runs. */
  constructor(view: View, rect: PixelRect, shaders: RendererFacts | undefined, deadline?: Deadline) {
    this.view = view
    this.rect = rect
    this.shaders = shaders
    this.deadline = deadline
    this.camera = view.frozen
    this.viewportHeight = view.viewport.height
    this.pixelRatio = view.pixelRatio
  }

  /** Undefined when nothing of it can reach the pixels. `promised` is its `boundsPadding`. */
  cull(object: Drawn, kind: ObjectKind, materials: Material[], promised: number): Survivors | undefined {
    const padding = this.paddingOf(object, materials, promised)
    try {
      return padding === Infinity ? kind.whole(object) : kind.cull(object, materials, this, padding)
    } catch (error) {
      if (error instanceof OutOfTime) throw error
      // The object is not what its flags say. Culling is only a shortcut, so it is drawn whole.
      return kind.whole(object)
    }
  }

  /** How far shaders and hooks may move a vertex of the object. */
  paddingOf(object: Drawn, materials: Material[], promised: number): number {
    // A part answers for its own shaders.
    if (!this.shaders || partOf(object)) return 0
    const byHook = ownHook(object, 'onBeforeRender') ? promised : 0
    return Math.max(byHook, ...materials.map((material) => this.reachOf(material, promised, object)))
  }

  /** Whether the material fills its geometry's triangles and does nothing else. */
  readonly keepsToGeometry = (material: Material | Material[]): boolean => {
    if (Array.isArray(material)) return material.every(this.keepsToGeometry)
    if (!material || material.stencilWrite || isWireframe(material)) return false
    return !this.shaders || this.reachOf(material, Infinity) === 0
  }

  /** What the search of a rigid model needs to know. */
  rigidQuery(frame: number | undefined): FrustumQuery {
    return {
      volume: this.frustum(0).planes,
      lineVolume: this.frustum(marginOfLine(WIDEST_BOXED_LINE, this.pixelRatio)).planes,
      keepsToBox: this.keepsToBox,
      seesShaders: !!this.shaders,
      frame,
    }
  }

  /** Whether that search finds whatever the material draws, given a box that was grown by what was `promised`. */
  private readonly keepsToBox = (material: Material | Material[], promised: number): boolean => {
    if (Array.isArray(material)) return material.every((each) => !each || this.keepsToBox(each, promised))
    if (lineWidthOf(material) > WIDEST_BOXED_LINE) return false
    return !this.shaders || this.reachOf(material, promised) <= (promised < Infinity ? promised : 0)
  }

  frustum(margin: number): PickFrustum {
    let frustum = this.frustums.get(margin)
    if (!frustum) this.frustums.set(margin, (frustum = this.view.frustumOf(this.rect, margin, this.deadline)))
    return frustum
  }

  pointReach(material: Material): { pixels: number; world: number } {
    const { view, shaders } = this
    const { size, sizeAttenuation, isPointsMaterial } = material as PointsMaterial
    if (shaders?.hasOnePixelPoints) return { pixels: 1, world: 0 }
    if (shaders && !(isPointsMaterial && shaders.keepsVertices(material)))
      return { pixels: WIDEST_POINT, world: 0 }
    if (!isPointsMaterial) return { pixels: 1, world: 0 }
    const half = (size * view.pixelRatio) / 2
    if (!sizeAttenuation || !view.attenuatesSizes) return { pixels: Math.ceil(half) + 1, world: 0 }
    // three draws such a point `size × height ÷ 2 ÷ depth` pixels wide, whatever the field of view.
    const m = view.projection.elements
    const focal = Math.min(Math.abs(m[0]) * view.viewport.width, Math.abs(m[5]) * view.viewport.height)
    return { pixels: 1, world: (half * view.size.y) / focal }
  }

  spriteScale(material: Material, place: Vector3): number {
    const keepsSize = !(material as SpriteMaterial).sizeAttenuation && this.view.attenuatesSizes
    return keepsSize ? this.view.depthOf(place) : 1
  }

  /** How far the material may move a vertex, where `promised` bounds what the CPU cannot tell. */
  private reachOf(material: Material, promised: number, object?: Drawn): number {
    const isForeseen = this.shaders?.keepsVertices(material, object) && !ownHook(material, 'onBeforeRender')
    const byShader = isForeseen ? 0 : promised
    const { displacementMap: map, displacementScale, displacementBias } = material as MeshStandardMaterial
    if (!map) return byShader
    if (map.type === FloatType || map.type === HalfFloatType) return promised
    return byShader + Math.max(Math.abs(displacementBias), Math.abs(displacementBias + displacementScale))
  }
}
