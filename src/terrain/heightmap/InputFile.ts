import { show } from '../../units/PickError.ts'
import { TerrainError } from '../TerrainError.ts'
import { MAX_SIDE, type HeightmapSource } from './Heightmap.ts'
import type { Task } from './Task.ts'

/** Room for the largest grid as text, and about the most that a browser puts in one buffer. */
const MAX_BYTES = 2e9
const COPY_BYTES = 2 ** 20
/** The share of the progress that goes to fetching the bytes. */
const FETCH_SHARE = 0.5

/** Buffers from another realm, such as an iframe or a test runner's, fail `instanceof`. */
const isBuffer = (value: unknown): value is ArrayBuffer =>
  Object.prototype.toString.call(value) === '[object ArrayBuffer]'

/** A source's file name or address, with no query: that hides the ending, and may hold a token. */
export function nameOf(source: HeightmapSource): string | undefined {
  if (source instanceof URL) return nameOf(source.href)
  if (typeof source === 'string' && source) {
    return /^(data|blob):/i.test(source) ? undefined : source.replace(/[?#].*/s, '')
  }
  if (source instanceof Blob) return (source as Partial<File>).name
  if (isBuffer(source) || ArrayBuffer.isView(source)) return undefined
  throw new TerrainError(
    'invalid-option',
    `source must be a URL, a File, a Blob, an ArrayBuffer or a Uint8Array, not ${show(source)}.`,
  )
}

/** A file that is read only as far as needed, so that a bad header is refused before the rest arrives. */
export class InputFile {
  private readonly task: Task
  private buffer: Uint8Array = new Uint8Array(0)
  private filled = 0
  /** The announced size, or 0. A server that compresses announces less than it delivers. */
  private expected = 0
  private reader: ReadableStreamDefaultReader<Uint8Array> | undefined
  private blob: Blob | undefined

  private constructor(task: Task) {
    this.task = task
  }

  static async open(source: HeightmapSource, task: Task): Promise<InputFile> {
    const file = new InputFile(task)
    await task.pause()
    if (typeof source === 'string' || source instanceof URL) {
      const response = await file.attempt(() => fetch(source, { signal: task.signal }))
      file.reader = response.body?.getReader()
      file.expected = Number(response.headers.get('content-length')) || 0
      if (!response.ok) {
        file.close()
        const status = `${response.status} ${response.statusText}`.trim()
        throw task.error('load-failed', `could not be fetched: the server answered ${status}. Check the URL.`)
      }
    } else if (source instanceof Blob) {
      file.blob = source
      file.reader = source.stream().getReader()
      file.expected = source.size
    } else {
      file.buffer = isBuffer(source)
        ? new Uint8Array(source)
        : new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
      file.filled = file.buffer.length
    }
    if (file.reader) task.begin(FETCH_SHARE)
    return file
  }

  /** `length` bytes from `offset`, or fewer where the file ends. They may be the user's own: never write to them. */
  async read(offset: number, length: number): Promise<Uint8Array> {
    const end = offset + length
    if (this.blob && offset > this.filled) {
      const part = this.blob.slice(offset, end)
      return new Uint8Array(await this.attempt(() => part.arrayBuffer()))
    }
    await this.fill(end, MAX_BYTES)
    return this.buffer.subarray(offset, Math.min(end, this.filled))
  }

  /** The whole file, unless it is longer than `limit` bytes. */
  async readAll(limit = MAX_BYTES): Promise<Uint8Array> {
    this.checkLength(Math.max(this.expected, this.filled), limit)
    await this.fill(Infinity, limit)
    return this.buffer.subarray(0, this.filled)
  }

  /** Stops a download that is still running. */
  close(): void {
    // Cancelling a failed stream repeats a failure that has been reported.
    this.reader?.cancel().catch(() => {})
  }

  private checkLength(length: number, limit: number): void {
    if (length <= limit) return
    throw this.task.error(
      'too-large',
      `has ${length} bytes or more, too large for the limit of ${MAX_SIDE} samples a side. Crop it or scale it down.`,
    )
  }

  private async fill(end: number, limit: number): Promise<void> {
    while (this.reader && this.filled < end) {
      const reader = this.reader
      const { value: chunk } = await this.attempt(() => reader.read())
      if (!chunk) {
        this.reader = undefined
        return
      }
      const needed = this.filled + chunk.length
      this.checkLength(needed, limit)
      if (needed > this.buffer.length) {
        const wanted = needed <= this.expected ? Math.min(end, this.expected) : this.filled * 2
        const old = this.buffer.subarray(0, this.filled)
        this.buffer = new Uint8Array(Math.max(needed, Math.min(wanted, limit)))
        await this.copy(old, 0)
      }
      await this.copy(chunk, this.filled)
      this.filled = needed
    }
  }

  private async copy(bytes: Uint8Array, offset: number): Promise<void> {
    for (let at = 0; at < bytes.length; at += COPY_BYTES) {
      this.buffer.set(bytes.subarray(at, at + COPY_BYTES), offset + at)
      await this.task.pause(this.expected && Math.min(1, (offset + at) / this.expected))
    }
  }

  private async attempt<T>(transfer: () => Promise<T>): Promise<T> {
    try {
      return await transfer()
    } catch (cause) {
      this.task.throwIfAborted()
      const reason = cause instanceof Error ? cause.message : String(cause)
      const problem = this.reader
        ? `is truncated: reading it broke off after ${this.filled} bytes (${reason}).`
        : `could not be fetched (${reason}). Check the URL, the network and CORS. In Node, pass a local file's bytes.`
      throw this.task.error('load-failed', problem, cause)
    }
  }
}
