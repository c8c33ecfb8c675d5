// WebGL's back end, told that it cannot block, stands in for one that is asynchronous only.
import { OrbitControls } from '@react-three/drei'
import { useSurfaceDrag } from 'pickable-scene'
import { expect, test, vi } from 'vitest'
import { userEvent } from 'vitest/browser'
import { coreOf } from '../../../src/picking/PickerCore.ts'
import { DEVICES, stroke } from '../devices.ts'
import { mouse } from '../mouse.ts'
import { eventually, frames, mountScene, probeOf, Quad } from '../scene.tsx'

/** Picks are held back until `answer`, which lets the newest go first. */
async function mountWaiting(content, props) {
  const scene = await mountScene(content, { meshEvents: 'gpu', ...props })
  const { picker } = scene
  vi.spyOn(coreOf(picker), 'canPickSync', 'get').mockReturnValue(false)
  const pick = picker.pick.bind(picker)
  let held = []
  vi.spyOn(picker, 'pick').mockImplementation((request) =>
    held ? new Promise((resolve) => held.push(() => resolve(pick(request)))) : pick(request),
  )
  function answer() {
    held.toReversed().forEach((go) => go())
    held = undefined
  }
  return { ...scene, answer, pickSync: vi.spyOn(picker, 'pickSync') }
}

test('events wait for their pick and keep their order', async () => {
  const log = []
  const handlers = (name) =>
    Object.fromEntries(
      ['PointerOver', 'PointerDown', 'PointerUp', 'Click', 'PointerOut'].map((type) => [
        `on${type}`,
        ({ pixelDistance }) => log.push(`${name} ${type} ${pixelDistance}`),
      ]),
    )
  const { answer, pickSync } = await mountWaiting(
    [<Quad key="A" at={[50, 100]} {...handlers('A')} />, <Quad key="B" at={[150, 100]} {...handlers('B')} />],
    { radius: 4, onPointerMissed: () => log.push('missed') },
  )
  // Beside A, where only a pick with a radius finds it.
  await mouse.click(81, 100)
  await mouse.click(5, 5)
  await mouse.move(150, 100)
  await mouse.move(400, 100)
  expect(log).toEqual([])
  answer()
  const onA = ['PointerOver', 'PointerDown', 'PointerUp', 'Click', 'PointerOut'].map((type) => `A ${type} 2`)
  await eventually(() => log).toEqual([...onA, 'missed', 'B PointerOver 0', 'B PointerOut 0'])
  expect(pickSync).not.toHaveBeenCalled()
})

test('a handler may capture a finger that has already left, and the capture then ends', async () => {
  const onPointerUp = vi.fn()
  const { answer, three } = await mountWaiting(
    <Quad
      onPointerDown={(event) => event.target.setPointerCapture(event.pointerId)}
      onPointerUp={onPointerUp}
    />,
    { style: { touchAction: 'none' } },
  )
  await stroke(DEVICES.touch, [100, 100], [10, 10])
  answer()
  await eventually(() => [onPointerUp.mock.calls.length, three().internal.capturedMap.size]).toEqual([1, 0])
})

test('a surface drag holds the controls while its pick is under way, and after Escape', async () => {
  const drag = probeOf(() => useSurfaceDrag())
  const { answer, three } = await mountWaiting([
    <Quad key="crate" />,
    <OrbitControls key="controls" makeDefault enableDamping={false} />,
    <drag.Probe key="drag" />,
  ])
  await DEVICES.mouse.down([100, 100])
  await mouse.move(130, 100)
  answer()
  await eventually(() => drag.current.active).toBe(true)
  await mouse.move(150, 100)
  await userEvent.keyboard('{Escape}')
  await mouse.move(180, 100)
  await mouse.up()
  await frames()
  expect([drag.current.active, three().camera.position.x]).toEqual([false, expect.closeTo(0)])
  await DEVICES.mouse.down([10, 10])
  await eventually(
    async () => (
      await mouse.sweep([
        [50, 10],
        [60, 10],
      ]),
      Math.abs(three().camera.position.x)
    ),
  ).toBeGreaterThan(1)
  await mouse.up()
})
