import { Deck, OrbitView } from '@deck.gl/core'
import { SimpleMeshLayer } from '@deck.gl/mesh-layers'
import { MathUtils, type InstancedMesh } from 'three'
import { DISTANCE, FOV, HEIGHT, WIDTH } from './boxes.ts'

/** The same boxes under the same camera in deck.gl, unlit, after their first frame. */
export async function deckOf({ count, geometry, instanceMatrix }: InstancedMesh): Promise<Deck<OrbitView>> {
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
    const deck: Deck<OrbitView> = new Deck({
      width: WIDTH,
      height: HEIGHT,
      useDevicePixels: false,
      views: new OrbitView({ orbitAxis: 'Y', fovy: FOV }),
      initialViewState: { target: [0, 0, 0], zoom: Math.log2(focalPixels / DISTANCE) },
      layers: [layer],
      onAfterRender: () => layer.isLoaded && resolve(deck),
      onError: reject,
    })
  })
}
