import { canGather } from '../../scene/attributes.ts'
import { hasInstances, isBatched, isDrawn, isPoints, listMaterials } from '../../scene/drawn.ts'
import { kindOf } from '../../scene/kinds/kindOf.ts'
import { walkScene } from '../../scene/walkScene.ts'
import { drawnMaterials, type CandidateQuery } from './collectDraws.ts'
import { Culler } from './Culler.ts'
import { createDraws, type Draw } from './Draw.ts'

const FIRST_ITEM = { items: /* @__PURE__ */ Uint32Array.of(0) }

/** For every object, a draw that needs the same program as a pick of it would, wherever it is. */
export function sampleDraws({ scene, view, facts }: CandidateQuery): Draw[] {
  const culler = new Culler(view, view.visible, facts)
  const draws: Draw[] = []
  walkScene(scene, {
    layers: view.camera.layers,
    camera: view.frozen,
    visit(object, { disabled, hitArea, boundsPadding, groupOrder }) {
      if (!isDrawn(object) || !object.material) return
      const materials = drawnMaterials(object, scene)
      const list = listMaterials(materials)
      if (disabled && !list.some((material) => material.stencilWrite)) return
      const kind = kindOf(object)
      const cullsItems = hasInstances(object.geometry)
        ? kind.shape === 'raycast' && !!kind.standsFor
        : (!!kind.idField && !isBatched(object)) || isPoints(object)
      const isGathered =
        cullsItems && canGather(object) && culler.paddingOf(object, list, boundsPadding) < Infinity
      const survivors = isGathered ? FIRST_ITEM : kind.whole(object)
      const role = { groupOrder, hitArea, pickable: true }
      if (survivors) draws.push(...createDraws(object, materials, survivors, role, kind))
    },
  })
  return draws
}
