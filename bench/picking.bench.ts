import { createPicker } from 'pickable-scene/core'
import { median, time, timeInTurns, type Benchmark, type Row } from './measure.ts'
import { HEIGHT, stageBoxes, uncullable, WIDTH } from './picking/boxes.ts'
import { classicPicker } from './picking/classic.ts'
import { deckOf, deckPick } from './picking/deck.ts'
import {
  checkedPicks,
  DEPTH,
  pickerPick,
  plainDraw,
  raycasterPick,
  type DeepPick,
} from './picking/deepPicks.ts'

const benchmark: Benchmark = async (report) => {
  const stage = stageBoxes()
  const { boxes } = stage
  const checked = checkedPicks(stage)
  const peer = (name: string, pick: DeepPick, runs: number, warmups: number): Row['peer'] => ({
    name,
    value: time(checked(name, pick), runs, warmups),
  })

  const deck = await deckOf(boxes)
  const peers = [
    peer('deck.gl', deckPick(deck), 3, 1),
    peer('the classic loop', classicPicker(stage, boxes, DEPTH), 3, 1),
    peer('Raycaster', raycasterPick(stage), 45, 20),
  ]
  deck.finalize()
  function compare(name: string, ours: number, speedup: number): void {
    for (const peer of peers) report({ name, ours, peer, goal: peer === peers[0] ? { speedup } : undefined })
  }

  const picker = createPicker(stage)
  const pick = checked('pickSync', pickerPick(picker))
  await picker.prepare()
  compare('pickSync, stock material', time(pick, 205, 205), 300)
  const waits: number[] = []
  for (let run = 0; run < 15; run++)
    waits.push((await picker.pick({ x: WIDTH / 2 + run, y: HEIGHT / 2 })).stats.ms)
  report({ name: 'pick, stock material, until it resolves', ours: median(waits) })

  boxes.material = uncullable()
  const name = 'pickSync, ShaderMaterial that cannot be culled'
  const [ours, value] = timeInTurns([pick, plainDraw(stage)], 15, 2)
  compare(name, ours, 8)
  report({
    name,
    ours,
    peer: { name: 'one plain draw into a scissor of one pixel', value },
    goal: { cost: 1.2 },
  })
}

export default benchmark
