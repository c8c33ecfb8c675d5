// Updates against a real server on this machine, whose answers are quick, slow, missing or never sent.
import { createServer } from 'node:http'
import { encode } from 'fast-png'
import { TextureDatabase, createTerrain } from 'pickable-scene/core'
import { expect, onTestFinished, test, vi } from 'vitest'
import { expectRefusal, grid, randomHills } from './grounds.ts'
import { runRandomUpdates } from './randomUpdates.ts'

const ascii = (altitude) =>
  `ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1000\n${`${altitude} `.repeat(4)}`

/** Serves `/KIND/N.ENDING`: a grid at altitude N, or a map. `held` has the requests that are still open. */
async function serve() {
  // Node cannot decode an image, and nothing here draws one.
  vi.stubGlobal('createImageBitmap', async () => ({ width: 1, height: 1 }))
  const [seen, held] = [[], new Set()]
  const server = createServer((request, response) => {
    const [, kind, name] = request.url.split('/')
    seen.push(request.url)
    held.add(request)
    response.on('close', () => held.delete(request))
    if (kind === 'stalled') return
    setTimeout(
      () => response.writeHead(kind.endsWith('missing') ? 404 : 200).end(ascii(parseInt(name))),
      kind.startsWith('slow') ? 30 : 0,
    )
  })
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening))
  onTestFinished(() => server.close().closeAllConnections())
  const url = (path) => `http://127.0.0.1:${server.address().port}/${path}`
  return { url, seen, open: () => [...held].map((request) => request.url) }
}

const flat = (altitude) => grid(3, 3, () => altitude)
const only = (texture) => ({ 0: { altitude: [{ texture }] } })
const statusesOf = async (updates) => (await Promise.allSettled(updates)).map(({ status }) => status)

test('updates that are not awaited end as if they were, also when one is bad', async () => {
  const { url } = await serve()
  const terrain = await createTerrain({ heightmap: flat(1) })
  const database = TextureDatabase.from({ textures: { b: {} }, biomes: only('b') })
  await Promise.all([
    terrain.update({ heightmap: url('stalled/2.asc'), textures: { a: {} }, biomes: only('a') }),
    terrain.update({ heightmap: url('quick/3.asc'), database }),
  ])
  expect(terrain.sample(0, 0)).toMatchObject({ altitude: 3, texture: 'b' })

  const secondIsBad = [
    terrain.update({ heightmap: url('slow/4.asc') }),
    terrain.update({ heightmap: url('missing/5.asc'), heightScale: 9 }),
  ]
  expect([await statusesOf(secondIsBad), terrain.heightAt(0, 0)]).toEqual([['fulfilled', 'rejected'], 4])
  const firstIsBad = [
    terrain.update({ heightmap: { ...flat(6), width: 4 }, heightScale: 9 }),
    terrain.update({ heightmap: flat(7) }),
  ]
  expect([await statusesOf(firstIsBad), terrain.heightAt(0, 0)]).toEqual([['rejected', 'fulfilled'], 7])
  const secondNeedsFirstToFail = [
    terrain.update({ textures: { c: { albedo: url('slow-missing/1.png') } }, biomes: only('c') }),
    terrain.update({ biomes: only('b') }),
  ]
  expect(await statusesOf(secondNeedsFirstToFail)).toEqual(['rejected', 'fulfilled'])
})

test('a map that never answers holds up no other update, and is aborted once it is not wanted', async () => {
  const { url, open } = await serve()
  const terrain = await createTerrain({ heightmap: flat(1), textures: { a: {} }, biomes: only('a') })
  const stalled = terrain.update({
    textures: { a: { albedo: url('stalled/1.png') } },
    heightScale: 2,
    size: [8, 8],
  })
  await terrain.update({ heightScale: 3 })
  await vi.waitFor(() => expect([terrain.heightAt(0, 0), open()]).toEqual([3, ['/stalled/1.png']]))
  await Promise.all([stalled, terrain.update({ textures: { a: { albedo: url('quick/1.png') } } })])
  expect(terrain.heightAt(4, 4)).toBe(3)

  terrain.database.addMap('a', 'normal', url('stalled/2.png'))
  await terrain.update({ heightScale: 4 })
  await vi.waitFor(() => expect(open()).toEqual(['/stalled/2.png']))
  terrain.database.removeMap('a', 'normal')
  await terrain.settled()
  await vi.waitFor(() => expect(open()).toEqual([]))
})

