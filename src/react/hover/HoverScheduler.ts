import { createFrameGate } from './frameGate.ts'

/** Work that follows the pointer: the hooks' hover, mesh events or a surface drag. */
interface HoverJob {
  /** Whether the pointer is over a scene, whose frames must be followed. `stale` follows a move or a refresh. */
  isOverScene(stale: boolean): boolean
  /** Whether what is under the pointer may have changed since the previous call. */
  hasChanged(): boolean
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

/** Runs a job at most once a frame, and only when the pointer or what is under it has changed. */
export function createHoverScheduler(job: HoverJob): HoverScheduler {
  let moved = false
  let stale = false
  let underWay = 0
  let heldBack = false
  let movedBefore = false
  /** True while the last pick was made without noting the scene, so that there is nothing to compare with. */
  let unnoted = false

  function hasChanged(): boolean {
    try {
      return job.hasChanged()
    } catch {
      // What makes this fail, such as a bad option, makes the pick fail too, and that reports it.
      return true
    }
  }

  function isPickDue(): boolean {
    // A pointer that keeps moving is picked for in any case. It pays for that with one more pick when it rests.
    const keepsMoving = moved && movedBefore
    const isDue = keepsMoving || hasChanged() || stale || unnoted
    movedBefore = moved
    unnoted = keepsMoving
    return isDue
  }

  const gate = createFrameGate(() => {
    gate.follow(job.isOverScene(stale))
    heldBack = underWay >= (moved ? (job.overlap ?? 1) : 1)
    if (!heldBack && isPickDue()) void pick()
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
