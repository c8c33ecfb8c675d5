import { Vector4, type Matrix4 } from 'three'
import type {
  Camera,
  Color,
  DataTexture,
  GeometryGroup,
  Material,
  Object3D,
  Scene,
  WebGLRenderer,
} from 'three'
import { withFields } from '../../../scene/withFields.ts'
import { messageOf, nameOf } from '../../../units/PickError.ts'
import { ignoresDepth } from '../../candidates/Draw.ts'
import { ALL_ORDINALS, HIGHLIGHT_STATE, setSilhouetteState, setTintState } from '../../gpu/highlightState.ts'
import { marksTexture } from '../../gpu/marksTexture.ts'
import { SILHOUETTE } from '../../gpu/outline.ts'
import type { Coat, HighlightFrame, MarkedDraw } from '../../PickBackend.ts'
import { leastStrength, NEVER } from '../../samples/drawRules.ts'
import type { IdMarks } from '../../samples/IdMarks.ts'
import { Casting } from '../Casting.ts'
import { linkFault } from '../linking.ts'
import { setBlend } from '../pickUniforms.ts'
import { hasHooks } from '../renderHooks.ts'
import { drawStandIn, groupsOf, NO_GROUP, place, type StandIn } from '../StandIn.ts'
import type { StockShaders } from '../stockShaders.ts'
import { withHooks } from '../withHooks.ts'
import { isSolid, mayBeSolid, SolidMaterials } from './SolidMaterials.ts'

interface Entry {
  range: MarkedDraw
  groups: readonly (GeometryGroup | null)[]
  hasHooks: boolean
  /** Whether its material alone decides its uniforms. */
  isLikeOthers: boolean
  mayBeSolid: boolean
  /** Where `mayBeSolid`, it is made only once the material turns out not to be solid. */
  standIn: StandIn | undefined
  /** How it is drawn in the present view. */
  way: 'not at all' | 'solid' | 'by stand-in'
}

export function castForHighlight(casting: Casting, range: MarkedDraw): StandIn {
  const standIn = casting.cast(range, 'highlight')
  Object.assign(standIn.material.material, HIGHLIGHT_STATE)
  return standIn
}

/** Throws where a program does not link, before three logs that and draws with it. */
const THROW_ON_SHADER_ERROR = {
  checkShaderErrors: true,
  onShaderError(): void {
    throw new Error('its highlight shader did not link')
  },
}

/**
 * Draws the marked pixels of each marked object, from within the render of the user's scene. Its loops go by index,
 * since `for…of` leaves garbage for each object in each frame until the engine has optimised it.
 */
export class MarkedObjects {
  private readonly renderer: WebGLRenderer
  private readonly scene: Object3D
  private readonly shaders: StockShaders
  private readonly casting: Casting
  private readonly solids: SolidMaterials
  private readonly warned = new WeakSet<Material>()
  private entries: Entry[] = []
  private uploads: Object3D[] = []
  private copied: StandIn[] = []
  private marks: DataTexture | undefined
  private camera!: Camera
  private viewport = new Vector4()
  private readonly canvasViewport = new Vector4()
  /** What is being drawn: a coat of the tint, or else the silhouette. */
  private coat: Coat | undefined
  private isColorNew = false
  /** The material of the last draw, if the next may use it as it stands. */
  private stillSetUp: StandIn['material'] | undefined

  constructor(renderer: WebGLRenderer, scene: Object3D, shaders: StockShaders) {
    this.renderer = renderer
    this.scene = scene
    this.shaders = shaders
    this.casting = new Casting(renderer, shaders)
    this.solids = new SolidMaterials(this.casting.uniforms)
  }

