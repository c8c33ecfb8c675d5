import { expect, test } from 'vitest'
import { loadHeightmap } from 'pickable-scene/core'
import { seeded } from '../../support/random.ts'
import { expectRefusal } from './refusal.ts'

const HEADER = 'ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4100000\ncellsize 2.5\nNODATA_value -9999\n'
const CLEAN = `${HEADER}-9999 1660.5 -3.25\n0 12 987.125\n`
const load = (text: string, name = 'dem.asc') => loadHeightmap(new File([text], name))

const SAVED: Record<string, string> = {
  clean: CLEAN,
  'in capitals': CLEAN.toUpperCase(),
  'with CRLF': CLEAN.replaceAll('\n', '\r\n'),
  'with CR': CLEAN.replaceAll('\n', '\r'),
  'with a BOM': `\ufeff${CLEAN}`,
  'with tabs': CLEAN.replaceAll(' ', '\t'),
  'with no-break spaces': CLEAN.replaceAll(' ', '\u00a0'),
  'with no last line end': CLEAN.trim(),
  'with a DOS end mark': `${CLEAN}\x1a`,
  'with blank and padded lines': CLEAN.replaceAll('\n', '  \n\n  '),
  'with a title and a comment': `Survey of 2019\n${HEADER}# metres\n${CLEAN.slice(HEADER.length)}`,
  'with other keys': CLEAN.replace('cellsize', 'byteorder LSBFIRST\ncellsize'),
  'with its keys reversed': HEADER.split('\n').reverse().join('\n') + CLEAN.slice(HEADER.length - 1),
  'with equals signs': CLEAN.replace(/^([a-z_]+) /gim, '$1 = '),
  'from the centre': CLEAN.replaceAll('corner', 'center').replaceAll('00000\n', '00001.25\n'),
  'with dx and dy': CLEAN.replace('cellsize 2.5', 'dx 2.5\ndy 2.5'),
  'with two cell sizes': CLEAN.replace('2.5', '2.5 2.5'),
  'with one value a line': HEADER + CLEAN.slice(HEADER.length).replaceAll(' ', '\n'),
  'on one line': HEADER + CLEAN.slice(HEADER.length).replaceAll('\n', ' '),
  'with decimal commas': CLEAN.replaceAll('.', ','),
  'with decimal commas, one value a line':
    HEADER + CLEAN.slice(HEADER.length).replaceAll(' ', '\n').replaceAll('.', ','),
  'as CSV': CLEAN.replace(/^([a-z_]+ .*)/gim, '$1 ').replaceAll(' ', ','),
  'as quoted CSV': CLEAN.replace(/\S+/g, '"$&"').replaceAll(' ', ','),
  'with commas and spaces': HEADER + CLEAN.slice(HEADER.length).replaceAll(' ', ', '),
  'as European CSV': CLEAN.replaceAll(' ', ';').replaceAll('.', ','),
  'with exponents and signs': CLEAN.replace('1660.5', '+1.6605E+003').replace('-3.25', '\u22120.325D1'),
  'with no NODATA_value': CLEAN.replace('NODATA_value -9999\n', ''),
  'with the marker as a decimal': CLEAN.replace('\n-9999', '\n-9999.000'),
  'with the marker rounded': CLEAN.replace('-9999', '-3.4028234663852886e+38').replace(
    '-9999',
    '-3.402823E+38',
  ),
}
for (const key of ['nodata', 'NoData', 'NO_DATA', 'nodata-value', 'NODATA value', 'missing_value']) {
  SAVED[`with the key ${key}`] = CLEAN.replace('NODATA_value', key).replaceAll('-9999', '-1')
}
for (const word of ['nan', 'NaN', '-nan(ind)', '1.#QNAN', 'NA', '#N/A', 'null', 'NoData', '*', '-', '-inf']) {
  SAVED[`with ${word} declared`] = CLEAN.replaceAll('-9999', word)
  SAVED[`with ${word} undeclared`] = CLEAN.replace('\n-9999', `\n${word}`)
  SAVED[`with ${word} and no NODATA_value`] = CLEAN.replace('NODATA_value -9999\n-9999', word)
}
SAVED['with a word of its own for no data'] = CLEAN.replaceAll('-9999', 'void')

test.for(Object.keys(SAVED))('a grid %s', async (how) => {
  for (const name of ['dem.asc', 'DEM.TXT', 'dem']) {
    expect(await load(SAVED[how], name)).toEqual({
      width: 3,
      height: 2,
      data: Float32Array.of(NaN, 1660.5, -3.25, 0, 12, 987.125),
      min: -3.25,
      max: 1660.5,
      normalized: false,
      cellSize: [2.5, 2.5],
      geo: { crs: undefined, bounds: [500001.25, 4100001.25, 500006.25, 4100003.75] },
    })
  }
})

