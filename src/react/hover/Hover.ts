import type { CanvasPoint } from '../../picking/Picker.ts'
import type { PointPicker } from '../../picking/pointPicker.ts'
import { defaultsOf } from '../../picking/request/toolRequest.ts'
import type { PointerTarget } from '../scope/PointerTarget.ts'
import { changeTracking, createChangeWatch } from './ChangeWatch.ts'
import { createHoverScheduler } from './HoverScheduler.ts'
import { createPickBatch, type PickBatch } from './PickBatch.ts'

/** A hook that wants an answer about what lies under the pointer. */
export interface HoverListener<Answer = unknown> {
  /** The target, of those that the listener's scope has, that an event on `element` is meant for. */
  find(event: MouseEvent, element: Element): PointerTarget | undefined
  /** CSS pixels around the pointer that the answer depends on. Undefined for the target's default. */
  radius(): number | undefined
  ask(picker: PointPicker, point: CanvasPoint, batch: PickBatch): Promise<Answer>
  isSame(before: Answer, now: Answer): boolean
  /** `isNews` is false when the pointer stood still and the answer is the same as before. */
  onAnswer(answer: Answer, event: MouseEvent, isNews: boolean): void
  onLeave(event: MouseEvent): void
  onError(error: unknown): void
  /** True keeps answering for the place where a finger was lifted. */
  lingers?: boolean
}

export interface Hover {
  listen<Answer>(listener: HoverListener<Answer>): () => void
  /** The pointer is at `event`, over `element`. With no element it has left. */
  move(event: MouseEvent, element: Element | undefined): void
  /** Calls back with the pointer's place, now if it is known, and at each move ahead of any answer. */
  onMove(listener: (event: MouseEvent) => void): () => void
  /** The finger that was the pointer has left the screen. */
  lift(): void
  /** Says that the caller reports moves, until it calls the result. With no reporter, the place is forgotten. */
  addReporter(): () => void
  /** The answer may have changed for a reason that the scene does not show, such as new options. */
  refresh(): void
}

interface Watch {
  listener: HoverListener
  /** What the pointer is over. */
  target?: PointerTarget
  /** What the listener was last told. */
  told?: { answer: unknown }
}

interface Pointer {
  event: MouseEvent
  element: Element | undefined
  lifted?: boolean
}

function leave(watch: Watch, event: MouseEvent): void {
  if (!watch.told) return
  watch.told = undefined
  watch.listener.onLeave(event)
}

/** Knows where the pointer is, and keeps its listeners told of what is under it. */
export function createHover(): Hover {
  const watches = new Set<Watch>()
  const moveListeners = new Set<(event: MouseEvent) => void>()
  let pointer: Pointer | undefined
  let reporters = 0
  const hasChanged = createChangeWatch()

  const scheduler = createHoverScheduler({
    isOverScene(stale) {
      if (stale) watches.forEach(route)
      return targetsUnderPointer().length > 0
    },
    // Every target is asked, so that each is next compared with this frame.
    hasChanged: () => targetsUnderPointer().map(hasChangedOn).includes(true),
    async pick(moved) {
      const batch = createPickBatch()
      const answers = [...watches].map((watch) => answer(watch, batch, moved))
      batch.send()
      await Promise.all(answers)
    },
  })

  function targetsUnderPointer(): PointerTarget[] {
    return [...new Set([...watches].flatMap((watch) => watch.target ?? []))]
  }

  /** One comparison serves all listeners: it has no filter, and reaches as far as the widest. */
  function hasChangedOn(target: PointerTarget): boolean {
    const point = target.locate(pointer!.event)
    const radii = [...watches].map(
      ({ listener }) => listener.radius() ?? defaultsOf(target.picker).radius ?? 0,
    )
    return hasChanged(target, point && { ...point, radius: Math.max(...radii) })
  }

  function route(watch: Watch): void {
    const { event, element, lifted } = pointer!
    const isAway = !element || (lifted && !watch.listener.lingers)
    watch.target = isAway ? undefined : watch.listener.find(event, element)
    if (!watch.target) leave(watch, event)
  }

  async function answer(watch: Watch, batch: PickBatch, moved: boolean): Promise<void> {
    const { listener, target } = watch
    if (!target) return
    const { event } = pointer!
    const isWanted = (): boolean => watch.target === target && watches.has(watch)
    try {
      const point = target.locate(event)
      if (!point) return leave(watch, event)
      const now = await listener.ask(target.picker, point, batch)
      if (!isWanted()) return
      const isNews = moved || !watch.told || !listener.isSame(watch.told.answer, now)
      watch.told = { answer: now }
      listener.onAnswer(now, event, isNews)
    } catch (error) {
      if (!isWanted()) return
      watch.told = undefined
      listener.onError(error)
    }
  }

  function refresh(): void {
    if (pointer && watches.size > 0) scheduler.refresh()
  }

  return {
    refresh,
    move(event, element) {
      // A <Picking> and its provider both report it.
      if (event === pointer?.event && element === pointer.element) return
      pointer = { event, element }
      for (const listener of moveListeners) listener(event)
      if (watches.size > 0) scheduler.moved()
    },
    onMove(listener) {
      moveListeners.add(listener)
      if (pointer) listener(pointer.event)
      return () => void moveListeners.delete(listener)
    },
    lift() {
      if (pointer) pointer.lifted = true
      refresh()
    },
    addReporter() {
      reporters++
      return () => {
        if (--reporters > 0 || !pointer) return
        pointer.element = undefined
        refresh()
      }
    },
    listen(listener) {
      changeTracking.preload()
      const watch: Watch = { listener }
      watches.add(watch)
      refresh()
      return () => {
        watches.delete(watch)
        if (watches.size === 0) scheduler.stop()
      }
    },
  }
}
