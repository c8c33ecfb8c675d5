// The maps of textures that have to be waited for: URLs, and image elements that are still loading.
import { show } from '../../units/PickError.ts'
import type { FlatTexture } from '../rules/factory.ts'
import type { MapEntry } from '../rules/texture.ts'
import { TerrainError } from '../TerrainError.ts'

export type LateMap = string | HTMLImageElement

/** A map that can be drawn. */
export type LoadedMap = Exclude<MapEntry['source'], string>

export const isLate = (source: MapEntry['source']): source is LateMap =>
  typeof source === 'string' || ('decode' in source && !source.complete)

/** Each with the words that an error calls it by. */
export function lateMapsOf(textures: readonly FlatTexture[]): Map<LateMap, string> {
  const late = new Map<LateMap, string>()
  for (const { name, maps } of textures) {
    for (const [type, source] of Object.entries(maps)) {
      if (isLate(source)) late.set(source, `The ${type} map of texture ${show(name)}`)
    }
  }
  return late
}

async function fetchImage(url: string, signal: AbortSignal): Promise<ImageBitmap> {
  const response = await fetch(url, { signal })
  if (!response.ok) {
    void response.body?.cancel()
    throw new Error(`the server answered ${response.status}`)
  }
  // Alpha may hold heights, and a normal map is no colour.
  return createImageBitmap(await response.blob(), { premultiplyAlpha: 'none', colorSpaceConversion: 'none' })
}

export async function loadMap(source: LateMap, name: string, signal: AbortSignal): Promise<LoadedMap> {
  try {
    if (typeof source === 'string') return await fetchImage(source, signal)
    await source.decode()
    return source
  } catch (cause) {
    const from = typeof source === 'string' ? ` from ${show(source.slice(0, 200))}` : ''
    const reason = cause instanceof Error ? cause.message : String(cause)
    throw new TerrainError('load-failed', `${name} could not be loaded${from}: ${reason}`, { cause })
  }
}
