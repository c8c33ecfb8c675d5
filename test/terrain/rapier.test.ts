import { ColliderDesc, init, Ray, RigidBodyDesc, World } from '@dimforge/rapier3d-compat'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createTerrain } from 'pickable-scene/core'
import { beforeAll, expect, test } from 'vitest'
import { examplesIn, PAGES } from '../docs/pages.ts'
import { seeded } from '../support/random.ts'
import { grid, randomHills } from './grounds.ts'

const RAPIER = '@dimforge/rapier3d-compat'
let addGround

/** The recipe under test is the text of the manual. */
beforeAll(async () => {
  await init()
  const { code } = examplesIn(PAGES['docs/terrain-editing.md']).find((example) =>
    example.code.includes(RAPIER),
  )
  const folder = mkdtempSync(join(tmpdir(), 'recipe-'))
  writeFileSync(join(folder, 'recipe.ts'), code.replace(RAPIER, import.meta.resolve(RAPIER)))
  ;({ addGround } = await import(join(folder, 'recipe.ts')))
  rmSync(folder, { recursive: true })
})

function dropBall(world, x, y, z) {
  const ball = world.createRigidBody(RigidBodyDesc.dynamic().setTranslation(x, y, z))
  world.createCollider(ColliderDesc.ball(0.5), ball)
  return () => {
    for (let step = 0; step < 400; step++) world.step()
    return ball.translation().y - 0.5
  }
}

test('a ball rests on new ground, follows it down, and falls through a hole', async () => {
  const terrain = await createTerrain({ heightmap: grid(150, 100, () => 0), size: [75, 80] })
  const world = new World({ x: 0, y: -9.81, z: 0 })
  addGround(world, terrain)
  const hill = terrain.sculpt({ x: 10, z: -15, radius: 8, mode: 'raise', amount: 5 })
  const restingAltitude = dropBall(world, 10, 8, -15)
  expect(restingAltitude()).toBeCloseTo(5, 1)
  hill.undo()
  expect(restingAltitude()).toBeCloseTo(0, 1)
  terrain.cut({ x: 10, z: -15, radius: 8 })
  expect(restingAltitude()).toBeLessThan(-20)
})

test('after edits, also on the borders of chunks, Rapier has the same triangles', async () => {
  const random = seeded(1)
  const terrain = await createTerrain({ heightmap: randomHills(1, 150, 100, { rough: 0.3 }), size: [75, 80] })
  const world = new World({ x: 0, y: -9.81, z: 0 })
  const removeGround = addGround(world, terrain)
  for (const column of [0, 64, 128, 149]) {
    terrain.setHeights({ column, row: 0, width: 1, height: 100, data: Array(100).fill(15) })
  }
  terrain.sculpt({ x: -20, z: 0, to: [30, 20], radius: 9, mode: 'lower', amount: 3 })
  world.step()
  for (let i = 0; i < 1000; i++) {
    const [x, z] = [(random() - 0.5) * 75, (random() - 0.5) * 80]
    const { timeOfImpact } = world.castRay(new Ray({ x, y: 50, z }, { x: 0, y: -1, z: 0 }), 100, true)
    expect(50 - timeOfImpact).toBeCloseTo(terrain.heightAt(x, z), 2)
  }
  removeGround()
  expect(world.colliders.len()).toBe(0)
})
