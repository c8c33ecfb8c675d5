import type { PickOptions, PickResult } from '../../picking/Picker.ts'
import type { PickHit } from '../../units/hit.ts'
import type { Surface } from '../scope/Surface.ts'
import { createFrameGate } from './frameGate.ts'

export interface HoverListener {
  options(): PickOptions & { depth: number }
  onResult(result: Pick<PickResult, 'hits' | 'complete'>, event: MouseEvent): void
  onError(error: unknown): void
}

export interface Hover {
  listen(listener: HoverListener): () => void
  /** The pointer is at `event`, over the surface that `find` returns when it is asked. */
  move(event: MouseEvent, find: () => Surface | undefined): void
  /** The answer may have changed for a reason that the scene does not show, such as new options. */
  refresh(): void
}

/** Listeners that agree on these share a pick. */
const SHARED = ['radius', 'engine', 'filter', 'groupBy', 'timeLimit', 'signal'] as const

function sameHits(a: PickHit[], b: PickHit[]): boolean {
  return a.length === b.length && a.every((hit, i) => hit.key === b[i].key && samePoint(hit, b[i]))
}

/** Hits from a user's test picker may have no point. */
function samePoint({ point: a }: Partial<PickHit>, { point: b }: Partial<PickHit>): boolean {
  return a?.x === b?.x && a?.y === b?.y && a?.z === b?.z
}

/** Picks under the pointer: at most once a frame, and only while someone listens and something has changed. */
export function createHover(): Hover {
  /** With what each was last told. */
  const listeners = new Map<HoverListener, PickHit[] | undefined>()
  let pointer: { event: MouseEvent; find: () => Surface | undefined } | undefined
  let watched: { surface: Surface; changed: () => boolean } | undefined
  let moved = false
  let stale = false
  let busy = false
  let skipped = false

  const gate = createFrameGate(() => {
    if (!pointer) return
    const { event, find } = pointer
    const surface = moved || stale ? find() : watched?.surface
    if (surface !== watched?.surface) watched = surface && { surface, changed: surface.trackChanges() }
    gate.follow(Boolean(watched))
    if (!watched) {
      moved = stale = false
      return leave(event)
    }
    skipped = busy
    if (busy || !(watched.changed() || moved || stale)) return
    void pickAll(watched.surface, event, moved)
    moved = stale = false
  })

  function leave(event: MouseEvent): void {
    for (const [listener, told] of listeners) {
      if (!told) continue
      listeners.set(listener, undefined)
      listener.onResult({ hits: [], complete: true }, event)
    }
  }

  async function pickAll(surface: Surface, event: MouseEvent, evenIfSame: boolean): Promise<void> {
    const groups: { options: PickOptions & { depth: number }; members: HoverListener[] }[] = []
    for (const listener of listeners.keys()) {
      const options = listener.options()
      const group = groups.find((other) => SHARED.every((name) => other.options[name] === options[name]))
      group?.members.push(listener)
      if (group) group.options.depth = Math.max(group.options.depth, options.depth)
      else groups.push({ options: { ...options }, members: [listener] })
    }

    const stillWanted = (listener: HoverListener): boolean =>
      watched?.surface === surface && listeners.has(listener)

    busy = true
    await Promise.all(
      groups.map(async ({ options, members }) => {
        try {
          const point = surface.locate(event)
          if (!point) return leave(event)
          const result = await surface.picker.pick({ ...point, ...options })
          for (const listener of members.filter(stillWanted)) {
            const hits = result.hits.slice(0, listener.options().depth)
            const told = listeners.get(listener)
            listeners.set(listener, hits)
            if (evenIfSame || !told || !sameHits(told, hits)) listener.onResult({ ...result, hits }, event)
          }
        } catch (error) {
          for (const listener of members.filter(stillWanted)) {
            listeners.set(listener, undefined)
            listener.onError(error)
          }
        }
      }),
    )
    busy = false
    if (skipped && listeners.size > 0) gate.request()
  }

  function refresh(): void {
    stale = true
    if (pointer && listeners.size > 0) gate.request()
  }

  return {
    refresh,
    move(event, find) {
      pointer = { event, find }
      moved = true
      refresh()
    },
    listen(listener) {
      listeners.set(listener, undefined)
      refresh()
      return () => {
        listeners.delete(listener)
        if (listeners.size > 0) return
        gate.stop()
        watched = undefined
      }
    },
  }
}
