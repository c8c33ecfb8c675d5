import { useEffect } from 'react'
import type { PointerTarget } from '../scope/PointerTarget.ts'
import type { GestureListener, Scope } from '../scope/Scope.ts'
import { useLatest } from '../state/useLatest.ts'
import type { Gesture } from './gestures.ts'
import { listenToKeyboardCursor } from './keyboardCursor.ts'

/** Feeds a scope from a keyboard cursor on each of its targets, as they come and go. */
function feedFromKeyboard(scope: Scope): () => void {
  const cursors = new Map<HTMLElement, () => void>()
  let layerSubscriptions: (() => void)[] = []

  function keepCursorsOn(targets: PointerTarget[]): void {
    const wanted = new Map(targets.map((target) => [target.focusElement(), target]))
    for (const [element, stop] of cursors) {
      if (wanted.has(element)) continue
      stop()
      cursors.delete(element)
    }
    for (const [element, target] of wanted) {
      if (!element || cursors.has(element)) continue
      const stop = listenToKeyboardCursor(element, {
        move: (event, over) => scope.hover.move(event, over),
        emit: (gesture, event) => scope.emit(gesture, event, target),
      })
      cursors.set(element, stop)
    }
  }

  function follow(targets: PointerTarget[]): void {
    layerSubscriptions.forEach((unsubscribe) => unsubscribe())
    // A drei View tells its layer of its element only after it has mounted.
    layerSubscriptions = targets.flatMap(({ layer }) => layer?.subscribe(() => keepCursorsOn(targets)) ?? [])
    keepCursorsOn(targets)
  }

  const unsubscribe = scope.subscribe(() => follow([...scope.targets]))
  follow([...scope.targets])
  return () => {
    unsubscribe()
    follow([])
  }
}

const feeds = new WeakMap<Scope, { users: number; stop: () => void }>()

/** While any hook asks for it, the scope's scenes are in the tab order and have a keyboard cursor. */
export function useKeyboardCursor(scope: Scope, enabled: boolean): void {
  useEffect(() => {
    if (!enabled) return undefined
    const feed = feeds.get(scope) ?? { users: 0, stop: feedFromKeyboard(scope) }
    feeds.set(scope, feed)
    feed.users++
    return () => {
      if (--feed.users > 0) return
      feeds.delete(scope)
      feed.stop()
    }
  }, [scope, enabled])
}

/** Calls back at a gesture on the scene, by pointer or keyboard. With no `gesture` it does not listen. */
export function useGesture(scope: Scope, gesture: Gesture | undefined, listener: GestureListener): void {
  const latest = useLatest(listener)
  useKeyboardCursor(scope, gesture !== undefined)
  useEffect(
    () => gesture && scope.onGesture(gesture, (event, target) => latest.current(event, target)),
    [scope, gesture, latest],
  )
}
