// Borrowing the user's renderer, and handing it back as it was.
import { Color, type WebGLRenderer } from 'three'
import { withFields } from '../scene/withFields.ts'
import { isStateStale } from './threeInternals.ts'

/** Counts down, away from the numbers of real frames. */
let lastFrame = 0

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
  const runFrom = (at: number): T =>
    at < settings.length ? withFields(...settings[at], () => runFrom(at + 1)) : work()
  return runFrom(0)
}

/** Puts the context in its default state, which is what each user of a shared one expects to find, and tells three. */
function resetContext(renderer: WebGLRenderer): void {
  const { depth } = renderer.state.buffers
  const isReversed = depth.getReversed()
  renderer.resetState()
  // The reset leaves out the depth range, which maps set, and forgets the other two.
  renderer.getContext().depthRange(0, 1)
  depth.setReversed(isReversed)
  renderer.setClearColor(renderer.getClearColor(new Color()), renderer.getClearAlpha())
}

/** As `borrow`, for work between frames that binds targets of its own. A map may have used the context meanwhile. */
export function borrowOffscreen<T>(renderer: WebGLRenderer, work: () => T): T {
  const bound = [
    renderer.getRenderTarget(),
    renderer.getActiveCubeFace(),
    renderer.getActiveMipmapLevel(),
  ] as const
  const isShared = isStateStale(renderer)
  if (isShared) resetContext(renderer)
  try {
    return borrow(renderer, work)
  } finally {
    if (isShared) resetContext(renderer)
    if (!isShared || bound[0]) renderer.setRenderTarget(...bound)
  }
}
