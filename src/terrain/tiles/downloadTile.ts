import { abortErrorOf, untilAborted } from '../load/Source.ts'
import { TerrainError } from '../TerrainError.ts'
import type { TiledTerrainOptions } from './options.ts'
import { PassingFailure } from './TileSource.ts'

/** Milliseconds with no byte from the server, after which a request is given up. */
export const STALL_MS = 10_000

/** That time is counted in ticks, so that a long task on the page is one tick, and not held against the server. */
const TICK_MS = 1000

/** Far more than any tile needs. */
const MAX_BYTES = 2 ** 24

const isPassing = (status: number): boolean => status === 408 || status === 429 || status >= 500

/** Retry-After holds seconds or a date. */
function waitOf({ headers }: Response): number {
  const value = headers.get('Retry-After') ?? ''
  return (/^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()) || 0
}

function refusalOf(response: Response, subject: string): TerrainError {
  const { status } = response
  const message = `${subject} could not be loaded: the server answered ${status}.`
  return isPassing(status)
    ? new PassingFailure(message, waitOf(response))
    : new TerrainError('load-failed', message)
}

/** Rejects with a `PassingFailure` where a later try may succeed. */
export async function downloadTile(
  url: string,
  subject: string,
  request: NonNullable<TiledTerrainOptions['fetch']>,
  unwanted: AbortSignal,
): Promise<Blob> {
  const giveUp = new AbortController()
  const signal = AbortSignal.any([unwanted, giveUp.signal])
  let timer: ReturnType<typeof setTimeout> | undefined
  function expectBytes(within = STALL_MS): void {
    clearTimeout(timer)
    if (within > 0) {
      timer = setTimeout(() => expectBytes(within - TICK_MS), TICK_MS)
      return
    }
    const message = `${subject} could not be loaded: the server sent nothing for ${STALL_MS / 1000} seconds.`
    giveUp.abort(new PassingFailure(message, STALL_MS))
  }

  async function read(): Promise<Blob> {
    const response = await request(url, { signal })
    if (!response.ok || response.status === 204) throw refusalOf(response, subject)
    const reader = response.body?.getReader()
    const chunks: Uint8Array<ArrayBuffer>[] = []
    let length = 0
    for (let chunk = await reader?.read(); chunk?.value && !signal.aborted; chunk = await reader?.read()) {
      expectBytes()
      chunks.push(chunk.value)
      length += chunk.value.length
      if (length > MAX_BYTES)
        throw new TerrainError('too-large', `${subject} is over ${MAX_BYTES / 2 ** 20} MB.`)
    }
    return new Blob(chunks)
  }

  try {
    expectBytes()
    return await untilAborted(read(), signal)
  } catch (cause) {
    if (signal.aborted) throw abortErrorOf(signal)
    // Lets go of a body that is left unread.
    giveUp.abort()
    if (cause instanceof TerrainError) throw cause
    const reason = cause instanceof Error ? cause.message : String(cause)
    throw new PassingFailure(`${subject} could not be loaded: ${reason}`, 0, { cause })
  } finally {
    clearTimeout(timer)
  }
}
