import type { Object3D } from 'three'
import type { PickOptions, PickRequest } from '../../picking/Picker.ts'
import { isWithin } from '../../scene/drawn.ts'
import type { PickHit } from '../../units/hit.ts'
import { unitKey } from '../../units/unit.ts'
import { createChangeWatch } from '../hover/ChangeWatch.ts'
import { createHoverScheduler } from '../hover/HoverScheduler.ts'
import type { DragHandlers } from '../input/Drag.ts'
import type { PointerTarget } from '../scope/PointerTarget.ts'
import { createFailureLog, guard } from '../state/failures.ts'
import { sameHits } from '../state/sameUnits.ts'

/** What is being dragged, and over what. */
export interface SurfaceDragState<T = unknown> {
  /** The hit of the press that began the drag. Its `point` is where the unit was grabbed. */
  unit: PickHit<T>
  /** The hit under the pointer with the unit and its children left out, or null. */
  surface: PickHit | null
}

export interface SurfaceDragOptions<T = unknown> extends Omit<
  PickOptions,
  'depth' | 'signal' | 'filter' | 'filterUnit'
> {
  /** Whether the object at the front of a press may be dragged. Others still cover it. Default: all may. */
  filter?: (object: Object3D) => boolean
  /** As `filter`, for one instance, point or feature. Default: all may. */
  filterUnit?: (unit: PickHit<T>) => boolean
  /** Objects it refuses are no surface, and the drag passes through them. Default: all are. */
  surfaceFilter?: (object: Object3D) => boolean
  /** False ignores the pointer, and cancels a drag under way. Default true. */
  enabled?: boolean
  /** Called at the first real move, with the surface under the press. Default: none. */
  onStart?: (drag: SurfaceDragState<T>, event: PointerEvent) => void
  /** Called at most once a frame, and once more for the release. Default: none. */
  onMove?: (drag: SurfaceDragState<T>, event: PointerEvent) => void
  /** Called with the surface where the pointer was released. Default: none. */
  onEnd?: (drag: SurfaceDragState<T>, event: PointerEvent) => void
  /** Called in place of `onEnd`, as after Escape, with the last surface. Default: none. */
  onCancel?: (drag: SurfaceDragState<T>) => void
}

export interface SurfaceDragHost<T> {
  /** The newest options. */
  options(): SurfaceDragOptions<T>
  /** Gets the unit as a drag starts, and null once it is over. */
  onActive(unit: PickHit<T> | null): void
  /** Gets an end that is waiting for its pick. */
  onEnding(ended: Promise<void>): void
}

/** One pick finds both the unit and the surface behind it, past this many of the unit's children. */
const PRESS_DEPTH = 16

/** Where to pick for an event, with the options that all of a drag's picks share. */
export function requestAt<T>(
  event: PointerEvent,
  target: PointerTarget,
  { radius, engine, groupBy, timeLimit }: SurfaceDragOptions<T>,
): PickRequest | undefined {
  const point = target.locate(event)
  return point && { ...point, radius, engine, groupBy, timeLimit, depth: PRESS_DEPTH }
}

/** The test of whether an object moves with the unit. One instance or feature carries nothing along. */
function carriedBy({ owner, key }: PickHit): (other: Object3D) => boolean {
  // Hits from a user's test picker may have no owner.
  const isWhole = owner && key === unitKey(owner, {})
  return (other) => isWhole && isWithin(other, owner)
}

/** The drag of the front one of the hits of a press, if that may be dragged. */
export function surfaceDrag<T>(
  pressed: PickHit<T>[],
  target: PointerTarget,
  host: SurfaceDragHost<T>,
): DragHandlers | undefined {
  const [unit] = pressed
  const { filter, filterUnit } = host.options()
  if (!unit || (filter && !filter(unit.object)) || (filterUnit && !filterUnit(unit))) return undefined

  const isCarried = carriedBy(unit)
  const mayBeSurface = (object: Object3D): boolean =>
    !isCarried(object) && (host.options().surfaceFilter?.(object) ?? true)
  const surfaceAmong = (hits: PickHit[]): PickHit | null =>
    hits.find((hit) => hit.key !== unit.key && !hit.pixelDistance && mayBeSurface(hit.object)) ?? null
  const hasChanged = createChangeWatch()
  const logFailure = createFailureLog()
  let surface = surfaceAmong(pressed)
  let pointer: PointerEvent
  let following = false

  function surfaceRequest(event: PointerEvent): PickRequest | undefined {
    const request = requestAt(event, target, host.options())
    // One more than the unit itself, where a filter of objects cannot leave that out.
    return request && { ...request, radius: 0, depth: 2, filter: mayBeSurface }
  }

  async function findSurface(event: PointerEvent): Promise<PickHit | null> {
    const request = surfaceRequest(event)
    return request ? surfaceAmong((await target.picker.pick(request)).hits) : null
  }

  const scheduler = createHoverScheduler({
    isOverScene: () => true,
    hasChanged: () => hasChanged(target, surfaceRequest(pointer)),
    async pick(moved) {
      const event = pointer
      try {
        const found = await findSurface(event)
        const isNews = moved || !sameHits(found ? [found] : [], surface ? [surface] : [])
        if (following && isNews) move(found, event)
      } catch (error) {
        logFailure(error)
      }
    },
  })

  function move(found: PickHit | null, event: PointerEvent): void {
    surface = found
    guard(() => host.options().onMove?.({ unit, surface }, event))
  }

  function stopFollowing(): void {
    following = false
    scheduler.stop()
  }

  function cancel(): void {
    stopFollowing()
    host.onActive(null)
    guard(() => host.options().onCancel?.({ unit, surface }))
  }

  async function end(release: PointerEvent): Promise<void> {
    stopFollowing()
    try {
      move(await findSurface(release), release)
    } catch (error) {
      logFailure(error)
      return cancel()
    }
    host.onActive(null)
    guard(() => host.options().onEnd?.({ unit, surface }, release))
  }

  return {
    yields: true,
    onStart(down) {
      following = true
      host.onActive(unit)
      host.options().onStart?.({ unit, surface }, down)
    },
    onMove(event) {
      pointer = event
      scheduler.moved()
    },
    onEnd: (release) => host.onEnding(end(release)),
    onCancel: cancel,
  }
}
