import type { RootStore } from '@react-three/fiber'
import { biomeRequestOf, heightmapRequestOf } from '../../terrain/load/gridFiles.ts'
import { Sources } from '../../terrain/load/Sources.ts'
import { checkBeforeLoading } from '../../terrain/model.ts'
import type { CutHeightmap, TerrainOptions } from '../../terrain/options.ts'
import { MAP_TYPES } from '../../terrain/rules/texture.ts'
import { sameContent } from '../../terrain/sameContent.ts'
import { TerrainState } from '../../terrain/TerrainState.ts'

/** Milliseconds that a result waits for a component that may never mount. */
const UNCLAIMED_MS = 10_000

/** Milliseconds that a failure is kept once seen: React renders again before it believes an error. */
const FAILURE_MS = 50

/** A component that suspends before it mounts keeps no state, so its load has to wait here for the next try. */
const loads = /* @__PURE__ */ new Set<FirstLoad>()

/** What has to be loaded besides the files of the grids. */
function extrasOf({ heightmap, database, textures = {} }: TerrainOptions): {
  urls: unknown[]
  system: unknown
} {
  const maps =
    database?.getMaps().map((map) => map.source) ??
    Object.values(textures).flatMap((texture) => MAP_TYPES.map((type) => texture?.[type]))
  const { geo } = heightmap as CutHeightmap
  return {
    urls: maps.filter((map) => typeof map === 'string' || map instanceof URL),
    system: geo && [geo.crs, geo.geoKeys],
  }
}

/** Calls `listener` when the canvas unmounts, which a component that has never mounted has no effect to tell it. */
function onCanvasUnmount(store: RootStore, listener: () => void): () => void {
  const { previousRoot, internal } = store.getState()
  if (previousRoot) return onCanvasUnmount(previousRoot, listener)
  let wasActive = internal.active
  return store.subscribe(({ internal: { active } }) => {
    if (wasActive && !active) listener()
    wasActive = active
  })
}

/** All that a `<SplatTerrain>` needs before it can mount. */
export class FirstLoad {
  readonly #sources = new Sources()
  readonly #controller = new AbortController()
  readonly #extras: unknown
  /** That of the component that started it. */
  readonly #signal: AbortSignal | undefined
  readonly #settled: Promise<void>
  /** The canvases that wait for it, each with what ends the watch on it. */
  readonly #canvases = new Map<RootStore, () => void>()
  #outcome: PromiseSettledResult<TerrainState> | undefined
  #onProgress: TerrainOptions['onProgress']

  private constructor(options: TerrainOptions) {
    this.#extras = extrasOf(options)
    this.#signal = options.signal
    const asked = { ...options, onProgress: (fraction: number) => this.#onProgress?.(fraction) }
    this.#settled = Promise.allSettled([
      TerrainState.load(asked, this.#sources, this.#controller.signal),
    ]).then(([outcome]) => {
      this.#outcome = outcome
      for (const unwatch of this.#canvases.values()) unwatch()
      setTimeout(() => this.forget(), UNCLAIMED_MS)
    })
  }

  /**
   * The load for these options, unless they name nothing to load. Only sources tell loads apart, because all else
   * that a suspended parent makes is new on each try.
   */
  static for(options: TerrainOptions, store: RootStore): FirstLoad | undefined {
    checkBeforeLoading(options, options)
    const extras = extrasOf(options)
    if (
      !heightmapRequestOf(options) &&
      !biomeRequestOf(options) &&
      extras.urls.length === 0 &&
      !extras.system
    )
      return undefined
    const load = [...loads].find((other) => other.#serves(options, extras)) ?? new FirstLoad(options)
    loads.add(load)
    load.#onProgress = options.onProgress
    load.#watch(store)
    return load
  }

  /** Suspends by throwing, as R3F's loaders do: `use` logs an error under a testing library's plain `rerender`. */
  read(): TerrainState {
    if (!this.#outcome) throw this.#settled
    if (this.#outcome.status === 'fulfilled') return this.#outcome.value
    setTimeout(() => this.forget(), FAILURE_MS)
    throw this.#outcome.reason
  }

  /** Lets go of the result. Whoever asks for these sources next loads them again. */
  forget(): void {
    loads.delete(this)
    this.#outcome = undefined
    this.#sources.keepOnly([])
  }

  #serves(options: TerrainOptions, extras: unknown): boolean {
    if (this.#signal?.aborted && this.#signal !== options.signal) return false
    return sameContent(this.#extras, extras) && this.#sources.hasFiles(options)
  }

  #watch(store: RootStore): void {
    if (this.#outcome || this.#canvases.has(store)) return
    const unwatch = onCanvasUnmount(store, () => {
      unwatch()
      this.#canvases.delete(store)
      if (this.#canvases.size > 0) return
      this.forget()
      this.#controller.abort()
    })
    this.#canvases.set(store, unwatch)
  }
}
