// The components that need a back end, bound to WebGPURenderer's.
import type { ReactElement } from 'react'
import { createWebGPUBackend } from '../../picking/webgpu/index.ts'
import { HighlightWith, type HighlightProps } from '../components/Highlight.tsx'
import { PickableSceneWith, type PickableSceneProps as CommonProps } from '../components/PickableScene.tsx'
import { PickingWith, type PickingProps } from '../components/Picking.tsx'
import { createRenderer, isSettings, RendererSettings, shadowsFor, type RendererOptions } from './renderer.ts'

export interface PickableSceneProps extends Omit<CommonProps, 'gl'> {
  /** The parameters and settings of its WebGPURenderer, or a renderer, or a function that makes one. Default: none. */
  gl?: CommonProps['gl'] | RendererOptions
}

/** Picking for the `<Canvas>`, drei `<View>` or portal that it is in. The hooks below it use it. */
export function Picking(props: PickingProps): ReactElement {
  return <PickingWith {...props} createBackend={createWebGPUBackend} />
}

/** An R3F `<Canvas>` with a WebGPURenderer and picking. Takes the props of both `<Canvas>` and `<Picking>`. */
export function PickableScene({
  gl = {},
  shadows = false,
  children,
  ...props
}: PickableSceneProps): ReactElement {
  const settings = isSettings(gl) ? gl : undefined
  const renderer = settings
    ? (defaults: object) => createRenderer(defaults, settings)
    : (gl as CommonProps['gl'])
  return (
    <PickableSceneWith
      {...props}
      gl={renderer}
      shadows={shadowsFor(shadows)}
      createBackend={createWebGPUBackend}
    >
      {settings && <RendererSettings settings={settings} />}
      {children}
    </PickableSceneWith>
  )
}

/** Tints units as they are drawn, more faintly where something covers them. It is never picked. */
export function Highlight(props: HighlightProps): ReactElement {
  return <HighlightWith {...props} createBackend={createWebGPUBackend} />
}
