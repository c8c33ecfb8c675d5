import type { Camera, Object3D, Scene } from 'three'
import { messageOf } from '../../units/PickError.ts'
import type { BackendFactory, GpuBackend, HighlightPainter } from '../PickBackend.ts'
import type { PickRenderer } from '../Picker.ts'
import { wrongRenderer } from '../PickerCore.ts'
import { IdMarks } from '../samples/IdMarks.ts'
import { findWanted } from './findWanted.ts'
import { FrameHook } from './FrameHook.ts'
import { isObject3D, readLook, readMarks, type HighlightOptions, type Mark } from './HighlightOptions.ts'
import { markDraws } from './markDraws.ts'
import { Sight } from './Sight.ts'
import { Sources } from './Sources.ts'
import { ValueRecord } from './ValueRecord.ts'

/** Marks units in each frame that a renderer draws of a scene, for as long as `object` is in that scene. */
export class Highlighter {
  private readonly createBackend: BackendFactory
  private readonly renderer: PickRenderer
  private readonly scene: Object3D
  private readonly requestFrame: (() => void) | undefined
  private readonly hook: FrameHook
  private readonly sight: Sight
  private readonly lastLook = new ValueRecord()
  private readonly lastMarks = new ValueRecord()
  private marks: Mark[] = []
  /** Missing until the painter has been told of the present marks. */
  private sources: Sources | undefined
  private backend: GpuBackend | undefined
  private painter: HighlightPainter | undefined
  private isRefused = false

  /** `requestFrame` is called when a painter that had to be downloaded is ready. */
  constructor(
    createBackend: BackendFactory,
    renderer: PickRenderer,
    scene: Object3D,
    requestFrame?: () => void,
  ) {
    this.createBackend = createBackend
    this.renderer = renderer
    this.scene = scene
    this.requestFrame = requestFrame
    this.sight = new Sight(scene, readLook({}))
    this.hook = new FrameHook({
      beforeFrame: this.beforeFrame.bind(this),
      paint: this.paint.bind(this),
    })
  }

  get object(): Object3D {
    return this.hook.object
  }

  /** Replaces all options. Returns whether the picture may change. */
  set(options: HighlightOptions): boolean {
    const look = readLook(options)
    const marks = readMarks(options)
    const { opacity, through } = options
    for (const value of [...look.color, look.outlineWidth, opacity, through]) this.lastLook.add(value)
    for (const mark of marks) recordMark(this.lastMarks, mark)
    const [isLookNew, areMarksNew] = [this.lastLook.finish(), this.lastMarks.finish()]
    this.sight.look = look
    this.marks = marks
    if (marks.length > 0) this.connect()
    if (areMarksNew) this.sources = undefined
    if (areMarksNew && marks.length === 0) this.forgetObjects()
    return areMarksNew || (isLookNew && marks.length > 0)
  }

  /** It marks nothing afterwards, until `set` is called again. */
  dispose(): void {
    this.set({})
    this.painter?.dispose()
    this.backend?.dispose()
    this.painter = this.backend = undefined
    this.hook.dispose()
  }

  private connect(): void {
    if (this.backend || this.isRefused) return
    const backend = (this.backend = this.createBackend(this.renderer, this.scene))
    this.isRefused = !backend
    if (!backend) return warnUnpainted(wrongRenderer(this.renderer))
    const painter = backend.createHighlightPainter()
    if (painter instanceof Promise) void this.awaitPainter(painter, backend)
    else this.painter = painter
  }

  private async awaitPainter(coming: Promise<HighlightPainter>, backend: GpuBackend): Promise<void> {
    try {
      const painter = await coming
      if (this.backend !== backend) return painter.dispose()
      this.painter = painter
      this.requestFrame?.()
    } catch (error) {
      warnUnpainted(`Its code did not load: ${messageOf(error)}`)
      if (this.backend !== backend) return
      // The next `set` tries again.
      backend.dispose()
      this.backend = undefined
    }
  }

  private forgetObjects(): void {
    this.painter?.mark([], new IdMarks(1))
    this.hook.forgetGuests()
  }

  private beforeFrame(camera: Camera): Object3D[] | undefined {
    const { painter } = this
    // An override material means a depth or normal pass.
    if (!painter || this.marks.length === 0 || (this.scene as Scene).overrideMaterial) return undefined
    if (!this.sources || this.sources.haveChanged()) this.markAnew(painter)
    return painter.beforeFrame(this.sight.through(camera))
  }

  private paint(renderer: object, scene: Object3D, camera: Camera): void {
    if (renderer !== this.renderer || (scene as Scene).overrideMaterial) return
    this.sight.scene = scene
    this.painter?.paint(this.sight.through(camera))
  }

  private markAnew(painter: HighlightPainter): void {
    const wanted = findWanted(this.marks)
    const { draws, marks } = markDraws(wanted.drawers)
    this.sources = new Sources(wanted)
    painter.mark(draws, marks)
  }
}

function warnUnpainted(cause: string): void {
  console.warn(`pickable-scene: Nothing is highlighted. ${cause}.`)
}

function recordMark(record: ValueRecord, mark: Mark): void {
  if (isObject3D(mark)) return record.add(mark)
  for (const value of Object.values(mark)) record.add(value)
}
