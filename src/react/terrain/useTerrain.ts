import { useStore, type RootStore } from '@react-three/fiber'
import { useEffect, useLayoutEffect, useState } from 'react'
import type { TerrainChange } from '../../terrain/edit/Edit.ts'
import { checkOptions, type TerrainOptions } from '../../terrain/options.ts'
import type { TerrainBackend } from '../../terrain/render/TerrainBackend.ts'
import { snapshot } from '../../terrain/sameContent.ts'
import type { Terrain, TerrainEventMap } from '../../terrain/Terrain.ts'
import { TerrainObject } from '../../terrain/TerrainObject.ts'
import { TerrainState } from '../../terrain/TerrainState.ts'
import { useLatest } from '../state/useLatest.ts'
import { FirstLoad } from './firstLoads.ts'
import { PropUpdates } from './PropUpdates.ts'
import { useRedraw } from './useRedraw.ts'

interface TerrainListeners {
  onEdit?: (change: TerrainChange) => void
  onError?: (error: unknown) => void
}

/** Passes on the terrain's events. */
function useTerrainEvents(terrain: Terrain, listeners: TerrainListeners): void {
  const latest = useLatest(listeners)
  useLayoutEffect(() => {
    const onEdit = ({ layer, column, row, width, height }: TerrainChange): void =>
      latest.current.onEdit?.({ layer, column, row, width, height })
    const onError = ({ error }: TerrainEventMap['error']): void => latest.current.onError?.(error)
    terrain.addEventListener('edit', onEdit)
    terrain.addEventListener('error', onError)
    return () => {
      terrain.removeEventListener('edit', onEdit)
      terrain.removeEventListener('error', onError)
    }
  }, [terrain, latest])
}

interface Created {
  terrain: TerrainObject
  updates: PropUpdates
  load: FirstLoad | undefined
}

/** Suspends until all that the options name has been loaded. */
function create(backend: TerrainBackend, given: TerrainOptions, store: RootStore): Created {
  const options = snapshot(given)
  const load = FirstLoad.for(options, store)
  const state = load ? load.read().clone(options) : TerrainState.now(options)
  const terrain = new TerrainObject(state, backend)
  return { terrain, updates: new PropUpdates(terrain, state.sources.clone(), options), load }
}

/**
 * One terrain for the life of the component, kept in step with `options`. It suspends for files, and throws
 * what goes wrong with the options.
 */
export function useTerrain(
  backend: TerrainBackend,
  options: TerrainOptions,
  listeners: TerrainListeners,
): Terrain {
  checkOptions(options)
  const store = useStore()
  const [{ terrain, updates, load }] = useState(() => create(backend, options, store))
  const ready = updates.read(options)
  const [failure, setFailure] = useState<{ error: unknown }>()
  useRedraw(terrain)
  useTerrainEvents(terrain, listeners)

  // It opens before any layout effect of a parent, which may edit it.
  useLayoutEffect(() => TerrainObject.open(terrain), [terrain])
  // It is not disposed by a layout effect, which would be cleaned up whenever a sibling suspends.
  useEffect(() => {
    TerrainObject.open(terrain)
    load?.forget()
    return () => {
      updates.stop()
      terrain.dispose()
    }
  }, [terrain, updates, load])

  useEffect(() => updates.send(ready, (error) => setFailure({ error })))

  if (failure) throw failure.error
  return terrain
}
