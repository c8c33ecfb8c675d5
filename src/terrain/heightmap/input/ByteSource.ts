import type { Steps } from '../../../tasks/steps.ts'
import { MAX_SIDE } from '../Heightmap.ts'
import type { Load } from '../Load.ts'

export type Bytes = Uint8Array<ArrayBuffer>

/** A file that is read only as far as needed, so that a bad header is refused before the rest arrives. */
export interface ByteSource {
  /** The announced number of bytes, or 0. A server that compresses announces less than it delivers. */
  readonly size: number
  /** Set if the file is a Blob, which a worker can read by itself. */
  readonly blob?: Blob
  /** Whether each read is a request of its own, so that what is not read is never sent. */
  readonly inRanges?: boolean
  /** A copy of `length` bytes from `offset`, or of fewer where the file ends. */
  read(offset: number, length: number): Promise<Bytes>
}

/** Room for the largest grid as text, and about the most that a browser puts in one buffer. */
export const MAX_BYTES = 2e9
const COPY_BYTES = 2 ** 20

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length)

/** The whole file, unless it is longer than `limit` bytes. */
export async function readAll(file: ByteSource, load: Load, limit = MAX_BYTES): Promise<Bytes> {
  const bytes = file.size > limit ? undefined : await file.read(0, limit + 1)
  if (bytes && bytes.length <= limit) return bytes
  throw load.error(
    'too-large',
    `has over ${limit} bytes, too many for the limit of ${MAX_SIDE} samples a side. Crop it or scale it down.`,
  )
}

/** Copies a range out of the pieces that make up a file. */
export function* copyRange(pieces: readonly Uint8Array[], offset: number, length: number): Steps<Bytes> {
  const total = pieces.reduce((sum, piece) => sum + piece.length, 0)
  const copy = new Uint8Array(Math.max(0, Math.min(length, total - offset)))
  let start = 0
  for (const piece of pieces) {
    const end = Math.min(piece.length, offset + copy.length - start)
    for (let at = Math.max(0, offset - start); at < end; at += COPY_BYTES) {
      copy.set(piece.subarray(at, Math.min(end, at + COPY_BYTES)), start + at - offset)
      yield
    }
    start += piece.length
  }
  return copy
}

export const bytesSource = (bytes: Uint8Array, load: Load): ByteSource => ({
  size: bytes.length,
  read: (offset, length) => load.run(copyRange([bytes], offset, length)),
})

export const blobSource = (blob: Blob, load: Load): ByteSource => ({
  size: blob.size,
  blob,
  async read(offset, length) {
    try {
      return new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer())
    } catch (cause) {
      throw load.error('load-failed', 'could not be read: it may have been moved or changed.', cause)
    }
  },
})
