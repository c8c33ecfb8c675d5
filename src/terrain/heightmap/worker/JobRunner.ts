import { TerrainError } from '../../TerrainError.ts'
import type { ByteSource } from '../input/ByteSource.ts'
import type { Load } from '../Load.ts'
import type { FromWorker, Jobs, Start, ToWorker } from './messages.ts'

/** A file up to this size goes along with its job, which then never waits for the page. */
const SMALL_BYTES = 2 ** 21
/** How long a worker waits for another job before it gives its memory back. */
const IDLE_MS = 5000

async function contentOf(file: ByteSource): Promise<Start['content']> {
  if (file.blob) return file.blob
  if (file.inRanges || file.size === 0 || file.size > SMALL_BYTES) return undefined
  const bytes = await file.read(0, SMALL_BYTES + 1)
  return bytes.length <= SMALL_BYTES ? bytes : undefined
}

/** Resolves once the worker runs, or with undefined if a Content Security Policy forbids it. */
function whenReady(start: () => Worker): Promise<Worker | undefined> {
  return new Promise<Worker | undefined>((resolve) => {
    const worker = start()
    worker.onmessage = () => resolve(worker)
    worker.onerror = () => resolve(undefined)
  }).catch(() => undefined)
}

/** Runs one job in a worker, and feeds it the parts of the file that it asks for. */
function converse(worker: Worker, start: Start, file: ByteSource, load: Load): Promise<object> {
  const { port1: port, port2 } = new MessageChannel()
  const send = (message: ToWorker, transfer: Transferable[] = []): void => port.postMessage(message, transfer)
  const listening = new AbortController()
  const { signal } = listening
  return new Promise<object>((resolve, reject) => {
    const receive = async (message: FromWorker): Promise<void> => {
      if (message.type === 'progress') return load.report(message.fraction)
      if (message.type === 'done') return resolve(message.result)
      if (message.type === 'failed') return reject(new TerrainError(message.code, message.message))
      const bytes = await file.read(message.offset, message.length)
      send({ type: 'bytes', id: message.id, bytes }, [bytes.buffer])
    }
    load.throwIfAborted()
    load.signal.addEventListener('abort', () => reject(load.aborted()), { signal })
    const crash = (): void => reject(load.error('load-failed', 'could not be decoded: its worker failed.'))
    worker.addEventListener('error', crash, { signal })
    port.onmessage = ({ data }: MessageEvent<FromWorker>) => void receive(data).catch(reject)
    worker.postMessage(start, start.content instanceof Uint8Array ? [port2, start.content.buffer] : [port2])
  }).finally(() => {
    listening.abort()
    send({ type: 'abort' })
    port.close()
  })
}

/** Runs jobs in one shared worker, or on this thread where there can be none, as in Node. */
export class JobRunner<Known extends Jobs> {
  private readonly importWorker: () => Promise<{ startWorker: () => Worker }>
  private readonly importJobs: () => Promise<{ jobs: Known }>
  private worker: Promise<Worker | undefined> | undefined
  private running = 0
  private idleTimer: ReturnType<typeof setTimeout> | undefined

  constructor(
    importWorker: () => Promise<{ startWorker: () => Worker }>,
    importJobs: () => Promise<{ jobs: Known }>,
  ) {
    this.importWorker = importWorker
    this.importJobs = importJobs
  }

  async run<Name extends keyof Known & string>(
    job: Name,
    request: Parameters<Known[Name]>[0],
    file: ByteSource,
    load: Load,
  ): Promise<Awaited<ReturnType<Known[Name]>>> {
    const inWorker =
      typeof Worker === 'undefined' ? undefined : await this.runInWorker(job, request, file, load)
    const result =
      inWorker ?? (await (await fetchCode(this.importJobs(), load)).jobs[job](request, file, load))
    load.throwIfAborted()
    return result as Awaited<ReturnType<Known[Name]>>
  }

  private async runInWorker(
    job: string,
    request: unknown,
    file: ByteSource,
    load: Load,
  ): Promise<object | undefined> {
    clearTimeout(this.idleTimer)
    this.running++
    try {
      const [worker, content] = await Promise.all([this.start(load), contentOf(file)])
      const start = { job, request, subject: load.subject, content, size: file.size }
      return worker && (await converse(worker, start, file, load))
    } finally {
      // A library call on a large file cannot be stopped in any other way.
      const isStuck = load.signal.aborted && file.size > SMALL_BYTES
      if (--this.running === 0) this.idleTimer = setTimeout(() => this.stop(), IDLE_MS)
      if (this.running === 0 && isStuck) this.stop()
    }
  }

  private async start(load: Load): Promise<Worker | undefined> {
    const { startWorker } = await fetchCode(this.importWorker(), load)
    return (this.worker ??= whenReady(startWorker))
  }

  private stop(): void {
    void this.worker?.then((worker) => worker?.terminate())
    this.worker = undefined
  }
}

function fetchCode<Module>(module: Promise<Module>, load: Load): Promise<Module> {
  return module.catch((cause: unknown) => {
    throw load.error(
      'load-failed',
      'could not be decoded: the code of its decoder could not be fetched.',
      cause,
    )
  })
}
