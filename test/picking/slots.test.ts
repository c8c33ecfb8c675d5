import * as THREE from 'three'
import { expect, test } from 'vitest'
import { createDraws } from '../../src/picking/candidates/Draw.ts'
import { Numbering } from '../../src/picking/samples/Numbering.ts'
import { planTile } from '../../src/picking/samples/planTile.ts'
import { basic, cloud, instances, quad, range } from '../support/rig.ts'

const drawOf = (object, pickable = true) =>
  createDraws(object, object.material, {}, { groupOrder: 0, hitArea: false, pickable })[0]
const crowd = (count, material) => drawOf(instances('crowd', count, () => [0, 0, 0], material))
const plan = (draws, depth, cell = 1) => planTile(new Numbering(draws, false), depth, cell, cell)

test('each piece has one id, which leads back to it', () => {
  const dots = cloud(
    'dots',
    range(3).map((x) => [x, 0, 0]),
    new THREE.PointsMaterial(),
  )
  const numbering = new Numbering(
    [crowd(2), drawOf(quad('mask'), false), drawOf(dots), drawOf(quad('last'))],
    false,
  )
  const pieces = range(numbering.end - 1).map((at) => numbering.pieceOf(at + 1))
  expect(pieces.map(({ draw, ordinal, vertex }) => `${draw.object.name} ${ordinal} ${vertex}`)).toEqual([
    'crowd 0 0',
    'crowd 1 0',
    'dots 0 0',
    'dots 0 1',
    'dots 0 2',
    'last 0 0',
  ])
})

test('candidates that fit are dealt a slot each, and need one pass', () => {
  expect(plan([crowd(10_000)], 10)).toMatchObject({ dealt: true, slots: 10_000, passes: 1, enough: 1 })
})

test('more than fit are hashed, with two passes to a readback; depth 1 needs one', () => {
  expect(plan([crowd(20_000)], 10)).toMatchObject({ dealt: false, passes: 2, enough: Infinity })
  expect(plan([crowd(20_000)], 1)).toMatchObject({ passes: 1, enough: 1 })
})

test('stencil users share a slot, so each may need a pass', () => {
  expect(plan([crowd(5, basic({ stencilWrite: true })), crowd(50)], 10)).toMatchObject({
    passes: 5,
    enough: 5,
  })
})

test.each([1, 7, 65, 193])('a tile of %i px cells has room for its slots, and stays small', (cell) => {
  for (const depth of [1, 10, 1024]) {
    const { slots, width, height } = plan([crowd(20_000)], depth, cell)
    expect(width * height).toBeGreaterThanOrEqual(slots * cell * cell)
    expect(Math.max(width, height)).toBeLessThanOrEqual(1024)
  }
})
