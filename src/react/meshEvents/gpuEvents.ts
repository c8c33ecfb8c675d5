// All that `meshEvents="gpu"` adds to an app. It is downloaded when a `<Picking>` asks for it.
import type { Events, RootStore } from '@react-three/fiber'
import { includeCpuEngine } from '../../picking/includeCpuEngine.ts'
import { trackSceneChanges } from '../../picking/hover/trackSceneChanges.ts'
import { changeTracking } from '../hover/ChangeWatch.ts'
import { logFailure } from '../state/failures.ts'
import { dispatchPicked } from './dispatchPicked.ts'
import { isWanted, mendAim, requestFor, type EventLayer } from './EventLayer.ts'
import { createEventQueue, type Deliver, type EventQueue } from './EventQueue.ts'
import { layerHits, withMembers, type LayerHits } from './layerHits.ts'
import type { HandlerName } from './paths.ts'

/** Nothing when no pick can be had, as while the context is lost: R3F's ray then answers. */
function pickNow(layer: EventLayer, name: HandlerName): LayerHits | undefined {
  if (!isWanted(layer, name)) return { drawn: [], byRay: [] }
  if (!layer.target.canPickSync()) return undefined
  try {
    const { hits } = layer.target.picker.pickSync(requestFor(layer, name))
    return layerHits(layer, name, withMembers(layer, hits))
  } catch (error) {
    logFailure(error)
    return undefined
  }
}

/** The queue through which a canvas's events reach `plain`, R3F's own handlers. */
export function createGpuEvents(
  root: RootStore,
  layers: EventLayer[],
  gpuLayers: () => EventLayer[],
  plain: Events,
): EventQueue {
  includeCpuEngine()
  changeTracking.provide(trackSceneChanges)

  const deliver: Deliver = (name, event, known) => {
    function hitsOf(layer: EventLayer): LayerHits | undefined {
      mendAim(layer, event)
      if (!known.has(layer)) known.set(layer, pickNow(layer, name))
      return known.get(layer)
    }
    dispatchPicked(root, { layers, gpuLayers: gpuLayers(), hitsOf }, () => plain[name](event))
  }

  return createEventQueue(root, gpuLayers, deliver)
}
