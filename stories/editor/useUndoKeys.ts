import type { BrushHistory } from 'pickable-scene'
import { useEffect } from 'react'

/** Ctrl+Z undoes, and Ctrl+Shift+Z or Ctrl+Y redoes. On a Mac, Command does for Ctrl. */
export function useUndoKeys({ undo, redo }: BrushHistory): void {
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const key = event.key.toLowerCase()
      if (!(event.ctrlKey || event.metaKey) || (key !== 'z' && key !== 'y')) return
      event.preventDefault()
      if (key === 'y' || event.shiftKey) redo()
      else undo()
    }
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  }, [undo, redo])
}
