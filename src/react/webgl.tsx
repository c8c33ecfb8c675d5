// The picking components that need a back end, bound to WebGL's. The terrain's are in `terrain/`.
import type { ReactElement } from 'react'
import { createWebGLBackend, includeHighlightPainter } from '../picking/webgl/index.ts'
import { HighlightWith, type HighlightProps } from './components/Highlight.tsx'
import { PickableSceneWith, type PickableSceneProps } from './components/PickableScene.tsx'
import { PickingWith, type PickingProps } from './components/Picking.tsx'

/** Picking for the `<Canvas>`, drei `<View>` or portal that it is in. The hooks below it use it. */
export function Picking(props: PickingProps): ReactElement {
  return <PickingWith {...props} createBackend={createWebGLBackend} />
}

/** An R3F `<Canvas>` with picking. Takes the props of both `<Canvas>` and `<Picking>`. */
export function PickableScene(props: PickableSceneProps): ReactElement {
  return <PickableSceneWith {...props} createBackend={createWebGLBackend} />
}

/** Tints units as they are drawn, more faintly where something covers them. It is never picked. */
export function Highlight(props: HighlightProps): ReactElement {
  includeHighlightPainter()
  return <HighlightWith {...props} createBackend={createWebGLBackend} />
}
