import type { PickOptions, PickResult } from '../../picking/Picker.ts'
import type { PickHit } from '../../units/hit.ts'
import type { PointerTarget } from '../scope/PointerTarget.ts'
import { createFrameGate } from './frameGate.ts'

export type HoverOptions = PickOptions & { depth: number }

export interface HoverListener {
  /** The surface, of those that the listener's scope has, that an event on `target` is meant for. */
  find(event: MouseEvent, target: Element): PointerTarget | undefined
  options(): HoverOptions
  onResult(result: Pick<PickResult, 'hits' | 'complete'>, event: MouseEvent): void
  onError(error: unknown): void
}

export interface Hover {
  listen(listener: HoverListener): () => void
  /** The pointer is at `event`, over `target`. With no target it has left. */
  move(event: MouseEvent, target: Element | undefined): void
  /** The answer may have changed for a reason that the scene does not show, such as new options. */
  refresh(): void
}

interface Watch {
  listener: HoverListener
  /** What the pointer is over. */
  surface?: PointerTarget
  /** What the listener was last told. */
  told?: PickHit[]
}

interface SharedPick {
  options: HoverOptions
  members: Watch[]
}

/** Listeners that agree on these share a pick, which is as deep as the deepest of them asks. */
const SHARED = ['radius', 'engine', 'filter', 'groupBy', 'timeLimit', 'signal'] as const

function sharePicks(watches: Watch[]): SharedPick[] {
  const picks: SharedPick[] = []
  for (const watch of watches) {
    const options = watch.listener.options()
    const pick = picks.find((other) => SHARED.every((name) => other.options[name] === options[name]))
    if (pick) {
      pick.members.push(watch)
      pick.options.depth = Math.max(pick.options.depth, options.depth)
    } else {
      picks.push({ options: { ...options }, members: [watch] })
    }
  }
  return picks
}

function sameHits(a: PickHit[], b: PickHit[]): boolean {
  return a.length === b.length && a.every((hit, i) => hit.key === b[i].key && samePoint(hit, b[i]))
}

/** Hits from a user's test picker may have no point. */
function samePoint({ point: a }: Partial<PickHit>, { point: b }: Partial<PickHit>): boolean {
  return a?.x === b?.x && a?.y === b?.y && a?.z === b?.z
}

function leave(watch: Watch, event: MouseEvent): void {
  if (!watch.told) return
  watch.told = undefined
  watch.listener.onResult({ hits: [], complete: true }, event)
}

/** Picks under the pointer: at most once a frame, and only while someone listens and something has changed. */
export function createHover(): Hover {
  const watches = new Set<Watch>()
  /** For each surface under the pointer, whether its picture has changed since the last call. */
  let trackers = new Map<PointerTarget, () => boolean>()
  let pointer: { event: MouseEvent; target: Element | undefined } | undefined
  let moved = false
  let stale = false
  let underWay = 0
  let skipped = false

  const gate = createFrameGate(() => {
    if (!pointer) return
    if (stale) route(pointer.event, pointer.target)
    skipped = underWay > 0
    if (skipped) return
    for (const [surface, changed] of trackers) {
      if (!changed() && !stale) continue
      const over = [...watches].filter((watch) => watch.surface === surface)
      for (const shared of sharePicks(over)) void pick(shared, surface, pointer.event, moved)
    }
    moved = stale = false
  })

  function route(event: MouseEvent, target: Element | undefined): void {
    const before = trackers
    trackers = new Map()
    for (const watch of watches) {
      const surface = (watch.surface = target && watch.listener.find(event, target))
      if (!surface) leave(watch, event)
      else if (!trackers.has(surface)) trackers.set(surface, before.get(surface) ?? surface.trackChanges())
    }
    gate.follow(trackers.size > 0)
  }

  async function pick(
    { options, members }: SharedPick,
    surface: PointerTarget,
    event: MouseEvent,
    evenIfSame: boolean,
  ): Promise<void> {
    const stillWanted = (watch: Watch): boolean => watch.surface === surface && watches.has(watch)
    underWay++
    try {
      const point = surface.locate(event)
      if (!point) return members.forEach((watch) => leave(watch, event))
      const result = await surface.picker.pick({ ...point, ...options })
      for (const watch of members.filter(stillWanted)) {
        const { listener, told } = watch
        const hits = (watch.told = result.hits.slice(0, listener.options().depth))
        if (evenIfSame || !told || !sameHits(told, hits)) listener.onResult({ ...result, hits }, event)
      }
    } catch (error) {
      for (const watch of members.filter(stillWanted)) {
        watch.told = undefined
        watch.listener.onError(error)
      }
    } finally {
      if (--underWay === 0 && skipped && watches.size > 0) gate.request()
    }
  }

  function refresh(): void {
    stale = true
    if (pointer && watches.size > 0) gate.request()
  }

  return {
    refresh,
    move(event, target) {
      pointer = { event, target }
      moved = true
      refresh()
    },
    listen(listener) {
      const watch: Watch = { listener }
      watches.add(watch)
      refresh()
      return () => {
        watches.delete(watch)
        if (watches.size > 0) return
        gate.stop()
        trackers.clear()
      }
    },
  }
}
