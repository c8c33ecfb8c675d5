import type { Events, RootStore } from '@react-three/fiber'
import { LazyCode } from '../../tasks/LazyCode.ts'
import { pinFields } from '../scope/layer.ts'
import { guard, logFailure } from '../state/failures.ts'
import { dispatch } from './dispatch.ts'
import type { EventLayer } from './EventLayer.ts'
import type { EventQueue } from './EventQueue.ts'

export const gpuEvents = /* @__PURE__ */ new LazyCode(
  async () => (await import('./gpuEvents.ts')).createGpuEvents,
)

/**
 * Leaves a canvas's events to R3F's ray until a layer asks for GPU mesh events. Those that come while the code for
 * that is on its way are kept, and delivered in order once it is there. If it does not come, the ray answers.
 */
export function createLazyQueue(root: RootStore, layers: EventLayer[], plain: Events): EventQueue {
  const gpuLayers = (): EventLayer[] =>
    [...new Set(layers)].filter((layer) => layer.settings.current.meshEvents === 'gpu')
  const byRay: EventQueue = {
    add: (name, event) => dispatch(root, layers, () => plain[name](event)),
    rest() {},
    stop() {},
  }
  const kept: ((queue: EventQueue) => void)[] = []
  let chosen: EventQueue | undefined

  /** Undefined while events must be kept. */
  function currentQueue(): EventQueue | undefined {
    if (chosen || kept.length > 0) return chosen
    if (gpuLayers().length === 0) return byRay
    return (chosen = gpuEvents.loaded?.(root, layers, gpuLayers, plain))
  }

  async function deliverKept(): Promise<void> {
    const create = await gpuEvents.load().catch(logFailure)
    const queue = (chosen = create ? create(root, layers, gpuLayers, plain) : byRay)
    for (const deliver of kept.splice(0)) guard(() => deliver(queue))
  }

  function pass(event: PointerEvent, deliver: (queue: EventQueue, isLate: boolean) => void): void {
    const queue = currentQueue()
    if (queue) return deliver(queue, false)
    pinFields(event, ['offsetX', 'offsetY', 'target'])
    kept.push((later) => deliver(later, true))
    if (kept.length === 1) void deliverKept()
  }

  return {
    add: (name, event) => pass(event, (queue, isLate) => queue.add(name, event, isLate)),
    rest: (event) => pass(event, (queue) => queue.rest(event)),
    stop() {
      kept.length = 0
      chosen?.stop()
    },
  }
}
