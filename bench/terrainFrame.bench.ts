import { createTerrain, type BiomeRules, type Terrain } from 'pickable-scene/core'
import { Mesh, type Object3D } from 'three'
import { hash } from '../stories/terrain/noise.ts'
import { timeInTurns, type Benchmark } from './measure.ts'
import { channelSplat, type Maps } from './terrain/channelSplat.ts'
import { hills } from './terrain/hills.ts'
import { coarsestGeometry } from './terrain/plainMesh.ts'
import { createStage } from './terrain/stage.ts'

const SIDE = 257
const TILE = 8
const VIEW = { width: 640, height: 360 }

/** The error that a terrain allows its own triangles. */
const ERROR_PIXELS = 2

function speckled(seed: number, base: number[]): ImageData {
  const image = new ImageData(256, 256)
  image.data.forEach(
    (_, i) => (image.data[i] = i % 4 === 3 ? 255 : base[i % 4] + 40 * (hash(i >> 2, 0, seed) - 0.5)),
  )
  return image
}

function mapsOf(seed: number): Maps {
  const color = [0, 1, 2].map((channel) => 60 + 140 * hash(seed, channel, 0))
  return { albedo: speckled(seed, color), normal: speckled(seed + 4, [128, 128, 240]) }
}

const copyOf = ({ data, width }: ImageData): ImageData => new ImageData(data, width)

const benchmark: Benchmark = async (report) => {
  const heightmap = hills(SIDE)
  const maps = [0, 1, 2, 3].map(mapsOf)
  const sorted = heightmap.data.toSorted()
  // 64 biomes in squares, each with three bands of altitude and a rule for cliffs.
  const withTextures = (count: number): Promise<Terrain> => {
    const rulesOf = (biome: number): [number, BiomeRules] => {
      const name = (slot: number): string => String((biome * 4 + slot) % count)
      const altitude = [0, 1, 2].map((slot) => ({
        upTo: sorted[Math.floor(((slot + 1) / 3) * (sorted.length - 1))],
        texture: name(slot),
      }))
      return [biome, { altitude, gradient: [{ slope: [40, 90], texture: name(3) }] }]
    }
    const ids = Array.from({ length: 64 }, (_, id) => id)
    // Copies, so that each texture has layers of its own.
    const textures = Array.from({ length: count }, (_, i) => {
      const { albedo, normal } = maps[i % 4]
      return [i, { albedo: copyOf(albedo), normal: copyOf(normal), scale: TILE }] as const
    })
    return createTerrain({
      heightmap,
      biomeMap: { width: 8, height: 8, data: ids },
      textures: Object.fromEntries(textures),
      biomes: Object.fromEntries(ids.map(rulesOf)),
    })
  }
  const [few, many] = [await withTextures(4), await withTextures(255)]

  const { scene, camera, frame } = createStage(VIEW.width, VIEW.height)
  const centre = few.heightAt(0, 0) ?? 0
  camera.position.set(0, centre + 70, 60)
  camera.lookAt(0, centre, 10)
  const half = (SIDE - 1) / 2
  const ids = Uint8Array.from(heightmap.data, (_, i) =>
    Number(few.sample((i % SIDE) - half, half - Math.floor(i / SIDE))?.texture),
  )
  const geometry = coarsestGeometry(heightmap, camera, ERROR_PIXELS / VIEW.height)
  const plain = new Mesh(geometry, channelSplat(maps, ids, (SIDE - 1) / TILE))
  const frameOf = (ground: Object3D) => (): void => {
    scene.add(ground)
    frame()
    scene.remove(ground)
  }
  const [four, all, simple] = timeInTurns([few, many, plain].map(frameOf), 5, 1)
  const name = `a ${VIEW.width}×${VIEW.height} frame`
  report({
    name: `${name} with 4 textures`,
    ours: four,
    peer: { name: 'a four-channel splat material on a grid of the same error', value: simple },
  })
  report({
    name: `${name} with 255 textures`,
    ours: all,
    peer: { name: 'with 4', value: four },
    goal: { cost: 1.2 },
  })
}

export default benchmark
