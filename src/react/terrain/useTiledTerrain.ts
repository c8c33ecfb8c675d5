import { useEffect, useLayoutEffect, useRef, useState, type RefObject } from 'react'
import type { TerrainBackend } from '../../terrain/render/TerrainBackend.ts'
import { sameContent, snapshot } from '../../terrain/sameContent.ts'
import { ShaderIdentity } from '../../terrain/shader.ts'
import { TerrainError } from '../../terrain/TerrainError.ts'
import { lookNames, type TerrainLook, type TiledTerrainOptions } from '../../terrain/tiles/options.ts'
import type { TerrainTile, TiledTerrain, TiledTerrainEventMap } from '../../terrain/tiles/TiledTerrain.ts'
import { TiledTerrainObject } from '../../terrain/tiles/TiledTerrainObject.ts'
import { useLatest } from '../state/useLatest.ts'
import { useRedraw } from './useRedraw.ts'

export interface TileListeners {
  /** Gets each tile that becomes part of the drawn ground. Default: none. */
  onTileLoad?: (tile: TerrainTile) => void
  /** Gets each tile that leaves it. Default: none. */
  onTileUnload?: (tile: TerrainTile) => void
  /** Gets the failure of each tile, and of each map of a texture. Default: none. */
  onError?: (error: unknown) => void
}

/** Each function that loads tiles stands for that of the newest render, so that an inline one rebuilds nothing. */
function withNewestFunctions(
  options: TiledTerrainOptions,
  latest: RefObject<TiledTerrainOptions>,
): TiledTerrainOptions {
  const functions = Object.entries(options).flatMap(([name, first]) => {
    if (typeof first !== 'function' || name === 'shader') return []
    const newest = (...args: unknown[]): unknown => (Reflect.get(latest.current, name) ?? first)(...args)
    return [[name, newest]]
  })
  return { ...options, ...Object.fromEntries(functions) }
}

/** What is compared of each option of the look. */
function contentsOf(options: TiledTerrainOptions): Record<keyof TerrainLook, unknown> {
  const look = Object.fromEntries(lookNames().map((name) => [name, snapshot(options[name])]))
  return { ...look, shader: options.shader && new ShaderIdentity(options.shader) } as Record<
    keyof TerrainLook,
    unknown
  >
}

/** Passes on the terrain's events. */
function useTileEvents(terrain: TiledTerrain, listeners: TileListeners): void {
  const latest = useLatest(listeners)
  useEffect(() => {
    const onLoad = ({ tile }: TiledTerrainEventMap['tileload']): void => latest.current.onTileLoad?.(tile)
    const onUnload = ({ tile }: TiledTerrainEventMap['tileunload']): void =>
      latest.current.onTileUnload?.(tile)
    const onError = ({ error }: TiledTerrainEventMap['error']): void => latest.current.onError?.(error)
    terrain.addEventListener('tileload', onLoad)
    terrain.addEventListener('tileunload', onUnload)
    terrain.addEventListener('error', onError)
    return () => {
      terrain.removeEventListener('tileload', onLoad)
      terrain.removeEventListener('tileunload', onUnload)
      terrain.removeEventListener('error', onError)
    }
  }, [terrain, latest])
}

/** One tiled terrain for the life of the component, whose look is kept in step with `options`. */
export function useTiledTerrain(
  backend: TerrainBackend,
  options: TiledTerrainOptions,
  listeners: TileListeners,
): TiledTerrain {
  const latest = useLatest(options)
  const [terrain] = useState(() => new TiledTerrainObject(withNewestFunctions(options, latest), backend))
  const [first] = useState(() => contentsOf(options))
  const sent = useRef(first)
  const [failure, setFailure] = useState<{ error: unknown }>()

  // It opens before any layout effect of a parent, which may ask it for a height.
  useLayoutEffect(() => TiledTerrainObject.open(terrain), [terrain])
  // This comes before the listeners' effect, so that they still hear of the tiles that leave at the end.
  useEffect(() => {
    TiledTerrainObject.open(terrain)
    return () => terrain.dispose()
  }, [terrain])
  useRedraw(terrain)
  useTileEvents(terrain, listeners)

  useEffect(() => {
    const contents = contentsOf(options)
    const changed = lookNames().filter((name) => !sameContent(sent.current[name], contents[name]))
    if (changed.length === 0) return
    sent.current = contents
    terrain
      .update(Object.fromEntries(changed.map((name) => [name, options[name]])))
      .catch((error: unknown) => {
        if (!(error instanceof TerrainError && error.code === 'disposed')) setFailure({ error })
      })
  })

  if (failure) throw failure.error
  return terrain
}