test('a map of the database that gives 404 raises one error, and all else goes on', async () => {
  const { url, seen } = await serve()
  vi.spyOn(console, 'error').mockImplementation(() => {})
  const terrain = await createTerrain({
    heightmap: flat(1),
    textures: { a: {}, idle: { ao: url('quick/3.png') } },
    biomes: only('a'),
  })
  const errors = []
  terrain.addEventListener('error', ({ error }) => errors.push(error.message))
  terrain.database.addMap('a', 'albedo', url('missing/1.png'))
  terrain.database.addMap('a', 'normal', url('slow/2.png'))
  await terrain.settled()
  await terrain.update({ heightScale: 2 })
  terrain.database.updateTexture('a', { color: 'red' })
  await terrain.settled()
  expect(errors).toEqual([expect.stringMatching(/albedo map of texture "a".*404/)])
  vi.mocked(console.error).mockClear()
  expect(seen.toSorted((a, b) => a.localeCompare(b))).toEqual(['/missing/1.png', '/slow/2.png'])
  terrain.paint({ x: 0, z: 0, radius: 1, texture: 'idle' })
  await terrain.settled()
  expect(seen.slice(2)).toEqual(['/quick/3.png'])
})

test('the first failure of createTerrain ends its other downloads', async () => {
  const { url, open } = await serve()
  const options = {
    heightmap: url('slow-missing/1.asc'),
    textures: { rock: { albedo: url('stalled/1.png') } },
  }
  await expectRefusal(() => createTerrain(options), 'load-failed', /404/)
  await vi.waitFor(() => expect(open()).toEqual([]))
})

test('random updates and database edits end as a fresh terrain, with nothing left open, seeds 1 to 12', async () => {
  const { url, open } = await serve()
  vi.spyOn(console, 'error').mockImplementation(() => {})
  const run = async (seed) => {
    const { terrain, fresh } = await runRandomUpdates(seed, url)
    expect([seed, terrain.getBounds(), terrain.sample(0, 0)]).toEqual([
      seed,
      fresh.getBounds(),
      fresh.sample(0, 0),
    ])
    expect([seed, terrain.database.toJSON()]).toEqual([seed, fresh.database.toJSON()])
  }
  await Promise.all(Array.from({ length: 12 }, (_, i) => run(i + 1)))
  vi.mocked(console.error).mockClear()
  await vi.waitFor(() => expect(open()).toEqual([]))
})

test('an encoding is applied if it reads any colour of the file differently, and only then', async () => {
  const heightmap = (odd) => ({ source, encoding: (r, g, b) => (g === 77 ? odd : r + g + b) })
  const source = encode({
    width: 2,
    height: 2,
    channels: 3,
    data: Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 77, 9, 1, 1, 0),
  })
  const terrain = await createTerrain({ heightmap: heightmap(5), size: [90, 90] })
  terrain.setHeights({ column: 0, row: 0, width: 1, height: 1, data: [50] })
  await terrain.update({ heightmap: heightmap(5) })
  expect([...terrain.getHeights().data]).toEqual([50, 15, 5, 2])
  await terrain.update({ heightmap: heightmap(8) })
  expect([...terrain.getHeights().data]).toEqual([6, 15, 8, 2])
})

test.each([-32768, 1e6, 3e38])('one wild cell of %f leaves the built-in rules as they were', async (wild) => {
  const heightmap = randomHills(1, 65, 65, { relief: 400 })
  const texturesOf = async () => {
    const terrain = await createTerrain({ heightmap, size: [6400, 6400] })
    return Array.from(
      { length: 400 },
      (_, i) => terrain.sample(((i % 20) - 9) * 300, (Math.floor(i / 20) - 9) * 300).texture,
    )
  }
  const clean = await texturesOf()
  heightmap.data[0] = wild
  expect((await texturesOf()).filter((texture, i) => texture !== clean[i]).length).toBeLessThan(8)
})
