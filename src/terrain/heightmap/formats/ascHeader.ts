import type { Facts } from '../decode/Raster.ts'
import type { Load } from '../Load.ts'
import { commasSeparate, parseValue } from './ascValues.ts'

export interface AscHeader {
  width: number
  height: number
  facts: Facts
  noData?: number
  /** The no-data marker as spelled, which need not be a number. */
  noDataWord?: string
  decimalComma: boolean
  commasSeparate: boolean
  /** Lines before the first value. */
  lines: number
}

type Key = 'ncols' | 'nrows' | 'west' | 'south' | 'xCentre' | 'yCentre' | 'cell' | 'dx' | 'dy' | 'noData'

const KEYS: [RegExp, Key][] = [
  [/^ncols$/, 'ncols'],
  [/^nrows$/, 'nrows'],
  [/^xllcorner$/, 'west'],
  [/^yllcorner$/, 'south'],
  [/^xllcent(er|re)$/, 'xCentre'],
  [/^yllcent(er|re)$/, 'yCentre'],
  [/^cellsize$/, 'cell'],
  [/^(dx|xdim|xcellsize|cellsizex)$/, 'dx'],
  [/^(dy|ydim|ycellsize|cellsizey)$/, 'dy'],
  [/^(nodata|missing)(value)?$/, 'noData'],
]

/** A key and its values, without the padding, quotes and empty cells around them. */
const ENTRY =
  /^[\s"]*((?:no data|[a-z_-]+)(?: value)?)[\s"=:;,|]+([^\s";|]*[^\s";|,])(?:[\s";|]+([\d.][\d.,]*))?/i

function factsOf(number: (key: Key) => number | undefined, width: number, height: number, load: Load): Facts {
  const dx = number('dx') ?? number('cell') ?? number('dy')
  if (dx === undefined) return {}
  const dy = Math.abs(number('dy') ?? number('cell') ?? dx)
  if (!(dx > 0 && dy > 0)) {
    throw load.error('invalid-file', `has a cellsize of ${Math.min(dx, dy)}, which must be above 0.`)
  }
  const west = number('west') ?? (number('xCentre') ?? NaN) - dx / 2
  const south = number('south') ?? (number('yCentre') ?? NaN) - dy / 2
  const unplaced = Number.isNaN(west + south)
  const [x, y] = unplaced ? [0, 0] : [west, south]
  return { extent: { west: x, south: y, east: x + width * dx, north: y + height * dy }, unplaced }
}

/** The header's values by key, and the index of the line that ends it. */
function readEntries(lines: string[]): { words: Map<Key, string>; firstRow: number } {
  const words = new Map<Key, string>()
  for (const [index, line] of lines.entries()) {
    const [, spelled = '', word, second] = ENTRY.exec(line) ?? []
    const key = KEYS.find(([pattern]) => pattern.test(spelled.toLowerCase().replace(/[ _-]/g, '')))?.[1]
    const [first = '', ...rest] = line.match(/[^\s";|]+/g) ?? []
    const isValue = (cell: string): boolean =>
      /^[-+]?\d/.test(cell) || cell === words.get('noData') || parseValue(cell.split(',')[0]) !== undefined
    const manyValues = rest.length > 1 && rest.every(isValue)
    // A row may begin with the word "nodata" too, but is longer than the header's entry, or comes after it.
    const isEntry = key && !(key === 'noData' && isValue(first) && (words.has(key) || manyValues))
    if (isEntry) {
      words.set(key, word)
      if (key === 'cell' && second) words.set('dy', second)
    } else if (words.size > 0 && (isValue(first) || manyValues)) return { words, firstRow: index }
  }
  return { words, firstRow: lines.length }
}

/** Reads the header from the start of an ESRI ASCII grid. Titles, comments and unknown keys are passed over. */
export function parseAscHeader(text: string, load: Load): AscHeader {
  const lines = text.split(/\r\n|\r|\n/)
  const { words, firstRow } = readEntries(lines)

  const number = (key: Key): number | undefined => {
    const word = words.get(key)
    if (word === undefined) return undefined
    const value = parseValue(word) ?? NaN
    if (Number.isFinite(value)) return value
    throw load.error('invalid-file', `has ${JSON.stringify(word)} in its header where a number belongs.`)
  }
  const [width, height] = [number('ncols'), number('nrows')]
  if (width === undefined || height === undefined) {
    throw load.error(
      'invalid-file',
      `has no ${width === undefined ? 'ncols' : 'nrows'} line: it is truncated, or no ESRI ASCII grid.`,
    )
  }
  const noDataWord = words.get('noData')
  const noData = noDataWord === undefined ? undefined : parseValue(noDataWord)
  return {
    width,
    height,
    facts: factsOf(number, width, height, load),
    noData,
    noDataWord,
    decimalComma: [...words.values()].some((word) => /,(\d{1,2}|\d{4,})$|^0,/.test(word)),
    commasSeparate: commasSeparate(lines[firstRow]?.trim() ?? '', width),
    lines: firstRow,
  }
}
