// Borrowing the user's renderer, and handing it back as it was.
import { Color, type WebGLRenderer } from 'three'
import { withLoans, type Loan } from '../scene/withFields.ts'
import { isStateStale } from './threeInternals.ts'

/** Counts down, away from the numbers of real frames. */
let lastFrame = 0
const pictureFrames = /* @__PURE__ */ new WeakMap<WebGLRenderer, number>()

/** The number of the last real frame, also while the renderer is borrowed. */
export function pictureFrameOf(renderer: WebGLRenderer): number {
  const { frame } = renderer.info.render
  return frame >= 0 ? frame : (pictureFrames.get(renderer) ?? 0)
}

/** Runs `work` with a renderer that draws just what it is given, and counts none of it. */
export function borrow<T>(renderer: WebGLRenderer, work: () => T): T {
  const { info, shadowMap, xr } = renderer
  pictureFrames.set(renderer, pictureFrameOf(renderer))
  // three uploads buffers once for each frame number. One that a later frame would use must not be spent here.
  const counts = { ...info.render, frame: (lastFrame -= 4096) }
  const settings: Loan[] = [
    [renderer, { autoClear: false, sortObjects: false }],
    [shadowMap, { autoUpdate: false, needsUpdate: false }],
    [xr, { enabled: false }],
    [info, { autoReset: false }],
    [info.render, counts],
  ]
  return withLoans(settings, work)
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
