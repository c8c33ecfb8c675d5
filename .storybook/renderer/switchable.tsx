import { createContext, lazy, use, type ComponentType, type ReactElement } from 'react'

/** `'fallback'` is WebGPURenderer on WebGL 2, as a browser with no WebGPU runs it. */
export type RendererChoice = 'webgl' | 'webgpu' | 'fallback'

export const RendererContext = createContext<RendererChoice>('webgl')

/** A component that is the first under WebGLRenderer, and the second under WebGPURenderer. */
export function switchable<Props extends object>(
  OnWebGL: ComponentType<Props>,
  loadTwin: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  const OnWebGPU = lazy(async () => ({ default: await loadTwin() }))
  return function Switchable(props: Props): ReactElement {
    return use(RendererContext) === 'webgl' ? <OnWebGL {...props} /> : <OnWebGPU {...props} />
  }
}
