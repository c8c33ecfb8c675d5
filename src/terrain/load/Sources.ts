import { loadProjection } from '../geo/lonLat.ts'
import type { BiomeMap } from '../ground/idGrids.ts'
import type { CutHeightmap, TerrainOptions } from '../options.ts'
import type { Overlay } from '../overlay/Overlay.ts'
import type { FlatTexture } from '../rules/factory.ts'
import type { MapEntry } from '../rules/texture.ts'
import { BiomeFile, HeightmapFile, biomeRequestOf, heightmapRequestOf } from './gridFiles.ts'
import { lateMapsOf, loadMap, type LateMap, type LoadedMap } from './maps.ts'
import { isLoaded, loadOverlay, sourceOf } from './overlays.ts'
import { Source } from './Source.ts'

/** The grids that some options name, and the sources that they wait for. A file's grid is undefined until then. */
export interface GridInputs {
  heightmap: CutHeightmap | undefined
  biomeMap: BiomeMap | undefined
  sources: Source[]
}

/** All that one terrain has loaded or is loading. Asking for something starts its load, unless it is there. */
export class Sources {
  #heightmaps: HeightmapFile[] = []
  #biomeMaps: BiomeFile[] = []
  /** The code that converts a coordinate system, by that system. */
  #projections = new Map<string, Source>()
  #maps = new Map<LateMap, Source<LoadedMap>>()
  /** By the image, the GeoJSON or the URL that was given. */
  #overlays = new Map<string | object, Source<object>>()

  grids(options: TerrainOptions): GridInputs {
    const heightmapFile = this.#heightmapFile(options)
    const biomeFile = this.#biomeFile(options)
    const heightmap = heightmapFile ? heightmapFile.value : (options.heightmap as CutHeightmap)
    const sources = [heightmapFile ?? this.#projection(heightmap), biomeFile]
    return {
      heightmap,
      biomeMap: biomeFile ? biomeFile.value : (options.biomeMap as BiomeMap | undefined),
      sources: sources.filter((source) => source !== undefined),
    }
  }

  /** Whether `grids` would find each of its files here. */
  hasFiles(options: TerrainOptions): boolean {
    const [heights, biomes] = [heightmapRequestOf(options), biomeRequestOf(options)]
    return (
      (heights
        ? this.#heightmaps.some((file) => file.serves(heights, options))
        : this.#heightmaps.length === 0) &&
      (biomes ? this.#biomeMaps.some((file) => file.serves(biomes, options)) : this.#biomeMaps.length === 0)
    )
  }

  maps(textures: readonly FlatTexture[]): Source[] {
    return Array.from(lateMapsOf(textures), ([map, name]) => {
      const source = this.#maps.get(map) ?? new Source((signal) => loadMap(map, name, signal))
      this.#maps.set(map, source)
      return source
    })
  }

  /** Those of the textures' maps that have arrived. It starts no load. */
  loadedMaps(textures: readonly FlatTexture[]): Source[] {
    const sources = [...lateMapsOf(textures).keys()].map((map) => this.#maps.get(map))
    return sources.filter((source): source is Source<LoadedMap> => source?.status === 'ready')
  }

  /** Undefined for a URL that has not arrived. */
  imageOf(map: MapEntry['source']): LoadedMap | undefined {
    return typeof map === 'string' ? this.#maps.get(map)?.value : map
  }

  overlays({ overlays }: TerrainOptions): Source[] {
    return (overlays ?? []).flatMap((overlay) => {
      const given = sourceOf(overlay)
      if (isLoaded(given) && !this.#overlays.has(given)) return []
      const source = this.#overlays.get(given) ?? new Source((signal) => loadOverlay(overlay, signal))
      this.#overlays.set(given, source)
      return source
    })
  }

  /** An overlay's image or GeoJSON object, once it has arrived. */
  contentOf(overlay: Overlay): object | undefined {
    const given = sourceOf(overlay)
    return isLoaded(given) ? given : this.#overlays.get(given)?.value
  }

  /** Aborts and forgets all others, so that one which is asked for again is loaded again. */
  keepOnly(wanted: Iterable<Source>): void {
    const kept = new Set(wanted)
    for (const source of this.#all()) if (!kept.has(source)) source.abort()
    this.#take(this, (source) => kept.has(source))
  }

  /** Another store that holds what has arrived in this one. */
  clone(): Sources {
    const copy = new Sources()
    copy.#take(this, (source) => source.status === 'ready')
    return copy
  }

  /** Aborts what is under way, which then counts as failed. */
  abort(): void {
    for (const source of this.#all()) source.abort()
  }

  /** Aborts and forgets what is under way, and keeps what has arrived. */
  stop(): void {
    this.keepOnly(this.#all().filter((source) => source.status === 'ready'))
  }

  #all(): Source[] {
    return [
      ...this.#heightmaps,
      ...this.#biomeMaps,
      ...this.#projections.values(),
      ...this.#maps.values(),
      ...this.#overlays.values(),
    ]
  }

  #take(from: Sources, stays: (source: Source) => boolean): void {
    this.#heightmaps = from.#heightmaps.filter(stays)
    this.#biomeMaps = from.#biomeMaps.filter(stays)
    this.#projections = new Map([...from.#projections].filter(([, source]) => stays(source)))
    this.#overlays = new Map([...from.#overlays].filter(([, source]) => stays(source)))
    this.#maps = new Map([...from.#maps].filter(([, source]) => stays(source)))
  }

  #heightmapFile(options: TerrainOptions): HeightmapFile | undefined {
    const request = heightmapRequestOf(options)
    if (!request) return undefined
    const held = this.#heightmaps.find((file) => file.serves(request, options))
    if (!held) this.#heightmaps.push(new HeightmapFile(request, options))
    return held ?? this.#heightmaps.at(-1)
  }

  #biomeFile(options: TerrainOptions): BiomeFile | undefined {
    const request = biomeRequestOf(options)
    if (!request) return undefined
    const held = this.#biomeMaps.find((file) => file.serves(request, options))
    if (!held) this.#biomeMaps.push(new BiomeFile(request, options))
    return held ?? this.#biomeMaps.at(-1)
  }

  #projection(heightmap?: CutHeightmap): Source | undefined {
    const geo = heightmap?.geo
    if (!geo) return undefined
    const system = JSON.stringify([geo.crs, geo.geoKeys])
    const source = this.#projections.get(system) ?? new Source(() => loadProjection(geo))
    this.#projections.set(system, source)
    return source
  }
}
