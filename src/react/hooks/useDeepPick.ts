import { useCallback } from 'react'
import type { CanvasPoint, PickOptions, PickResult } from '../../picking/Picker.ts'
import type { PointPicker } from '../../picking/pointPicker.ts'
import type { PickHit } from '../../units/hit.ts'
import { askForHits } from '../hover/useHoveredHits.ts'
import { useHoverListener } from '../hover/useHoverListener.ts'
import { useGesture } from '../input/useGesture.ts'
import { useScope } from '../scope/context.ts'
import type { PointerTarget } from '../scope/PointerTarget.ts'
import type { Scope } from '../scope/Scope.ts'
import { whenDrawn } from '../scope/whenDrawn.ts'
import { checkChoice } from '../state/checkChoice.ts'
import { guard } from '../state/failures.ts'
import { keepIfSame } from '../state/sameUnits.ts'
import { useLatest } from '../state/useLatest.ts'
import { useRequests } from '../state/useRequests.ts'

export interface DeepPickOptions<T = unknown> extends Omit<PickOptions, 'depth'> {
  /** What picks. A drag is no click, and a long press is a `'contextmenu'`. Default `'click'`. */
  on?: 'click' | 'dblclick' | 'contextmenu' | 'hover' | 'manual'
  /** False ignores the pointer; `pick` still works. Default true. */
  enabled?: boolean
  /** Gets each answer, with the event that asked for it; for a plain point, one of type `'pick'`. Default: none. */
  onPick?(this: void, hits: PickHit<T>[], event: MouseEvent): void
}

export interface DeepPick<T = unknown> {
  /** Front to back. They stay while the next pick is pending. */
  hits: PickHit<T>[]
  /** Whether the newest pick is under way. Hovering leaves it false. */
  pending: boolean
  /** False when `timeLimit` cut the search short. */
  complete: boolean
  /** Why the newest pick failed, or what `onPick` threw. */
  error: Error | null
  /** Picks at an event, or at CSS pixels from the canvas's top left corner. Resolves to its own hits. */
  pick: (at: { clientX: number; clientY: number } | CanvasPoint) => Promise<PickHit<T>[]>
  /** Empties `hits` and forgets the picks under way. */
  clear: () => void
}

type Place = Parameters<DeepPick['pick']>[0]
type Answer = Pick<PickResult, 'hits' | 'complete'>

const NOTHING: Answer = { hits: [], complete: true }

/** The DOM event that a place is, or that lies behind one of React's or R3F's. */
function domEventOf(place: Place): MouseEvent | undefined {
  if ('nativeEvent' in place) return place.nativeEvent as MouseEvent
  return 'preventDefault' in place ? (place as MouseEvent) : undefined
}

/** The event that `onPick` gets for a pick at a plain point. It keeps the point's own fields. */
function eventAt(place: Place, target: PointerTarget | undefined): MouseEvent {
  const { left = 0, top = 0 } = target?.canvas?.getBoundingClientRect() ?? {}
  const onPage = 'clientX' in place ? place : { clientX: left + place.x, clientY: top + place.y }
  return Object.defineProperties(new MouseEvent('pick', onPage), Object.getOwnPropertyDescriptors(place))
}

/**
 * The picker that a request is meant for, and the point on its canvas. The picker refuses a bad point.
 * `under` is the target that a gesture happened on.
 */
function locate(scope: Scope, place: Place, under?: PointerTarget): [PointPicker, CanvasPoint | undefined] {
  const { clientX, clientY, x, y } = (place ?? {}) as MouseEvent
  if (clientX === undefined) return [scope.current()!.picker, { x, y }]
  const target = under ?? scope.at({ clientX, clientY }) ?? scope.current()!
  const event = domEventOf(place)
  // R3F can map only a whole event through a portal or a pointer lock.
  return [target.picker, event?.target ? target.locate(event) : target.picker.toCanvas({ clientX, clientY })]
}

/** Everything under the cursor, up to `depth` hits, as React state. */
export function useDeepPick<T = unknown>(
  depth = 10,
  { on = 'click', enabled = true, onPick, ...rest }: DeepPickOptions<T> = {},
): DeepPick<T> {
  checkChoice('useDeepPick: on', on, ['click', 'dblclick', 'contextmenu', 'hover', 'manual'])
  const scope = useScope('useDeepPick')
  const options = { ...rest, depth }
  const latest = useLatest({ options, onPick })
  const [{ value, pending, error }, requests] = useRequests(NOTHING)

  const request = useCallback(
    (place: Place, under?: PointerTarget) => {
      const answer = requests.start(
        async (unmounted) => {
          const { options: asked } = latest.current
          while (!under && !scope.current()?.drawn) await whenDrawn(scope, unmounted, asked.signal)
          const [picker, point] = locate(scope, place, under)
          return point ? picker.pick({ ...point, ...asked }) : NOTHING
        },
        ({ hits }) =>
          latest.current.onPick?.(hits as PickHit<T>[], domEventOf(place) ?? eventAt(place, scope.current())),
      )
      const hits = answer.then((result) => result.hits as PickHit<T>[])
      // `onClick={pick}` drops the promise; its failure is in `error`.
      hits.catch(() => {})
      return hits
    },
    [scope, requests, latest],
  )
  const pick = useCallback((place: Place) => request(place), [request])

  const gesture = enabled && on !== 'hover' && on !== 'manual' ? on : undefined
  useGesture(scope, gesture, (event, target) => void request(event, target))

  function showHovered(result: Answer, event: MouseEvent): void {
    requests.set(result.hits.length === 0 && result.complete ? NOTHING : result)
    guard(
      () => onPick?.(result.hits as PickHit<T>[], event),
      (thrown) => requests.set(result, thrown),
    )
  }

  useHoverListener(scope, {
    ...askForHits(options),
    enabled: enabled && on === 'hover',
    options,
    shown: value,
    onAnswer(result, event, isNews) {
      if (isNews) showHovered(result, event)
      else keepIfSame(value.hits, result.hits)
    },
    onLeave: (event) => showHovered(NOTHING, event),
    onError: (failure) => String(failure) !== String(error) && requests.set(NOTHING, failure),
    onStop: requests.clear,
  })

  return {
    hits: value.hits as PickHit<T>[],
    complete: value.complete,
    pending,
    error,
    pick,
    clear: requests.clear,
  }
}
