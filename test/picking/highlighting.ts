import { onTestFinished } from 'vitest'
import { createHighlight } from 'pickable-scene/core'
import { range } from '../support/rig.ts'

/** A red highlight in the rig's scene, freed when the test ends. */
export function addHighlight({ renderer, scene, camera }, options = {}) {
  const highlight = createHighlight({ renderer, scene, camera, color: 'red', ...options })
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

/** By brute force: the pixels outside a silhouette that lie less than `reach` from it. */
export function around(silhouette, reach, { width, height }) {
  const inside = new Set(silhouette)
  const offsets = range(2 * Math.ceil(reach) + 1).map((by) => by - Math.ceil(reach))
  const isInside = (x, y) => x >= 0 && x < width && inside.has(y * width + x)
  return range(width * height).filter((at) => {
    const [x, y] = [at % width, Math.floor(at / width)]
    const isNear = (dx) => offsets.some((dy) => Math.hypot(dx, dy) < reach && isInside(x + dx, y + dy))
    return !inside.has(at) && offsets.some(isNear)
  })
}
