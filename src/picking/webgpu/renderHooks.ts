// Apps set uniforms in an object's `onBeforeRender`, so a pick must call it. It must not let the hook draw or compute.
// This renderer never calls a material's hook.
import type { Camera, GeometryGroup, Object3D } from 'three'
import type { WebGPURenderer } from 'three/webgpu'
import { ownHook, type RenderHook } from '../../scene/drawn.ts'
import { withFields } from '../../scene/withFields.ts'
import { partOf } from '../../units/part.ts'
import { glOf } from '../../webgpu/threeInternals.ts'
import type { Draw } from '../candidates/Draw.ts'

/** The buffers that a hook asked to clear. */
export interface Cleared {
  depth: boolean
  stencil: boolean
}

const nothing = (): void => {}

export function callHook(
  renderer: WebGPURenderer,
  scene: Object3D,
  camera: Camera,
  { object, geometry, material }: Draw,
  name: RenderHook,
  group: GeometryGroup | null,
): Cleared {
  const cleared = { depth: false, stencil: false }
  const hook = partOf(object) ? undefined : ownHook(object, name)
  if (!hook) return cleared
  const clear = (color = true, depth = true, stencil = true): void => {
    // A hook that clears the colour too, as a mirror does, means a target of its own. On WebGPU, a clear is sent
    // ahead of the pass that it interrupts, so it does nothing to the picture.
    if (color || !glOf(renderer)) return
    cleared.depth ||= depth
    cleared.stencil ||= stencil
  }
  withFields(renderer, { render: nothing, compute: nothing, setRenderTarget: nothing, clear }, () =>
    Reflect.apply(hook, object, [renderer, scene, camera, geometry, material, group]),
  )
  return cleared
}
