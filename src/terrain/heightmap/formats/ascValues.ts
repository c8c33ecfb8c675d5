/** What tools, spreadsheets and people write for no data, Microsoft's C library among them. */
const NO_DATA =
  /^(\*|-+|\.|\?|#?n\/?a|null|none|no_?data|missing|[-+]?(nan(\(\w*\))?|inf(inity)?|1[.,]#[a-z]+\d*))$/i
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i

/** The number that a word spells, NaN if it spells no data, or undefined if neither. */
export function parseValue(word: string): number | undefined {
  // A decimal comma, a typographic minus, and Fortran's exponent.
  const plain = word.replace(',', '.').replace('\u2212', '-').replace(/d/i, 'e')
  if (NUMBER.test(plain)) return Number(plain)
  return NO_DATA.test(word) ? NaN : undefined
}

/** Spaces, control characters, and what spreadsheets put around and between cells. */
export const isSeparator = (code: number): boolean =>
  code <= 0x20 || code === 0x3b || code === 0x22 || code === 0x7c || code === 0xa0

/** Whether commas stand between the values of a first row, rather than within them. */
export function commasSeparate(row: string, width: number): boolean {
  if (/,[\s",]|[\s"],|,$/.test(row)) return true
  const commas = row.split(',').length - 1
  return !/[\s;|]/.test(row) && (commas > 1 || (commas === 1 && (width === 2 || row.includes('.'))))
}

/** Tells a decimal comma from one that groups thousands, which only the file as a whole can show. */
export class CommaEvidence {
  private doubtful: { word: string; line: number } | undefined
  /** Whether commas are known to mark decimals, as they must beside a thousand that has none. */
  decimal: boolean

  constructor(headerHasDecimalComma: boolean) {
    this.decimal = headerHasDecimalComma
  }

  add(word: string, line: number): void {
    if (this.decimal) return
    // Grouped, such a word would be a height on Earth, in metres or feet.
    if (/^-?[12]?\d,\d{3}$/.test(word) && !/^-?0/.test(word)) this.doubtful ??= { word, line }
    else this.decimal = true
  }

  /** A value that could be read either way, if nothing in the file settles it. */
  get ambiguous(): { word: string; line: number } | undefined {
    return this.decimal ? undefined : this.doubtful
  }
}