  mark(ranges: readonly MarkedDraw[], marks: IdMarks): void {
    const { casting } = this
    this.shaders.refresh()
    casting.reset()
    this.marks?.dispose()
    casting.uniforms.pickFound.value = this.marks = marksTexture(marks)
    this.entries = ranges.map((range) => {
      const maybe = mayBeSolid(range)
      const isHooked = !maybe && hasHooks(range.draw)
      return {
        range,
        groups: groupsOf(range.draw),
        hasHooks: isHooked,
        isLikeOthers: range.isWhole && !isHooked && !range.draw.hitArea,
        mayBeSolid: maybe,
        standIn: maybe ? undefined : this.cast(range),
        way: 'not at all',
      }
    })
    const standIns = this.entries.flatMap(({ standIn }) => standIn ?? [])
    this.copied = standIns.filter(({ scratch }) => scratch)
    this.uploads = [
      ...standIns.flatMap(({ scratch }) => scratch?.carrier ?? []),
      // The render does not come to a hidden hit area, so nothing else would upload it.
      ...standIns.filter(({ draw }) => draw.hitArea).map(({ object }) => object),
    ]
  }

  /** Brings copied items up to date. Returns the objects that the render must meet for their upload. */
  refresh(): Object3D[] {
    for (const { scratch } of this.copied) scratch?.buffers.refresh()
    return this.uploads
  }

  /** Chooses what the draws that follow will draw, and how. Returns whether that is anything. */
  enterView(frame: HighlightFrame, viewport: Vector4): boolean {
    const { camera } = frame
    this.camera = camera
    this.viewport = viewport
    this.shaders.refresh()
    let isAnyShown = false
    let lastSolid: Material | undefined
    for (let at = 0; at < this.entries.length; at++) {
      const entry = this.entries[at]
      const { range } = entry
      const { object, material } = range.draw
      if (!frame.isShown(range.draw)) {
        entry.way = 'not at all'
        continue
      }
      isAnyShown = true
      if (entry.mayBeSolid && (material === lastSolid || isSolid(range, this.shaders))) {
        entry.way = 'solid'
        lastSolid = material
        object.modelViewMatrix.multiplyMatrices(camera.matrixWorldInverse, object.matrixWorld)
      } else {
        entry.way = 'by stand-in'
        entry.standIn ??= this.cast(range)
      }
    }
    return isAnyShown
  }

  /** `color` is in the colour space of the bound target. */
  drawTint(color: Color, coat: Coat): void {
    const { pickColor, pickWindow } = this.casting.uniforms
    pickColor.value.set(color.r, color.g, color.b, coat.opacity)
    pickWindow.value.set(0, 0, 0, 0)
    this.coat = coat
    this.casting.provoking.first(this.drawAll)
  }

  /** Into a target whose corner is that of the viewport. */
  readonly drawSilhouette = (): void => {
    const { pickColor, pickWindow } = this.casting.uniforms
    pickColor.value.set(SILHOUETTE.coverable, 0, 0, 1)
    pickWindow.value.copy(this.viewport)
    this.coat = undefined
    this.casting.provoking.first(this.drawAll)
  }

  dispose(): void {
    for (const resource of [this.casting, this.solids, this.marks]) resource?.dispose()
  }

  private cast(range: MarkedDraw): StandIn {
    const { draw } = range
    const standIn = castForHighlight(this.casting, range)
    // An object that the frame draws as it is needs no overlay, which three reads far more slowly.
    const isAsDrawn = !draw.items && !draw.hitArea
    return isAsDrawn ? { ...standIn, object: draw.object } : standIn
  }

  private readonly drawAll = (): void => {
    const { renderer, camera } = this
    const scene = this.scene as Scene
    this.isColorNew = true
    this.stillSetUp = undefined
    let source: Material | undefined
    let solid!: Material
    for (let at = 0; at < this.entries.length; at++) {
      const entry = this.entries[at]
      if (entry.way === 'by stand-in') this.tryStandIn(entry, entry.standIn as StandIn)
      if (entry.way !== 'solid') {
        source = undefined
        continue
      }
      const { object, geometry, material } = entry.range.draw
      if (material !== source) solid = this.setUpSolid(entry.range)
      source = material
      for (let group = 0; group < entry.groups.length; group++)
        renderer.renderBufferDirect(camera, scene, geometry, solid, object, entry.groups[group] ?? NO_GROUP)
    }
  }

