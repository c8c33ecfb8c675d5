import { PickableScene as SceneOnWebGPU, type PickableSceneProps } from 'pickable-scene/webgpu'
import { use, type ReactElement } from 'react'
import { RendererContext } from './switchable.tsx'

export { Picking, SplatTerrain, TiledTerrain } from 'pickable-scene/webgpu'

export function PickableScene({ gl, ...props }: PickableSceneProps): ReactElement {
  const forceWebGL = use(RendererContext) === 'fallback'
  return <SceneOnWebGPU {...props} gl={{ ...(gl as object), forceWebGL }} />
}
