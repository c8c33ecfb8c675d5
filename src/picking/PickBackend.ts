// The seam between picking and whatever rasterises. Nothing above it sees a texel, a GPU object or a shader.
import type { Camera, Color, Material, Object3D } from 'three'
import type { Steps } from '../tasks/steps.ts'
import type { Draw } from './candidates/Draw.ts'
import type { RendererFacts } from './candidates/RendererFacts.ts'
import type { PickRenderer } from './Picker.ts'
import type { Query } from './request/Query.ts'
import type { IdMarks } from './samples/IdMarks.ts'
import type { IdRange, Numbering } from './samples/Numbering.ts'
import type { Tile } from './samples/planTile.ts'
import type { Place, Sample } from './samples/Sample.ts'
import type { Aim } from './view/Aim.ts'
import type { Mask } from './view/Mask.ts'
import type { View } from './view/View.ts'

/** What to draw: numbered candidates, in the renderer's order. */
export interface PickPass extends Pick<Query, 'view' | 'blocking' | 'deadline'> {
  numbering: Numbering
  hasStencil: boolean
}

/** Asks for each unit's best sample within `aim.window`. */
export interface WindowPass extends PickPass {
  aim: Aim
  tile: Tile
  /** How many times to draw, each time leaving out what was found before. */
  passes: number
}

/** Asks which ids show within a mask. */
export interface RegionPass extends PickPass {
  mask: Mask
  /** Whether nothing covers anything. */
  through: boolean
  /** A marked id makes way for what lies behind it, unless it covers that. A refused one always does. */
  marks: IdMarks
  /** The draws that still matter. */
  wanted: ReadonlySet<Draw>
}

/** The draws that a back end could not draw, each with the cause in words. */
export type Undrawn = ReadonlyMap<Draw, string>

export interface PassReport {
  passes: number
  readbacks: number
  undrawn: Undrawn
}

export interface WindowSamples extends PassReport {
  samples: Sample[]
  /** Whatever is still unfound lies behind this. Missing when all has been found. */
  frontier?: Place
  /** From a GPU: all that was seen in one pixel of the window, which includes the nearest thing there. */
  samplesAt?: (x: number, y: number) => Sample[]
}

export interface RegionSamples extends PassReport {
  /** Ids that have no mark yet. One may be listed more than once. */
  ids: number[]
  /** True where another pass could find nothing more. */
  isExhaustive: boolean
}

export interface PickBackend {
  /** The most passes over such a tile that are of use and that one readback can hold. */
  mostPasses(tile: Tile): number
  sampleWindow(pass: WindowPass): Steps<WindowSamples>
  sampleRegion(pass: RegionPass): Steps<RegionSamples>
}

/** A draw of a highlight. Its `matrixWorld` is the object's own, live. */
export interface MarkedDraw extends IdRange {
  /** Whether all that it draws is marked, however many instances that becomes. Its ids then mean nothing. */
  isWhole: boolean
}

/** One layer of a highlight's colour, blended over what is there. */
export interface Coat {
  opacity: number
  /** Whether it also goes where something covers the unit. */
  showsThrough: boolean
}

export interface HighlightLook {
  /** In the working colour space. It is not tone-mapped. */
  color: Color
  /** Over the marked pixels, in this order. May be empty. */
  tint: readonly Coat[]
  /** Around them, in this order. May be empty. */
  outline: readonly Coat[]
  /** In CSS pixels. */
  outlineWidth: number
}

/** One view of the scene that the renderer is drawing. The same object is passed again and again. */
export interface HighlightFrame {
  camera: Camera
  look: HighlightLook
  /** Whether the picture shows the draw's object: it is in the scene, visible, on a layer and in view. */
  isShown(draw: Draw): boolean
}

/** Draws a highlight from within the renderer's own frame. It must not start another render there. */
export interface HighlightPainter {
  /**
   * What to draw from now on: of a draw that is not whole, the ids that `marks` has marked. It is called again when
   * an object gets another geometry, material, attribute or id, but not when other values in an attribute change.
   */
  mark(draws: readonly MarkedDraw[], marks: IdMarks): void
  /**
   * Called as each render lists the scene's objects, before anything is drawn. The objects that it returns join
   * that one render, last in its order, and never the scene graph: the renderer uploads their buffers, and draws
   * those whose material is visible.
   */
  beforeFrame(frame: HighlightFrame): Object3D[]
  /** Called after all else is drawn, with the picture's target bound; on WebGL, for each eye. */
  paint(frame: HighlightFrame): void
  dispose(): void
}

/** A back end that runs the objects' own shaders, on the renderer that draws the picture. */
export interface GpuBackend extends PickBackend {
  /** Whether it can answer a `blocking` pass. */
  readonly canBlock: boolean
  /** Waits until the renderer can draw, where that takes time. A query looks at the scene only afterwards. */
  start?(camera: () => Camera): Steps
  observe(view: View): RendererFacts
  /** Returns a check that throws a `PickError` if the device is lost, or has been since this call. */
  watchDevice(): () => void
  /** Compiles the programs that these draws need for picks and regions and, on WebGL, for highlights. */
  prepare(pass: PickPass): Steps
  /**
   * A copy of a custom material that discards nothing, which tells a discarded pixel from a surface that was moved
   * away. The caller disposes of it. Undefined where there can be none.
   */
  solidCopyOf?(material: Material): Material | undefined
  /** A promise where the painter's code has yet to be downloaded. */
  createHighlightPainter(): HighlightPainter | Promise<HighlightPainter>
  dispose(): void
}

/** What an entry point hands to `createPicker` and `<Picking>`. Undefined for a renderer that it cannot serve. */
export type BackendFactory = (renderer: PickRenderer, scene: Object3D) => GpuBackend | undefined
