import { Deadline } from '../tasks/Deadline.ts'
import type { Steps } from '../tasks/steps.ts'
import type { LiveIndex } from './LiveIndex.ts'
import type { Planes } from './Planes.ts'

/** Items that are scanned between two chances to pause: about a millisecond's worth. */
const STRETCH = 1 << 15
/** A search that has a deadline leaves the building of trees to the background, so that its task stays short. */
const ENDLESS = /* @__PURE__ */ new Deadline(Infinity)

/** Whether a search of the index would be a scan that is worth a pause. */
export function needsLongScan(index: LiveIndex): boolean {
  return index.count > STRETCH && !index.currentTree(true)
}

/** As `index.touched`, with pauses in a long scan. `planes` must stay as they are meanwhile. */
export function* touchedInSlices(index: LiveIndex, planes: Planes, start: number): Steps<Uint32Array> {
  if (!needsLongScan(index)) return index.touched(planes, start, ENDLESS)
  const found: number[] = []
  const take = (item: number): void => void found.push(item)
  for (let from = start; from < index.count; from += STRETCH) {
    index.scan(planes, from, Math.min(from + STRETCH, index.count), take)
    yield
  }
  return new Uint32Array(found)
}
