import { runInSlices, SLICE_MS, type Steps } from './steps.ts'

/** Work that nobody waits for, and that is done a little at a time, between the page's own tasks. */
export interface Job {
  /** The `performance.now()` before which working on it would likely be wasted. */
  readonly notBefore: number
  /** Does about `cost` worth of work. Returns whether the job is done. */
  work(cost: number): boolean
}

/** Milliseconds between looks at jobs that are not yet due. */
const IDLE_MS = 16

const jobs = new Set<Job>()
let scheduled = false
let turns = 0

/** Changes whenever the event loop has turned while jobs wait. */
export function currentTurn(): number {
  return turns
}

function runSlice(): void {
  const start = performance.now()
  let delay = IDLE_MS
  turns++
  scheduled = false
  for (const job of jobs) {
    if (job.notBefore > start) continue
    delay = 0
    while (jobs.has(job) && performance.now() - start < SLICE_MS) if (job.work(1)) jobs.delete(job)
  }
  if (jobs.size > 0) schedule(delay)
}

function schedule(delay: number): void {
  if (scheduled) return
  scheduled = true
  // In Node, an index that nobody will use must not keep the process alive.
  const timer = setTimeout(runSlice, delay) as { unref?: () => void }
  timer.unref?.()
}

export function startJob(job: Job): void {
  jobs.add(job)
  schedule(0)
}

export function stopJob(job: Job): void {
  jobs.delete(job)
}

function* finishEach(source: Iterable<Job>): Steps {
  for (const job of source) {
    const { notBefore } = job
    do {
      // The shared timer would work on it too, and two slices in a row hold up a frame.
      stopJob(job)
      yield
    } while (job.notBefore === notBefore && !job.work(1))
  }
}

/**
 * Runs jobs to their end, in slices; finding the next job counts as work too. A job whose data is edited
 * meanwhile is left to the background, since it might never end.
 */
export function finishJobs(source: Iterable<Job>): Promise<void> {
  return runInSlices(finishEach(source))
}
