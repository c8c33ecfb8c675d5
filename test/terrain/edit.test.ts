import { createTerrain } from 'pickable-scene/core'
import { Raycaster, Vector3 } from 'three'
import { expect, test, vi } from 'vitest'
import { REMOTE_HOLE } from '../../src/terrain/ground/Heightfield.ts'
import { optionsOf } from '../../src/terrain/readBack.ts'
import { TerrainObject } from '../../src/terrain/TerrainObject.ts'
import { seeded } from '../support/random.ts'
import { editedOptions, randomEdit } from './edits.ts'
import { expectRefusal, grid, randomHills, randomRules } from './grounds.ts'

const textures = { grass: {}, road: {}, snow: {} }
const biomes = { 0: { altitude: [{ texture: 'grass' }] }, 1: { altitude: [{ texture: 'snow' }] } }
const plain = (options = {}) =>
  createTerrain({ heightmap: grid(41, 41, () => 5), textures, biomes, ...options })
const down = (x, z) => new Raycaster(new Vector3(x, 500, z), new Vector3(0, -1, 0))

/** Each grid's bits, as text. */
const bitsOf = (grids) => grids.map((values) => (values ? Buffer.from(values.buffer).toString('base64') : ''))

/** All that drawing reads of the ground. A remote hole's stand-in is never drawn. */
function derivedOf(terrain) {
  const { field, quadtree } = TerrainObject.stateOf(terrain).ground.freeze()
  const drawn = field.heights.map((height, i) => (field.holes?.[i] === REMOTE_HOLE ? NaN : height))
  const holes = field.holes ?? new Uint8Array(drawn.length)
  return [
    field.holeCount,
    ...bitsOf([drawn, holes, ...quadtree.flatMap((level) => [level.ranges, level.errors])]),
  ]
}

test.each([1, 2, 3, 4, 5, 6])(
  'after random edits it equals a fresh terrain, and undo restores every bit, seed %i',
  async (seed) => {
    const random = seeded(seed)
    const heightmap = randomHills(seed, 130 + 9 * seed, 66 + 5 * seed, { holes: seed % 2 ? 0 : 0.02 })
    const given = heightmap.data.slice()
    const terrain = await createTerrain({
      heightmap,
      size: [150, 90],
      biomeBlend: seed % 3 ? 0 : 6,
      ...randomRules(seed, -8, 8),
    })
    const stateOf = () => {
      const { heightmap: heights, biomeMap, paint } = editedOptions(terrain)
      return [bitsOf([heights.data, biomeMap.data]), paint?.data.some(Boolean) ?? false, derivedOf(terrain)]
    }
    const atStart = stateOf()
    const edits = []
    for (let round = 0; round < 3; round++) {
      for (let i = 0; i < 10; i++) edits.push(randomEdit(terrain, random))
      const fresh = await createTerrain(editedOptions(terrain))
      expect(derivedOf(terrain)).toEqual(derivedOf(fresh))
      expect(terrain.getBounds()).toEqual(fresh.getBounds())
      for (let i = 0; i < 25; i++) {
        const [x, z] = [(random() - 0.5) * 150, (random() - 0.5) * 90]
        expect(terrain.sample(x, z)).toEqual(fresh.sample(x, z))
        expect(terrain.heightAt(x, z)).toBe(fresh.sample(x, z)?.altitude ?? null)
        const ray = new Raycaster(new Vector3(z, 25, x), new Vector3(x - z, -25, z - x).normalize())
        const [ours, theirs] = [terrain, fresh].map((each) =>
          ray.intersectObject(each).map((hit) => [hit.distance, hit.terrain.texture]),
        )
        expect(ours).toEqual(theirs)
      }
    }
    const atEnd = stateOf()
    expect(atEnd).not.toEqual(atStart)
    for (const edit of edits.toReversed()) edit.undo()
    expect(stateOf()).toEqual(atStart)
    for (const edit of edits) edit.redo()
    expect(stateOf()).toEqual(atEnd)
    expect(bitsOf([heightmap.data])).toEqual(bitsOf([given]))
  },
)

