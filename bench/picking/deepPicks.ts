// What the deep picks of the benchmarks have in common: their pixels, and the answer that all must give.
import type { Picker } from 'pickable-scene/core'
import { Raycaster, Vector2, WebGLRenderTarget, type Intersection } from 'three'
import { HEIGHT, WIDTH, type Stage } from './boxes.ts'

export const DEPTH = 10
const PIXELS = 5

/** Gives the ids of the front `DEPTH` boxes at a pixel. */
export type DeepPick = (x: number, y: number) => number[]

const idsOf = (hits: Intersection[]): number[] =>
  [...new Set(hits.map((hit) => hit.instanceId ?? hit.object.id))].slice(0, DEPTH)

export function pickerPick(picker: Picker): DeepPick {
  return (x, y) => idsOf(picker.pickSync({ x, y, depth: DEPTH }).hits)
}

export function raycasterPick({ scene, camera }: Stage): DeepPick {
  const raycaster = new Raycaster()
  return (x, y) => {
    raycaster.setFromCamera(new Vector2((2 * x + 1) / WIDTH - 1, 1 - (2 * y + 1) / HEIGHT), camera)
    return idsOf(raycaster.intersectObject(scene))
  }
}

/** Pixels near the centre that are full of hits and beside no edge, where every method must agree exactly. */
function clearPixels(raycast: DeepPick): { x: number; y: number; answer: string }[] {
  const pixels = []
  for (let step = 0; pixels.length < PIXELS; step++) {
    const [x, y] = [WIDTH / 2 - 20 + ((step * 7) % 41), HEIGHT / 2 - 20 + ((step * 11) % 37)]
    const answers = [-0.2, 0.2].flatMap((dx) => [-0.2, 0.2].map((dy) => raycast(x + dx, y + dy)))
    const answer = String(answers[0])
    if (answers[0].length === DEPTH && answers.every((other) => String(other) === answer))
      pixels.push({ x, y, answer })
  }
  return pixels
}

/** Returns a function that turns a method into work to time, which throws unless it answers as the Raycaster does. */
export function checkedPicks(stage: Stage): (name: string, pick: DeepPick) => (run: number) => void {
  const pixels = clearPixels(raycasterPick(stage))
  return (name, pick) => (run) => {
    const { x, y, answer } = pixels[run % PIXELS]
    const given = String(pick(x, y))
    if (given !== answer) throw new Error(`${name} gave ${given}, not ${answer}.`)
  }
}

/** The least that any GPU pick of a scene that cannot be culled must do: draw it once, and read one pixel. */
export function plainDraw({ renderer, scene, camera }: Stage): () => void {
  const target = new WebGLRenderTarget(WIDTH, HEIGHT)
  target.scissor.set(WIDTH / 2, HEIGHT / 2, 1, 1)
  target.scissorTest = true
  const pixel = new Uint8Array(4)
  return () => {
    renderer.setRenderTarget(target)
    renderer.render(scene, camera)
    renderer.readRenderTargetPixels(target, WIDTH / 2, HEIGHT / 2, 1, 1, pixel)
    renderer.setRenderTarget(null)
  }
}
