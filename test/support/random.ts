import { MathUtils } from 'three'

/** Numbers from 0 up to 1 that depend on the seed alone, however calls to several streams interleave. */
export function seeded(seed: number): () => number {
  let calls = 0
  return () => MathUtils.seededRandom(Math.imul(seed + 1, 0x9e3779b1) + Math.imul(calls++, 0x6d2b79f5))
}
