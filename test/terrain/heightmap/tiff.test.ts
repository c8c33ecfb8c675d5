import { expect, test } from 'vitest'
import { loadHeightmap } from 'pickable-scene/core'
import { seeded } from '../../support/random.ts'
import { expectRefusal } from './refusal.ts'
import { georeference, TAG, writeTiff, type TiffImage, type TiffType } from './writeTiff.ts'

const square = { width: 2, height: 2, samples: [10, 20, 30, 40] }
const load = async (image: Partial<TiffImage>, options = {}) =>
  loadHeightmap(await writeTiff({ ...square, ...image }), options)
const heights = async (image: Partial<TiffImage>, options = {}) => [...(await load(image, options)).data]
const metadata = (items: Record<string, string>) => ({
  [TAG.metadata]: `<GDALMetadata>${Object.entries(items)
    .map(([name, value]) => `<Item name="${name}" sample="0" role="${name.toLowerCase()}">${value}</Item>`)
    .join('')}</GDALMetadata>`,
})

const TYPES: TiffType[] = ['Uint8', 'Uint16', 'Uint32', 'Int8', 'Int16', 'Int32', 'Float32', 'Float64']

test.for(TYPES)('%s is exact in every layout (seeds 0 to 23)', async (type) => {
  for (let seed = 0; seed < 24; seed++) {
    const random = seeded(seed * 10 + TYPES.indexOf(type))
    const below = (limit: number) => Math.floor(random() * limit)
    const [width, height, bands] = [1 + below(40), 1 + below(40), 1 + below(2)]
    const samples = globalThis[`${type}Array`].of(
      ...Array.from({ length: width * height * bands }, () => random() * 9000 - 400),
    )
    const deflate = random() < 0.7
    const predictor = deflate && random() < 0.7 ? (type.startsWith('Float') ? 3 : 2) : 1
    const layout = random() < 0.5 ? { tile: 16 } : { rowsPerStrip: 1 + below(height) }
    const tiff = await writeTiff(
      {
        width,
        height,
        samples,
        type,
        bands,
        deflate,
        predictor,
        planar: random() < 0.5,
        ...layout,
        tags: georeference([2, 3]),
      },
      { littleEndian: seed % 2 === 0, big: seed % 3 === 0 },
    )
    const data = Float32Array.from(samples.filter((_, at) => at % bands === 0))
    expect(await loadHeightmap(tiff)).toMatchObject({
      width,
      height,
      data,
      normalized: false,
      cellSize: [2, 3],
    })
  }
})

test('floats half a metre apart stay apart', async () => {
  expect(await heights({ samples: [2048, 2048.5, 0, -0.25] })).toEqual([2048, 2048.5, 0, -0.25])
})

test('a TIFF with no georeference is a picture if its samples are unsigned or from 0 to 1', async () => {
  const picture = (data: number[]) => ({ data: Float32Array.from(data), normalized: true })
  expect(await load({ type: 'Uint16', samples: [0, 65535, 0, 13107] })).toMatchObject(picture([0, 1, 0, 0.2]))
  expect(await load({ type: 'Uint16', bits: 12, samples: [0, 4095, 819, 0] })).toMatchObject(
    picture([0, 1, 0.2, 0]),
  )
  expect(await load({ samples: [0, 1, 0.5, 0] })).toMatchObject(picture([0, 1, 0.5, 0]))
  const bytes = { type: 'Uint8', samples: [0, 255, 51, 0] } satisfies Partial<TiffImage>
  expect(await load({ ...bytes, tags: { [TAG.photometric]: [0] } })).toMatchObject(picture([1, 0, 0.8, 1]))
  expect(await load({ ...bytes, tags: { [TAG.orientation]: [3] } })).toMatchObject(picture([0, 0.2, 1, 0]))
  expect(await load({ ...bytes, tags: georeference([1, 1]) }, { encoding: 'gray' })).toMatchObject(
    picture([0, 1, 0.2, 0]),
  )
  const tags = { [TAG.photometric]: [3], [TAG.colourMap]: [65535, 0, 65535, 0, 65535, 0] }
  expect(await load({ type: 'Uint8', bits: 1, samples: [0, 1, 1, 1], tags })).toMatchObject(
    picture([1, 0, 0, 0]),
  )
  expect(await load({ type: 'Int16' })).toMatchObject({ min: 10, max: 40, normalized: false })
})

test('an RGB TIFF takes an encoding, and a TIFF of heights refuses one', async () => {
  const image = {
    width: 2,
    height: 1,
    type: 'Uint8',
    bands: 3,
    samples: [128, 0, 0, 127, 255, 0],
  } satisfies TiffImage
  expect(await heights(image, { encoding: 'terrarium' })).toEqual([0, -1])
  await expectRefusal(load(image), 'invalid-option', /needs an encoding/)
  await expectRefusal(load({}, { encoding: 'terrarium' }), 'invalid-option', /stores heights/)
})

test.for([
  ['-9999', -9999],
  [' -9999.0 ', -9999],
  ['0', 0],
  ['-99.9', -99.9],
  ['nan', NaN],
  ['-1.#IND', NaN],
  ['-3.4028234663852886e+38', -3.4028234e38],
  ['-3.40282e+038', -3.4028234e38],
  [undefined, -9999],
  [undefined, -32767],
  [undefined, NaN],
  [undefined, -Infinity],
] as const)('no data declared as %s and stored as %d is a hole', async ([declared, stored]) => {
  const samples = [100, 100, 100, 100, stored, 100, 100, 100, 100]
  const map = await load({ width: 3, height: 3, samples, tags: declared ? { [TAG.noData]: declared } : {} })
  expect(map).toMatchObject({ data: Float32Array.from(samples.with(4, NaN)), min: 100, max: 100 })
})

