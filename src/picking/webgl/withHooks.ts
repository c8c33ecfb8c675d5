import type { GeometryGroup, Matrix4, Object3D, WebGLRenderer } from 'three'
import type { Draw } from '../candidates/Draw.ts'
import { callHooks, hasHooks, type Cleared, type HookView } from './renderHooks.ts'

interface HookedDraw {
  renderer: WebGLRenderer
  /** The user's scene. */
  root: Object3D
  eye: HookView
  draw: Draw
  group: GeometryGroup | null
  /** Gets what each hook asked to clear. Default: nothing is cleared. */
  onClear?: (cleared: Cleared) => void
}

/** Runs `work` between the draw's render hooks. It gets the world matrix to draw with, which a hook may have set. */
export function withHooks(
  { renderer, root, eye, draw, group, onClear }: HookedDraw,
  work: (matrixWorld: Matrix4, clearsDepth: boolean) => void,
): void {
  if (!hasHooks(draw)) return work(draw.matrixWorld, false)
  const before = draw.object.matrixWorld.clone()
  const clearedBefore = callHooks(renderer, root, eye, draw, 'onBeforeRender', group)
  onClear?.(clearedBefore)
  try {
    const { matrixWorld } = draw.object
    work(matrixWorld.equals(before) ? draw.matrixWorld : matrixWorld, clearedBefore.depth)
  } finally {
    const clearedAfter = callHooks(renderer, root, eye, draw, 'onAfterRender', group)
    onClear?.(clearedAfter)
  }
}

/** Runs `compile` as the material will be when it is drawn: a hook may change its shaders for that long. */
export function compileWithHooks(hooked: Omit<HookedDraw, 'group'>, compile: () => void): void {
  try {
    withHooks({ ...hooked, group: hooked.draw.groups?.[0] ?? null }, compile)
  } catch {
    // Its draw will throw again, and be dealt with then.
  }
}
