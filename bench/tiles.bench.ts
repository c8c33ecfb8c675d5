import { heapBytes, time, type Benchmark } from './measure.ts'
import { watchGpuBytes } from './tiles/gpuBytes.ts'
import { serveTiles, type Viewer } from './tiles/map.ts'
import { viewDeck, viewOurs, viewTilesRenderer } from './tiles/viewers.ts'

/** The peers draw one colour. */
const ONE_COLOUR = {
  textures: { white: { color: 'white' } },
  biomes: { 0: { altitude: [{ texture: 'white' }] } },
  blendRadius: 0,
}

const UNITS = { settling: 'ms', 'a frame': 'ms', 'JS memory': 'MB', 'GPU memory': 'MB', requests: 'tiles' }
type Figures = Record<keyof typeof UNITS, number>

const benchmark: Benchmark = async (report) => {
  const served = serveTiles()
  const gpuBytes = watchGpuBytes()

  /** Each run has a new context, so settling includes linking its programs. */
  async function measure(view: () => Promise<Viewer>): Promise<Figures> {
    await view().then((warmUp) => warmUp.dispose())
    const heap = await heapBytes()
    served.requests = 0
    const start = performance.now()
    const viewer = await view()
    const settling = performance.now() - start
    const frame = time(() => viewer.frame(), 3, 0)
    await viewer.rest?.()
    const figures = {
      settling,
      'a frame': frame,
      'JS memory': ((await heapBytes()) - heap) / 1e6,
      'GPU memory': gpuBytes() / 1e6,
      requests: served.requests,
    }
    viewer.dispose()
    return figures
  }

  const ours = await measure(() => viewOurs(ONE_COLOUR))
  const peers = { "deck.gl's TerrainLayer": viewDeck, '3d-tiles-renderer': viewTilesRenderer }
  for (const [peer, view] of Object.entries(peers)) {
    const figures = await measure(view)
    for (const name of Object.keys(UNITS) as (keyof Figures)[]) {
      report({
        name: `${name}, in one colour`,
        ours: ours[name],
        unit: UNITS[name],
        peer: { name: peer, value: figures[name] },
        goal: name === 'settling' ? { speedup: 2 } : undefined,
      })
    }
  }

  const start = performance.now()
  const textured = await viewOurs({})
  report({ name: 'settling, with the built-in textures', ours: performance.now() - start })
  report({ name: 'a frame, with the built-in textures', ours: time(() => textured.frame(), 1, 0) })
  textured.dispose()
}

export default benchmark
