import { useThree } from '@react-three/fiber'
import { useContext, useLayoutEffect, useMemo, type ReactNode } from 'react'
import type { ColorRepresentation } from 'three'
import { Highlighter } from '../../picking/highlight/Highlighter.ts'
import type { Marked } from '../../units/unit.ts'
import { asDrawn } from '../meshEvents/members.ts'
import { BackendContext, type WithBackend } from '../scope/context.ts'

export interface HighlightProps {
  /** A hit, a unit or nothing, or a list of those. One that `groupBy` gave marks its whole owner. */
  of: Marked | null | undefined | readonly (Marked | null | undefined)[]
  /** Default amber. */
  color?: ColorRepresentation
}

/** `<Highlight>`. It draws with the back end of the `<Picking>` above it, and with `createBackend` under none. */
export function HighlightWith({
  of,
  color = '#ffb020',
  createBackend,
}: HighlightProps & WithBackend): ReactNode {
  const invalidate = useThree((state) => state.invalidate)
  const backend = useContext(BackendContext) ?? createBackend
  const highlighter = useMemo(() => new Highlighter(backend), [backend])
  useLayoutEffect(() => {
    const units = asDrawn([of].flat().flatMap((unit) => unit || []))
    if (highlighter.mark(units, color)) invalidate()
  }, [highlighter, of, color, invalidate])
  useLayoutEffect(() => () => highlighter.dispose(), [highlighter])
  return <primitive object={highlighter} />
}
