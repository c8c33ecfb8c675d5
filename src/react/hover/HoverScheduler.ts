import type { PointerTarget } from '../scope/PointerTarget.ts'
import { createFrameGate } from './frameGate.ts'

/** Work that follows the pointer: the hooks' hover, mesh events or a surface drag. */
export interface HoverJob {
  /** The targets whose pictures decide the answer now. `stale` says that there was a move or a refresh. */
  targets(stale: boolean): PointerTarget[]
  /** Picks and delivers. It must not reject. `moved` is false when the pointer stood still. */
  pick(moved: boolean): Promise<void>
  /** How many picks for moves may be under way at once. Later moves merge. Default 1. */
  overlap?: number
}

export interface HoverScheduler {
  /** The pointer has moved. */
  moved(): void
  /** The answer may have changed for a reason that the scene does not show, such as new options. */
  refresh(): void
  /** Rests until the next `moved` or `refresh`. */
  stop(): void
}

/** Runs a job at most once a frame, and only when the pointer or the picture under it has changed. */
export function createHoverScheduler(job: HoverJob): HoverScheduler {
  const seenRevisions = new WeakMap<PointerTarget, number>()
  let moved = false
  let stale = false
  let underWay = 0
  let heldBack = false

  function hasChanged(target: PointerTarget): boolean {
    const before = seenRevisions.get(target)
    const revision = target.revision()
    seenRevisions.set(target, revision)
    return revision !== before
  }

  const gate = createFrameGate(() => {
    const targets = job.targets(stale)
    gate.follow(targets.length > 0)
    heldBack = underWay >= (moved ? (job.overlap ?? 1) : 1)
    if (heldBack) return
    // Every target is asked, so that each is next compared with this frame.
    const changed = targets.map(hasChanged).includes(true)
    if (changed || stale) void pick()
  })

  async function pick(): Promise<void> {
    const forMove = moved
    moved = stale = false
    underWay++
    await job.pick(forMove)
    underWay--
    if (heldBack) gate.request()
  }

  function refresh(): void {
    stale = true
    gate.request()
  }

  return {
    refresh,
    moved() {
      moved = true
      refresh()
    },
    stop() {
      moved = stale = heldBack = false
      gate.stop()
    },
  }
}
