import { once } from 'node:events'
import { expect, test } from 'vitest'
import { loadHeightmap } from 'pickable-scene/core'
import { expectRefusal } from './refusal.ts'
import { serve } from './serve.ts'
import { compress, join, writePng } from './writePng.ts'
import { TAG, writeTiff } from './writeTiff.ts'

const text = (content: string) => new TextEncoder().encode(content)
const png = await writePng({ width: 2, height: 1, samples: [0, 255] })
const grid = text(`ncols 400\nnrows 400\n${'1234.5 '.repeat(160_000)}`)

test('every kind of source gives the same heights, and is left as it was', async () => {
  const origin = await serve((_, response) => response.end(png))
  const padded = join([[1, 2, 3], png, [4]])
  const blobUrl = URL.createObjectURL(new Blob([png]))
  const dataUrl = `data:;base64,${Buffer.from(png).toString('base64')}`
  const shared = new SharedArrayBuffer(png.length)
  new Uint8Array(shared).set(png)
  const sources = [
    shared as never,
    new Uint8Array(shared),
    png,
    png.buffer,
    Buffer.from(png),
    padded.subarray(3, -1),
    new Blob([png]),
    new File([png], 'wrong.tif'),
    origin,
    new URL(origin),
    blobUrl,
    dataUrl,
  ]
  for (const source of sources) expect([...(await loadHeightmap(source)).data]).toEqual([0, 1])
  expect(padded.subarray(3, -1)).toEqual(png)

  const hgt = Buffer.from([1, 159])
  await loadHeightmap(hgt, { format: 'hgt' })
  expect([...hgt]).toEqual([1, 159])
})

test('a query neither hides the ending nor shows in a message', async () => {
  const origin = await serve((_, response) => response.end(Uint8Array.of(1, 159)))
  expect((await loadHeightmap(`${origin}/N44W072.HGT?v=1.png#top`)).max).toBe(415)
  await expectRefusal(loadHeightmap(`${origin}/a.png?token=secret`), 'invalid-file', /^(?!.*secret).*a\.png/)
})

test('a redirect or Content-Disposition gives a file its name', async () => {
  const origin = await serve((request, response) => {
    if (request.url === '/moved') return response.writeHead(302, { Location: '/N44W072.hgt' }).end()
    if (request.url === '/get.php')
      response.setHeader('Content-Disposition', 'attachment; filename="N44W072.hgt"')
    response.end(new Uint8Array(18))
  })
  for (const path of ['/moved', '/get.php']) {
    expect((await loadHeightmap(origin + path)).geo).toEqual({ crs: 'EPSG:4326', bounds: [-72, 44, -71, 45] })
  }
})

test('a large file of no known format is refused from its first bytes', async () => {
  const origin = await serve((_, response) =>
    response.writeHead(200, { 'Content-Length': 1.9e9 }).write(new Uint8Array(20_000).fill(7)),
  )
  await expectRefusal(loadHeightmap(`${origin}/download`), 'unsupported-format', /no known format/)
})

test('a download that is compressed or of unknown length arrives whole', async () => {
  const zipped = await compress(grid, 'gzip')
  const origin = await serve((request, response) => {
    if (request.url === '/gzip') response.setHeader('Content-Encoding', 'gzip').end(zipped)
    else response.write(grid, () => response.end())
  })
  for (const path of ['/gzip', '/chunked'])
    expect((await loadHeightmap(origin + path)).data.at(-1)).toBe(1234.5)
})

test('a failed download names its cause', async () => {
  const origin = await serve((request, response) => {
    if (request.url === '/missing.tif') response.writeHead(404).end('gone')
    else if (request.url === '/reset.tif') response.destroy()
    else
      response
        .writeHead(200, { 'Content-Length': grid.length })
        .write(grid.subarray(0, 50_000), () => response.destroy())
  })
  await expectRefusal(loadHeightmap(`${origin}/missing.tif`), 'load-failed', /missing\.tif.*404/)
  await expectRefusal(loadHeightmap(`${origin}/reset.tif`), 'load-failed', /could not be fetched/)
  await expectRefusal(loadHeightmap(`${origin}/cut.asc`), 'load-failed', /truncated/)
})

