import { heapBytes, time, type Benchmark } from './measure.ts'
import { serveTiles, type Viewer } from './tiles/map.ts'
import { viewDeck, viewOurs, viewTilesRenderer } from './tiles/viewers.ts'

/** The peers draw one colour. */
const ONE_COLOUR = {
  textures: { white: { color: 'white' } },
  biomes: { 0: { altitude: [{ texture: 'white' }] } },
  blendRadius: 0,
}

const UNITS = { settling: 'ms', 'a frame': 'ms', 'JS memory': 'MB', requests: 'tiles' }
type Figures = Record<keyof typeof UNITS, number>

/** Each run has a new context, so settling includes linking its programs. */
async function measure(view: () => Promise<Viewer>, served: { requests: number }): Promise<Figures> {
  await view().then((warmUp) => warmUp.dispose())
  const heap = await heapBytes()
  served.requests = 0
  const start = performance.now()
  const viewer = await view()
  const settling = performance.now() - start
  const figures = {
    settling,
    'a frame': time(() => viewer.frame(), 3, 0),
    'JS memory': ((await heapBytes()) - heap) / 1e6,
    requests: served.requests,
  }
  viewer.dispose()
  return figures
}

const benchmark: Benchmark = async (report) => {
  const served = serveTiles()
  const ours = await measure(() => viewOurs(ONE_COLOUR), served)
  const peers = {
    "deck.gl's TerrainLayer": viewDeck,
    '3d-tiles-renderer': viewTilesRenderer,
    'ours with the built-in textures': () => viewOurs({}),
  }
  for (const [peer, view] of Object.entries(peers)) {
    const figures = await measure(view, served)
    for (const name of Object.keys(UNITS) as (keyof Figures)[]) {
      const goal = name === 'settling' && !peer.startsWith('ours') ? { speedup: 2 } : undefined
      report({
        name: `${name}, in one colour`,
        ours: ours[name],
        unit: UNITS[name],
        peer: { name: peer, value: figures[name] },
        goal,
      })
    }
  }
}

export default benchmark
