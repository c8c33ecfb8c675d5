/** A browser inflates each piece in one task, and a piece can grow a thousandfold. */
const PIECE_BYTES = 2 ** 14

function* piecesOf(parts: Uint8Array[]): Generator<Uint8Array<ArrayBuffer>> {
  for (const part of parts) {
    for (let at = 0; at < part.length; at += PIECE_BYTES)
      yield new Uint8Array(part.subarray(at, at + PIECE_BYTES))
  }
}

/** Inflates a zlib stream no further than it is asked to. */
export class Inflater {
  private readonly reader: ReadableStreamDefaultReader<Uint8Array>
  private spare: Uint8Array = new Uint8Array(0)

  constructor(parts: Uint8Array[]) {
    const pieces = piecesOf(parts)
    const input = new ReadableStream<BufferSource>({
      pull(controller) {
        const { done, value } = pieces.next()
        if (done) controller.close()
        else controller.enqueue(value)
      },
    })
    this.reader = input.pipeThrough(new DecompressionStream('deflate')).getReader()
  }

  async take(length: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(length)
    for (let filled = 0; filled < length;) {
      if (this.spare.length === 0) {
        const { done, value } = await this.reader.read()
        if (done) throw new Error('its pixels end too soon')
        this.spare = value
      }
      const part = this.spare.subarray(0, length - filled)
      bytes.set(part, filled)
      filled += part.length
      this.spare = this.spare.subarray(part.length)
    }
    return bytes
  }

  /** Reads the end of the stream, whose checksum exposes damage that still inflates. */
  async finish(): Promise<void> {
    if (this.spare.length === 0 && (await this.reader.read()).done) return
    await this.reader.cancel()
    throw new Error('it has more pixels than its header says')
  }
}
