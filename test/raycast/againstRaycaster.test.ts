import { Raycaster } from 'three'
import { expect, test } from 'vitest'
import { raycastAll, raycastAny, raycastNearest } from '../../src/core.ts'
import { prepareIndexes } from '../../src/scene/prepareIndexes.ts'
import { widenBounds, sceneMaker } from '../spatial/randomScene.ts'
import { seeded } from '../support/random.ts'
import { expectSameHits } from './sameHits.ts'

const seeds = Array.from({ length: Number(process.env.SEEDS ?? 8) }, (_, seed) => seed)

test.each(seeds)('all, nearest and any agree with the Raycaster through edits, seed %i', async (seed) => {
  const random = seeded(seed)
  const { scene, edit, vector, between } = sceneMaker(random)
  const root = scene()
  let hits = 0
  for (let round = 0; round < 6; round++) {
    // Other rounds start on scans, and get their trees part of the way through.
    if (random() < 0.3) await prepareIndexes(root)
    for (let ray = 0; ray < 12; ray++) {
      const origin = vector(8)
      const raycaster = new Raycaster(origin, vector(3).sub(origin).normalize())
      if (random() < 0.3) Object.assign(raycaster, { near: between(0, 8), far: between(8, 14) })
      raycaster.params.Line.threshold = between(0, 0.1)
      raycaster.params.Points.threshold = between(0, 0.4)

      const all = raycastAll(raycaster, root)
      widenBounds(root)
      expectSameHits(all, raycaster.intersectObject(root))
      expect(raycastAny(raycaster, root)).toBe(all.length > 0)
      const nearest = raycastNearest(raycaster, root)
      expectSameHits(nearest ? [nearest] : [], all.slice(0, 1))
      hits += all.length
    }
    edit(root)
  }
  expect(hits).toBeGreaterThan(30)
})
