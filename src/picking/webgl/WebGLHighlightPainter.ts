import { Color, ColorManagement, Matrix4, Vector4 } from 'three'
import type { Camera, DataTexture, Object3D, WebGLRenderer } from 'three'
import { runNow } from '../../tasks/steps.ts'
import type { Draw } from '../candidates/Draw.ts'
import { marksTexture } from '../gpu/marksTexture.ts'
import type { HighlightPainter } from '../PickBackend.ts'
import type { IdMarks } from '../samples/IdMarks.ts'
import type { Numbering } from '../samples/Numbering.ts'
import { checkLinks } from './linking.ts'
import { borrow } from '../../webgl/rendererState.ts'
import { Stage, type Eye } from './Stage.ts'
import type { StockShaders } from './stockShaders.ts'

/** A faint tint everywhere, then a strong one where nothing covers the unit. */
const OPACITIES = [0.25, 0.5]

export class WebGLHighlightPainter implements HighlightPainter {
  private readonly renderer: WebGLRenderer
  private readonly shaders: StockShaders
  private readonly stage: Stage
  private marked: { numbering: Numbering; texture: DataTexture } | undefined

  constructor(renderer: WebGLRenderer, scene: Object3D, shaders: StockShaders) {
    this.renderer = renderer
    this.shaders = shaders
    this.stage = new Stage(renderer, scene, shaders)
  }

  mark(numbering: Numbering, marks: IdMarks): void {
    this.marked?.texture.dispose()
    this.marked = { numbering, texture: marksTexture(marks) }
  }

  paint(camera: Camera, color: Color, isShown: (draw: Draw) => boolean): void {
    const { renderer, stage, marked } = this
    const ranges = marked?.numbering.ranges.filter(({ draw }) => isShown(draw)) ?? []
    if (!marked || ranges.length === 0) return
    const { x, y, z: width, w: height } = renderer.getCurrentViewport(new Vector4())
    const eye: Eye = {
      camera,
      frozen: camera,
      unprojection: new Matrix4(),
      viewport: { x, y, width, height },
      pixelRatio: renderer.getPixelRatio(),
      logDepth: false,
      depthRange: [1, 1],
    }
    const shown = color.clone()
    if (!renderer.getRenderTarget()) ColorManagement.workingToColorSpace(shown, renderer.outputColorSpace)
    this.shaders.refresh()
    borrow(renderer, () => {
      const standIns = stage.cast(ranges, 'highlight')
      runNow(checkLinks(renderer, standIns, true, (doubtful) => stage.compile(doubtful, eye)))
      stage.uniforms.pickFound.value = marked.texture
      OPACITIES.forEach((opacity, at) => {
        stage.uniforms.pickColor.value.set(shown.r, shown.g, shown.b, opacity)
        stage.render(standIns, eye, { pass: at + 1, hasStencil: true })
      })
    })
  }

  dispose(): void {
    this.marked?.texture.dispose()
    this.marked = undefined
    this.stage.dispose()
  }
}
