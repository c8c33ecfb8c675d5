import { createTerrain, scatter } from 'pickable-scene/core'
import { Group } from 'three'
import { expect, test } from 'vitest'
import { Grove } from '../../src/terrain/scatter/Grove.ts'
import { Planting } from '../../src/terrain/scatter/Planting.ts'
import { plotOf } from '../../src/terrain/scatter/Plot.ts'
import { seeded } from '../support/random.ts'
import { randomEdit } from './edits.ts'
import { expectRefusal, grid, randomHills, randomRules } from './grounds.ts'

const level = (width, height) => createTerrain({ heightmap: grid(width, height, () => 3) })
const listOf = (points) => points.map(({ x, y, z }) => `${x} ${y} ${z}`).toSorted()

test.each([0, 1, -7])(
  'points keep their spacing, fill the ground evenly, and lie on it, seed %i',
  async (seed) => {
    const terrain = await createTerrain({ heightmap: randomHills(1, 121, 61) })
    const points = scatter(terrain, { spacing: 0.7, seed }).toSorted((a, b) => a.x - b.x)
    let nearest = Infinity
    for (const [i, { x, z }] of points.entries()) {
      for (let j = i + 1; j < points.length && points[j].x - x < 0.7; j++) {
        nearest = Math.min(nearest, Math.hypot(points[j].x - x, points[j].z - z))
      }
    }
    expect(nearest).toBeGreaterThanOrEqual(0.7)
    expect(points.filter(({ x, y, z }) => y !== terrain.heightAt(x, z))).toEqual([])
    for (let west = -60; west < 60; west += 10) {
      const strip = points.filter(({ x }) => x >= west && x < west + 10)
      expect((strip.length * 0.7 ** 2) / (10 * 60)).toBeCloseTo(0.58, 1)
    }
  },
)

test('a seed gives the same points on ground of any size, and another seed gives others', async () => {
  const [small, large] = [await level(38, 24), await level(301, 201)]
  const points = listOf(scatter(small, { spacing: 1.3, seed: 5 }))
  const within = ({ x, z }) => Math.abs(x) <= 18.5 && Math.abs(z) <= 11.5
  expect(listOf(scatter(large, { spacing: 1.3, seed: 5 }).filter(within))).toEqual(points)
  expect(listOf(scatter(small, { spacing: 1.3, seed: 6 })).filter((point) => points.includes(point))).toEqual(
    [],
  )
})

test('where is a chance, and holes get no points', async () => {
  const terrain = await level(101, 101)
  const count = (where) => scatter(terrain, { spacing: 1, where }).length
  expect([count(() => 0), count(() => NaN), count(() => 1)]).toEqual([0, 0, count()])
  expect(count(() => 0.25) / count()).toBeCloseTo(0.25, 1)
  terrain.cut({ x: 0, z: 0, radius: 20 })
  expect(scatter(terrain, { spacing: 1 }).filter(({ x, z }) => Math.hypot(x, z) < 19)).toEqual([])
})

test.each([1, 2, 3])('a planting that follows edits equals a fresh scatter, seed %i', async (seed) => {
  const random = seeded(seed)
  const heightmap = randomHills(seed, 70, 50)
  const terrain = await createTerrain({ heightmap, biomeBlend: 6, ...randomRules(seed, -8, 8) })
  const where = ({ slope, weights, biomeWeights }) =>
    slope / 150 + (weights.t0 ?? 0) + (biomeWeights[1] ?? 0) / 2
  const options = { spacing: 1.5, seed, where }
  const plot = plotOf(terrain)
  const planting = new Planting(plot)
  planting.replantAll(options)
  plot.watch((area) => (area ? planting.replant(area, options) : planting.replantAll(options)))
  for (let step = 0; step < 15; step++) {
    const edit = randomEdit(terrain, random)
    if (step % 5 === 4) edit.undo()
    if (step === 7) await terrain.update({ size: [80, 40] })
    if (step === 11) terrain.database.setRules(0, { altitude: [{ texture: 't0' }] })
    await terrain.settled()
    expect(listOf(planting.plants)).toEqual(listOf(scatter(terrain, options)))
  }
})

test.each([
  [{ sizes: [2] }, /sizes must be \[least, most\]/],
  [{ sizes: [1, NaN] }, /sizes\[1\]/],
  [{ turn: 90 }, /turn/],
])('copies with %o are refused', async (pose, message) => {
  const plot = plotOf(await level(9, 9))
  const grove = new Grove(plot, new Group(), new Group(), () => ({ spacing: 1, ...pose }))
  await expectRefusal(() => grove.replant(), 'invalid-option', message)
})

test('bad options are refused', async () => {
  const terrain = await level(101, 101)
  await expectRefusal(() => scatter(terrain, { spacing: 0 }), 'invalid-option', /spacing/)
  await expectRefusal(() => scatter(terrain, { spacing: 1, seed: 0.5 }), 'invalid-option', /seed/)
  await expectRefusal(() => scatter(terrain, { spacing: 1, where: 1 }), 'invalid-option', /where/)
  await expectRefusal(() => scatter(terrain, { spacing: 0.001 }), 'too-large', /Widen/)
})
