import { median, time } from '../measure.ts'

/** Median milliseconds of each work. They take turns, so that a change in the machine's pace falls on all alike. */
export function timeInTurns(works: (() => unknown)[], turns: number): number[] {
  const rounds = Array.from({ length: turns }, () => works.map((work) => time(work, 1, 0)))
  return works.map((_, i) => median(rounds.map((round) => round[i])))
}
