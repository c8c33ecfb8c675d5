import { Canvas as PlainCanvas, type CanvasProps } from '@react-three/fiber'
import { use, type ReactElement } from 'react'
import { WebGPURenderer } from 'three/webgpu'
import { RendererContext } from './switchable.tsx'

export function Canvas(props: CanvasProps): ReactElement {
  const forceWebGL = use(RendererContext) === 'fallback'
  const createRenderer = (defaults: object): Promise<WebGPURenderer> =>
    new WebGPURenderer({ ...defaults, forceWebGL }).init()
  return <PlainCanvas {...props} gl={createRenderer} />
}
