import type { ReactElement } from 'react'
import type { Unit } from 'pickable-scene'

interface HitListProps<Hit> {
  hits: Hit[]
  /** Default: the owner's name and the unit's number. */
  label?: (hit: Hit) => string
  /** The note at the row's end. Default: the distance, where there is one. */
  detail?: (hit: Hit) => string | undefined
  /** Shown in place of an empty list. */
  empty?: string
  onHover?: (hit: Hit | null) => void
}

function nameOf({ owner, instanceId, batchId, featureId }: Unit): string {
  return [owner.name || owner.type, instanceId ?? batchId ?? featureId].join(' ')
}

/** Hits or units, numbered. It goes in a `<Panel>`. */
export function HitList<Hit extends Unit & { distance?: number }>({
  hits,
  label = nameOf,
  detail = (hit) => hit.distance?.toFixed(2),
  empty = 'Nothing picked.',
  onHover,
}: HitListProps<Hit>): ReactElement {
  if (hits.length === 0) return <p>{empty}</p>
  return (
    <ol className="stage-hits" onPointerLeave={() => onHover?.(null)}>
      {hits.map((hit) => (
        <li key={hit.key} onPointerEnter={() => onHover?.(hit)}>
          <span title={label(hit)}>{label(hit)}</span>
          <small>{detail(hit)}</small>
        </li>
      ))}
    </ol>
  )
}
