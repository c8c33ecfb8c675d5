import { TextureDatabase } from 'pickable-scene/core'
import { DataTexture } from 'three'
import { expect, test, vi } from 'vitest'
import { expectRefusal } from '../grounds.ts'
import version1 from './version1.json'

const open = () => TextureDatabase.fromJSON(version1)

test('format version 2, which has farScale, opens whole', () => {
  const version2 = {
    ...version1,
    version: 2,
    textures: version1.textures.map((entry) => ({ ...entry, farScale: 40 })),
  }
  expect(TextureDatabase.fromJSON(version2).toJSON()).toEqual(version2)
})

test('format version 1 opens whole, parsed or as text with a byte order mark', () => {
  expect(JSON.parse(JSON.stringify(open()))).toEqual(version1)
  expect(TextureDatabase.fromJSON(`\uFEFF${JSON.stringify(version1)}`).toJSON()).toEqual(version1)
  expect(open().getBiome(65535).gradient[0].altitude).toEqual([-Infinity, 2500])
})

test.each([
  [{ ...version1, version: 3 }, /version 3.*Update/],
  ['<html>', /not a saved/],
  [{ version: 1 }, /not a saved/],
  [{ ...version1, groups: undefined }, /no list "groups"/],
  [{ ...version1, maps: [null] }, /entry 0 of "maps" is null/],
  [{ ...version1, biomes: [{ id: 3, altitude: [] }] }, /biome 3 has no list "gradient"/],
  [null, /not a saved/],
])('fromJSON refuses %j', (json, message) =>
  expectRefusal(() => TextureDatabase.fromJSON(json), 'invalid-json', message),
)

test('toJSON refuses a map with no URL', () => {
  const database = TextureDatabase.from({ textures: { mud: { ao: new DataTexture() } } })
  return expectRefusal(() => database.toJSON(), 'invalid-option', /ao map of texture "mud" has no URL/)
})

test('toJSON refuses a blob: URL, which a reload would kill, and fromJSON still opens one', () => {
  const maps = [{ texture: 'grass', type: 'albedo', url: 'blob:https://example.com/1' }]
  const database = TextureDatabase.fromJSON({ ...version1, maps })
  return expectRefusal(
    () => database.toJSON(),
    'invalid-option',
    /albedo map of texture "grass" has a blob: URL/,
  )
})

test.each([
  ['an unknown texture', (d) => d.addRule(0, { texture: 'lava' }), 'unknown-texture', /"lava"/],
  ['an inherited name', (d) => d.addMap('toString', 'ao', '/a'), 'unknown-texture', /"toString"/],
  ['a second albedo', (d) => d.addMap('grass', 'albedo', '/b'), 'duplicate', /albedo/],
  ['a second grass', (d) => d.addTexture('grass'), 'duplicate', /"grass"/],
  ['an unknown map type', (d) => d.addMap('grass', 'bump', '/b'), 'invalid-option', /"bump"/],
  ['an unknown group', (d) => d.addMap('grass', 'ao', '/b', 'x'), 'not-found', /"x"/],
  [
    'a map unlike its group',
    (d) => d.addMap('grass', 'ao', new DataTexture(), 'scans'),
    'invalid-option',
    /1×1/,
  ],
  ['an inverted slope', (d) => d.addRule(0, { slope: [9, 1], texture: 'grass' }), 'invalid-rule', /inverted/],
  ['a slope past 90', (d) => d.addRule(0, { slope: [9, 91], texture: 'grass' }), 'invalid-rule', /0 to 90/],
  [
    'a NaN altitude',
    (d) => d.addRule(0, { slope: [1, 2], altitude: [NaN, 1], texture: 'grass' }),
    'invalid-rule',
    /NaN/,
  ],
  ['a NaN bound', (d) => d.addRule(0, { upTo: NaN, texture: 'grass' }), 'invalid-rule', /NaN/],
  ['a misspelt bound', (d) => d.addRule(0, { upto: 1, texture: 'grass' }), 'invalid-rule', /"upto"/],
  ['a biome past 16 bits', (d) => d.addRule(65536, { texture: 'grass' }), 'invalid-option', /65535/],
  [
    'one bad rule of two',
    (d) => d.setRules(65535, { altitude: [{ texture: 'grass' }, {}] }),
    'unknown-texture',
    /undefined/,
  ],
  [
    'one bad map of two',
    (d) => d.addTexture('mud', { albedo: '/a', normal: 5 }),
    'invalid-option',
    /normal map/,
  ],
  ['a scale of 0', (d) => d.updateTexture('grass', { scale: 0 }), 'invalid-option', /scale/],
  ['a NaN colour', (d) => d.addTexture('mud', { color: NaN }), 'invalid-option', /color/],
])('%s is refused and changes nothing', async (_, edit, code, message) => {
  const database = open()
  const listener = vi.fn()
  database.subscribe(listener)
  await expectRefusal(() => edit(database), code, message)
  expect(database.toJSON()).toEqual(version1)
  expect(listener).not.toHaveBeenCalled()
})

test('it holds 255 textures', () => {
  const database = new TextureDatabase()
  for (let i = 0; i < 255; i++) database.addTexture(`t${i}`)
  return expectRefusal(() => database.addTexture('more'), 'too-large', /255/)
})

test('removing a texture removes its maps and rules, and removing a group its maps', () => {
  const database = open()
  expect(database.removeGroup('scans')).toBe(true)
  expect(database.getMaps().map((map) => map.type)).toEqual(['normal'])
  expect(database.removeTexture('grass')).toBe(true)
  expect(database.removeTexture('grass')).toBe(false)
  expect(database.getMaps()).toEqual([])
  expect(database.getRules().map((rule) => rule.texture)).toEqual(['__proto__', '__proto__'])
  database.removeTexture('__proto__')
  expect(database.getBiomes()).toEqual([])
})

test('queries match every field given, and their rows can be removed', () => {
  const database = open()
  const [rule, ...others] = database.getRules({ texture: 'grass', kind: 'gradient' })
  expect([rule, others]).toEqual([
    { biome: 65535, kind: 'gradient', index: 1, slope: [0, 5], texture: 'grass' },
    [],
  ])
  expect(database.removeRule(rule.biome, rule)).toBe(true)
  expect(database.getRules({ kind: 'gradient' })).toHaveLength(1)
  expect(database.getMaps({ group: 'scans' })).toEqual([database.getMap('grass', 'albedo')])
  expect(database.removeMap('grass', 'albedo')).toBe(true)
  expect(database.getMap('grass', 'albedo')).toBeUndefined()
})

test('a rule edited after it was added does not change the database', () => {
  const database = open()
  const rule = { slope: [1, 2], texture: 'grass' }
  database.addRule(3, rule)
  rule.slope[0] = 50
  expect(database.getBiome(3).gradient[0].slope).toEqual([1, 2])
})