  private setUpSolid(range: MarkedDraw): Material {
    const solid = this.solids.like(range.draw.material)
    this.setState(solid, range)
    solid.uniformsNeedUpdate = this.isColorNew
    this.isColorNew = false
    this.stillSetUp = undefined
    return solid
  }

  private setState(material: Material, { draw }: MarkedDraw): void {
    if (this.coat) return setTintState(material, draw.material, this.coat)
    setSilhouetteState(material)
    const color = this.casting.uniforms.pickColor.value
    const value = ignoresDepth(draw) ? SILHOUETTE.onTop : SILHOUETTE.coverable
    this.isColorNew ||= color.x !== value
    color.x = value
  }

  /** What cannot be drawn is left out: nothing may break the user's frame. */
  private tryStandIn(entry: Entry, standIn: StandIn): void {
    const { material } = standIn
    try {
      if (!material.isChecked) this.drawFirstTime(entry, standIn)
      else if (!material.fault) this.drawGroups(entry, standIn)
    } catch (error) {
      material.fault ??= `drawing it threw: ${messageOf(error)}`
    }
    if (material.fault) this.warnOnce(standIn, material.fault)
  }

  /** The draw itself tells whether the program links: `compile` within a render would replace that render's lights. */
  private drawFirstTime(entry: Entry, standIn: StandIn): void {
    const { renderer } = this
    const { material } = standIn
    try {
      withFields(renderer.debug, THROW_ON_SHADER_ERROR, () => this.drawGroups(entry, standIn))
    } finally {
      material.needsLights = true
      material.settle(linkFault(renderer, material.material))
    }
  }

  private drawGroups(entry: Entry, standIn: StandIn): void {
    for (let at = 0; at < entry.groups.length; at++) {
      const group = entry.groups[at]
      if (entry.hasHooks) this.drawHooked(entry, standIn, group)
      else this.drawGroup(entry, standIn, group, standIn.draw.matrixWorld)
    }
  }

  private drawHooked(entry: Entry, standIn: StandIn, group: GeometryGroup | null): void {
    const { renderer, scene, camera } = this
    const { draw, material } = standIn
    const canvasViewport = renderer.getViewport(this.canvasViewport)
    const eye = { camera, viewport: this.viewport, pixelRatio: renderer.getPixelRatio(), canvasViewport }
    const compileHook: unknown = Reflect.get(draw.material, 'onBeforeCompile')
    withHooks({ renderer, root: scene, eye, draw, group }, (matrixWorld) => {
      if (draw.material.onBeforeCompile !== compileHook) material.rekey()
      this.drawGroup(entry, standIn, group, matrixWorld)
    })
  }

  private drawGroup(entry: Entry, standIn: StandIn, group: GeometryGroup | null, matrixWorld: Matrix4): void {
    if (standIn.material !== this.stillSetUp || !entry.isLikeOthers) this.setUpStandIn(entry.range, standIn)
    this.stillSetUp = entry.isLikeOthers ? standIn.material : undefined
    place(standIn, this.camera, matrixWorld)
    drawStandIn(this.renderer, this.scene, this.camera, standIn, group)
  }

  private setUpStandIn(range: MarkedDraw, standIn: StandIn): void {
    const { uniforms } = this.casting
    const { draw, first, perItem, isWhole } = range
    standIn.material.refresh()
    this.setState(standIn.material.material, range)
    uniforms.pickDraw.value.set(first, perItem, 0, isWhole ? 0 : 1)
    uniforms.pickOrdinals.value = isWhole ? ALL_ORDINALS : draw.count
    uniforms.pickLimits.value.set(leastStrength(draw), NEVER, 0, 0)
    setBlend(uniforms, standIn)
  }

  private warnOnce({ draw: { material, namer } }: StandIn, fault: string): void {
    if (this.warned.has(material)) return
    this.warned.add(material)
    // What does not link for the picture either is not drawn, and three has said so.
    if (typeof linkFault(this.renderer, material) !== 'string')
      console.warn(`pickable-scene: ${nameOf(namer.object)} is not highlighted: ${fault}`)
  }
}
