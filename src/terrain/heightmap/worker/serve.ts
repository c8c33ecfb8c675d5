import { TerrainError } from '../../TerrainError.ts'
import { blobSource, bytesSource, type Bytes, type ByteSource } from '../input/ByteSource.ts'
import { Load, reasonOf } from '../Load.ts'
import type { FromWorker, Jobs, Start, ToWorker } from './messages.ts'

const buffersIn = (result: object): Transferable[] => [
  ...new Set(
    Object.values(result).flatMap((value) =>
      ArrayBuffer.isView(value) ? [value.buffer as ArrayBuffer] : [],
    ),
  ),
]

async function runJob(
  jobs: Jobs,
  { job, request, subject, content, size }: Start,
  port: MessagePort,
): Promise<void> {
  const send = (message: FromWorker, transfer: Transferable[] = []): void =>
    port.postMessage(message, transfer)
  const controller = new AbortController()
  const load = new Load(subject, controller.signal, (fraction) => send({ type: 'progress', fraction }))

  const readers: ((bytes: Bytes) => void)[] = []
  port.onmessage = ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === 'bytes') return readers[data.id](data.bytes)
    controller.abort()
    port.close()
  }
  const remote: ByteSource = {
    size,
    read: (offset, length) =>
      new Promise((resolve) => send({ type: 'read', id: readers.push(resolve) - 1, offset, length })),
  }
  const file = !content
    ? remote
    : content instanceof Blob
      ? blobSource(content, load)
      : bytesSource(content, load)

  try {
    const result = await jobs[job](request as never, file, load)
    send({ type: 'done', result }, buffersIn(result))
  } catch (error) {
    const { code, message } =
      error instanceof TerrainError
        ? error
        : load.error('load-failed', `could not be decoded (${reasonOf(error)}).`)
    send({ type: 'failed', code, message })
  }
}

/** Makes this thread a worker for `jobs`, which take turns on it. */
export function serve(jobs: Jobs): void {
  self.onmessage = ({ data, ports }: MessageEvent<Start>) => void runJob(jobs, data, ports[0])
  self.postMessage('ready')
}
