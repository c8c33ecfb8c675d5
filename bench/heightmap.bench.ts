// Load time, memory and the longest main-thread task, for each format at 1025² and 4097².
import { decode } from 'fast-png'
import { fromArrayBuffer } from 'geotiff'
import { loadHeightmap, type HeightmapOptions } from 'pickable-scene/core'
import { writePng } from '../test/terrain/heightmap/writePng.ts'
import { georeference, writeTiff } from '../test/terrain/heightmap/writeTiff.ts'
import { median, type Benchmark } from './measure.ts'

declare const gc: () => void

const [SMALL, LARGE] = [1025, 4097]
/** The large grid has 16 times the cells. */
const LINEAR = { cost: (LARGE / SMALL) ** 2 * 1.25 }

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
      tags: georeference([30, 30]),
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

const heap = (): number =>
  (performance as unknown as { memory: { usedJSHeapSize: number } }).memory.usedJSHeapSize

/** Runs `work` beside a chain of messages, whose longest gap is the longest task. Memory includes garbage. */
async function watch<T>(
  work: () => T,
): Promise<{ result: Awaited<T>; ms: number; longest: number; megabytes: number }> {
  // Buffers are freed some time after the collection that finds them dead.
  for (let round = 0; round < 3; round++) {
    await new Promise((resolve) => setTimeout(resolve, 40))
    gc()
  }
  const { port1, port2 } = new MessageChannel()
  const [before, start] = [heap(), performance.now()]
  let [last, longest, peak] = [start, 0, before]
  const sample = (): void => {
    longest = Math.max(longest, performance.now() - last)
    peak = Math.max(peak, heap())
    last = performance.now()
  }
  port1.addEventListener('message', () => {
    sample()
    port2.postMessage(null)
  })
  port1.start()
  port2.postMessage(null)
  const result = await work()
  sample()
  port1.close()
  return { result, ms: last - start, longest, megabytes: (peak - before) / 1e6 }
}

async function measure(
  { name, options }: Format,
  bytes: Bytes,
  samples: Uint16Array,
): Promise<Record<'ms' | 'longest' | 'megabytes', number>> {
  const file = new Blob([bytes])
  // A function of its own, so that nothing holds one run's heights during the next.
  const run = async (): Promise<Record<'ms' | 'longest' | 'megabytes', number>> => {
    const { result, ...figures } = await watch(() => loadHeightmap(file, options))
    const white = result.normalized ? 65535 : 1
    if (!samples.every((sample, at) => Math.round(result.data[at] * white) === sample)) {
      throw new Error(`${name} gave other heights than were written`)
    }
    if (figures.megabytes < result.data.byteLength / 1e6)
      throw new Error(`${name}: the memory reading is too low`)
    return figures
  }
  const runs = [await run(), await run(), await run()]
  return {
    ms: median(runs.map(({ ms }) => ms)),
    longest: Math.max(...runs.map(({ longest }) => longest)),
    megabytes: median(runs.map(({ megabytes }) => megabytes)),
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
    report({
      name: `${name}, ${LARGE}²: peak memory`,
      ours: large.megabytes,
      unit: 'MB',
      peer: { name: `${SMALL}²`, value: small.megabytes },
      goal: LINEAR,
    })
    const whole = peer && { name: peer.name, value: (await watch(() => peer.load(bytes))).longest }
    report({ name: `${name}, ${LARGE}²: longest task`, ours: large.longest, peer: whole, goal: { max: 50 } })
  }
}

export default benchmark
