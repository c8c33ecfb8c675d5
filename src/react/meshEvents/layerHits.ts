import type { Intersection, LOD, Object3D } from 'three'
import { isWithin } from '../../scene/drawn.ts'
import { walkObjects } from '../../scene/walkScene.ts'
import { Planes } from '../../spatial/Planes.ts'
import type { PickHit } from '../../units/hit.ts'
import { pickOption } from '../../units/pickOptions.ts'
import { unitKey } from '../../units/unit.ts'
import { asPickHit, type EventHit } from './dispatch.ts'
import { hasHandler, isOnGpuPath, listens, type EventLayer } from './EventLayer.ts'
import { memberAt } from './members.ts'
import { closest, instanceOf, isUnseen, materialsOf, overridesRaycast, type HandlerName } from './paths.ts'

export interface LayerHits {
  /** In the picture's order. */
  drawn: EventHit[]
  /** Of the objects that keep R3F's ray, in no order. */
  byRay: EventHit[]
}

const FEATURES_PER_MEMBER = 2 ** 24

/** Makes hits on drei's `<Instances>` and `<Points>` name the `<Instance>` or `<Point>`, which has the handlers. */
export function withMembers({ settings }: EventLayer, picked: PickHit[]): PickHit[] {
  return picked.map((hit) => {
    const member = memberAt(hit.object, hit)
    if (!member) return hit
    const owner = settings.current.groupBy?.(member) ?? member
    return { ...hit, object: member, owner, key: unitKey(owner, {}) }
  })
}

/** R3F's own test, for the objects that no pick answers for. */
export function rayHits({ layer, settings }: EventLayer, name: HandlerName): EventHit[] {
  const { internal, raycaster, camera } = layer.getState()
  const hits: Intersection[] = []
  const isListener = (node: Object3D): boolean => listens(node, layer, name)
  // The walk reaches a listener that lies beneath another. An LOD hides the levels that it is not showing.
  const isRoot = (node: Object3D): boolean =>
    isListener(node) && !closest(node.parent, isListener) && (node.visible || !(node.parent as LOD)?.isLOD)

  walkObjects(internal.interaction.filter(isRoot), {
    layers: raycaster.layers,
    camera,
    volume: new Planes().setFromRay(raycaster.ray, 0),
    searchRigid: (model, reach) => model.searchAlongRay({ raycaster, span: raycaster, done: false }, reach),
    includeHidden: true,
    visit(node, { disabled }) {
      if (disabled || !(overridesRaycast(node) || isUnseen(node, camera))) return true
      // three's convention: a `raycast` that returns false has answered for its children.
      return (node.raycast?.(raycaster, hits) as unknown) !== false
    },
  })
  // R3F hides what is suspended, which must not pass for an invisible hit area.
  const isSuspended = ({ object }: Intersection): unknown =>
    closest(object, (node) => instanceOf(node)?.isHidden)
  return hits.filter((hit) => !isSuspended(hit)).map((hit) => asPickHit(hit, settings.current.groupBy))
}

/** An object whose `raycast` finds nothing, such as `raycast={() => null}`, has asked to be left out. */
function blocks({ object }: PickHit, { layer }: EventLayer): boolean {
  const { raycaster } = layer.getState()
  if (hasHandler(object) || !object.layers.test(raycaster.layers)) return false
  if (!overridesRaycast(object)) return true
  const hits: Intersection[] = []
  object.raycast?.(raycaster, hits)
  return hits.length > 0
}

/** Whether the hit is on the invisible grip of a gizmo that is drawn over everything. */
function isGizmoGrip({ object }: EventHit): boolean {
  const isOnTop = (node: Object3D): boolean => materialsOf(node).some((material) => !material.depthTest)
  return !object.visible && Boolean(object.parent?.children.some(isOnTop))
}

/** R3F tells hovered things apart by `index` and `instanceId` alone, so `index` stands in for the other ids. */
function indexForHover({ index, batchId, featureId }: PickHit): number | undefined {
  if (index !== undefined) return index
  if (batchId !== undefined && featureId !== undefined) return batchId * FEATURES_PER_MEMBER + featureId
  return batchId ?? featureId
}

/** A pick's hits as R3F's events need them, together with those of the objects that keep R3F's ray. */
export function layerHits(eventLayer: EventLayer, name: HandlerName, picked: PickHit[]): LayerHits {
  const { layer, settings } = eventLayer
  const { scene, raycaster } = layer.getState()
  const drawn: EventHit[] = []
  let blockedFrom = Infinity

  for (const hit of picked) {
    const removed = !isWithin(hit.object, scene)
    const outOfRange = hit.distance < raycaster.near || hit.distance > raycaster.far
    if (removed || outOfRange || pickOption(hit.object, 'disabled')) continue

    if (isOnGpuPath(hit.object, layer, name)) {
      drawn.push({ ...hit, index: indexForHover(hit) })
    } else if (settings.current.blockEvents && blocks(hit, eventLayer)) {
      blockedFrom = hit.distance
      break
    }
  }

  const byRay = rayHits(eventLayer, name).filter((hit) => hit.distance <= blockedFrom || isGizmoGrip(hit))
  return { drawn, byRay }
}
