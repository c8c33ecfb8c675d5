import { PointsMaterial } from 'three'
import { expect, test } from 'vitest'
import { interpolateAttribute } from '../../src/core.ts'
import { seeded } from '../support/random.ts'
import { cloud, createRig, label, range } from '../support/rig.ts'
import { drawables, sceneMaker } from './randomScene.ts'

/** A material with a hook may move its vertices anywhere, so the picker draws all of its objects whole. */
function defeatCulling(root) {
  for (const object of drawables(root)) {
    for (const material of [object.material].flat()) material.onBeforeCompile = () => {}
  }
}

const distances = ({ hits }) => Object.fromEntries(hits.map((hit) => [label(hit), hit.distance]))

test.each([1, 2, 3])('culled picks equal unculled ones through edits, seed %i', async (seed) => {
  // Two equal scenes that get the same edits.
  const [culled, whole] = [0, 1].map(() => {
    const maker = sceneMaker(seeded(seed))
    const rig = createRig()
    const root = rig.scene.add(maker.scene())
    drawables(root).forEach((object, at) => {
      Object.assign(object, { name: `${object.type} ${at}`, frustumCulled: false })
      if (object.isPoints)
        Object.assign(object.material, seed === 1 ? { size: 0.5 } : { size: 4, sizeAttenuation: false })
    })
    return { maker, rig, root }
  })
  defeatCulling(whole.root)
  const random = seeded(seed + 50)
  const totals = { hits: 0, culled: 0, whole: 0 }
  for (let round = 0; round < 3; round++) {
    if (round === 1) await culled.rig.picker.prepare()
    for (const { rig } of [culled, whole]) rig.render()
    for (let pick = 0; pick < 12; pick++) {
      const request = { x: 18 + 60 * random(), y: 10 + 52 * random(), depth: 200, radius: pick % 4 ? 0 : 3 }
      const [ours, theirs] = [culled, whole].map(({ rig }) => rig.picker.pickSync(request))
      expect(ours.hits.map(label).sort()).toEqual(theirs.hits.map(label).sort())
      // A hooked material's depth is the rasterizer's, whose vertices snap to a grid. A pixel is 0.1 wide.
      for (const hit of ours.hits)
        expect(Math.abs(hit.distance - distances(theirs)[label(hit)])).toBeLessThan(0.1)
      totals.hits += ours.hits.length
      totals.culled += ours.stats.candidates
      totals.whole += theirs.stats.candidates
      const onCpu = culled.rig.picker.pickSync({ ...request, radius: 0, engine: 'cpu' })
      for (const hit of [...ours.hits, ...onCpu.hits].filter(({ uv }) => uv)) {
        expect(interpolateAttribute(hit, 'uv').distanceTo(hit.uv)).toBeLessThan(1e-6)
      }
    }
    for (const { maker, root } of [culled, whole]) maker.edit(root)
  }
  expect(totals.hits).toBeGreaterThan(30)
  expect(totals.culled).toBeLessThan(totals.whole / 3)
})

test('each point is a candidate, whether it survives culling or cannot be culled', () => {
  const rig = createRig()
  const row = range(5).map((at) => [2 * at, 0, 0])
  rig.add(cloud('row', row, new PointsMaterial({ size: 2, sizeAttenuation: false })))
  const candidates = () => rig.picker.pickSync(rig.centre).stats.candidates
  expect(candidates()).toBe(1)
  defeatCulling(rig.scene)
  expect(candidates()).toBe(5)
})
