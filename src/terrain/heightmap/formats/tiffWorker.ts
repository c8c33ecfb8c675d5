// A module of its own, so that only the files that need geotiff's large inline worker download it.
import { Pool, type BaseDecoder } from 'geotiff'

/** Decompresses one block off the page's thread. Gives undefined if the page may not start the worker. */
export async function decodeInWorker(
  block: ArrayBuffer,
  compression: number,
  parameters: BaseDecoder['parameters'],
  signal: AbortSignal | undefined,
): Promise<ArrayBufferLike | undefined> {
  const pool = new Pool(1)
  const worker = (await pool.workerWrappers?.catch(() => undefined))?.[0].worker
  if (!worker) return undefined
  const listening = new AbortController()
  try {
    signal?.throwIfAborted()
    return await new Promise((resolve, reject) => {
      worker.addEventListener('error', () => resolve(undefined))
      signal?.addEventListener('abort', () => reject(signal.reason), { signal: listening.signal })
      pool.bindParameters(compression, parameters).decode(block).then(resolve, reject)
    })
  } finally {
    listening.abort()
    await pool.destroy()
  }
}
