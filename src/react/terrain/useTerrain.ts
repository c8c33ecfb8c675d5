import { useThree } from '@react-three/fiber'
import { useEffect, useLayoutEffect, useRef, useState } from 'react'
import { filesWanted } from '../../terrain/files.ts'
import { buildModel } from '../../terrain/model.ts'
import { OPTION_NAMES, checkOptions, snapshot, type TerrainOptions } from '../../terrain/options.ts'
import { sameContent } from '../../terrain/sameContent.ts'
import { runNow } from '../../terrain/steps.ts'
import { Terrain, type TerrainEventMap } from '../../terrain/Terrain.ts'
import { TerrainError } from '../../terrain/TerrainError.ts'
import { abandonLoads, claimLoad, findLoad, readLoad, type Loaded } from './pendingLoads.ts'

function firstTerrain(options: TerrainOptions, loaded?: Loaded): Terrain {
  const precedent = loaded?.model && { model: loaded.model, given: options }
  return new Terrain(runNow(buildModel(options, loaded?.files ?? {}, precedent)))
}

/** The options whose content differs, with files that have been loaded in place of their sources. */
function changesBetween(
  before: TerrainOptions,
  now: TerrainOptions,
  loaded?: Loaded,
): Partial<TerrainOptions> {
  const [old, next] = [before, now].map((options) => {
    const heightmap = filesWanted(options).heightmap ?? options.heightmap
    return { ...options, heightmap, signal: undefined, onProgress: undefined }
  })
  const changed = OPTION_NAMES.filter((name) => !sameContent(old[name], next[name]))
  const grids: Partial<Record<string, { grid: unknown }>> = { ...loaded?.files }
  return Object.fromEntries(changed.map((name) => [name, grids[name]?.grid ?? now[name]]))
}

/** Draws a frame when the terrain changes or its context comes back, and passes on its failures. */
function useTerrainEvents(terrain: Terrain, fail: (failure: { error: unknown }) => void): void {
  const invalidate = useThree((state) => state.invalidate)
  const canvas = useThree((state) => state.gl.domElement)
  useLayoutEffect(() => {
    const redraw = (): void => invalidate()
    const onError = ({ error }: TerrainEventMap['error']): void => fail({ error })
    terrain.addEventListener('change', redraw)
    terrain.addEventListener('error', onError)
    canvas.addEventListener('webglcontextrestored', redraw)
    redraw()
    return () => {
      terrain.removeEventListener('change', redraw)
      terrain.removeEventListener('error', onError)
      canvas.removeEventListener('webglcontextrestored', redraw)
    }
  }, [terrain, invalidate, canvas, fail])
}

/**
 * One terrain for the life of the component, kept in step with `options`. It suspends for files, and throws
 * what goes wrong. `parent` stands for a mounted ancestor, whose unmount should cancel the first load.
 */
export function useTerrain(options: TerrainOptions, parent?: object): Terrain {
  checkOptions(options)
  const applied = useRef<TerrainOptions>(undefined)
  // oxlint-disable-next-line react/refs -- as state, it would take a second render for each change of props
  const load = findLoad(options, applied.current, applied.current ? applied : parent)
  const loaded = load && readLoad(load)
  const [terrain] = useState(() => firstTerrain(snapshot(options), loaded))
  const [failure, fail] = useState<{ error: unknown }>()
  useTerrainEvents(terrain, fail)

  // Not a layout effect, which would be cleaned up whenever a sibling suspends.
  useEffect(() => {
    Terrain.open(terrain)
    return () => {
      abandonLoads(applied)
      terrain.dispose()
    }
  }, [terrain])

  useEffect(() => {
    const before = applied.current
    applied.current = snapshot(options)
    if (load) claimLoad(load)
    const changes = before ? changesBetween(before, options, loaded) : {}
    // The first update changes nothing, but waits for image elements that are still loading.
    if (before && Object.keys(changes).length === 0) return
    abandonLoads(applied)
    terrain.update(changes).catch((error: unknown) => {
      // After a dispose the changes are still owed, should the component be shown again.
      if (error instanceof TerrainError && error.code === 'disposed')
        applied.current = before ?? applied.current
      else fail({ error })
    })
  })

  if (failure) throw failure.error
  return terrain
}
