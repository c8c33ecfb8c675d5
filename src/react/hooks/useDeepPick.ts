import { useCallback, useEffect } from 'react'
import type { CanvasPoint, Picker, PickOptions } from '../../picking/Picker.ts'
import type { PickHit } from '../../units/hit.ts'
import { checkChoice } from '../state/checkChoice.ts'
import { guard } from '../state/failures.ts'
import { useHoverListener } from '../hover/useHoverListener.ts'
import { useScope } from '../scope/context.ts'
import type { Scope } from '../scope/Scope.ts'
import type { PointerTarget } from '../scope/PointerTarget.ts'
import { whenDrawn } from '../scope/whenDrawn.ts'
import { useLatest } from '../state/useLatest.ts'
import { useRequests } from '../state/useRequests.ts'

export interface DeepPickOptions<T = unknown> extends Omit<PickOptions, 'depth'> {
  /** What picks. A drag is no click, and a long press is a `'contextmenu'`. Default `'click'`. */
  on?: 'click' | 'dblclick' | 'contextmenu' | 'hover' | 'manual'
  /** False ignores the pointer; `pick` still works. Default true. */
  enabled?: boolean
  /** Gets each answer, with the DOM event or the point that asked for it. Default: none. */
  onPick?(this: void, hits: PickHit<T>[], event: Partial<MouseEvent>): void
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

const NOTHING: { hits: PickHit[]; complete: boolean } = { hits: [], complete: true }

/** The DOM event behind one of React's or R3F's. */
function unwrap(place: Place): Partial<MouseEvent> {
  return 'nativeEvent' in place ? (place.nativeEvent as MouseEvent) : place
}

/**
 * The picker that a request is meant for, and the point on its canvas. The picker refuses a bad point.
 * `under` is the surface that a gesture happened on.
 */
function locate(scope: Scope, place: Place, under?: PointerTarget): [Picker, CanvasPoint | undefined] {
  const { clientX, clientY, x, y } = (place ?? {}) as MouseEvent
  if (clientX === undefined) return [scope.current()!.picker, { x, y }]
  const surface = under ?? scope.at({ clientX, clientY }) ?? scope.current()!
  const { picker } = surface
  const event = unwrap(place)
  // R3F can map only a whole event through a portal or a pointer lock.
  return [picker, event.target ? surface.locate(event as MouseEvent) : picker.toCanvas(place as MouseEvent)]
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
        ({ hits }) => latest.current.onPick?.(hits as PickHit<T>[], unwrap(place)),
      )
      const hits = answer.then((result) => result.hits as PickHit<T>[])
      // `onClick={pick}` drops the promise; its failure is in `error`.
      hits.catch(() => {})
      return hits
    },
    [scope, requests, latest],
  )
  const pick = useCallback((place: Place) => request(place), [request])

  useEffect(() => {
    if (!enabled || on === 'hover' || on === 'manual') return undefined
    return scope.onGesture(on, (event, surface) => void request(event, surface))
  }, [scope, on, enabled, request])

  useHoverListener(scope, {
    enabled: enabled && on === 'hover',
    options,
    shown: value,
    onResult(result, event) {
      requests.set(result.hits.length === 0 && result.complete ? NOTHING : result)
      guard(
        () => onPick?.(result.hits as PickHit<T>[], event),
        (thrown) => requests.set(result, thrown),
      )
    },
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