test('a brush is at full strength out to hardness × radius, and does nothing from radius on', async () => {
  const terrain = await plain({ size: [80, 20] })
  terrain.sculpt({ x: 0, z: 0, radius: 8, mode: 'raise', amount: 2 })
  expect([0, 4, 6, 8].map((x) => terrain.heightAt(x, 0))).toEqual([7, 7, 6, 5])
  expect([4, 6, 8].map((z) => terrain.heightAt(0, z))).toEqual([7, 6, 5])
  terrain.sculpt({ x: 40, z: -10, radius: 3, mode: 'lower', amount: 9, hardness: 1 })
  expect([terrain.heightAt(40, -10), terrain.getBounds().min.y, terrain.getBounds().max.y]).toEqual([
    -4, -4, 7,
  ])
})

test('a sweep touches each sample once, and flatten along a path makes a ramp', async () => {
  const terrain = await plain()
  terrain.sculpt({ x: -10, z: -10, to: [10, -10], radius: 2, mode: 'raise', amount: 1 })
  expect([-10, 0, 10, 12].map((x) => terrain.heightAt(x, -10))).toEqual([6, 6, 6, 5])
  const path = [new Vector3(-10, 0, 5), new Vector3(10, 10, 5), new Vector3(10, 20, 15)]
  terrain.sculpt({ path, radius: 2, mode: 'flatten' })
  expect([terrain.heightAt(-6, 6), terrain.heightAt(4, 5), terrain.heightAt(10, 10)]).toEqual([2, 7, 15])
  terrain.sculpt({ x: 0, z: -10, radius: 4, hardness: 1, mode: 'flatten' })
  terrain.sculpt({ x: -15, z: 15, radius: 2, mode: 'flatten', altitude: 9, amount: 0.25 })
  expect([terrain.heightAt(0, -7), terrain.heightAt(-15, 15)]).toEqual([6, 6])
})

test('smoothing lowers a spike, and leaves a plane as it is at edges and holes', async () => {
  const heightmap = grid(9, 9, (x, z) => (x === 2 && z === 2 ? NaN : 2 * x - z))
  const terrain = await plain({ heightmap })
  terrain.sculpt({ x: 0, z: 0, radius: 99, mode: 'smooth' })
  expect(terrain.getHeights().data).toEqual(heightmap.data)
  terrain.setHeights({ column: 6, row: 6, width: 1, height: 1, data: [6 + 9] })
  terrain.sculpt({ x: 0, z: 0, radius: 99, mode: 'smooth' })
  expect(terrain.getHeights({ column: 5, row: 6, width: 2, height: 1 })).toEqual({
    width: 2,
    height: 1,
    data: Float32Array.of(5, 7),
  })
})

test('a hole is mended at its old height, also on a terrain made from its state', async () => {
  const heightmap = randomHills(1, 41, 41)
  const terrain = await plain({ heightmap, size: [40, 13.7] })
  terrain.cut({ x: 0, z: 0, radius: 5 })
  terrain.sculpt({ x: 0, z: 0, radius: 4, mode: 'raise' })
  expect([terrain.sample(0, 0), terrain.heightAt(0, 0), down(0, 0).intersectObject(terrain)]).toEqual([
    null,
    null,
    [],
  ])
  const restored = await createTerrain(optionsOf(TerrainObject.stateOf(terrain)))
  for (const each of [terrain, restored]) {
    each.cut({ x: 0, z: 0, radius: 6, hole: false })
    expect(each.getHeights()).toEqual({ ...heightmap, cellSize: [1, 13.7 / 40] })
  }
})

test('paint wins over the rules whatever biomeBlend is, and follows its name when ids shift', async () => {
  const terrain = await plain({ biomeMap: grid(2, 1, (x) => x), biomeBlend: 30, blendRadius: 0 })
  terrain.paint({ x: 0, z: 0, radius: 3, texture: 'road' })
  expect(terrain.sample(2, 0)).toMatchObject({ texture: 'road', painted: true, rule: null })
  expect([terrain.sample(2, 0).weights, terrain.sample(3, 0).weights.road]).toEqual([{ road: 1 }, undefined])
  terrain.database.removeTexture('grass')
  expect(terrain.sample(0, 0).texture).toBe('road')
  terrain.database.removeTexture('road')
  expect(terrain.sample(2, 0)).toMatchObject({ texture: 'snow', painted: false })
  terrain.database.addTexture('road')
  terrain.paint({ x: 2, z: 0, radius: 1, texture: null })
  expect([terrain.sample(1, 0).texture, terrain.sample(2, 0).texture]).toEqual(['road', 'snow'])
})

