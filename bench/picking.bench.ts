import { createPicker } from 'pickable-scene/core'
import { Raycaster, Vector2, type Intersection } from 'three'
import { median, time, type Benchmark, type Row } from './measure.ts'
import { HEIGHT, stageBoxes, uncullable, WIDTH } from './picking/boxes.ts'
import { classicPicker } from './picking/classic.ts'
import { deckOf } from './picking/deck.ts'

const DEPTH = 10
const PIXELS = 5

type DeepPick = (x: number, y: number) => (number | undefined)[]

const instancesOf = (hits: Intersection[]): (number | undefined)[] =>
  [...new Set(hits.map((hit) => hit.instanceId))].slice(0, DEPTH)

/** Pixels near the centre that are full of hits and beside no edge, where every method must agree exactly. */
function clearPixels(raycast: DeepPick): [number, number][] {
  const pixels: [number, number][] = []
  for (let step = 0; pixels.length < PIXELS; step++) {
    const [x, y] = [WIDTH / 2 - 20 + ((step * 7) % 41), HEIGHT / 2 - 20 + ((step * 11) % 37)]
    const answers = [-0.2, 0.2].flatMap((dx) => [-0.2, 0.2].map((dy) => raycast(x + dx, y + dy)))
    if (answers[0].length === DEPTH && new Set(answers.map(String)).size === 1) pixels.push([x, y])
  }
  return pixels
}

const benchmark: Benchmark = async (report) => {
  const stage = stageBoxes()
  const { renderer, scene, camera, boxes } = stage
  const raycaster = new Raycaster()
  const raycast: DeepPick = (x, y) => {
    raycaster.setFromCamera(new Vector2((2 * x + 1) / WIDTH - 1, 1 - (2 * y + 1) / HEIGHT), camera)
    return instancesOf(raycaster.intersectObject(scene))
  }
  const pixels = clearPixels(raycast)
  const expected = pixels.map((pixel) => String(raycast(...pixel)))

  function measure(name: string, pick: DeepPick, runs: number, warmups: number): Required<Row>['peer'] {
    const work = (run: number): void => {
      const answer = String(pick(...pixels[run % PIXELS]))
      if (answer !== expected[run % PIXELS])
        throw new Error(`${name} gave ${answer}, not ${expected[run % PIXELS]}.`)
    }
    return { name, value: time(work, runs, warmups) }
  }

  const deck = await deckOf(boxes)
  const deckPick: DeepPick = (x, y) =>
    deck.pickMultipleObjects({ x, y, depth: DEPTH }).map(({ index }) => index)
  const peers = [
    measure('deck.gl', deckPick, PIXELS, 1),
    measure('the classic loop', classicPicker(stage, boxes, DEPTH), PIXELS, 1),
    measure('Raycaster', raycast, 45, 20),
  ]
  deck.finalize()

  const picker = createPicker({ renderer, scene, camera })
  const pick: DeepPick = (x, y) => instancesOf(picker.pickSync({ x, y, depth: DEPTH }).hits)
  function compare(name: string, speedup: number, runs: number): void {
    const ours = measure(name, pick, runs, runs).value
    for (const peer of peers) report({ name, ours, peer, goal: peer === peers[0] ? { speedup } : undefined })
  }

  await picker.prepare()
  compare('pickSync, stock material', 300, 205)
  const waits: number[] = []
  for (const [x, y] of [...pixels, ...pixels, ...pixels]) waits.push((await picker.pick({ x, y })).stats.ms)
  report({ name: 'pick, stock material, until it resolves', ours: median(waits) })
  boxes.material = uncullable()
  compare('pickSync, ShaderMaterial that cannot be culled', 8, PIXELS)
}

export default benchmark
