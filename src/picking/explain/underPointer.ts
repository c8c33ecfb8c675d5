// The reasons that depend on where the pointer is.
import { BackSide, Box3, Vector3, type MeshBasicMaterial, type Object3D } from 'three'
import type { Drawn } from '../../scene/drawn.ts'
import { isPlaced } from '../../scene/isPlaced.ts'
import { kindOf } from '../../scene/kinds/kindOf.ts'
import { boundsOf } from '../../spatial/bounds.ts'
import type { Drawable } from '../../spatial/pose.ts'
import { nameOf } from '../../units/PickError.ts'
import { isCulledByThree } from '../candidates/collectDraws.ts'
import type { Draw } from '../candidates/Draw.ts'
import { drawnClippers } from '../samples/cutAway.ts'
import { idsOf, unitOf, type Piece } from '../samples/Piece.ts'
import type { SearchQuery } from '../search/runSearch.ts'
import { hasKnownShape } from '../shape/ItemShape.ts'
import type { View } from '../view/View.ts'
import type { Crossing } from './crossings.ts'
import { miss, type Explanation } from './Explanation.ts'
import { findDisabled } from './settings.ts'

export type ExplainQuery = Pick<SearchQuery, 'renderer' | 'scene' | 'view' | 'options' | 'engine' | 'facts'>

const rounded = (value: number): number => Number(value.toPrecision(4))

/** The object with the ids of its unit. */
function nameOfUnit(piece: Piece): string {
  const ids = Object.entries(idsOf(piece)).map(([name, id]) => `${name} ${id}`)
  return nameOf(piece.draw.namer.object) + (ids.length > 0 ? ` (${ids.join(', ')})` : '')
}

/** For one of several materials. */
export function findHiddenMaterial({ object, material, hitArea }: Draw): Explanation | undefined {
  if (material.visible || hitArea) return undefined
  return miss('hidden', `The material of ${nameOf(object)} at that face is hidden. Set its visible to true.`)
}

/** For one instance, point or feature that is left out by itself. */
export function findRefused(
  piece: Piece,
  { options: { filterUnit } }: ExplainQuery,
): Explanation | undefined {
  const { namer } = piece.draw
  const disabled = findDisabled(namer.itemObjectOf(idsOf(piece)) ?? namer.object)
  if (disabled || !filterUnit || filterUnit(unitOf(piece))) return disabled
  return miss(
    'filtered',
    `The request's filterUnit refuses ${nameOfUnit(piece)}. Make it return true for that unit.`,
  )
}

function outOfRange(name: string, depth: number, view: View): Explanation {
  const [near, far] = view.depthRange.map(rounded)
  const where = `${name} is at a depth of ${rounded(depth)}`
  if (view.isPerspective && depth <= 0)
    return miss(
      'out-of-range',
      `${name} is behind the camera and its near plane. Turn the camera, or use pickRay.`,
    )
  return depth < (near + far) / 2
    ? miss(
        'out-of-range',
        `${where}, before the camera's near plane at ${near}. Lower camera.near, or move back.`,
      )
    : miss(
        'out-of-range',
        `${where}, beyond the camera's far plane at ${far}. Raise camera.far, or move closer.`,
      )
}

/** For an object that is nowhere between the near and the far plane. */
export function findAllOutOfRange(object: Object3D, view: View): Explanation | undefined {
  const box = boundsInView(object as Drawn, view)
  const [near, far] = view.depthRange
  const [least, most] = [-box.max.z, -box.min.z]
  const isOut = !box.isEmpty() && (most < near || (far > near && least > far))
  return isOut ? outOfRange(nameOf(object), -box.getCenter(new Vector3()).z, view) : undefined
}

function boundsInView(object: Drawn, view: View): Box3 {
  const box = new Box3()
  const kind = kindOf(object)
  if (!hasKnownShape(object, kind) || kind.idField || kind.shape !== 'geometry') return box
  return box
    .setFromArray(boundsOf(object as Drawable, 0))
    .applyMatrix4(view.toView.clone().multiply(object.matrixWorld))
}

function clipped({ draw }: Crossing, name: string, { renderer, view }: ExplainQuery): Explanation {
  const owners = drawnClippers(draw, renderer, view.camera).map((clipper) => {
    if (clipper === renderer) return 'the renderer'
    return clipper === draw.material ? 'its material' : nameOf(clipper as Object3D)
  })
  const state = `${name} is cut away there by the clippingPlanes of ${owners.join(' or ')}`
  return miss('clipped', `${state}. Move or remove the plane, or pick the part that is left.`)
}

/** For a crossing that is never drawn, whatever the shaders do. */
export function findUndrawn(crossing: Crossing, query: ExplainQuery): Explanation | undefined {
  const name = nameOfUnit(crossing)
  if (!crossing.isInRange) return outOfRange(name, crossing.depth, query.view)
  if (crossing.isClipped) return clipped(crossing, name, query)
  if (!crossing.isBack) return undefined
  const side = crossing.draw.material.side === BackSide ? 'front' : 'back'
  const state = `The camera sees the ${side} of ${name} there, which its material does not draw`
  return miss('back-face', `${state}. Set material.side to DoubleSide, or turn the face round.`)
}

/** For an object that is under the pointer, but was not in the last picture. */
export function findOutOfFrame(object: Drawn, { view }: ExplainQuery): Explanation | undefined {
  if (isCulledByThree(object, view)) {
    const state = `three does not draw ${nameOf(object)}, since its stale bounding sphere is out of view`
    return miss('hidden', `${state}. Call computeBoundingSphere, or set frustumCulled to false.`)
  }
  if (isPlaced(object)) return undefined
  const state = `${nameOf(object)} was added or moved after the last frame, and a pick goes by that frame`
  return miss('missed', `${state}. Render first, or call updateMatrixWorld.`)
}

/** For a surface that is drawn at the pointer, and leaves nothing there. */
export function transparent({ namer, material, hitArea }: Draw, { facts }: ExplainQuery): Explanation {
  const { colorWrite, stencilWrite, opacity, map, alphaMap } = material as MeshBasicMaterial
  const because = (cause: string, cure: string): Explanation =>
    miss('transparent', `${nameOf(namer.object)} leaves no colour there: ${cause}. ${cure}`)
  const orHitArea = hitArea ? '' : ', or give it the pick option hitArea'
  if (!colorWrite && !hitArea)
    return because('its material has colorWrite: false', `Set that to true${orHitArea}.`)
  if (opacity < Math.max(0.01, material.alphaTest))
    return because(`its material's opacity is ${opacity}`, `Raise that${orHitArea}.`)
  if (stencilWrite && facts.hasStencil)
    return because(
      'it fails its stencil test',
      'Check its stencilFunc and stencilRef, and the mask that it needs.',
    )
  const cause =
    (map ?? alphaMap) ? `its texture's alpha is too low` : 'its shader discards it, or its alpha is too low'
  return because(cause, `Pick where it shows, or use engine: 'cpu', which goes by the geometry.`)
}
