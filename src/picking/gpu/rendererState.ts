// Borrowing the user's renderer, and handing it back as it was.
import type { Vector4, WebGLRenderer } from 'three'
import type { View } from '../View.ts'

/** Counts down, away from the numbers of real frames. */
let lastFrame = 0

function withFields<T>(owner: object, fields: object, work: () => T): T {
  const saved = Object.keys(fields).map((name): [string, unknown] => [name, Reflect.get(owner, name)])
  Object.assign(owner, fields)
  try {
    return work()
  } finally {
    Object.assign(owner, Object.fromEntries(saved))
  }
}

/** Runs `work` with a renderer that draws just what it is given, and counts none of it. */
export function borrow<T>(renderer: WebGLRenderer, work: () => T): T {
  const { info, shadowMap, xr } = renderer
  // three uploads buffers once for each frame number. One that a later frame would use must not be spent here.
  const counts = { ...info.render, frame: (lastFrame -= 4096) }
  const settings: [object, object][] = [
    [renderer, { autoClear: false, sortObjects: false }],
    [shadowMap, { autoUpdate: false, needsUpdate: false }],
    [xr, { enabled: false }],
    [info, { autoReset: false }],
    [info.render, counts],
  ]
  return settings.reduce(
    (inner, [owner, fields]) =>
      () =>
        withFields(owner, fields, inner),
    work,
  )()
}

/** As `borrow`, for work that binds targets of its own. */
export function borrowOffscreen<T>(renderer: WebGLRenderer, work: () => T): T {
  const bound = [
    renderer.getRenderTarget(),
    renderer.getActiveCubeFace(),
    renderer.getActiveMipmapLevel(),
  ] as const
  try {
    return borrow(renderer, work)
  } finally {
    renderer.setRenderTarget(...bound)
  }
}

export interface HookEffects {
  clearedDepth: boolean
  clearedStencil: boolean
}

/**
 * Runs a user's render hook for the uniforms it sets. It sees the picture's viewport, and cannot draw, as a
 * mirror would, or clear.
 */
export function runHook(renderer: WebGLRenderer, view: View, hook: () => void): HookEffects {
  const effects = { clearedDepth: false, clearedStencil: false }
  const { x, y, width, height } = view.viewport
  const nothing = (): void => {}
  const muted = {
    render: nothing,
    renderBufferDirect: nothing,
    setRenderTarget: nothing,
    copyFramebufferToTexture: nothing,
    clear: (color = true, depth = true, stencil = true): void => {
      // A hook that clears the colour too means a target of its own.
      effects.clearedDepth ||= depth && !color
      effects.clearedStencil ||= stencil && !color
    },
    getCurrentViewport: (target: Vector4) => target.set(x, y, width, height),
    getViewport: (target: Vector4) => target.set(x, y, width, height).divideScalar(view.pixelRatio),
  }
  withFields(renderer, muted, hook)
  return effects
}
