import type { TileContent, TileFunction, TileRequest } from 'pickable-scene'
import { useEffect, useRef } from 'react'
import { createLandscape, type Landscape } from './landscape.ts'

/** The worker's side. Each request comes with the port to answer on. */
function answerRequests(landscape: Landscape): void {
  addEventListener('message', ({ data, ports }: MessageEvent<Omit<TileRequest, 'signal'>>) => {
    const { x, z, size, samples } = data
    const step = size / (samples - 1)
    const heights = new Float32Array(samples * samples)
    const biomes = new Uint8Array(samples * samples)
    for (let i = 0; i < heights.length; i++) {
      const east = x + (i % samples) * step
      const south = z + Math.floor(i / samples) * step
      heights[i] = landscape.altitudeAt(east, south)
      biomes[i] = landscape.biomeAt(east, south)
    }
    ports[0].postMessage({ heights, biomes }, [heights.buffer, biomes.buffer])
  })
}

/** A `tiles` function that has a worker do the work. An app would put the worker in a file of its own. */
export function useTileWorker(seed: number): TileFunction {
  const worker = useRef<Worker>(undefined)
  useEffect(() => {
    const code = `(${String(answerRequests)})((${String(createLandscape)})(${Math.trunc(seed)}))`
    const url = URL.createObjectURL(new Blob([code], { type: 'text/javascript' }))
    const started = new Worker(url)
    worker.current = started
    return () => {
      started.terminate()
      URL.revokeObjectURL(url)
    }
  }, [seed])

  return ({ x, z, size, samples }) =>
    new Promise<TileContent>((resolve) => {
      const { port1, port2 } = new MessageChannel()
      port1.onmessage = ({ data }: MessageEvent<TileContent>) => {
        port1.close()
        resolve(data)
      }
      worker.current?.postMessage({ x, z, size, samples }, [port2])
    })
}