test('-9999 is a depth where another marker is named', async () => {
  const samples = [-9999, 1, 2, 3]
  expect(await heights({ samples, tags: { [TAG.noData]: '3' } }, { noData: 2 })).toEqual([-9999, 1, NaN, NaN])
  expect(await heights({ samples }, { noData: NaN })).toEqual(samples)
})

test('alpha, a mask and sparse blocks make holes, and overviews are passed over', async () => {
  const tags = georeference([1, 1])
  const alpha = {
    bands: 2,
    samples: [1, 255, 2, 0, 3, 255, 4, 255],
    tags: { ...tags, [TAG.extraSamples]: [2] },
  }
  expect(await heights(alpha)).toEqual([1, NaN, 3, 4])
  const mask = {
    ...square,
    type: 'Uint8',
    bits: 1,
    samples: [1, 1, 0, 1],
    tags: { [TAG.subfile]: [4] },
  } satisfies TiffImage
  const overview = { width: 1, height: 1, samples: [25], tags: { [TAG.subfile]: [1] } }
  expect([...(await loadHeightmap(await writeTiff([square, mask, overview]))).data]).toEqual([
    10,
    20,
    NaN,
    40,
  ])
  expect((await loadHeightmap(await writeTiff([square, overview, mask]))).data[2]).toBe(NaN)
  expect([...(await loadHeightmap(await writeTiff([square, overview]))).data]).toEqual(square.samples)
  const sparse = { samples: [0, 0, 5, 6], rowsPerStrip: 1, sparse: 0 }
  expect(await heights({ ...sparse, tags: { [TAG.noData]: 'nan' } })).toEqual([NaN, NaN, 5, 6])
  expect(await heights(sparse)).toEqual([0, 0, 5, 6])
})

test('scale and offset apply after no data', async () => {
  const tags = { ...metadata({ SCALE: '0.5', OFFSET: '-100' }), [TAG.noData]: '20' }
  expect(await heights({ type: 'Uint16', tags })).toEqual([-95, NaN, -85, -80])
  const mapScale = '<GDALMetadata><Item name="SCALE" sample="0">24000</Item></GDALMetadata>'
  expect(await heights({ tags: { [TAG.metadata]: mapScale } })).toEqual(square.samples)
})

test('row 0 is north and column 0 west, however the file runs', async () => {
  const matrix = (x: number, y: number) => ({
    [TAG.matrix]: Float64Array.of(x, 0, 0, 0, 0, y, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1),
  })
  expect(await load({ tags: matrix(2, -3) })).toMatchObject({
    data: Float32Array.of(10, 20, 30, 40),
    cellSize: [2, 3],
  })
  expect(await load({ tags: matrix(2, 3) })).toMatchObject({
    data: Float32Array.of(30, 40, 10, 20),
    cellSize: [2, 3],
  })
  expect(await heights({ tags: matrix(-2, -3) })).toEqual([20, 10, 40, 30])
  // GDAL takes a negative ScaleY for a mistake.
  expect(await heights({ tags: georeference([2, -3]) })).toEqual([10, 20, 30, 40])
})

test('a grid turned by a right angle is turned back, and any other angle is refused', async () => {
  const turned = (a: number, b: number, c: number, d: number) =>
    load({
      width: 3,
      samples: [1, 2, 3, 4, 5, 6],
      tags: { [TAG.matrix]: Float64Array.of(a, b, 0, 500, c, d, 0, 900, 0, 0, 0, 0, 0, 0, 0, 1) },
    })
  // Columns run north and rows east.
  expect(await turned(0, 2, 4, 0)).toMatchObject({
    width: 2,
    data: Float32Array.of(3, 6, 2, 5, 1, 4),
    cellSize: [2, 4],
    geo: { bounds: [501, 902, 503, 910] },
  })
  expect((await turned(0, -2, -4, 0)).data).toEqual(Float32Array.of(4, 1, 5, 2, 6, 3))
  await expectRefusal(turned(2, 1, 1, -2), 'unsupported-format', /rotated.*gdalwarp/)
})

test('a TIFF cut anywhere is refused as truncated', async () => {
  const tiff = await writeTiff({ ...square, deflate: true, tags: georeference([1, 1]) })
  for (let end = 1; end < tiff.length; end++) {
    await expectRefusal(
      loadHeightmap(new File([tiff.subarray(0, end)], 'a.tif')),
      'invalid-file',
      /truncated/,
    )
  }
  await expectRefusal(load({ tags: { 279: [60000] } }), 'invalid-file', /truncated.*60008 bytes/)
})

test('what cannot be read is named', async () => {
  await expectRefusal(load({ tags: { [TAG.width]: [60000] } }), 'too-large', /60000 × 2.*8193/)
  await expectRefusal(
    load({ tags: { [TAG.compression]: [34925] } }),
    'unsupported-format',
    /compression 34925/,
  )
  await expectRefusal(load({ tags: { [TAG.photometric]: [5] } }), 'unsupported-format', /CMYK/)
  await expectRefusal(load({ samples: [NaN, NaN, NaN, NaN] }), 'invalid-file', /every sample/)
})

test('a damaged TIFF loads or gets a TerrainError (seed 3)', async () => {
  const random = seeded(3)
  const tiff = await writeTiff({
    ...square,
    tile: 16,
    deflate: true,
    predictor: 3,
    tags: georeference([1, 1]),
  })
  for (let round = 0; round < 600; round++) {
    const damaged = tiff.with(Math.floor(random() * tiff.length), Math.floor(random() * 256))
    const outcome = await loadHeightmap(damaged).then(
      () => 'loaded',
      (error) => `${error.name}: ${error.message}`,
    )
    expect(outcome).toMatch(/^(loaded|TerrainError)/)
  }
})