test.for([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11])(
  'any mix of habits gives what Number gives (seed %i)',
  async (seed) => {
    const random = seeded(seed)
    const oneOf = <T>(...choices: T[]) => choices[Math.floor(random() * choices.length)]
    // The first seeds span several chunks of the scanner.
    const [width, height] = [0, 0].map(() => (seed < 3 ? 200 : 3) + Math.floor(random() * 20))
    const [gap, end, point] = [oneOf(' ', '\t', '   ', ';'), oneOf('\n', '\r\n', '\r'), oneOf('.', ',')]
    const wrap = oneOf(width, 7, 10)
    const words = Array.from({ length: width * height }, () => {
      const value = random() * 9000 - 400
      return oneOf(
        value.toFixed(0),
        value.toFixed(2),
        value.toFixed(20),
        value.toExponential(6),
        String(value),
        'NaN',
      )
    })
    const body = words.map((word, at) => word.replace('.', point) + ((at + 1) % wrap ? gap : end)).join('')
    const { data } = await load(`ncols${gap}${width}${end}NROWS${gap}${height}${end}${body}`)
    expect(data.findIndex((value, at) => !Object.is(value, Math.fround(Number(words[at]) + 0)))).toBe(-1)
  },
)

test.for([
  ['degrees', -105, 59.9999, 0.0001, [5.58, 11.14]],
  ['degrees at 0, 0', 0, 0, 0.001, [111.32, 110.57]],
  ['a fine projected grid', 500000, 4100000, 0.05, [0.05, 0.05]],
  ['a fine local grid', 0, 0, 0.05, [0.05, 0.05]],
  ['a local grid', 10, 20, 1, [1, 1]],
] as const)('the cell size of %s is in metres', async ([, x, y, cell, metres]) => {
  const { cellSize } = await load(
    `ncols 2\nnrows 2\nxllcorner ${x}\nyllcorner ${y}\ncellsize ${cell}\n1 2\n3 4`,
  )
  expect(cellSize).toEqual(metres.map((side) => expect.closeTo(side, 2)))
})

test('dx and dy may differ', async () => {
  expect((await load(CLEAN.replace('cellsize 2.5', 'dx 2\ndy 3'))).cellSize).toEqual([2, 3])
})

test('a comma that may group thousands is refused, unless the file settles it', async () => {
  await expectRefusal(
    load(`${HEADER}998 999 1,001\n998 999 1,002`),
    'invalid-file',
    /"1,001" on line 7.*thousands/,
  )
  await expectRefusal(load(`${HEADER}1 2 3\n4 1,660.5 6`), 'invalid-file', /"1,660.5" on line 8/)
  expect((await load(`${HEADER}1,500 2,500 3,500\n4,500 5,500 0,500`)).max).toBe(5.5)
  expect((await load(`${HEADER}1,500 2,500 3,500\n4,500 5,500 -9999`)).max).toBe(5.5)
  expect((await load(`${HEADER.replace('.', ',')}1,500 2,500 3,500\n4,500 5,500 6,500`)).max).toBe(6.5)
})

test('a grid that does not match its header is refused', async () => {
  await expectRefusal(load(`${HEADER}1 2 3\n4 5`), 'invalid-file', /truncated.*5 values.*3 × 2/)
  await expectRefusal(load(`${CLEAN}7 8 9`), 'invalid-file', /more values.*line 9/)
  await expectRefusal(load(`${HEADER}1 2 3\r\n4 5m 6`), 'invalid-file', /"5m" on line 8/)
  await expectRefusal(load(`${HEADER}1 2 3\n4 5.5.5 6`), 'invalid-file', /"5.5.5"/)
  await expectRefusal(load(`${HEADER}oops 2 3\n4 5 6`), 'invalid-file', /"oops" on line 7/)
  await expectRefusal(load(CLEAN.replace('nrows 2\n', '')), 'invalid-file', /no nrows/)
  await expectRefusal(load(CLEAN.replace('ncols 3', 'ncols three')), 'invalid-file', /"three"/)
  await expectRefusal(load(CLEAN.replace('2.5', '0')), 'invalid-file', /cellsize of 0/)
  await expectRefusal(load('ncols 100000\nnrows 100000\n1'), 'too-large', /100000 × 100000.*8193/)
  await expectRefusal(load('ncols 8193\nnrows 8193\n1'), 'invalid-file', /truncated.*cannot hold/)
})
