import type { RootStore } from '@react-three/fiber'
import type { Intersection, Object3D } from 'three'
import type { PickRequest } from '../../picking/Picker.ts'
import type { PickHit } from '../../units/hit.ts'
import { pickOption } from '../../units/pickOptions.ts'
import { createUnit, type Unit, type UnitIds } from '../../units/unit.ts'
import { aimedPoint } from '../scope/layer.ts'
import type { PointerTarget } from '../scope/PointerTarget.ts'
import type { PickDefaults } from '../scope/withDefaults.ts'
import { closest, instanceOf, isUnseen, materialsOf, membersOf, overridesRaycast } from './paths.ts'
import type { HandlerName } from './paths.ts'

/** A layer whose mesh events are driven by picks. */
export interface GpuLayer {
  layer: RootStore
  surface: PointerTarget
  settings: { current: PickDefaults & { blockEvents: boolean } }
}

type EventHit = Intersection & Unit

export interface LayerHits {
  /** In the picture's order. */
  drawn: EventHit[]
  /** Of the objects that keep R3F's ray, in no order. */
  byRay: EventHit[]
}

/** R3F has no limit on the hits of an event; this is the most that a pick gives. */
const ALL = 1024
const FEATURES_PER_MEMBER = 2 ** 24
const HOVER: HandlerName[] = [
  'onPointerMove',
  'onPointerOver',
  'onPointerEnter',
  'onPointerOut',
  'onPointerLeave',
]

/** As in R3F, a move concerns only the objects with hover handlers, and any other event all with a handler. */
function listens(node: Object3D, layer: RootStore, name: HandlerName): boolean {
  const instance = instanceOf(node)
  if (instance?.root !== layer || !instance.eventCount) return false
  return name !== 'onPointerMove' || HOVER.some((hover) => instance.handlers[hover])
}

/** Whether the hits of an event would be used. R3F needs those of presses and clicks for `onPointerMissed`. */
export function isWanted({ layer }: GpuLayer, name: HandlerName): boolean {
  const { events, internal } = layer.getState()
  const onlyIfHandled = name === 'onWheel' || name === 'onPointerUp'
  return (
    events.enabled &&
    internal.interaction.some((node) =>
      onlyIfHandled ? instanceOf(node)?.handlers[name] : listens(node, layer, name),
    )
  )
}

const hasHandler = (object: Object3D): unknown => closest(object, (node) => instanceOf(node)?.eventCount)

function isOnGpuPath(object: Object3D, layer: RootStore, name: HandlerName): boolean {
  const { camera, raycaster } = layer.getState()
  return (
    Boolean(closest(object, (node) => listens(node, layer, name))) &&
    object.layers.test(raycaster.layers) &&
    !overridesRaycast(object) &&
    !isUnseen(object, camera.layers)
  )
}

/** The pick for an event that the layer has been aimed at. */
export function requestFor({ layer, surface, settings }: GpuLayer, name: HandlerName): PickRequest {
  return {
    ...aimedPoint(layer, surface.picker),
    depth: ALL,
    filter: (object) =>
      Boolean(membersOf(object)) ||
      isOnGpuPath(object, layer, name) ||
      (settings.current.blockEvents && !hasHandler(object)),
  }
}

function unitOf(hit: Intersection & Partial<Unit>, { settings }: GpuLayer): Unit {
  const ids: UnitIds = {}
  for (const id of ['instanceId', 'batchId', 'index', 'featureId'] as const) {
    if (hit[id] !== undefined) ids[id] = hit[id]
  }
  return createUnit(hit.object, ids, settings.current.groupBy?.(hit.object))
}

/** R3F's own test, for the objects that no pick answers for. */
function rayHits(gpu: GpuLayer, name: HandlerName): EventHit[] {
  const { internal, raycaster, camera } = gpu.layer.getState()
  const hits: Intersection[] = []
  const seen = new Set<Object3D>()

  function visit(node: Object3D): void {
    const inactiveLevel = !node.visible && node.parent && 'isLOD' in node.parent
    if (seen.has(node) || inactiveLevel) return
    seen.add(node)
    if (
      node.layers.test(raycaster.layers) &&
      (overridesRaycast(node) || isUnseen(node, camera.layers)) &&
      !pickOption(node, 'disabled') &&
      // three's convention: a `raycast` that returns false has answered for its children.
      (node.raycast?.(raycaster, hits) as unknown) === false
    ) {
      return
    }
    node.children.forEach(visit)
  }

  for (const node of internal.interaction) if (listens(node, gpu.layer, name)) visit(node)
  return hits.map((hit) => ({ ...hit, ...unitOf(hit, gpu) }))
}

/** An object whose `raycast` finds nothing, such as `raycast={() => null}`, has asked to be left out. */
function blocks({ object }: PickHit, { layer }: GpuLayer): boolean {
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

/** A pick's hits as R3F's events need them, together with those of the objects that keep R3F's ray. */
export function layerHits(gpu: GpuLayer, name: HandlerName, picked: PickHit[]): LayerHits {
  const { layer, settings } = gpu
  const { scene, raycaster } = layer.getState()
  const hits: EventHit[] = []
  let blockedFrom = Infinity

  for (let hit of picked) {
    const member = membersOf(hit.object)?.[hit.instanceId ?? hit.index ?? -1]?.current
    if (member) {
      const unit = unitOf({ ...hit, object: member }, gpu)
      hit = { ...hit, ...unit, data: unit.data ?? hit.data }
    }
    const removed = !closest(hit.object, (node) => node === scene)
    const outOfRange = hit.distance < raycaster.near || hit.distance > raycaster.far
    if (removed || outOfRange || pickOption(hit.object, 'disabled')) continue

    if (isOnGpuPath(hit.object, layer, name)) {
      // R3F tells hovered things apart by `index` and `instanceId` alone.
      const { batchId, featureId } = hit
      const both = batchId !== undefined && featureId !== undefined
      const index = hit.index ?? (both ? batchId * FEATURES_PER_MEMBER + featureId : (batchId ?? featureId))
      hits.push({ ...hit, index })
    } else if (settings.current.blockEvents && blocks(hit, gpu)) {
      blockedFrom = hit.distance
      break
    }
  }

  const byRay = rayHits(gpu, name).filter((hit) => hit.distance <= blockedFrom || isGizmoGrip(hit))
  return { drawn: hits, byRay }
}
