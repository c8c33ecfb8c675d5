import { useEffect, useMemo, useState, type RefObject } from 'react'
import { joinEdits, type TerrainEdit } from '../../../terrain/edit/Edit.ts'
import type { Terrain } from '../../../terrain/Terrain.ts'
import { TerrainObject } from '../../../terrain/TerrainObject.ts'

export interface BrushHistory {
  /** Takes back the last stroke. Does nothing if there is none, or while one is being drawn. */
  undo(this: void): void
  /** Restores the last stroke that was taken back. */
  redo(this: void): void
  /** Makes edits of your own one step of this history, as for a road that is flattened and then painted. */
  record(this: void, ...edits: TerrainEdit[]): void
  canUndo: boolean
  canRedo: boolean
}

interface Steps {
  undo: TerrainEdit[]
  redo: TerrainEdit[]
  /** The ground that they were made on. */
  ground: string
}

/** The most steps that are kept. Each holds the ground that it changed, before and after. */
const MAX_STEPS = 100

/** Differs for another terrain, and after an update that has replaced a grid. */
function groundOf(terrain: Terrain | null): string {
  if (!terrain) return ''
  return [terrain.id, ...Object.values(TerrainObject.stateOf(terrain).ground.generations)].join()
}

export function useStrokeHistory(
  ref: RefObject<Terrain | null>,
  isDrawing: RefObject<boolean>,
): BrushHistory {
  const [canUndo, setCanUndo] = useState(false)
  const [canRedo, setCanRedo] = useState(false)

  const { refresh, ...actions } = useMemo(() => {
    let steps: Steps = { undo: [], redo: [], ground: '' }
    /** Drops steps whose ground is gone, and shows what is left. */
    function settle(): void {
      const ground = groundOf(ref.current)
      // A terrain that is suspended has no ref for a while, and keeps its edits.
      if (ref.current && ground !== steps.ground) steps = { undo: [], redo: [], ground }
      setCanUndo(steps.undo.length > 0)
      setCanRedo(steps.redo.length > 0)
    }
    function step(action: keyof TerrainEdit, opposite: keyof TerrainEdit): void {
      settle()
      const last = steps[action].at(-1)
      if (!last || isDrawing.current || !ref.current) return
      last[action]()
      steps[action].pop()
      steps[opposite].push(last)
      settle()
    }
    function record(...edits: TerrainEdit[]): void {
      settle()
      steps = { ...steps, undo: [...steps.undo, joinEdits(edits)].slice(-MAX_STEPS), redo: [] }
      settle()
    }
    return { undo: () => step('undo', 'redo'), redo: () => step('redo', 'undo'), record, refresh: settle }
  }, [ref, isDrawing])

  // After every render, since a ref does not say when it is set.
  useEffect(() => {
    const terrain = ref.current
    refresh()
    const types = ['change', 'dispose'] as const
    for (const type of types) terrain?.addEventListener(type, refresh)
    return () => types.forEach((type) => terrain?.removeEventListener(type, refresh))
  })

  return { ...actions, canUndo, canRedo }
}
