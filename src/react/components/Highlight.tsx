import { useThree } from '@react-three/fiber'
import { useLayoutEffect, useState, type ReactNode } from 'react'
import type { ColorRepresentation } from 'three'
import { Highlighter } from '../../picking/highlight/Highlighter.ts'
import { createWebGLBackend } from '../../picking/webgl/index.ts'
import type { Marked } from '../../units/unit.ts'
import { drawerOf, membersOf } from '../meshEvents/paths.ts'

export interface HighlightProps {
  /** A hit, a unit or nothing, or a list of those. One that `groupBy` gave marks its whole owner. */
  of: Marked | null | undefined | readonly (Marked | null | undefined)[]
  /** Default amber. */
  color?: ColorRepresentation
}

/** A mesh event names a drei `<Instance>` or `<Point>`, which draws nothing itself. */
function asDrawn(unit: Marked): Marked {
  const object = drawerOf(unit.object)
  if (object === unit.object) return unit
  const at = membersOf(object)?.findIndex(({ current }) => current === unit.object) ?? -1
  return at < 0 ? unit : { object, ['isPoints' in object ? 'index' : 'instanceId']: at }
}

/** Tints units as they are drawn, more faintly where something covers them. It is never picked. */
export function Highlight({ of, color = '#ffb020' }: HighlightProps): ReactNode {
  const invalidate = useThree((state) => state.invalidate)
  const [highlighter] = useState(() => new Highlighter(createWebGLBackend))
  useLayoutEffect(() => {
    const units = [of].flat().flatMap((unit) => (unit ? asDrawn(unit) : []))
    if (highlighter.mark(units, color)) invalidate()
  }, [highlighter, of, color, invalidate])
  useLayoutEffect(() => () => highlighter.dispose(), [highlighter])
  return <primitive object={highlighter} />
}
