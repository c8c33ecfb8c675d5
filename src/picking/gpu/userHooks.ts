// Users set uniforms in `onBeforeRender`, so a pick must call it. It must not let the hook draw or clear.
import { BatchedMesh, Material, Object3D, type Vector4, type WebGLRenderer } from 'three'
import type { Draw } from '../draw.ts'
import type { Eye } from '../View.ts'
import { withFields } from './rendererState.ts'

type Moment = 'onBeforeRender' | 'onAfterRender'

/** The buffers that the hooks asked to clear. */
interface Cleared {
  depth: boolean
  stencil: boolean
}

const NOTHING_CLEARED: Cleared = { depth: false, stencil: false }

/** BatchedMesh's own only lists its members, which the pick does itself. */
function ownHook(owner: Object3D | Material, when: Moment): (() => void) | undefined {
  const hook = Reflect.get(owner, when) as (() => void) | undefined
  const isDefault = [Object3D, BatchedMesh, Material].some(
    ({ prototype }) => Reflect.get(prototype, when) === hook,
  )
  return isDefault ? undefined : hook
}

export function hasHooks({ object, material }: Draw): boolean {
  return !!(
    ownHook(object, 'onBeforeRender') ??
    ownHook(object, 'onAfterRender') ??
    ownHook(material, 'onBeforeRender')
  )
}

/** Calls the object's hook and the material's, with the real scene, camera and viewport. */
export function forwardHooks(
  renderer: WebGLRenderer,
  scene: Object3D,
  { camera, viewport: { x, y, width, height }, pixelRatio }: Eye,
  { object, geometry, material, part, groups }: Draw,
  when: Moment,
  drawnGroup: unknown,
): Cleared {
  const ofObject = part ? undefined : ownHook(object, when)
  const ofMaterial = when === 'onBeforeRender' ? ownHook(material, when) : undefined
  if (!ofObject && !ofMaterial) return NOTHING_CLEARED

  const cleared = { ...NOTHING_CLEARED }
  const nothing = (): void => {}
  const muted = {
    render: nothing,
    renderBufferDirect: nothing,
    setRenderTarget: nothing,
    copyFramebufferToTexture: nothing,
    clear: (color = true, depth = true, stencil = true): void => {
      // A hook that clears the colour too, as a mirror does, means a target of its own.
      cleared.depth ||= depth && !color
      cleared.stencil ||= stencil && !color
    },
    getCurrentViewport: (target: Vector4) => target.set(x, y, width, height),
    getViewport: (target: Vector4) => target.set(x, y, width, height).divideScalar(pixelRatio),
  }
  const group = drawnGroup ?? groups?.[0] ?? null
  withFields(renderer, muted, () => {
    if (ofObject) Reflect.apply(ofObject, object, [renderer, scene, camera, geometry, material, group])
    if (ofMaterial) Reflect.apply(ofMaterial, material, [renderer, scene, camera, geometry, object, group])
  })
  return cleared
}
