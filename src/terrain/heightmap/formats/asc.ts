import type { Steps } from '../../../tasks/steps.ts'
import { checkSize, reportDecoded, type Decoder } from '../decode/Raster.ts'
import { readAll } from '../input/ByteSource.ts'
import type { Load } from '../Load.ts'
import { parseAscHeader, type AscHeader } from './ascHeader.ts'
import { CommaEvidence, isSeparator, parseValue } from './ascValues.ts'

const HEADER_BYTES = 2 ** 14
const CHUNK_BYTES = 2 ** 15
/** Longer than the largest double written out in full. */
const LONGEST_WORD = 400
const [LF, CR, COMMA, MINUS, DOT, ZERO] = [0x0a, 0x0d, 0x2c, 0x2d, 0x2e, 0x30]

/** The first byte of a no-break space in UTF-8. The second is a separator by itself. */
const NBSP_LEAD = 0xc2

function wordAt(bytes: Uint8Array, start: number, end: number): string {
  let word = ''
  for (let at = start; at < end; at++) {
    if (bytes[at] > 0x7f) return new TextDecoder().decode(bytes.subarray(start, end))
    word += String.fromCharCode(bytes[at])
  }
  return word
}

/**
 * Reads the values of an ESRI ASCII grid as a stream of words: line ends need not match rows. It works on bytes,
 * because a large file's text is longer than a string may be.
 */
class AscScanner {
  readonly values: Float32Array<ArrayBuffer>
  private readonly header: AscHeader
  private readonly load: Load
  private readonly commas: CommaEvidence
  private count = 0
  private line = 1

  constructor(header: AscHeader, load: Load) {
    this.header = header
    this.load = load
    this.values = new Float32Array(header.width * header.height)
    this.commas = new CommaEvidence(header.decimalComma)
  }

  /** Takes the words of one chunk, and returns where the next begins. Past the last byte stands a line end. */
  scan(bytes: Uint8Array, from: number): number {
    const end = Math.min(from + CHUNK_BYTES, bytes.length + 1)
    const comma = this.header.commasSeparate ? COMMA : -1
    let start = from
    // Plain decimals, nearly all of any file, are summed digit by digit with no string made.
    let digits = 0
    let count = 0
    let divisor = 0
    let plain = true
    for (let at = from; at < end; at++) {
      const code = at < bytes.length ? bytes[at] : LF
      if (code >= ZERO && code <= ZERO + 9) {
        digits = digits * 10 + (code - ZERO)
        divisor *= 10
        count++
      } else if (code === DOT && divisor === 0) divisor = 1
      else if (isSeparator(code) || code === comma || (code === NBSP_LEAD && bytes[at + 1] === 0xa0)) {
        if (at > start && this.line > this.header.lines) {
          const sign = bytes[start] === MINUS ? -1 : 1
          const simple = plain && count > 0 && count < 100
          this.add(simple ? (sign * digits) / (divisor || 1) : this.parse(wordAt(bytes, start, at)))
        }
        if (code === LF || (code === CR && bytes[at + 1] !== LF)) this.line++
        start = at + 1
        digits = count = divisor = 0
        plain = true
      } else if (code !== MINUS || at > start) plain = false
    }
    if (end - start > LONGEST_WORD) throw this.notNumber(wordAt(bytes, start, end))
    return start
  }

  finish(): void {
    const { width, height } = this.header
    if (this.count < this.values.length) {
      const found = `it has ${this.count} values`
      throw this.load.error(
        'invalid-file',
        `is truncated, or has empty cells: ${found}, but ncols × nrows is ${width} × ${height} = ${width * height}.`,
      )
    }
    const { ambiguous } = this.commas
    if (!ambiguous) return
    throw this.load.error(
      'invalid-file',
      `has "${ambiguous.word}" on line ${ambiguous.line}, whose comma could mark decimals or thousands. ` +
        'Save it with decimal points and no thousands separators.',
    )
  }

  private notNumber(word: string): Error {
    return this.load.error(
      'invalid-file',
      `has ${JSON.stringify(word.slice(0, 40))} on line ${this.line}, which is neither a plain number nor its NODATA_value.`,
    )
  }

  private parse(word: string): number {
    if (word === this.header.noDataWord) return NaN
    const value = parseValue(word)
    if (value === undefined) throw this.notNumber(word)
    if (word.includes(',')) this.commas.add(word, this.line)
    return value
  }

  private add(value: number): void {
    if (this.count === this.values.length) {
      const { width, height } = this.header
      throw this.load.error(
        'invalid-file',
        `has more values than ncols × nrows = ${width} × ${height}, from line ${this.line} on. Check its header.`,
      )
    }
    this.values[this.count++] = value
    if (Math.abs(value) >= 1000) this.commas.decimal = true
  }
}

function* scanAll(bytes: Uint8Array, header: AscHeader, load: Load): Steps<Float32Array<ArrayBuffer>> {
  const scanner = new AscScanner(header, load)
  for (let at = 0; at <= bytes.length; at = scanner.scan(bytes, at))
    yield reportDecoded(load, at / bytes.length)
  scanner.finish()
  return scanner.values
}

export const decodeAsc: Decoder = async (file, options, load) => {
  const header = parseAscHeader(new TextDecoder().decode(await file.read(0, HEADER_BYTES)), load)
  const { width, height, noData, facts } = header
  checkSize(width, height, options, load)
  const bytes = await readAll(file, load)
  if (bytes.length < width * height * 2) {
    throw load.truncated(`${bytes.length} bytes cannot hold ${width} × ${height} values`)
  }
  return {
    width,
    height,
    channels: 1,
    samples: await load.run(scanAll(bytes, header, load)),
    measured: true,
    noData: Number.isNaN(noData) ? undefined : noData,
    facts,
  }
}
