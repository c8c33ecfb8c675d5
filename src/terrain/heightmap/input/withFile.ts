import { show } from '../../../units/PickError.ts'
import { TerrainError } from '../../TerrainError.ts'
import type { HeightmapSource } from '../Heightmap.ts'
import type { Load } from '../Load.ts'
import { blobSource, bytesSource, type ByteSource } from './ByteSource.ts'
import { download, type DownloadOptions } from './download.ts'

/** Values from another realm, such as an iframe, fail `instanceof`. */
const isA = (value: unknown, ...types: string[]): boolean =>
  types.includes(Object.prototype.toString.call(value).slice('[object '.length, -1))

const isUrl = (value: unknown): value is string | URL => typeof value === 'string' || isA(value, 'URL')
const isBlob = (value: unknown): value is Blob => isA(value, 'Blob', 'File')
const isBuffer = (value: unknown): value is ArrayBuffer => isA(value, 'ArrayBuffer', 'SharedArrayBuffer')

/** A source's file name or address, with no query: that hides the ending, and may hold a token. */
export function nameOf(source: HeightmapSource): string | undefined {
  if (isUrl(source) && source) {
    const address = String(source)
    return /^(data|blob):/i.test(address) ? undefined : address.replace(/[?#].*/s, '')
  }
  if (isBlob(source)) return (source as Partial<File>).name
  if (isBuffer(source) || ArrayBuffer.isView(source)) return undefined
  throw new TerrainError(
    'invalid-option',
    `source must be a URL, a File, a Blob, an ArrayBuffer or a Uint8Array, not ${show(source)}.`,
  )
}

/** Opens a source for the length of `work`, which gets all the names that the file goes by, the likeliest first. */
export async function withFile<Result>(
  source: HeightmapSource,
  load: Load,
  options: DownloadOptions,
  work: (file: ByteSource, names: string[]) => Promise<Result>,
): Promise<Result> {
  load.throwIfAborted()
  const ownName = nameOf(source)
  if (isBlob(source)) return work(blobSource(source, load), ownName ? [ownName] : [])
  if (isBuffer(source)) return work(bytesSource(new Uint8Array(source), load), [])
  if (!isUrl(source)) {
    return work(bytesSource(new Uint8Array(source.buffer, source.byteOffset, source.byteLength), load), [])
  }

  const done = new AbortController()
  try {
    const { file, names } = await download(source, load, done.signal, options)
    const known = [...names.map((name) => name && nameOf(name)), ownName]
    return await work(
      file,
      known.filter((name): name is string => Boolean(name)),
    )
  } finally {
    done.abort()
  }
}