test('opacity is the share of texels painted, and the paint option paints from the start', async () => {
  const terrain = await plain({ paint: { width: 2, height: 1, data: [0, 1], textures: ['snow'] } })
  expect([terrain.sample(-9, 0).texture, terrain.sample(9, 0).texture]).toEqual(['grass', 'snow'])
  for (let dab = 0; dab < 3; dab++) terrain.paint({ x: 0, z: 0, radius: 99, texture: 'road', opacity: 0.3 })
  const roads = grid(41, 41, (x, z) => terrain.sample(x - 20, z - 20).texture === 'road').data.filter(Boolean)
  expect(roads.length / 41 ** 2).toBeCloseTo(0.3, 1)
})

test('built-in rules are not fitted again, and cover a newly painted biome', async () => {
  const terrain = await createTerrain({ heightmap: randomHills(1, 41, 41) })
  const rules = terrain.database.getBiome(0)
  terrain.sculpt({ x: 0, z: 0, radius: 15, mode: 'raise', amount: 500 })
  terrain.paint({ x: 0, z: 0, radius: 3, biome: 7 })
  expect(terrain.sample(0, 0)).toMatchObject({ biome: 7, texture: 'snow' })
  await terrain.update({ size: [50, 50] })
  await terrain.update({ size: undefined, textures: { snow: { color: 'pink' } } })
  expect([0, 7].map((id) => terrain.database.getBiome(id))).toEqual([rules, rules])
})

test('edits outlast every update but one with a new heightmap', async () => {
  const heightmap = grid(41, 41, () => 5)
  const terrain = await plain({ heightmap })
  const updating = terrain.update({ heightScale: 2, blendRadius: 1 })
  terrain.sculpt({ x: 0, z: 0, radius: 3, mode: 'raise' })
  terrain.cut({ x: 9, z: 9, radius: 2 })
  await updating
  const painted = terrain.paint({ x: 0, z: 0, radius: 3, texture: 'road' })
  await terrain.update({ heightmap, size: [80, 80], textures: { ...textures, more: {} } })
  expect([terrain.sample(0, 0), terrain.heightAt(18, 18)]).toMatchObject([
    { altitude: 12, texture: 'road' },
    null,
  ])
  terrain.cut({ x: 18, z: 18, radius: 9, hole: false })
  expect(terrain.heightAt(18, 18)).toBe(10)
  await terrain.update({ heightmap: grid(41, 41, () => 5) })
  expect(terrain.sample(0, 0)).toMatchObject({ altitude: 10, texture: 'grass' })
  await expectRefusal(painted.undo, 'edit-conflict', /replaced the paint/)
})

test('an edit in the middle of a long update is kept', async () => {
  const terrain = await plain({
    heightmap: { width: 1025, height: 1025, data: new Float32Array(1025 ** 2).fill(5) },
  })
  let [done, dabs] = [false, 0]
  void terrain.update({ heightScale: 2 }).then(() => (done = true))
  for (await new Promise(setImmediate); !done; await new Promise(setImmediate)) {
    terrain.sculpt({ x: -512, z: -512, radius: 3, mode: 'raise' })
    dabs++
  }
  expect(dabs).toBeGreaterThan(0)
  expect(terrain.heightAt(-512, -512)).toBe(2 * (5 + dabs))
})

