import { show } from '../units/PickError.ts'
import type { BiomeMap } from './ground/biomeGrid.ts'
import type { Heightmap, HeightmapOptions, HeightmapSource } from './heightmap/Heightmap.ts'
import { loadBiomeMap, type BiomeImage } from './heightmap/loadBiomeMap.ts'
import { loadHeightmap } from './heightmap/loadHeightmap.ts'
import type { TerrainOptions } from './options.ts'
import type { Palette } from './rules/factory.ts'
import type { MapEntry } from './rules/texture.ts'
import { sameContent } from './sameContent.ts'
import { TerrainError } from './TerrainError.ts'

type HeightmapFile = { source: HeightmapSource } & HeightmapOptions

export interface FileRequests {
  heightmap?: HeightmapFile
  biomeMap?: BiomeImage
}

/** The grids of a terrain that come from files, each beside what was asked for. */
export interface Files {
  heightmap?: { file: HeightmapFile; grid: Heightmap }
  biomeMap?: { file: BiomeImage; grid: BiomeMap }
}

/** Decoded maps by URL. */
export type Images = ReadonlyMap<string, ImageBitmap>

function asFile(heightmap: TerrainOptions['heightmap']): HeightmapFile | undefined {
  if (typeof heightmap === 'string') return { source: heightmap }
  if ('source' in heightmap) return heightmap
  return 'width' in heightmap || 'data' in heightmap ? undefined : { source: heightmap }
}

/** What decides the content of the files that the options ask for. */
export function filesWanted({ heightmap, biomeMap }: TerrainOptions): FileRequests {
  const file = asFile(heightmap)
  return {
    heightmap: file && { ...file, signal: undefined, onProgress: undefined },
    biomeMap: biomeMap && 'source' in biomeMap ? biomeMap : undefined,
  }
}

/** Loads those that `held` lacks. `options` give the heightmap's own signal and the progress callback. */
export async function loadFiles(
  wanted: FileRequests,
  options: TerrainOptions,
  signal: AbortSignal,
  held: Files = {},
): Promise<Files> {
  const heights = async (file?: HeightmapFile): Promise<Files['heightmap']> => {
    if (!file) return undefined
    if (sameContent(file, held.heightmap?.file)) return held.heightmap
    const own = asFile(options.heightmap)
    const grid = await loadHeightmap(file.source, {
      ...file,
      signal: own?.signal ? AbortSignal.any([own.signal, signal]) : signal,
      onProgress: own?.onProgress ?? options.onProgress,
    })
    return { file, grid }
  }
  const biomes = async (file?: BiomeImage): Promise<Files['biomeMap']> => {
    if (!file) return undefined
    if (sameContent(file, held.biomeMap?.file)) return held.biomeMap
    return { file, grid: await loadBiomeMap(file, { signal }) }
  }
  const [heightmap, biomeMap] = await Promise.all([heights(wanted.heightmap), biomes(wanted.biomeMap)])
  return { heightmap, biomeMap }
}

async function fetchImage(url: string, signal: AbortSignal): Promise<ImageBitmap> {
  const response = await fetch(url, { signal })
  if (!response.ok) throw new Error(`the server answered ${response.status}`)
  // Alpha may hold heights, and a normal map is no colour.
  return createImageBitmap(await response.blob(), { premultiplyAlpha: 'none', colorSpaceConversion: 'none' })
}

/** The maps of the textures that rules name, each with the words that an error calls it by. */
function mapsInUse({ textures }: Palette): Map<MapEntry['source'], string> {
  const used = textures.filter((texture) => texture.used)
  return new Map(
    used.flatMap(({ name, maps }) =>
      Object.entries(maps).map(
        ([type, source]) => [source, `The ${type} map of texture ${show(name)}`] as const,
      ),
    ),
  )
}

/** Loads the maps that rules call for and `held` lacks. Those of textures that lost their rules are kept. */
export async function loadImages(palette: Palette, held: Images, signal: AbortSignal): Promise<Images> {
  const known = new Set(palette.textures.flatMap((texture) => Object.values(texture.maps)))
  const images = new Map([...held].filter(([url]) => known.has(url)))
  const loads = [...mapsInUse(palette)].map(async ([source, name]) => {
    try {
      if (typeof source !== 'string') {
        if ('decode' in source && !source.complete) await source.decode()
      } else if (!images.has(source)) images.set(source, await fetchImage(source, signal))
    } catch (cause) {
      const from = typeof source === 'string' ? ` from ${show(source.slice(0, 200))}` : ''
      const reason = cause instanceof Error ? cause.message : String(cause)
      throw new TerrainError('load-failed', `${name} could not be loaded${from}: ${reason}`, { cause })
    }
  })
  await Promise.all(loads)
  return images
}
