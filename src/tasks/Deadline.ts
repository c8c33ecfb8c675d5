import type { Steps } from './steps.ts'

/** Thrown through work whose time has run out, and caught by whoever set the deadline. */
export class OutOfTime extends Error {}

export class Deadline {
  private readonly end: number

  constructor(milliseconds: number) {
    this.end = performance.now() + milliseconds
  }

  get hasPassed(): boolean {
    return performance.now() >= this.end
  }

  check(): void {
    if (this.hasPassed) throw new OutOfTime()
  }

  /** The same steps, given up where they would still be waiting at the deadline. */
  *limit<Result>(steps: Steps<Result>): Steps<Result> {
    try {
      this.check()
      for (let step = steps.next(); ; step = steps.next()) {
        if (step.done) return step.value
        const pause = step.value
        let isReady = typeof pause !== 'function' && typeof pause !== 'object'
        if (typeof pause === 'object') void pause.then(() => (isReady = true))
        if (isReady) yield
        else yield () => (isReady ||= typeof pause === 'function' && pause()) || this.hasPassed
        if (!isReady) throw new OutOfTime()
      }
    } finally {
      steps.return(undefined as Result)
    }
  }
}