test('a header past the limit ends the download', async () => {
  const heads: Record<string, Uint8Array> = {
    '/a.asc': text('ncols 9000\nnrows 9000\n1 '),
    '/a.png': await writePng({ width: 9000, height: 1, samples: [] }),
    '/a.tif': await writeTiff({ width: 1, height: 1, samples: [1], tags: { [TAG.width]: [9000] } }),
    '/a.jpg': Uint8Array.of(0xff, 0xd8, 0xff, 0xe0, 0, 2, 0xff, 0xc2, 0, 11, 8, 0, 1, 0x23, 0x28),
    '/a.webp': join([text('RIFF....WEBPVP8X........'), [0x27, 0x23, 0]]),
    '/a.raw': new Uint8Array(0),
  }
  const closed: Promise<unknown>[] = []
  const origin = await serve((request, response) => {
    closed.push(once(response, 'close'))
    response
      .writeHead(200, { 'Content-Length': 1e9 })
      .write(join([heads[request.url!], new Uint8Array(20_000)]))
  })
  for (const path of Object.keys(heads))
    await expectRefusal(loadHeightmap(origin + path), 'too-large', /8193/)
  await Promise.all(closed)
})

test.for([
  [/HTML page/, text('\ufeff\n<!DOCTYPE html><html></html>'.padEnd(30))],
  [/XML or JSON/, text('<?xml version="1.0"?><Error/>')],
  [/XML or JSON/, text('{ "message": "Not Authorized" }')],
  [/Git LFS/, text('version https://git-lfs.github.com/spec/v1')],
  [/gzip/, await compress(png, 'gzip')],
  [/zip archive/, text('PK\x03\x04')],
  [/UTF-16/, Buffer.from('\ufeffncols 2\nnrows 2', 'utf16le')],
] as const)('%s is named, whatever the file is called', async ([message, bytes]) => {
  for (const name of ['a.png', 'a.raw', 'a.hgt', 'a.asc', 'a']) {
    await expectRefusal(loadHeightmap(new File([bytes], name)), 'unsupported-format', message)
  }
  await expectRefusal(loadHeightmap(bytes, { format: 'raw' }), 'unsupported-format', message)
})

test('an empty or unknown file is refused, as is a JPEG outside a browser', async () => {
  await expectRefusal(loadHeightmap(new Blob([])), 'invalid-file', /empty/)
  await expectRefusal(loadHeightmap(text('whatever')), 'unsupported-format', /no known format.*'raw'/)
  const jpeg = Uint8Array.of(0xff, 0xd8, 0xff, 0xc0, 0, 11, 8, 0, 1, 0, 1)
  await expectRefusal(loadHeightmap(jpeg), 'unsupported-format', /only a browser/)
})

test.for([
  [{ format: 'gif' }, /format must be one of "png".*not "gif"/],
  [{ format: 'toString' }, /format must be/],
  [{ format: 'tiff' }, /is 'png', but format is 'tiff'/],
  [{ encoding: 'mapbox' }, /encoding must be.*not "mapbox"/],
  [{ width: 1.5 }, /width must be/],
  [{ littleEndian: 'no' }, /littleEndian must be/],
  [{ noData: '0' }, /noData must be/],
  [{ nodata: 1 }, /no field "nodata".*noData/],
  [null, /options must be an object/],
  [{ signal: 1 }, /signal must be/],
  [{ maxSize: 1 }, /maxSize must be/],
  [{ tile: { z: 1, x: 2, y: 0 } }, /tile\.x must be.*0 to 1/],
] as const)('the option %o is refused', async ([options, message]) => {
  await expectRefusal(loadHeightmap(png, options as never), 'invalid-option', message)
})

test('a source of another type is refused', async () => {
  for (const source of [undefined, '', {}])
    await expectRefusal(loadHeightmap(source as never), 'invalid-option', /source must be/)
})

test('progress rises from 0 to 1', async () => {
  for (const source of [grid, new Blob([grid]), await serve((_, response) => response.end(grid))]) {
    const seen: number[] = []
    await loadHeightmap(source, { onProgress: (fraction) => seen.push(fraction) })
    expect([seen[0], seen.at(-1)]).toEqual([0, 1])
    expect(seen.length).toBeGreaterThan(5)
    expect(seen).toEqual([...new Set(seen)].sort((a, b) => a - b))
  }
})

test('a load can be cancelled before it starts, while it downloads and while it decodes', async () => {
  await expectRefusal(loadHeightmap(png, { signal: AbortSignal.abort() }), 'aborted', /aborted/)

  const stalled = new AbortController()
  const origin = await serve((_, response) => response.write('ncols', () => stalled.abort()))
  await expectRefusal(loadHeightmap(origin, { signal: stalled.signal }), 'aborted', /aborted/)

  const decoding = new AbortController()
  let last = 0
  const onProgress = (fraction: number) => (last = fraction) > 0.3 && decoding.abort()
  await expectRefusal(loadHeightmap(grid, { signal: decoding.signal, onProgress }), 'aborted', /aborted/)
  expect(last).toBeLessThan(0.5)
})

test("an error from the user's encoding passes through as it is", async () => {
  const error = new Error('mine')
  await expect(
    loadHeightmap(png, {
      encoding: () => {
        throw error
      },
    }),
  ).rejects.toBe(error)
})
