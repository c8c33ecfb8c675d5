import { createPicker, type Picker, type RegionRequest } from 'pickable-scene/core'
import { median, time, type Benchmark, type Row } from './measure.ts'
import { createStage, HEIGHT, stageBoxes, WIDTH } from './picking/boxes.ts'
import { deckOf } from './picking/deck.ts'
import { pointCloud } from './raysScenes.ts'

async function timeRegion(picker: Picker, request: RegionRequest, runs: number): Promise<number> {
  const times: number[] = []
  for (let run = 0; run < runs; run++) times.push((await picker.pickRegion(request)).stats.ms)
  return median(times)
}

async function boxSelect(report: (row: Row) => void): Promise<void> {
  const { boxes, ...stage } = stageBoxes()
  const picker = createPicker(stage)
  const deck = await deckOf(boxes)
  await picker.prepare()
  for (const [width, height] of [
    [200, 150],
    [WIDTH, HEIGHT],
  ]) {
    const rect = { x: (WIDTH - width) / 2, y: (HEIGHT - height) / 2, width, height }
    const theirs = new Set(deck.pickObjects(rect).map(({ index }) => index))
    const { units } = await picker.pickRegion({ rect })
    // A box that shows in one pixel beside an edge may fall either way.
    const shared = units.filter(({ instanceId }) => theirs.has(instanceId!)).length
    if (shared < 0.98 * Math.max(units.length, theirs.size))
      throw new Error(`We select ${units.length} boxes and deck.gl ${theirs.size}; ${shared} are shared.`)
    report({
      name: `visible box select, ${width}×${height}, ${units.length} of 10,000 boxes`,
      ours: await timeRegion(picker, { rect }, 5),
      peer: { name: 'deck.gl', value: time(() => deck.pickObjects(rect), 3, 0) },
      goal: { speedup: 1 },
    })
  }
  deck.finalize()
  picker.dispose()
}

/** A flower of five petals, in 200 corners. */
function lasso(radius: number): number[][] {
  return Array.from({ length: 200 }, (_, corner) => {
    const angle = (corner / 100) * Math.PI
    const reach = radius * (0.8 + 0.2 * Math.cos(5 * angle))
    return [WIDTH / 2 + reach * Math.cos(angle), HEIGHT / 2 + reach * Math.sin(angle)]
  })
}

async function lassoThrough(report: (row: Row) => void): Promise<void> {
  const stage = createStage()
  stage.scene.add(pointCloud(1e6)).updateMatrixWorld()
  const picker = createPicker(stage)
  await picker.prepare()
  let smallest: { count: number; ms: number } | undefined
  for (const radius of [35, 110, 350]) {
    const request = { polygon: lasso(radius), through: true }
    const count = (await picker.pickRegion(request)).units.length
    const ms = await timeRegion(picker, request, 5)
    report({
      name: `through lasso, ${count} of 1M points`,
      ours: ms,
      peer: smallest && { name: `${smallest.count} points`, value: smallest.ms },
      goal: smallest && { cost: count / smallest.count },
    })
    smallest ??= { count, ms }
  }
}

const benchmark: Benchmark = async (report) => {
  await boxSelect(report)
  await lassoThrough(report)
}

export default benchmark
