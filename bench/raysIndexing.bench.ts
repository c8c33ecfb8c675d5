import { raycastNearest } from 'pickable-scene/core'
import type { Object3D } from 'three'
import { prepareIndexes } from '../src/scene/prepareIndexes.ts'
import type { Benchmark } from './measure.ts'
import { denseKnot, instancedBoxes, pointCloud, raysInto } from './raysScenes.ts'

const pause = (ms = 0): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms))

/** Counts array buffers too. They are freed some time after a collection. */
async function heapBytes(): Promise<number> {
  for (let round = 0; round < 3; round++) {
    globalThis.gc?.()
    await pause(50)
  }
  return (performance as unknown as { memory: { usedJSHeapSize: number } }).memory.usedJSHeapSize
}

/** The longest that the event loop went without a turn while `work` ran. */
async function longestTask(work: () => Promise<void>): Promise<number> {
  const { port1, port2 } = new MessageChannel()
  let last = performance.now()
  let longest = 0
  port1.onmessage = () => {
    longest = Math.max(longest, performance.now() - last)
    last = performance.now()
    port2.postMessage(0)
  }
  port2.postMessage(0)
  await work()
  await pause()
  port1.close()
  return longest
}

const scenes: [name: string, items: number, make: () => Object3D][] = [
  ['2M triangles', 2e6, denseKnot],
  ['1M instances', 1e6, () => instancedBoxes(1e6)],
  ['1M points', 1e6, () => pointCloud(1e6)],
]

const benchmark: Benchmark = async (report) => {
  const [ray] = raysInto(1)
  ray.params.Points.threshold = 0.1
  // All stay alive, so that freeing one is not set against the next one's index.
  const objects = scenes.map(([, , make]) => make())
  for (const [at, [name, items]] of scenes.entries()) {
    const object = objects[at]
    const before = await heapBytes()
    const start = performance.now()
    raycastNearest(ray, object)
    const first = performance.now() - start
    const longest = await longestTask(() => prepareIndexes(object))
    const ready = performance.now() - start
    const bytes = (await heapBytes()) - before

    const peerStart = performance.now()
    ray.intersectObject(object)
    const peer = { name: "Raycaster's first", value: performance.now() - peerStart }
    report({ name: `first ray, ${name}`, ours: first, peer })
    report({ name: `until the tree is ready, ${name}`, ours: ready })
    report({ name: `longest task while indexing, ${name}`, ours: longest, goal: { max: 50 } })
    report({ name: `index size, ${name}`, ours: bytes / items, unit: 'bytes an item', goal: { max: 48 } })
  }
}

export default benchmark
