// Borrowing the user's renderer, and handing it back as it was.
import type { WebGLRenderer } from 'three'

/** Counts down, away from the numbers of real frames. */
let lastFrame = 0

export function withFields<T>(owner: object, fields: object, work: () => T): T {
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
