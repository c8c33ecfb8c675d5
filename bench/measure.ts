/** One line of the report: our figure, a peer's from the same run, and the goal for the two. */
export interface Row {
  name: string
  ours: number
  /** Default `'ms'`. */
  unit?: string
  peer?: { name: string; value: number }
  /** `speedup` is peer ÷ ours at least, `cost` is ours ÷ peer at most, `max` is our own figure at most. */
  goal?: { speedup: number } | { cost: number } | { max: number }
}

/** The default export of a `*.bench.ts` file. It runs in the browser, and throws if answers disagree. */
export type Benchmark = (report: (row: Row) => void) => Promise<void>

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]
}

/** Median milliseconds of `runs` calls, after `warmups` untimed ones. `work` gets the number of the run. */
export function time(work: (run: number) => unknown, runs = 21, warmups = 3): number {
  for (let run = 0; run < warmups; run++) work(run % runs)
  return median(
    Array.from({ length: runs }, (_, run) => {
      const start = performance.now()
      work(run)
      return performance.now() - start
    }),
  )
}

/**
 * The median milliseconds of each piece of work. They take turns, so that drift falls on all alike. Each turn
 * starts with `leadIn` untimed calls: work that is bound by memory otherwise pays for its place in the order.
 */
export function timeInTurns(
  works: ((round: number) => unknown)[],
  rounds = 15,
  warmups = 3,
  leadIn = 0,
): number[] {
  const times = works.map((): number[] => [])
  for (let round = 0; round < warmups + rounds; round++) {
    works.forEach((work, at) => {
      for (let call = 0; call < leadIn; call++) work(round)
      const start = performance.now()
      work(round)
      if (round >= warmups) times[at].push(performance.now() - start)
    })
  }
  return times.map(median)
}

/** What JavaScript holds once garbage has been collected. */
export async function heapBytes(): Promise<number> {
  for (let round = 0; round < 3; round++) {
    globalThis.gc?.()
    await new Promise(requestAnimationFrame)
  }
  return (performance as unknown as { memory: { usedJSHeapSize: number } }).memory.usedJSHeapSize
}

/** As `timeInTurns`, for work that has to be waited for. */
export async function awaitInTurns(
  works: ((round: number) => Promise<unknown>)[],
  rounds: number,
  warmups: number,
): Promise<number[]> {
  const times = works.map((): number[] => [])
  for (let round = 0; round < warmups + rounds; round++) {
    for (const [at, work] of works.entries()) {
      const start = performance.now()
      await work(round)
      if (round >= warmups) times[at].push(performance.now() - start)
    }
  }
  return times.map(median)
}
