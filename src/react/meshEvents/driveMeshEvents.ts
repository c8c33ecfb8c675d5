import type { Events, RootStore } from '@react-three/fiber'
import { logFailure } from '../state/failures.ts'
import { rootOf } from '../scope/layer.ts'
import { dispatch } from './dispatch.ts'
import { isWanted, layerHits, requestFor, type GpuLayer, type LayerHits } from './layerHits.ts'
import { createMoves } from './moves.ts'
import type { HandlerName } from './paths.ts'

/** All layers of a canvas get their events through its root's handlers, so they share one set of ours. */
const drivers = new WeakMap<RootStore, { layers: Set<GpuLayer>; stop: () => void }>()

/** Nothing when the pick fails, as it does while the context is lost: R3F's ray then answers. */
function pickNow(gpu: GpuLayer, name: HandlerName): LayerHits | undefined {
  if (!isWanted(gpu, name)) return { drawn: [], byRay: [] }
  try {
    return layerHits(gpu, name, gpu.surface.picker.pickSync(requestFor(gpu, name)).hits)
  } catch (error) {
    logFailure(error)
    return undefined
  }
}

function setHandlers(root: RootStore, handlers: Events): void {
  const { events, setEvents } = root.getState()
  if (events.connected) events.disconnect?.()
  setEvents({ handlers })
  if (events.connected) events.connect?.(events.connected)
}

function takeOver(root: RootStore, layers: Set<GpuLayer>): () => void {
  const plain = root.getState().events.handlers
  if (!plain) return () => {}

  function run(name: keyof Events, event: Event, known?: Map<GpuLayer, LayerHits>): void {
    function hitsOf(gpu: GpuLayer): LayerHits | undefined {
      const hits = known?.get(gpu) ?? pickNow(gpu, name)
      if (hits) known?.set(gpu, hits)
      return hits
    }
    dispatch(root, layers, hitsOf, () => plain?.[name](event))
  }

  const moves = createMoves(root, layers, (event, hits) => run('onPointerMove', event, hits))
  const handlers = { ...plain }
  for (const name of Object.keys(plain) as (keyof Events)[]) {
    handlers[name] = (event) => {
      if (name === 'onPointerMove') return moves.add(event as PointerEvent)
      moves.flush()
      if (name === 'onPointerLeave' || name === 'onPointerCancel') moves.leave()
      run(name, event)
    }
  }
  setHandlers(root, handlers)

  return () => {
    moves.stop()
    setHandlers(root, plain)
  }
}

/** Drives a layer's R3F handlers by picks, until the returned function is called. */
export function driveMeshEvents(gpu: GpuLayer): () => void {
  const root = rootOf(gpu.layer)
  const layers = drivers.get(root)?.layers ?? new Set()
  if (layers.size === 0) drivers.set(root, { layers, stop: takeOver(root, layers) })
  layers.add(gpu)

  return () => {
    layers.delete(gpu)
    if (layers.size > 0) return
    drivers.get(root)?.stop()
    drivers.delete(root)
  }
}
