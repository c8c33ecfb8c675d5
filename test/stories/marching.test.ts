import { createTerrain } from 'pickable-scene/core'
import { Vector2 } from 'three'
import { expect, test } from 'vitest'
import { advance, placesAround, startMarch } from '../../stories/strategy/marching.ts'
import { createValley, GROUND } from '../../stories/strategy/valley.ts'

const terrain = await createTerrain({ heightmap: createValley(), ...GROUND })

test.each([
  ['across the lake', 4, -100],
  ['into the lake', 4, -40],
  ['to a corner of the map', 199, 199],
])('soldiers of the strategy map who are sent %s arrive, and stay on dry land', (_, x, z) => {
  const goals = placesAround(terrain, new Vector2(x, z), 100)
  expect(goals).toHaveLength(100)
  for (const [i, goal] of goals.entries()) {
    const place = new Vector2(i - 50, 40)
    const march = startMarch(place, goal)
    let lowest = Infinity
    while (advance(terrain, place, march, 0.5)) lowest = Math.min(lowest, terrain.heightAt(...place))
    expect(lowest).toBeGreaterThan(0)
    expect(place).toEqual(goal)
  }
})
