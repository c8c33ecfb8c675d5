import { checkSize } from '../Raster.ts'
import type { Task } from '../Task.ts'
import { commasSeparate, parseValue } from './ascValues.ts'
import { degreesToMetres } from './degrees.ts'

export interface AscHeader {
  width: number
  height: number
  cellSize?: [number, number]
  noData?: number
  /** The no-data marker as spelled, which need not be a number. */
  noDataWord?: string
  decimalComma: boolean
  commasSeparate: boolean
  /** Lines before the first value. */
  lines: number
}

type Key = 'ncols' | 'nrows' | 'x' | 'y' | 'cell' | 'dx' | 'dy' | 'noData'

const KEYS: [RegExp, Key][] = [
  [/^ncols$/, 'ncols'],
  [/^nrows$/, 'nrows'],
  [/^xll(corner|center|centre)$/, 'x'],
  [/^yll(corner|center|centre)$/, 'y'],
  [/^cellsize$/, 'cell'],
  [/^(dx|xdim|xcellsize|cellsizex)$/, 'dx'],
  [/^(dy|ydim|ycellsize|cellsizey)$/, 'dy'],
  [/^(nodata|missing)(value)?$/, 'noData'],
]

/** A key and its values, without the padding, quotes and empty cells around them. */
const ENTRY =
  /^[\s"]*((?:no data|[a-z_-]+)(?: value)?)[\s"=:;,|]+([^\s";|]*[^\s";|,])(?:[\s";|]+([\d.][\d.,]*))?/i

/**
 * The format names no unit. Coordinates that could be longitudes and latitudes are taken for them if the cells
 * are too fine to be metres, or go round the globe. A grid at 0, 0 is more likely local, so it must be finer.
 */
function toMetres(
  cell: [number, number],
  x: number,
  y: number,
  width: number,
  height: number,
): [number, number] {
  const [dx, dy] = cell
  const onGlobe =
    x >= -180 - dx && x + (width - 1) * dx <= 360 && y >= -90 - dy && y + (height - 1) * dy <= 90
  const fine = dy < (x === 0 && y === 0 ? 0.005 : 0.1)
  const global = y < -50 && Math.abs(width * dx - 360) <= dx
  return onGlobe && (fine || global) ? degreesToMetres(dx, dy, y + (height * dy) / 2) : cell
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
export function parseAscHeader(text: string, task: Task): AscHeader {
  const lines = text.split(/\r\n|\r|\n/)
  const { words, firstRow } = readEntries(lines)

  const number = (key: Key): number | undefined => {
    const word = words.get(key)
    if (word === undefined) return undefined
    const value = parseValue(word) ?? NaN
    if (Number.isFinite(value)) return value
    throw task.error('invalid-file', `has ${JSON.stringify(word)} in its header where a number belongs.`)
  }
  const [width, height] = [number('ncols'), number('nrows')]
  if (width === undefined || height === undefined) {
    throw task.error(
      'invalid-file',
      `has no ${width === undefined ? 'ncols' : 'nrows'} line: it is truncated, or no ESRI ASCII grid.`,
    )
  }
  checkSize(width, height, task)

  const dx = number('dx') ?? number('cell') ?? number('dy')
  const cell =
    dx === undefined ? undefined : ([dx, Math.abs(number('dy') ?? number('cell') ?? dx)] as [number, number])
  if (cell && !(cell[0] > 0 && cell[1] > 0)) {
    throw task.error('invalid-file', `has a cellsize of ${Math.min(...cell)}, which must be above 0.`)
  }
  const noDataWord = words.get('noData')
  const noData = noDataWord === undefined ? undefined : parseValue(noDataWord)
  return {
    width,
    height,
    cellSize: cell && toMetres(cell, number('x') ?? 0, number('y') ?? 0, width, height),
    noData,
    noDataWord,
    decimalComma: [...words.values()].some((word) => /,(\d{1,2}|\d{4,})$|^0,/.test(word)),
    commasSeparate: commasSeparate(lines[firstRow]?.trim() ?? '', width),
    lines: firstRow,
  }
}
