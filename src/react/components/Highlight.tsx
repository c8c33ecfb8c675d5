import { useThree } from '@react-three/fiber'
import { useContext, useLayoutEffect, useMemo, type ReactNode } from 'react'
import { Highlighter } from '../../picking/highlight/Highlighter.ts'
import type { HighlightOptions } from '../../picking/highlight/HighlightOptions.ts'
import { BackendContext, type WithBackend } from '../scope/context.ts'

export interface HighlightProps extends HighlightOptions {
  of: HighlightOptions['of']
}

/** `<Highlight>`. It draws with the back end of the `<Picking>` above it, and with `createBackend` under none. */
export function HighlightWith({ createBackend, ...options }: HighlightProps & WithBackend): ReactNode {
  const renderer = useThree((state) => state.gl)
  const scene = useThree((state) => state.scene)
  const invalidate = useThree((state) => state.invalidate)
  const backend = useContext(BackendContext) ?? createBackend
  const highlighter = useMemo(
    () => new Highlighter(backend, renderer, scene, invalidate),
    [backend, renderer, scene, invalidate],
  )
  // After each render, since a Set may have changed in place. It does nothing for the same units and look.
  useLayoutEffect(() => {
    if (highlighter.set(options)) invalidate()
  })
  useLayoutEffect(() => () => highlighter.dispose(), [highlighter])
  return <primitive object={highlighter.object} />
}