test('undo throws while a later edit is in the way, and passes one elsewhere', async () => {
  const terrain = await plain()
  const [first, second, apart] = [0, 2, 15].map((x) => terrain.sculpt({ x, z: 0, radius: 3, mode: 'raise' }))
  await expectRefusal(first.undo, 'edit-conflict', /in the way/)
  expect(terrain.heightAt(1, 0)).toBe(7)
  second.undo()
  first.undo()
  await expectRefusal(first.undo, 'edit-conflict', /undone already/)
  await expectRefusal(second.redo, 'edit-conflict', /in the way/)
  await expectRefusal(apart.redo, 'edit-conflict', /not undone/)
  expect([terrain.heightAt(1, 0), terrain.heightAt(15, 0)]).toEqual([5, 6])
})

test('the edit event gives the changed rectangle, also for an undo, and none if nothing changed', async () => {
  const terrain = await plain()
  const changes = []
  terrain.addEventListener('edit', ({ layer, column, row, width, height }) =>
    changes.push([layer, column, row, width, height]),
  )
  terrain.sculpt({ x: -20, z: 0, radius: 3, mode: 'raise' }).undo()
  terrain.paint({ x: 0, z: 0, radius: 1, biome: 1 })
  terrain.cut({ x: 99, z: 0, radius: 3 }).undo()
  expect(changes).toEqual([
    ['heights', 0, 18, 3, 5],
    ['heights', 0, 18, 3, 5],
    ['biomes', 20, 20, 1, 1],
  ])
})

test('neither a clone nor a hit from before is touched by an edit', async () => {
  const terrain = await plain()
  const [[hit], copy] = [down(0, 0).intersectObject(terrain), terrain.clone()]
  terrain.sculpt({ x: 0, z: 0, radius: 3, mode: 'raise' })
  const [[later], second] = [down(0, 0).intersectObject(terrain), terrain.clone()]
  terrain.sculpt({ x: 0, z: 0, radius: 3, mode: 'raise' })
  copy.sculpt({ x: 0, z: 0, radius: 3, mode: 'lower' })
  expect([terrain, copy, second].map((each) => each.heightAt(0, 0))).toEqual([7, 4, 6])
  expect([hit.terrain.altitude, later.terrain.altitude]).toEqual([5, 6])
})

const dab = { x: 0, z: 0, radius: 3 }

test.each([
  ['paint', { ...dab, texture: 'lava' }, 'unknown-texture', /"lava"/],
  ['paint', dab, 'invalid-option', /texture or a biome/],
  ['paint', { ...dab, biome: 65536 }, 'invalid-option', /65535/],
  ['paint', { ...dab, texture: 'road', opacity: 2 }, 'invalid-option', /opacity/],
  ['sculpt', { ...dab, mode: 'raise', x: NaN }, 'invalid-option', /sculpt's x/],
  ['sculpt', { ...dab, mode: 'raise', radius: 0 }, 'invalid-option', /radius/],
  ['sculpt', { ...dab, mode: 'dig' }, 'invalid-option', /"dig"/],
  ['sculpt', { ...dab, mode: 'smooth', amount: 2 }, 'invalid-option', /amount/],
  ['sculpt', { ...dab, mode: 'raise', strength: 2 }, 'invalid-option', /"strength"/],
  [
    'sculpt',
    { radius: 3, mode: 'flatten', path: [new Vector3(), new Vector3(1, NaN, 1)] },
    'invalid-option',
    /path\[1\].y/,
  ],
  ['cut', { ...dab, to: [1, Infinity] }, 'invalid-option', /to\[1\]/],
  ['setHeights', { column: 40, row: 0, width: 2, height: 1, data: [1, 1] }, 'invalid-option', /41×41.*width/],
  ['setHeights', { column: 0, row: 0, width: 2, height: 1, data: [1] }, 'invalid-option', /2 values/],
  ['getHeights', { column: -1, row: 0, width: 2, height: 1 }, 'invalid-option', /column/],
  ['toGeometry', { maxError: -1 }, 'invalid-option', /maxError/],
])('%s(%j) is refused and changes nothing', async (method, options, code, message) => {
  const terrain = await plain()
  const [before, onEdit] = [editedOptions(terrain), vi.fn()]
  terrain.addEventListener('edit', onEdit)
  await expectRefusal(() => terrain[method](options), code, message)
  expect(editedOptions(terrain)).toEqual(before)
  expect(onEdit).not.toHaveBeenCalled()
})
