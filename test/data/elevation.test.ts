import { describe, expect, test } from 'vitest'
import { loadHeightmap, type HeightmapOptions } from 'pickable-scene/core'

// Reference values as GDAL 3.6.2 reads them: [width, height], [min, max, mean], holes, and the samples at the
// top left, top right, bottom left, middle, and a third across by two thirds down.
type Reference = [number[], number[], number, number[]]

const hugo: Reference = [[76, 55], [1660, 1711, 1689.5702], 2028, [NaN, NaN, NaN, 1695, 1693]]
const white16: Reference = [[513, 513], [4640, 61056, 21198.3258], 0, [10080, 13824, 30880, 49056, 29376]]

/** The file, the stored value that stands for 1 if it is normalized, its reference, and its options. */
const FILES: [string, number | undefined, Reference, HeightmapOptions?][] = [
  ['N44W072.hgt', undefined, [[1201, 1201], [115, 1908, 530.2667], 0, [415, 456, 341, 315, 409]]],
  ['hugo_site.asc', undefined, hugo],
  ['hugo_site-nodata.tif', undefined, hugo],
  [
    'white-mountains-513-int16.tif',
    undefined,
    [[513, 513], [145, 1908, 662.4477], 0, [315, 432, 965, 1533, 918]],
  ],
  ['white-mountains-513.png', 65535, white16],
  ['white-mountains-513-le.r16', 65535, white16],
  ['white-mountains-513-be.raw', 65535, white16],
  [
    'fuji-terrain-rgb.png',
    undefined,
    [[512, 512], [13.7, 3751, 929.2579], 0, [497.8, 961, 389.6, 1315.5, 341.5]],
    { encoding: 'terrain-rgb' },
  ],
  [
    'terrarium.png',
    undefined,
    [[256, 256], [852.1172, 2475.0664, 1359.0341], 0, [869.1289, 1067.293, 1191.1445, 1344.5586, 1405.2383]],
    { encoding: 'terrarium' },
  ],
  [
    'sf-elev-float32.tif',
    undefined,
    [[512, 512], [0.436, 114.9209, 31.2764], 0, [0.7791, 0.8142, 80.4844, 22.519, 21.2472]],
  ],
  ['srtm-colorado.asc', undefined, [[240, 144], [1943, 3286, 2547.0784], 0, [2569, 2151, 3089, 2606, 2673]]],
]

/** PngSuite, all 32 × 32: names, white, min, max, mean, holes and the five samples. */
const SUITE: [string, ...number[]][] = [
  ['basn0g01 basi0g01', 1, 0, 1, 0.4883, 0, 1, 0, 0, 0, 0],
  ['basn0g02 basi0g02', 3, 0, 3, 1.5, 0, 0, 3, 3, 0, 3],
  ['basn0g04 basi0g04', 15, 0, 14, 7, 0, 0, 7, 7, 8, 7],
  ['basn0g08 basi0g08', 255, 0, 255, 127.0078, 0, 0, 31, 28, 18, 172],
  ['basn0g16 basi0g16 oi1n0g16 oi9n0g16', 65535, 0, 65535, 36969.7949, 0, 0, 47871, 15872, 45056, 33792],
  ['basn4a08', 255, 0, 255, 127.0312, 0, 255, 255, 0, 123, 82],
  ['basn4a16', 65535, 0, 63420, 32463.7969, 0, 0, 0, 0, 0, 0],
  ['f00n0g08', 255, 0, 255, 114.5703, 0, 127, 255, 0, 0, 52],
  ['f01n0g08', 255, 0, 255, 120.3623, 0, 127, 255, 0, 0, 52],
  ['f02n0g08', 255, 0, 255, 117.6201, 0, 127, 255, 0, 127, 52],
  ['f03n0g08', 255, 0, 255, 116.6748, 0, 127, 255, 0, 127, 52],
  ['f04n0g08', 255, 0, 255, 120.1777, 0, 127, 255, 0, 127, 52],
  ['g03n0g16', 65535, 0, 65535, 43704.5566, 0, 65535, 65535, 0, 51400, 57311],
  ['g10n0g16', 65535, 0, 65535, 31813.2871, 0, 65535, 65535, 0, 32639, 44461],
  ['g25n0g16', 65535, 0, 65535, 20104.7285, 0, 65535, 65535, 0, 11565, 24672],
  ['tbwn0g16', 65535, 2023, 65278, 27141.2644, 453, NaN, NaN, NaN, 40606, 22764],
]
for (const [names, white, min, max, mean, holes, ...samples] of SUITE) {
  for (const name of names.split(' ')) {
    // The references are of the grey channel alone, so alpha is told to make no holes.
    const options = name.includes('4a') ? { noData: NaN } : {}
    FILES.push([`pngsuite/${name}.png`, white, [[32, 32], [min, max, mean], holes, samples], options])
  }
}

const near = (values: number[], digits = 3) =>
  values.map((value) => (Number.isNaN(value) ? NaN : expect.closeTo(value, digits)))

describe('real elevation files', () => {
  test.for(FILES)(
    '%s gives its reference values',
    async ([name, white, [size, summary, holes, samples], options]) => {
      const { width, height, data, min, max, normalized } = await loadHeightmap(`/elevation/${name}`, options)
      const stored = (value: number) => (white ? Math.round(value * white) : value)
      const valid = Array.from(data, stored).filter((value) => !Number.isNaN(value))
      const at = (x: number, y: number) => stored(data[Math.floor(y) * width + Math.floor(x)])

      expect([width, height]).toEqual(size)
      expect(normalized).toBe(white !== undefined)
      expect(data.length - valid.length).toBe(holes)
      expect([stored(min), stored(max), valid.reduce((a, b) => a + b) / valid.length]).toEqual(near(summary))
      expect([
        at(0, 0),
        at(width - 1, 0),
        at(0, height - 1),
        at(width / 2, height / 2),
        at(width / 3, (height * 2) / 3),
      ]).toEqual(near(samples))
    },
  )

  test.for([
    ['N44W072.hgt', 66.3, 92.6],
    ['white-mountains-513-int16.tif', 66.5, 92.6],
    ['srtm-colorado.asc', 71, 92.5],
    ['hugo_site.asc', 10, 10],
    ['hugo_site-nodata.tif', 10, 10],
    ['sf-elev-float32.tif', 5.318, 4.773],
  ] as const)('%s has cells of %d × %d m', async ([name, x, z]) => {
    expect((await loadHeightmap(`/elevation/${name}`)).cellSize).toEqual(near([x, z], 1))
  })

  test('Canyon-Height.jpg uses the levels from 44 to 69', async () => {
    const { width, height, min, max, normalized } = await loadHeightmap('/elevation/Canyon-Height.jpg')
    expect([width, height, min * 255, max * 255]).toEqual(near([4096, 4096, 44, 69]))
    expect(normalized).toBe(true)
  })

  test('an RGB tile with no encoding is refused', async () => {
    await expect(loadHeightmap('/elevation/terrarium.png')).rejects.toThrow(/869 m with 'terrarium'/)
  })
})
