import { median } from '../../bench/measure.ts'
import type { Stage } from '../../bench/picking/boxes.ts'
import { openVenue, type Contest, type Entrant } from './contests.ts'

export interface Score extends Pick<Entrant, 'name' | 'isOurs'> {
  ms: number
}

/** A browser's clock may move in steps of a millisecond, so each turn lasts many. */
const TURN_MS = 100
/** The first is a warm-up. */
const ROUNDS = 4

/** Milliseconds a call. */
function timeTurn({ work }: Entrant): number {
  const start = performance.now()
  let runs = 0
  do work(runs++)
  while (performance.now() - start < TURN_MS)
  return (performance.now() - start) / runs
}

async function letPageDraw(signal: AbortSignal): Promise<void> {
  await new Promise((resume) => setTimeout(resume, 20))
  signal.throwIfAborted()
}

/** The entrants take turns, so that drift falls on all alike. */
export async function holdContest(
  contest: Contest,
  stage: Stage,
  backstage: HTMLDivElement,
  signal: AbortSignal,
): Promise<Score[]> {
  const toFree: (() => void)[] = []
  try {
    await letPageDraw(signal)
    const entrants = await contest.setUp(openVenue(stage, backstage, (free) => toFree.push(free)))
    const times = entrants.map((): number[] => [])
    for (let round = 0; round < ROUNDS; round++) {
      for (const [at, entrant] of entrants.entries()) {
        await letPageDraw(signal)
        times[at].push(timeTurn(entrant))
      }
    }
    return entrants.map(({ name, isOurs }, at) => ({ name, isOurs, ms: median(times[at].slice(1)) }))
  } finally {
    for (const free of toFree) free()
  }
}
