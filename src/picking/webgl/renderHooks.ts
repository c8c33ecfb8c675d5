// Users set uniforms in `onBeforeRender`, so a pick must call it. It must not let the hook draw or clear.
import type { GeometryGroup, Object3D, Vector4, WebGLRenderer } from 'three'
import { ownHook, type RenderHook } from '../../scene/drawn.ts'
import { partOf } from '../../units/part.ts'
import type { Draw } from '../candidates/Draw.ts'
import { withLoans, type Loan } from '../../scene/withFields.ts'
import { pictureFrameOf } from '../../webgl/rendererState.ts'
import type { View } from '../view/View.ts'

/** What a hook may ask about the view that it is drawn in. */
export interface HookView extends Pick<View, 'camera' | 'viewport' | 'pixelRatio'> {
  /** What `getViewport` gives. Default: `viewport` in CSS pixels, which it is not for an eye or a scaled target. */
  canvasViewport?: Vector4
}

/** The buffers that the hooks asked to clear. */
export interface Cleared {
  depth: boolean
  stencil: boolean
}

const NOTHING_CLEARED: Cleared = { depth: false, stencil: false }

export function hasHooks({ object, material }: Draw): boolean {
  const ofObject = !partOf(object) && (ownHook(object, 'onBeforeRender') ?? ownHook(object, 'onAfterRender'))
  return Boolean(ofObject || ownHook(material, 'onBeforeRender'))
}

/** Calls the object's hook and the material's, with the real scene, camera and viewport. */
export function callHooks(
  renderer: WebGLRenderer,
  scene: Object3D,
  { camera, viewport: { x, y, width, height }, pixelRatio, canvasViewport }: HookView,
  { object, kind, geometry, material }: Draw,
  name: RenderHook,
  group: GeometryGroup | null,
): Cleared {
  const ofObject = partOf(object) ? undefined : ownHook(object, name)
  const ofMaterial = name === 'onBeforeRender' ? ownHook(material, name) : undefined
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
    getViewport: (target: Vector4) =>
      canvasViewport ? target.copy(canvasViewport) : target.set(x, y, width, height).divideScalar(pixelRatio),
  }
  const loans: Loan[] = [
    [renderer, muted],
    // A hook that works once a frame has done so for this one.
    [renderer.info.render, { frame: pictureFrameOf(renderer) }],
    [object, kind.quietFields?.(object) ?? {}],
  ]
  withLoans(loans, () => {
    if (ofObject) Reflect.apply(ofObject, object, [renderer, scene, camera, geometry, material, group])
    if (ofMaterial) Reflect.apply(ofMaterial, material, [renderer, scene, camera, geometry, object, group])
  })
  return cleared
}
