/** Why an object is not hit, in the order in which they are looked for. */
const MISS_REASONS = [
  'not-in-scene',
  'hidden',
  'layers',
  'disabled',
  'filtered',
  'out-of-range',
  'clipped',
  'back-face',
  'transparent',
  'too-deep',
  'missed',
] as const

type MissReason = (typeof MISS_REASONS)[number]

export type PickReason = 'hit' | MissReason

export interface Explanation {
  hit: boolean
  reason: PickReason
  /** For a developer: it names the object or the ancestor at fault, and the cure. Its wording may change. */
  message: string
}

export function miss(reason: MissReason, message: string): Explanation {
  return { hit: false, reason, message }
}

/** How many obstacles come before this one. */
export function progressOf({ reason }: Explanation): number {
  return reason === 'hit' ? Infinity : MISS_REASONS.indexOf(reason)
}
