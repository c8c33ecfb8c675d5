import { Color, ColorManagement, Vector4, type Object3D, type WebGLRenderer } from 'three'
import type { HighlightFrame, HighlightPainter, MarkedDraw } from '../../PickBackend.ts'
import { IdMarks } from '../../samples/IdMarks.ts'
import { MarkedObjects } from './MarkedObjects.ts'
import { Outline } from './Outline.ts'
import type { StockShaders } from '../stockShaders.ts'

export class WebGLHighlightPainter implements HighlightPainter {
  private readonly renderer: WebGLRenderer
  private readonly scene: Object3D
  private readonly shaders: StockShaders
  private readonly viewport = new Vector4()
  private readonly color = new Color()
  private marked: Parameters<HighlightPainter['mark']> = [[], new IdMarks(1)]
  /** What lives on the GPU. It is made on first use, and lasts as long as the context does. */
  private objects: MarkedObjects | undefined
  private outline: Outline | undefined

  constructor(renderer: WebGLRenderer, scene: Object3D, shaders: StockShaders) {
    this.renderer = renderer
    this.scene = scene
    this.shaders = shaders
    renderer.domElement.addEventListener('webglcontextlost', this.release)
  }

  mark(draws: readonly MarkedDraw[], marks: IdMarks): void {
    this.marked = [draws, marks]
    this.objects?.mark(draws, marks)
  }

  beforeFrame({ look }: HighlightFrame): Object3D[] {
    if (!this.objects) {
      this.objects = new MarkedObjects(this.renderer, this.scene, this.shaders)
      this.objects.mark(...this.marked)
    }
    if (look.outline.length === 0) this.outline?.freeTargets()
    return this.objects.refresh()
  }

  paint(frame: HighlightFrame): void {
    const { renderer, objects, viewport, color } = this
    const { look } = frame
    if (!objects?.enterView(frame, renderer.getCurrentViewport(viewport))) return
    ColorManagement.workingToColorSpace(color.copy(look.color), this.targetColorSpace())
    for (const coat of look.tint) objects.drawTint(color, coat)
    if (look.outline.length === 0) return
    this.outline ??= new Outline(renderer)
    this.outline.paint(frame, viewport, color, objects.drawSilhouette)
  }

  dispose(): void {
    this.renderer.domElement.removeEventListener('webglcontextlost', this.release)
    this.release()
  }

  /** The colour space that three's own shaders write to the bound target. */
  private targetColorSpace(): string {
    const target = this.renderer.getRenderTarget()
    if (!target) return this.renderer.outputColorSpace
    const { isXRRenderTarget } = target as { isXRRenderTarget?: boolean }
    return isXRRenderTarget ? target.texture.colorSpace : ColorManagement.workingColorSpace
  }

  private readonly release = (): void => {
    this.objects?.dispose()
    this.outline?.dispose()
    this.objects = this.outline = undefined
  }
}
