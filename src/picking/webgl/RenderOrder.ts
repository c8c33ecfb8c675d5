import { Scene, WebGLRenderTarget, type RenderItem as ThreeItem, type WebGLRenderer } from 'three'
import type { RenderItem } from '../candidates/RendererFacts.ts'
import { withFields } from '../../scene/withFields.ts'
import type { View } from '../view/View.ts'
import { borrowOffscreen } from '../../webgl/rendererState.ts'
import { emptyRenderList, renderListOf, type SortFunction } from '../../webgl/threeInternals.ts'

/** Has the renderer's own list sort a pick's draws, with any sort functions that the app has set. */
export class RenderOrder {
  private readonly renderer: WebGLRenderer
  private readonly emptyScene = new Scene()
  private readonly target = new WebGLRenderTarget(1, 1, { depthBuffer: false })
  private sorts: [opaque: SortFunction, transparent: SortFunction] = [null, null]
  private frame = NaN

  constructor(renderer: WebGLRenderer) {
    this.renderer = renderer
  }

  sort(items: RenderItem[], view: View): RenderItem[] {
    this.learnSorts(view)
    const list = renderListOf(this.renderer, this.emptyScene)
    const lists = [list.opaque, list.transmissive, list.transparent]
    const ours = new Map<ThreeItem | undefined, RenderItem>()
    list.init()
    try {
      for (const item of items) {
        const { object, geometry, groupOrder, groups } = item.draw
        list.push(object, geometry, item.material, groupOrder, item.z, groups?.[0] ?? null, view.frozen)
        ours.set(
          lists.map((each) => each.at(-1)).find((last) => last && !ours.has(last)),
          item,
        )
      }
      list.sort(...this.sorts)
      return lists.flat().flatMap((sorted) => ours.get(sorted) ?? [])
    } finally {
      emptyRenderList(list)
    }
  }

  dispose(): void {
    this.target.dispose()
  }

  /** The renderer has no getter for them, but hands them to the list of any scene that it draws. */
  private learnSorts(view: View): void {
    const { renderer, emptyScene } = this
    if (this.frame === renderer.info.render.frame || renderer.getContext().isContextLost()) return
    this.frame = renderer.info.render.frame
    const sort = (opaque: SortFunction, transparent: SortFunction): void =>
      void (this.sorts = [opaque, transparent])
    borrowOffscreen(renderer, () => {
      renderer.setRenderTarget(this.target)
      renderer.sortObjects = true
      withFields(renderListOf(renderer, emptyScene), { sort }, () => renderer.render(emptyScene, view.frozen))
    })
  }
}
