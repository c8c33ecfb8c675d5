import type { TerrainErrorCode } from '../../TerrainError.ts'
import type { Bytes, ByteSource } from '../input/ByteSource.ts'
import type { Load } from '../Load.ts'

/** Work on one file that runs alike in a worker and on the calling thread. Request and result can be posted. */
export type Job<Request, Result> = (request: Request, file: ByteSource, load: Load) => Promise<Result>
export type Jobs = Record<string, Job<never, object>>

/** Starts a job. It comes with the port that carries the job's other messages. */
export interface Start {
  job: string
  request: unknown
  subject: string
  /** The file, if it is cheap to hand over. Otherwise the worker asks for the parts that it reads. */
  content: Blob | Bytes | undefined
  size: number
}

export type ToWorker = { type: 'bytes'; id: number; bytes: Bytes } | { type: 'abort' }

export type FromWorker =
  | { type: 'read'; id: number; offset: number; length: number }
  | { type: 'progress'; fraction: number }
  | { type: 'done'; result: object }
  | { type: 'failed'; code: TerrainErrorCode; message: string }
