import type { ReactElement } from 'react'
import type { Score } from './holdContest.ts'

const rounded = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 })
const duration = (ms: number): string => (ms < 0.1 ? `${rounded(ms * 1000)} µs` : `${rounded(ms)} ms`)

/** A bar for each score, to one scale. The first score is ours. */
export function Chart({ scores }: { scores: Score[] }): ReactElement {
  const longest = Math.max(...scores.map(({ ms }) => ms))
  return (
    <ul className="benchmarks-chart">
      {scores.map(({ name, isOurs, ms }) => (
        <li key={name} className={isOurs ? 'ours' : undefined}>
          <span>{name}</span>
          <span>
            {duration(ms)}
            {!isOurs && <small> · {rounded(ms / scores[0].ms)}× ours</small>}
          </span>
          <div style={{ width: `${(100 * ms) / longest}%` }} />
        </li>
      ))}
    </ul>
  )
}
