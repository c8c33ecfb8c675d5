import type { Material, Mesh } from 'three'
import type { Drawn } from '../../scene/drawn.ts'
import { lineMargin } from '../../scene/kinds/culling.ts'
import { WHOLE, type ObjectKind, type Survivors } from '../../scene/kinds/ObjectKind.ts'
import { meshOrLine } from '../../scene/kinds/plain.ts'
import { rigidTriangles, touchesObject } from '../../spatial/cull.ts'
import { Planes } from '../../spatial/Planes.ts'
import { needsLongScan, touchedInSlices } from '../../spatial/touchedInSlices.ts'
import type { Steps } from '../../tasks/steps.ts'
import { collectDraws, mattersAnywhere } from '../candidates/collectDraws.ts'
import { Culler } from '../candidates/Culler.ts'
import { isInGroups, type Draw } from '../candidates/Draw.ts'
import type { SearchQuery } from '../search/runSearch.ts'
import type { PixelRect } from '../view/PixelRect.ts'

/**
 * Finds candidates in two parts, so that no task is long. `collect` takes the scene at once, but leaves whole each
 * large mesh that has no tree yet. `finish` then chooses the triangles of those, in slices.
 */
export class SlicedCulling {
  private scans = new Map<Drawn, Steps<Uint32Array>>()

  collect(query: SearchQuery, window: PixelRect): Draw[] {
    const scans = (this.scans = new Map())

    class DeferringCuller extends Culler {
      override cull(
        object: Drawn,
        kind: ObjectKind,
        materials: Material[],
        promised: number,
      ): Survivors | undefined {
        const isFilled = kind === meshOrLine && lineMargin(object, materials, this) === 0
        const padding = isFilled ? this.paddingOf(object, materials, promised) : Infinity
        const frustum = this.frustum(0)
        const isNear = padding < Infinity && touchesObject(frustum, object as Mesh, padding)
        const [triangles, start = 0] = (isNear && rigidTriangles(object as Mesh)) || []
        if (!triangles || !needsLongScan(triangles)) return super.cull(object, kind, materials, promised)
        const planes = new Planes().setLocal(frustum.planes, object.matrixWorld, padding)
        scans.set(object, touchedInSlices(triangles, planes, start))
        return WHOLE
      }
    }

    return collectDraws(query, window, DeferringCuller)
  }

  /** The draws that still reach the window. Each keeps its identity, by which the search knows it. */
  *finish(draws: Draw[]): Steps<Draw[]> {
    const touched = new Map<Drawn, Uint32Array>()
    const kept: Draw[] = []
    for (const draw of draws) {
      const { object, groups, material } = draw
      const scan = this.scans.get(object)
      if (scan && !touched.has(object)) touched.set(object, yield* scan)
      const faces = touched.get(object)?.filter((face) => !groups || isInGroups(groups, face))
      if (faces?.length) kept.push(Object.assign(draw, { faces }))
      else if (!faces || mattersAnywhere(object, material.stencilWrite)) kept.push(draw)
    }
    return kept
  }
}
