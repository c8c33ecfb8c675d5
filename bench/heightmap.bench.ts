// Load time and the longest main-thread task, for each format at 1025² and 4097², and the cost of a web tile.
import { decode } from 'fast-png'
import { fromArrayBuffer } from 'geotiff'
import { loadHeightmap, type HeightmapOptions } from 'pickable-scene/core'
import { writePng } from '../test/terrain/heightmap/writePng.ts'
import { georeference, KEY, writeTiff } from '../test/terrain/heightmap/writeTiff.ts'
import { median, type Benchmark } from './measure.ts'

const [SMALL, LARGE] = [1025, 4097]
/** The large grid has 16 times the cells. */
const LINEAR = { cost: (LARGE / SMALL) ** 2 * 1.25 }
const TILES = 200

type Bytes = Uint8Array<ArrayBuffer>

interface Format {
  name: string
  write(side: number, samples: Uint16Array<ArrayBuffer>): Bytes | Promise<Bytes>
  options?: HeightmapOptions
  /** The decoder's own call for a whole file. */
  peer?: { name: string; load(bytes: Bytes): unknown }
}

const readRasters = {
  name: 'readRasters',
  load: async (bytes: Bytes) => (await (await fromArrayBuffer(bytes.buffer)).getImage()).readRasters(),
}

const deflated =
  (tile?: number): Format['write'] =>
  (side, samples) =>
    writeTiff({
      width: side,
      height: side,
      samples,
      type: 'Int16',
      tile,
      deflate: true,
      predictor: 2,
      tags: georeference([30, 30], { [KEY.model]: 1, [KEY.projected]: 32619 }),
    })

const FORMATS: Format[] = [
  {
    name: '16-bit PNG',
    write: (side, samples) => writePng({ width: side, height: side, samples, depth: 16, filter: () => 2 }),
    peer: { name: 'fast-png decode', load: decode },
  },
  { name: 'tiled GeoTIFF', write: deflated(256), peer: readRasters },
  { name: 'one-strip GeoTIFF', write: deflated() },
  { name: 'RAW', write: (_, samples) => new Uint8Array(samples.buffer), options: { format: 'raw' } },
  {
    name: 'ASCII grid',
    write(side, samples) {
      const rows = Array.from({ length: side }, (_, y) =>
        samples.subarray(y * side, (y + 1) * side).join(' '),
      )
      return new TextEncoder().encode(`ncols ${side}\nnrows ${side}\n${rows.join('\n')}`)
    },
  },
]

function hills(side: number): Uint16Array<ArrayBuffer> {
  const samples = new Uint16Array(side * side)
  for (let at = 0; at < samples.length; at++) {
    const roughness = Math.imul(at, Math.imul(at, 0x9e3779b1)) >>> 29
    samples[at] = 4000 + 3000 * Math.sin((at % side) / 90) * Math.cos(at / side / 70) + roughness
  }
  return samples
}

/** Runs `work` beside a chain of timers, whose longest gap is the longest task. Messages would starve a worker. */
async function watch<T>(work: () => T): Promise<{ result: Awaited<T>; ms: number; longest: number }> {
  await new Promise((resolve) => setTimeout(resolve, 100))
  const start = performance.now()
  let [last, longest] = [start, 0]
  const sample = (): void => {
    longest = Math.max(longest, performance.now() - last)
    last = performance.now()
  }
  const timer = setInterval(sample, 4)
  const result = await work()
  sample()
  clearInterval(timer)
  return { result, ms: last - start, longest }
}

async function measure(
  { name, options }: Format,
  bytes: Bytes,
  samples: Uint16Array,
): Promise<{ ms: number; longest: number }> {
  const file = new Blob([bytes])
  const run = async (): Promise<{ ms: number; longest: number }> => {
    const { result, ...figures } = await watch(() => loadHeightmap(file, options))
    const white = result.normalized ? 65535 : 1
    if (!samples.every((sample, at) => Math.round(result.data[at] * white) === sample)) {
      throw new Error(`${name} gave other heights than were written`)
    }
    return figures
  }
  const runs = [await run(), await run(), await run()]
  return { ms: median(runs.map(({ ms }) => ms)), longest: Math.max(...runs.map(({ longest }) => longest)) }
}

/** Milliseconds for each of many Terrarium tiles that are asked for at once. */
async function measureTiles(): Promise<{ ours: number; peer: number }> {
  const samples = Array.from(hills(256)).flatMap((metres) => [128 + (metres >> 8), metres & 255, 0])
  const png = await writePng({ width: 256, height: 256, colourType: 2, samples, filter: () => 4 })
  const each = async (load: () => unknown): Promise<number> =>
    (await watch(() => Promise.all(Array.from({ length: TILES }, load)))).ms / TILES
  return {
    ours: await each(() => loadHeightmap(png, { encoding: 'terrarium', tile: { z: 10, x: 309, y: 371 } })),
    peer: await each(() => decode(png)),
  }
}

const benchmark: Benchmark = async (report) => {
  const [few, many] = [hills(SMALL), hills(LARGE)]
  for (const format of FORMATS) {
    const { name, peer } = format
    const small = await measure(format, await format.write(SMALL, few), few)
    const bytes = await format.write(LARGE, many)
    const large = await measure(format, bytes, many)
    report({
      name: `${name}, ${LARGE}²: load`,
      ours: large.ms,
      peer: { name: `${SMALL}²`, value: small.ms },
      goal: LINEAR,
    })
    const whole = peer && { name: peer.name, value: (await watch(() => peer.load(bytes))).longest }
    // The first, small load also sets up the decoder and the projections.
    const longest = Math.max(small.longest, large.longest)
    report({ name: `${name}, ${LARGE}²: longest task`, ours: longest, peer: whole, goal: { max: 50 } })
  }
  const { ours, peer } = await measureTiles()
  report({
    name: `Terrarium tile of 256², one of ${TILES}`,
    ours,
    peer: { name: 'fast-png decode alone', value: peer },
  })
}

export default benchmark
