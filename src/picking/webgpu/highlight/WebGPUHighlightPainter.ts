import type { ArrayCamera, DataTexture, Material, Object3D } from 'three'
import type { WebGPURenderer } from 'three/webgpu'
import { withFields } from '../../../scene/withFields.ts'
import { nameOf } from '../../../units/PickError.ts'
import { ignoresDepth, type Draw } from '../../candidates/Draw.ts'
import { HIGHLIGHT_STATE, setSilhouetteState, setTintState } from '../../gpu/highlightState.ts'
import { marksTexture } from '../../gpu/marksTexture.ts'
import { SILHOUETTE } from '../../gpu/outline.ts'
import type { HighlightFrame, HighlightPainter, MarkedDraw } from '../../PickBackend.ts'
import type { IdMarks } from '../../samples/IdMarks.ts'
import { Stage, type Paint, type Plan } from '../Stage.ts'
import { openPassOf, withCommonBlending, withoutCoverage } from '../threeInternals.ts'
import { Outline } from './Outline.ts'

/** What a material is lent to be drawn as a highlight. `setState` adds what depends on the coat. */
function stateOf(material: Material, setState: (state: Material) => void): Partial<Material> {
  const { alphaToCoverage: _, ...common } = HIGHLIGHT_STATE
  const state = { ...common, ...withoutCoverage(material) }
  setState(state as Material)
  return state
}

/** Draws the marked objects again, with their own nodes, at the end of the picture's pass. */
export class WebGPUHighlightPainter implements HighlightPainter {
  private readonly renderer: WebGPURenderer
  private readonly scene: Object3D
  private readonly warned = new WeakSet<Material>()
  /** Made in the first frame, since the renderer may not have started before. */
  private made: { stage: Stage; outline: Outline } | undefined
  private marked: { draws: readonly MarkedDraw[]; texture: DataTexture; plan?: Plan } | undefined

  constructor(renderer: WebGPURenderer, scene: Object3D) {
    this.renderer = renderer
    this.scene = scene
  }

  mark(draws: readonly MarkedDraw[], marks: IdMarks): void {
    this.marked?.texture.dispose()
    this.marked = draws.length > 0 ? { draws, texture: marksTexture(marks) } : undefined
    if (!this.marked) this.made?.outline.freeTargets()
  }

  /** This renderer uploads buffers as it draws. */
  beforeFrame(): Object3D[] {
    return []
  }

  paint(frame: HighlightFrame): void {
    const { renderer, scene, marked } = this
    if (!marked) return
    const { stage, outline } = (this.made ??= {
      stage: new Stage(renderer, scene),
      outline: new Outline(renderer),
    })
    marked.plan ??= stage.plan(marked.draws)
    const shown = { ...marked.plan, calls: marked.plan.calls.filter(({ draw }) => frame.isShown(draw)) }
    if (shown.calls.length === 0) return
    const { uniforms } = stage
    const { color, tint } = frame.look
    uniforms.marks.value = marked.texture

    withCommonBlending(renderer, () => {
      tint.forEach((coat, at) => {
        uniforms.color.value.set(color.r, color.g, color.b, coat.opacity)
        const lend = ({ material }: Draw): Partial<Material> =>
          stateOf(material, (state) => setTintState(state, material, coat))
        this.draw(stage, shown, frame, { name: `tint ${at}`, lend })
      })
      // One silhouette cannot serve several eyes.
      if (frame.look.outline.length === 0 || (frame.camera as ArrayCamera).isArrayCamera)
        return outline.freeTargets()
      const picture = renderer.getRenderTarget()
      const lend = (draw: Draw): Partial<Material> => {
        uniforms.color.value.set(ignoresDepth(draw) ? SILHOUETTE.onTop : SILHOUETTE.coverable, 0, 0, 1)
        return stateOf(draw.material, setSilhouetteState)
      }
      outline.paint(frame, () =>
        withFields(renderer, { getRenderTarget: () => picture }, () =>
          this.draw(stage, shown, frame, { name: 'silhouette', lend }),
        ),
      )
    })
  }

  dispose(): void {
    for (const resource of [this.marked?.texture, this.made?.stage, this.made?.outline]) resource?.dispose()
    this.marked = this.made = undefined
  }

  private draw(stage: Stage, plan: Plan, { camera }: HighlightFrame, paint: Omit<Paint, 'outputs'>): void {
    const { viewport, outputs } = openPassOf(this.renderer)
    const { undrawn } = stage.draw(plan, {
      eye: { camera, frozen: camera, viewport },
      purpose: 'highlight',
      pass: 1,
      hasStencil: false,
      inBackground: false,
      paint: { ...paint, outputs },
    })
    for (const [{ material, namer }, cause] of undrawn) {
      if (!this.warned.has(material))
        console.warn(`pickable-scene: ${nameOf(namer.object)} is not highlighted: ${cause}`)
      this.warned.add(material)
    }
  }
}
