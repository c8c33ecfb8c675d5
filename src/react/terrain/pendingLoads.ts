import { filesWanted, loadFiles, type FileRequests, type Files } from '../../terrain/files.ts'
import { loadModel, type Model } from '../../terrain/model.ts'
import type { TerrainOptions } from '../../terrain/options.ts'
import { MAP_TYPES } from '../../terrain/rules/texture.ts'
import { sameContent } from '../../terrain/sameContent.ts'

export interface Loaded {
  files: Files
  /** Only for a first render, which has to make a terrain without waiting. */
  model?: Model
}

/** What has to be loaded. Maps count only before the mount. */
type Sources = FileRequests & { urls?: unknown[] }

export interface PendingLoad {
  settled: Promise<void>
  outcome?: PromiseSettledResult<Loaded>
  key: Sources
  /** Those of the latest render. */
  options: TerrainOptions
  controller: AbortController
  /** That of the component that started it. */
  signal?: AbortSignal
  /** Mounted components that wait for it. */
  owners: Set<object>
}

/** Milliseconds that a result waits for a component that may never mount. */
const UNCLAIMED_MS = 10_000

/** Milliseconds that a failure is kept once seen: React renders again before it believes an error. */
const FAILURE_MS = 50

/** A component that suspends before it mounts keeps no state, so its load has to wait here for the next try. */
const loads = /* @__PURE__ */ new Set<PendingLoad>()

function mapUrls({ database, textures = {} }: TerrainOptions): unknown[] {
  const sources =
    database?.getMaps?.().map((map) => map.source) ??
    Object.values(textures).flatMap((texture) => MAP_TYPES.map((type) => texture?.[type]))
  return sources.filter((source) => typeof source === 'string' || source instanceof URL)
}

function start(key: Sources, options: TerrainOptions): PendingLoad {
  const controller = new AbortController()
  const run = async (): Promise<Loaded> => {
    const asked = { ...options, onProgress: (fraction: number) => load.options.onProgress?.(fraction) }
    const signal = AbortSignal.any([controller.signal, ...(options.signal ? [options.signal] : [])])
    if (!key.urls) return { files: await loadFiles(key, asked, signal) }
    const model = await loadModel(asked, signal)
    return { files: model.files, model }
  }
  // Not in the render itself, since onProgress may set state.
  const settled = Promise.allSettled([Promise.resolve().then(run)]).then(([outcome]) => {
    load.outcome = outcome
    setTimeout(() => loads.delete(load), UNCLAIMED_MS)
  })
  const load: PendingLoad = { settled, key, options, controller, signal: options.signal, owners: new Set() }
  loads.add(load)
  return load
}

/**
 * The load that a render has to wait for, if any: before the mount, that of every file; after it, that of a
 * heightmap or biome file other than those in `applied`. Only sources tell loads apart, because all else
 * that a suspended parent makes is new on each try.
 */
export function findLoad(
  options: TerrainOptions,
  applied?: TerrainOptions,
  owner?: object,
): PendingLoad | undefined {
  const { heightmap, biomeMap } = filesWanted(options)
  const held = applied && filesWanted(applied)
  const key = {
    heightmap: sameContent(heightmap, held?.heightmap) ? undefined : heightmap,
    biomeMap: sameContent(biomeMap, held?.biomeMap) ? undefined : biomeMap,
    urls: applied ? undefined : mapUrls(options),
  }
  if (!key.heightmap && !key.biomeMap && !key.urls?.length) return undefined
  const serves = (other: PendingLoad): boolean =>
    sameContent(other.key, key) && (!other.signal?.aborted || other.signal === options.signal)
  const load = [...loads].find(serves) ?? start(key, options)
  load.options = options
  if (owner) load.owners.add(owner)
  return load
}

/** Suspends by throwing, as R3F's loaders do: `use` logs an error under a testing library's plain `rerender`. */
export function readLoad(load: PendingLoad): Loaded {
  if (!load.outcome) throw load.settled
  if (load.outcome.status === 'fulfilled') return load.outcome.value
  setTimeout(() => loads.delete(load), FAILURE_MS)
  throw load.outcome.reason
}

/** Forgets a load whose result a terrain now holds. */
export function claimLoad(load: PendingLoad): void {
  loads.delete(load)
}

/** Cancels the loads that only `owner` waits for. Anyone else who wanted one starts it again. */
export function abandonLoads(owner: object): void {
  for (const load of loads) {
    if (!load.owners.delete(owner) || load.owners.size > 0) continue
    loads.delete(load)
    load.controller.abort()
  }
}
