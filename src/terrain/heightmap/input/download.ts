import { nextTask } from '../../../tasks/steps.ts'
import { reasonOf, type Load } from '../Load.ts'
import { copyRange, type ByteSource } from './ByteSource.ts'

/** The least that a range request asks for: a TIFF's directories are read a few bytes at a time. */
const RANGE_BYTES = 2 ** 16
/** Pieces that have already arrived come with no break between them, so one is made after this many bytes. */
const BYTES_A_TASK = 2 ** 22
const [PARTIAL, PAST_THE_END] = [206, 416]

export interface DownloadOptions {
  /** Whether to ask for only the ranges that are read. A server that ignores them sends the whole file. */
  inRanges?: boolean
  /** Gets the share of a whole download that has arrived. */
  onProgress?: (fraction: number) => void
}

async function request(url: string | URL, load: Load, range?: string): Promise<Response> {
  const { signal } = load
  let response: Response
  try {
    response = await fetch(url, range ? { signal, headers: { Range: `bytes=${range}` } } : { signal })
  } catch (cause) {
    load.throwIfAborted()
    const cure = "Check the URL, the network and CORS. In Node, pass a local file's bytes."
    throw load.error('load-failed', `could not be fetched (${reasonOf(cause)}). ${cure}`, cause)
  }
  if (response.ok || (range && response.status === PAST_THE_END)) return response
  void response.body?.cancel().catch(() => {})
  const status = `${response.status} ${response.statusText}`.trim()
  throw load.error('load-failed', `could not be fetched: the server answered ${status}. Check the URL.`)
}

/** A response's body, which is waited for only as far as it is read. `done` drops the rest. */
function bodySource(
  response: Response,
  load: Load,
  done: AbortSignal,
  onProgress?: DownloadOptions['onProgress'],
): ByteSource {
  const size = Number(response.headers.get('content-length')) || 0
  const reader = response.status === PAST_THE_END ? undefined : response.body?.getReader()
  const pieces: Uint8Array[] = []
  let arrived = 0
  // Cancelling a failed stream repeats a failure that has been reported.
  const drop = (): void => void reader?.cancel().catch(() => {})
  if (done.aborted) drop()
  done.addEventListener('abort', drop)

  const next = async (): Promise<Uint8Array | undefined> => {
    try {
      return (await reader?.read())?.value
    } catch (cause) {
      load.throwIfAborted()
      const problem = `is truncated: reading it broke off after ${arrived} bytes (${reasonOf(cause)}).`
      throw load.error('load-failed', problem, cause)
    }
  }
  return {
    size,
    async read(offset, length) {
      while (arrived < offset + length) {
        const piece = await next()
        if (!piece) break
        pieces.push(piece)
        arrived += piece.length
        if (size) onProgress?.(Math.min(1, arrived / size))
        if (arrived % BYTES_A_TASK < piece.length) await nextTask()
      }
      return load.run(copyRange(pieces, offset, length))
    },
  }
}

/** A file on a server that has answered the `first` range request, for its first bytes. */
function rangeSource(
  first: Response,
  fetchRange: (range: string) => Promise<Response>,
  load: Load,
  done: AbortSignal,
): ByteSource {
  const spans = [{ start: 0, end: RANGE_BYTES, body: bodySource(first, load, done) }]
  return {
    inRanges: true,
    // Another origin's header may be hidden.
    size: Number(first.headers.get('content-range')?.split('/')[1]) || 0,
    async read(offset, length) {
      let span = spans.find(({ start, end }) => start <= offset && offset + length <= end)
      if (!span) {
        const end = offset + Math.max(length, RANGE_BYTES)
        const response = await fetchRange(`${offset}-${end - 1}`)
        const body = bodySource(response, load, done)
        span = response.status === 200 ? { start: 0, end: Infinity, body } : { start: offset, end, body }
        spans.push(span)
      }
      return span.body.read(offset - span.start, length)
    },
  }
}

function attachmentName(response: Response): string | undefined {
  const header = response.headers.get('content-disposition') ?? ''
  return /filename\*?=(?:[\w-]+'[\w-]*')?"?([^";]+)/i.exec(header)?.[1].trim()
}

/** Starts a download, which goes on until the load is aborted or `done` is. `names` are what the server calls the file. */
export async function download(
  url: string | URL,
  load: Load,
  done: AbortSignal,
  { inRanges, onProgress }: DownloadOptions,
): Promise<{ file: ByteSource; names: (string | undefined)[] }> {
  const response = await request(url, load, inRanges ? `0-${RANGE_BYTES - 1}` : undefined)
  const file =
    inRanges && response.status === PARTIAL
      ? rangeSource(response, (range) => request(url, load, range), load, done)
      : bodySource(response, load, done, onProgress)
  return { file, names: [attachmentName(response), response.url] }
}
