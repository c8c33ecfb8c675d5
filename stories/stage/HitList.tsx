import type { ReactElement } from 'react'
import type { Unit } from 'pickable-scene'

export interface HitListProps<Hit> {
  hits: Hit[]
  /** Default: the owner's name and the unit's number. */
  label?: (hit: Hit) => string
  /** Shown in place of an empty list. */
  empty?: string
  onHover?: (hit: Hit | null) => void
}

function nameOf({ owner, instanceId, batchId, featureId }: Unit): string {
  return [owner.name || owner.type, instanceId ?? batchId ?? featureId].join(' ')
}

/** Hits or units, numbered, with their distance where they have one. It goes in a `<Panel>`. */
export function HitList<Hit extends Unit & { distance?: number }>({
  hits,
  label = nameOf,
  empty = 'Nothing picked.',
  onHover,
}: HitListProps<Hit>): ReactElement {
  if (hits.length === 0) return <p>{empty}</p>
  return (
    <ol className="stage-hits" onPointerLeave={() => onHover?.(null)}>
      {hits.map((hit) => (
        <li key={hit.key} onPointerEnter={() => onHover?.(hit)}>
          <span>{label(hit)}</span>
          <small>{hit.distance?.toFixed(2)}</small>
        </li>
      ))}
    </ol>
  )
}
