// The files that a terrain's grids come from.
import { loadProjection } from '../geo/lonLat.ts'
import type { BiomeMap } from '../ground/idGrids.ts'
import type { Heightmap, HeightmapOptions, HeightmapSource } from '../heightmap/Heightmap.ts'
import { loadBiomeMap, type BiomeImage } from '../heightmap/loadBiomeMap.ts'
import { loadHeightmap } from '../heightmap/loadHeightmap.ts'
import type { TerrainOptions } from '../options.ts'
import { sameContent } from '../sameContent.ts'
import { EncodingRecord } from './EncodingRecord.ts'
import { remember } from './fingerprint.ts'
import { Source } from './Source.ts'

type HeightmapRequest = { source: HeightmapSource } & HeightmapOptions

/** Undefined if the heights are given as they are. */
export function heightmapRequestOf({ heightmap }: TerrainOptions): HeightmapRequest | undefined {
  if (typeof heightmap === 'string') return { source: heightmap }
  if ('source' in heightmap) return heightmap
  return 'width' in heightmap || 'data' in heightmap ? undefined : { source: heightmap }
}

export function biomeRequestOf({ biomeMap }: TerrainOptions): BiomeImage | undefined {
  return biomeMap && 'source' in biomeMap ? biomeMap : undefined
}

/** What decides the heights, but for what an `encoding` function does. */
function contentOf(request: HeightmapRequest): object {
  const encoding = typeof request.encoding === 'function' ? 'a function' : request.encoding
  return { ...request, encoding, signal: undefined, onProgress: undefined }
}

const defined = (signals: (AbortSignal | undefined)[]): AbortSignal[] =>
  signals.filter((signal) => signal !== undefined)

/** A load that one caller's signal cut short says nothing to a caller without that signal. */
const abortedByOthers = (own: AbortSignal[], given: AbortSignal[]): boolean =>
  own.some((signal) => signal.aborted && !given.includes(signal))

export class HeightmapFile extends Source<Heightmap> {
  readonly #content: unknown
  readonly #signals: AbortSignal[]
  readonly #record: EncodingRecord | undefined
  readonly #listener: Pick<HeightmapOptions, 'onProgress'>

  constructor(request: HeightmapRequest, options: TerrainOptions) {
    const { source, encoding, ...rest } = request
    const signals = defined([request.signal, options.signal])
    const record = typeof encoding === 'function' ? new EncodingRecord(encoding) : undefined
    const listener = { onProgress: request.onProgress ?? options.onProgress }
    super(async (signal) => {
      const onProgress = (fraction: number): void => listener.onProgress?.(fraction)
      const heightmap = await loadHeightmap(source, {
        ...rest,
        encoding: record?.recorder() ?? encoding,
        signal,
        onProgress,
      })
      await loadProjection(heightmap.geo)
      return heightmap
    }, signals)
    this.#content = remember(contentOf(request))
    this.#signals = signals
    this.#record = record
    this.#listener = listener
  }

  /** Whether this is the file that is asked for. If so, its progress goes to the one who asks. */
  serves(request: HeightmapRequest, options: TerrainOptions): boolean {
    if (!sameContent(this.#content, contentOf(request))) return false
    const { encoding } = request
    const isFunction = typeof encoding === 'function'
    if (this.status === 'ready') return !isFunction || this.#record?.agreesWith(encoding) === true
    if (abortedByOthers(this.#signals, defined([request.signal, options.signal]))) return false
    if (isFunction && !this.#record?.resembles(encoding)) return false
    this.#listener.onProgress = request.onProgress ?? options.onProgress ?? this.#listener.onProgress
    return true
  }
}

export class BiomeFile extends Source<BiomeMap> {
  readonly #content: unknown
  readonly #signals: AbortSignal[]

  constructor(request: BiomeImage, options: TerrainOptions) {
    const signals = defined([options.signal])
    super((signal) => loadBiomeMap(request, { signal }), signals)
    this.#content = remember(request)
    this.#signals = signals
  }

  serves(request: BiomeImage, options: TerrainOptions): boolean {
    if (this.status !== 'ready' && abortedByOthers(this.#signals, defined([options.signal]))) return false
    return sameContent(this.#content, request)
  }
}
