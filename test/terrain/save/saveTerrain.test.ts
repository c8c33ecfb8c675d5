import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import { readFileSync } from 'node:fs'
import { createTerrain, loadTerrain, saveTerrain } from 'pickable-scene/core'
import { expect, test } from 'vitest'
import { seeded } from '../../support/random.ts'
import { randomEdit } from '../edits.ts'
import { expectRefusal, grid, randomHills, randomRules } from '../grounds.ts'

const bitsOf = (terrain) => Buffer.from(terrain.getHeights().data.buffer).toString('base64')
const bytesOf = async (terrain) => new Uint8Array(await (await saveTerrain(terrain)).arrayBuffer())
const small = () => createTerrain({ heightmap: randomHills(1, 9, 7) })

/** The archive, packed again after a change to its files and its header. */
function repack(archive, change) {
  const files = unzipSync(archive)
  const header = JSON.parse(strFromU8(files['terrain.json']))
  change(header, files)
  return zipSync({ ...files, 'terrain.json': strToU8(JSON.stringify(header)) })
}

test.each([1, 2, 3])('an edited terrain opens bit for bit, seed %i', async (seed) => {
  const random = seeded(seed)
  const geo = { crs: 'EPSG:32619', bounds: [300_000, 4_900_000, 301_000, 4_900_700] }
  const terrain = await createTerrain({
    heightmap: { ...randomHills(seed, 250, 150, { holes: 0.01 }), geo },
    size: [100 / 3, 70],
    heightScale: 1.1,
    blendRadius: 1.5,
    biomeBlend: 4,
    noise: { seed, altitude: 1, slope: 3 },
    ...randomRules(seed, -8, 8),
  })
  for (let edit = 0; edit < 30; edit++) randomEdit(terrain, random)
  const opened = await createTerrain(await loadTerrain(await saveTerrain(terrain)))

  expect(bitsOf(opened)).toBe(bitsOf(terrain))
  expect(JSON.stringify(opened.database)).toBe(JSON.stringify(terrain.database))
  for (let i = 0; i < 300; i++) {
    const [x, z] = [(random() - 0.5) * 33, (random() - 0.5) * 70]
    expect(opened.sample(x, z)).toEqual(terrain.sample(x, z))
  }
  expect(Buffer.compare(await bytesOf(opened), await bytesOf(terrain))).toBe(0)
})

test('a hole that was saved mends at its old height, and an edit during the save is not in it', async () => {
  const terrain = await small()
  const whole = bitsOf(terrain)
  terrain.cut({ x: 0, z: 0, radius: 2 })
  const saving = saveTerrain(terrain)
  terrain.sculpt({ x: 0, z: 0, radius: 9, mode: 'raise' })
  const opened = await createTerrain(await loadTerrain(await saving))
  expect(opened.heightAt(0, 0)).toBeNull()
  opened.cut({ x: 0, z: 0, radius: 2, hole: false })
  expect(bitsOf(opened)).toBe(whole)
})

test('a biome that is painted after opening gets the built-in rules, as it does on the original', async () => {
  const terrain = await small()
  const reopen = async (saved) => createTerrain(await loadTerrain(await saveTerrain(saved)))
  const opened = await reopen(await reopen(terrain))
  for (const each of [terrain, opened]) each.paint({ x: 0, z: 0, radius: 9, biome: 3 })
  expect(opened.sample(0, 0)).toEqual({ ...terrain.sample(0, 0), texture: expect.any(String) })
})

test('a file of format version 1 opens whole', async () => {
  const terrain = await createTerrain(
    await loadTerrain(readFileSync(new URL('version1.zip', import.meta.url))),
  )
  expect(terrain.getHeights()).toMatchObject({ width: 5, height: 3, cellSize: [2, 3] })
  expect([...terrain.getHeights().data]).toEqual([0, 1, 2, 3, 4, 10, 11, NaN, 13, 14, 20, 21, 22, 23, 24])
  expect(terrain.sample(-4, -3)).toMatchObject({ texture: 'road', painted: true, biome: 0 })
  expect(terrain.sample(4, 3)).toMatchObject({ texture: 'snow', biome: 300, lonLat: [11, 46] })
  terrain.cut({ x: 0, z: 0, radius: 1, hole: false })
  expect(terrain.heightAt(0, 0)).toBe(12)
})

test('a file that was unpacked, edited by hand and packed again in a folder opens the same', async () => {
  const terrain = await small()
  const files = unzipSync(await bytesOf(terrain))
  const header = JSON.stringify(JSON.parse(strFromU8(files['terrain.json'])), null, 2)
  const archive = zipSync({
    __MACOSX: { island: { '._terrain.json': strToU8('junk') } },
    island: { ...files, 'terrain.json': strToU8(`\uFEFF${header.replaceAll('\n', '\r\n')}`) },
  })
  expect(bitsOf(await createTerrain(await loadTerrain(archive)))).toBe(bitsOf(terrain))
})

test('a file that is cut off anywhere is refused', async () => {
  const archive = await bytesOf(await small())
  for (let length = 0; length < archive.length; length += 7) {
    await expectRefusal(() => loadTerrain(archive.slice(0, length)), 'invalid-file', /corrupt or truncated/)
  }
})

test('no damaged byte opens as other ground', async () => {
  const archive = await bytesOf(await small())
  const clean = await loadTerrain(archive)
  let refused = 0
  for (let at = 0; at < archive.length; at++) {
    const opened = await loadTerrain(archive.with(at, archive[at] ^ (1 << (at % 8)))).catch((error) => error)
    if (opened.name === 'TerrainError') refused++
    else
      expect([opened.heightmap, opened.database.toJSON()]).toEqual([clean.heightmap, clean.database.toJSON()])
  }
  expect(refused).toBeGreaterThan(archive.length / 2)
})

test.each([
  ['a newer version', (header) => (header.version = 2), 'unsupported-format', /version 2.*update/],
  ['a size past the limit', (header) => (header.width = 100_000), 'too-large', /100000×7.*8193/],
  ['a grid of another size', (header) => (header.width = 10), 'invalid-file', /should have 280 bytes/],
  ['a lost grid', (_, files) => delete files['heights.f32'], 'invalid-file', /heights\.f32/],
  ['an option out of range', (header) => (header.options.blendRadius = 99), 'invalid-option', /blendRadius/],
])('%s is named', async (_, change, code, message) => {
  const archive = repack(await bytesOf(await small()), change)
  await expectRefusal(() => loadTerrain(archive), code, message)
})

test('other files are told apart from damaged ones', async () => {
  const page = new File(['<!doctype html>'], 'island.zip')
  await expectRefusal(() => loadTerrain(page), 'unsupported-format', /"island\.zip".*no zip/)
  await expectRefusal(
    () => loadTerrain(zipSync({ 'a.hgt': strToU8('x') })),
    'unsupported-format',
    /terrain\.json/,
  )
})

test('names that mean something to JavaScript stay names', async () => {
  const terrain = await createTerrain({ heightmap: grid(3, 3, () => 0) })
  terrain.database.addTexture('__proto__', { color: 'red' })
  terrain.paint({ x: 0, z: 0, radius: 9, texture: '__proto__' })
  const opened = await createTerrain(await loadTerrain(await saveTerrain(terrain)))
  expect(opened.sample(0, 0).texture).toBe('__proto__')
})

test('an empty ref is refused as no terrain', async () => {
  await expectRefusal(() => saveTerrain(null!), 'invalid-option', /needs a terrain/)
})
