import type { Deck, OrbitView } from '@deck.gl/core'
import { MathUtils, type InstancedMesh } from 'three'
import { DISTANCE, FOV, HEIGHT, WIDTH } from './boxes.ts'
import { DEPTH, type DeepPick } from './deepPicks.ts'

/** The same boxes under the same camera in deck.gl, unlit, after their first frame. */
export async function deckOf(boxes: InstancedMesh, parent?: HTMLDivElement): Promise<Deck<OrbitView>> {
  // On demand, since most visitors of the playground never run its benchmarks.
  const [core, { SimpleMeshLayer }] = await Promise.all([
    import('@deck.gl/core'),
    import('@deck.gl/mesh-layers'),
  ])
  const { count, geometry, instanceMatrix } = boxes
  const places = Array.from({ length: count }, (_, at) =>
    instanceMatrix.array.slice(16 * at + 12, 16 * at + 15),
  )
  const layer = new SimpleMeshLayer({
    data: places,
    getPosition: (place: Float32Array) => place,
    mesh: {
      attributes: { positions: { value: geometry.attributes.position.array, size: 3 } },
      indices: { value: geometry.index!.array, size: 1 },
    },
    material: false,
    pickable: true,
    parameters: { cullMode: 'back' },
  })
  const focalPixels = HEIGHT / 2 / Math.tan(MathUtils.degToRad(FOV / 2))
  return new Promise((resolve, reject) => {
    const deck: Deck<OrbitView> = new core.Deck({
      parent,
      width: WIDTH,
      height: HEIGHT,
      // It would choose WebGPU where it can, and has no deep pick there.
      deviceProps: { type: 'webgl' },
      useDevicePixels: false,
      views: new core.OrbitView({ orbitAxis: 'Y', fovy: FOV }),
      initialViewState: { target: [0, 0, 0], zoom: Math.log2(focalPixels / DISTANCE) },
      layers: [layer],
      onAfterRender: () => layer.isLoaded && resolve(deck),
      onError: reject,
    })
  })
}

export function deckPick(deck: Deck<OrbitView>): DeepPick {
  return (x, y) => deck.pickMultipleObjects({ x, y, depth: DEPTH }).map(({ index }) => index)
}
