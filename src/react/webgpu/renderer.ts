// R3F 9 makes only a WebGLRenderer from an object in its `gl` prop. This does the same for WebGPURenderer.
import { applyProps, useThree, type CanvasProps } from '@react-three/fiber'
import { useLayoutEffect } from 'react'
import { PCFShadowMap, WebGPURenderer, type WebGPURendererParameters } from 'three/webgpu'

type Settable = 'toneMapping' | 'toneMappingExposure' | 'outputColorSpace' | 'sortObjects' | 'autoClear'

export type RendererOptions = WebGPURendererParameters & Partial<Pick<WebGPURenderer, Settable>>

/** Fields of a renderer that only its constructor may set. */
const FIXED = ['alpha', 'depth', 'stencil', 'samples', 'logarithmicDepthBuffer', 'reversedDepthBuffer']

const NO_SHADOWS = { enabled: false, type: PCFShadowMap }

/** For `true` and `false` alike R3F 9 chooses soft shadows, which this renderer has dropped and warns of. */
export function shadowsFor(shadows: CanvasProps['shadows']): CanvasProps['shadows'] {
  if (typeof shadows !== 'boolean') return shadows
  return shadows ? 'percentage' : NO_SHADOWS
}

/** Whether `gl` is neither a renderer nor a function that makes one. */
export function isSettings(gl: object): gl is RendererOptions {
  return typeof gl !== 'function' && !('render' in gl)
}

export function createRenderer(defaults: object, settings: RendererOptions): Promise<WebGPURenderer> {
  return new WebGPURenderer({ ...defaults, ...settings }).init()
}

/** Keeps the renderer's fields in step with the settings. */
export function RendererSettings({ settings }: { settings: RendererOptions }): null {
  const renderer = useThree((state) => state.gl)
  useLayoutEffect(() => {
    const fields = Object.entries(settings).filter(([name]) => name in renderer && !FIXED.includes(name))
    applyProps(renderer, Object.fromEntries(fields))
  }, [renderer, settings])
  return null
}
