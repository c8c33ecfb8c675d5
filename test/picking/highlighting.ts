import { onTestFinished } from 'vitest'
import { createHighlightWith } from '../../src/picking/highlight/createHighlight.ts'
import { createWebGLBackend } from '../../src/picking/webgl/index.ts'
import { range } from '../support/rig.ts'

/** A red highlight in the rig's scene, freed when the test ends. */
export function addHighlight({ renderer, scene, camera }, options = {}) {
  const highlight = createHighlightWith(createWebGLBackend, {
    renderer,
    scene,
    camera,
    color: 'red',
    ...options,
  })
  onTestFinished(() => highlight.dispose())
  return highlight
}

/** The numbers of the pixels in which two frames differ. */
export function differing(a, b) {
  const [before, after] = [a, b].map(({ buffer }) => new Uint32Array(buffer))
  return range(before.length).filter((at) => before[at] !== after[at])
}

/** The pixels that marking `of` changes. It stays marked. */
export function tinted(rig, highlight, of) {
  highlight.set({ of: null })
  const plain = rig.frame()
  highlight.set({ of })
  return differing(plain, rig.frame())
}

/** The pixels of one of `drawEachUnit`'s pictures. */
export const drawnPixels = ({ depths }) => range(depths.length).filter((at) => !isNaN(depths[at]))

/** The pixels of a frame that lean to red. */
export const reddish = (frame) => range(frame.length / 4).filter((at) => frame[4 * at] > frame[4 * at + 1])
