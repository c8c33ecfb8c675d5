type Encoding = (r: number, g: number, b: number) => number

/**
 * What a user's `encoding` function gave for the colours of one file. An inline function is a new one on every
 * render, and this tells exactly whether the new one would read that file any differently.
 */
export class EncodingRecord {
  /** Red, green, blue and the height, for each distinct colour. */
  readonly #calls: number[] = []
  #agreeing: Encoding

  constructor(encoding: Encoding) {
    this.#agreeing = encoding
  }

  /** The function to load the file with. */
  recorder(): Encoding {
    const encoding = this.#agreeing
    // One bit for each colour.
    const seen = new Uint8Array(2 ** 21)
    return (r, g, b) => {
      const height = encoding(r, g, b)
      const color = (r << 16) | (g << 8) | b
      if ((seen[color >> 3] & (1 << (color & 7))) === 0) this.#calls.push(r, g, b, height)
      seen[color >> 3] |= 1 << (color & 7)
      return height
    }
  }

  /** Until the whole file has been read, the text of the function has to stand for it. */
  resembles(encoding: Encoding): boolean {
    return String(encoding) === String(this.#agreeing)
  }

  agreesWith(encoding: Encoding): boolean {
    if (encoding === this.#agreeing) return true
    const calls = this.#calls
    for (let at = 0; at < calls.length; at += 4) {
      if (!Object.is(encoding(calls[at], calls[at + 1], calls[at + 2]), calls[at + 3])) return false
    }
    this.#agreeing = encoding
    return true
  }
}
