import { createTerrain, type Terrain } from 'pickable-scene/core'
import {
  DirectionalLight,
  HemisphereLight,
  Mesh,
  PerspectiveCamera,
  Scene,
  WebGLRenderer,
  type Object3D,
} from 'three'
import { hash } from '../stories/terrain/noise.ts'
import { timeInTurns, type Benchmark } from './measure.ts'
import { channelSplat, sampleAll } from './terrain/channelSplat.ts'
import { hills } from './terrain/hills.ts'
import { plainGeometry } from './terrain/plainMesh.ts'

const SIDE = 257
const TILE = 8

function speckled(seed: number, base: number[]): ImageData {
  const image = new ImageData(256, 256)
  image.data.forEach(
    (_, i) => (image.data[i] = i % 4 === 3 ? 255 : base[i % 4] + 40 * (hash(i >> 2, 0, seed) - 0.5)),
  )
  return image
}

const benchmark: Benchmark = async (report) => {
  const heightmap = hills(SIDE)
  const maps = Array.from({ length: 32 }, (_, i) => ({
    albedo: speckled(
      i,
      [0, 1, 2].map((channel) => 60 + 140 * hash(i, channel, 0)),
    ),
    normal: speckled(i + 32, [128, 128, 240]),
  }))
  // Eight biomes in stripes, each with three bands of altitude and a rule for cliffs.
  const sorted = heightmap.data.toSorted()
  const withTextures = (count: number): Promise<Terrain> => {
    const rulesOf = (biome: number): [number, object] => {
      const name = (slot: number): string => String((biome * 4 + slot) % count)
      const band = (slot: number): object => ({
        upTo: sorted[Math.floor(((slot + 1) / 3) * (sorted.length - 1))],
        texture: name(slot),
      })
      return [biome, { altitude: [0, 1, 2].map(band), gradient: [{ slope: [40, 90], texture: name(3) }] }]
    }
    const ids = [0, 1, 2, 3, 4, 5, 6, 7]
    return createTerrain({
      heightmap,
      biomeMap: { width: 8, height: 1, data: ids },
      textures: Object.fromEntries(maps.slice(0, count).map((map, i) => [i, { ...map, scale: TILE }])),
      biomes: Object.fromEntries(ids.map(rulesOf)),
    })
  }
  const [few, many] = [await withTextures(4), await withTextures(32)]
  const half = (SIDE - 1) / 2
  const ids = Uint8Array.from(heightmap.data, (_, i) =>
    Number(many.sample((i % SIDE) - half, half - Math.floor(i / SIDE))?.texture),
  )
  if (new Set(ids).size < 24) throw new Error(`Only ${new Set(ids).size} of the 32 textures show.`)
  const baseline = new Mesh(plainGeometry(heightmap), channelSplat(maps, ids, (SIDE - 1) / TILE))

  const renderer = new WebGLRenderer()
  renderer.setSize(1280, 720)
  const gl = renderer.getContext()
  const camera = new PerspectiveCamera(45, 1280 / 720, 1, 2000)
  const centre = many.sample(0, 0)?.altitude ?? 0
  camera.position.set(0, centre + 130, 110)
  camera.lookAt(0, centre, 10)
  const frameOf = (ground: Object3D): (() => void) => {
    const scene = new Scene().add(ground, new DirectionalLight(), new HemisphereLight())
    return () => {
      renderer.render(scene, camera)
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
    }
  }
  const everyTexture = await withTextures(32)
  sampleAll(everyTexture.material, ids, 32)
  const frames = [few, many, baseline, everyTexture].map(frameOf)
  // Software renderers take most of a minute over a whole frame of the last, so all draw a strip of it.
  renderer.setScissorTest(true)
  renderer.setScissor(0, 0, 1, 1)
  for (const frame of frames) frame()
  renderer.setScissor(0, 300, 1280, 120)
  const [four, ours, simple, all] = timeInTurns(frames, 3, 0)
  const name = 'the middle 120 rows of a 1280×720 frame with 32 textures'
  report({ name, ours, peer: { name: 'with 4', value: four }, goal: { cost: 1.2 } })
  report({
    name,
    ours,
    peer: { name: 'the same shading of all 32, by channel weights', value: all },
    goal: { speedup: 3 },
  })
  report({ name, ours, peer: { name: 'all 32 with no triplanar or tiling work', value: simple } })
}

export default benchmark
