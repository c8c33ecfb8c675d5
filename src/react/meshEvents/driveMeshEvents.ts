import type { Events, RootStore } from '@react-three/fiber'
import { restingPointer, rootOf } from '../scope/layer.ts'
import type { EventLayer } from './EventLayer.ts'
import { createLazyQueue } from './lazyQueue.ts'

interface Driver {
  /** A layer is listed once for each call that drives it. */
  layers: EventLayer[]
  stop: () => void
}

/** All layers of a canvas get their events through its root's handlers, so they share one set of ours. */
const drivers = new WeakMap<RootStore, Driver>()

function setHandlers(root: RootStore, handlers: Events): void {
  const { events, setEvents } = root.getState()
  if (events.connected) events.disconnect?.()
  setEvents({ handlers })
  if (events.connected) events.connect?.(events.connected)
}

/** R3F does not listen for `pointerover`, which is all that a still pointer gets when the canvas reappears. */
function onPointerArrival(root: RootStore, listener: (event: PointerEvent) => void): () => void {
  let source: HTMLElement | undefined
  function onOver(event: PointerEvent): void {
    if (event.pointerType !== 'touch') listener(event)
  }
  function listenTo(next: HTMLElement | undefined): void {
    if (next === source) return
    source?.removeEventListener('pointerover', onOver)
    source = next
    source?.addEventListener('pointerover', onOver)
  }
  const unsubscribe = root.subscribe((state) => listenTo(state.events.connected))
  listenTo(root.getState().events.connected)
  return () => {
    unsubscribe()
    listenTo(undefined)
  }
}

function takeOver(root: RootStore, layers: EventLayer[]): () => void {
  const plain = root.getState().events.handlers
  if (!plain) return () => {}
  const queue = createLazyQueue(root, layers, plain)
  const handlers = { ...plain }
  for (const name of Object.keys(plain) as (keyof Events)[]) {
    handlers[name] = (event) => queue.add(name, event as PointerEvent)
  }
  setHandlers(root, handlers)
  const stopListening = onPointerArrival(root, (event) => queue.rest(event))
  const resting = restingPointer(root)
  if (resting) queue.rest(resting)

  return () => {
    stopListening()
    queue.stop()
    setHandlers(root, plain)
  }
}

/**
 * Makes a layer's R3F handlers heed pick options and, under `meshEvents="gpu"`, drives them by picks, until
 * the returned function is called.
 */
export function driveMeshEvents(layer: EventLayer): () => void {
  const root = rootOf(layer.layer)
  const layers = drivers.get(root)?.layers ?? []
  layers.push(layer)
  if (layers.length === 1) drivers.set(root, { layers, stop: takeOver(root, layers) })

  return () => {
    layers.splice(layers.indexOf(layer), 1)
    if (layers.length > 0) return
    drivers.get(root)?.stop()
    drivers.delete(root)
  }
}
