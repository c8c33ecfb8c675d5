import { Instance, Instances, OrbitControls } from '@react-three/drei'
import { render } from '@testing-library/react'
import { PickProvider, useRegionPick, useSurfaceDrag } from 'pickable-scene'
import { createRef } from 'react'
import { expect, test, vi } from 'vitest'
import { userEvent } from 'vitest/browser'
import { DEVICES, stroke } from '../devices.ts'
import { fakePicker } from '../fakePicker.ts'
import { mouse, withShift } from '../mouse.ts'
import { eventually, frames, inOneFrame, mountScene, probeOf, Quad } from '../scene.tsx'

/** Callbacks that log their name and the surface's. */
function logged(onMove = () => {}) {
  const log = []
  const note = (name) => (drag) => log.push({ name, ...drag })
  const callbacks = {
    onStart: note('start'),
    onMove: (drag) => (onMove(drag), note('move')(drag)),
    onEnd: note('end'),
    onCancel: note('cancel'),
  }
  const steps = () =>
    log.filter(({ name }) => name !== 'move').map(({ name, surface }) => `${name} ${surface?.object.name}`)
  return { log, callbacks, steps }
}

async function mountRoom() {
  const crate = createRef()
  const { callbacks, ...rest } = logged(
    ({ surface }) => surface && crate.current.position.copy(surface.point).setZ(10),
  )
  const drag = probeOf(() => {
    useRegionPick()
    return useSurfaceDrag({ filter: ({ name }) => name === 'crate', ...callbacks })
  })
  const scene = await mountScene(
    <>
      <Quad name="floor" at={[80, 80]} size={160} />
      <Quad name="table" at={[130, 130]} size={40} z={5} />
      <Quad ref={crate} name="crate" at={[40, 40]} size={30} z={10}>
        <Quad name="label" size={60} z={-1} />
      </Quad>
      <Quad name="wall" at={[30, 30]} size={10} z={20} />
      <OrbitControls makeDefault enableDamping={false} />
      <drag.Probe />
    </>,
    { frameloop: 'always' },
  )
  return { ...scene, ...rest, drag, crate, turned: () => Math.abs(scene.three().camera.position.x) > 1 }
}

test.each(Object.keys(DEVICES))(
  'by %s, a drag ends where the pointer was released, however fast',
  async (name) => {
    const { steps, crate, turned, drag } = await mountRoom()
    await inOneFrame(() => stroke(DEVICES[name], [40, 40], [70, 70], [130, 130]))
    await eventually(steps).toEqual(['start floor', 'end table'])
    expect(crate.current.position.toArray()).toEqual([expect.closeTo(30.5, 1), expect.closeTo(-30.5, 1), 10])
    expect(turned()).toBe(false)
    await eventually(() => drag.current).toEqual({ unit: null, active: false })
  },
)

test('it follows the pointer past the unit and its children, to null; Escape cancels', async () => {
  const { log, steps, drag, three, turned } = await mountRoom()
  await DEVICES.mouse.down([40, 40])
  for (const [x, surface] of [
    [60, 'floor'],
    [62, 'floor'],
    [190, undefined],
  ]) {
    log.length = 0
    await mouse.move(x, 60)
    await eventually(() => log.at(-1)?.name).toBe('move')
    expect(log.at(-1).surface?.object.name).toBe(surface)
  }
  expect(drag.current.unit.object.name).toBe('crate')
  await userEvent.keyboard('{Escape}')
  await mouse.move(100, 100)
  await mouse.up()
  await frames()
  expect([steps(), three().controls.enabled, turned()]).toEqual([['cancel undefined'], true, false])
})

test('a click, a Shift-drag of a region, and a press on a covered or refused unit start nothing', async () => {
  const { log, turned } = await mountRoom()
  await stroke(DEVICES.mouse, [40, 40], [42, 40])
  await withShift(() => stroke(DEVICES.mouse, [40, 40], [90, 90]))
  expect(turned()).toBe(false)
  await stroke(DEVICES.mouse, [30, 30], [70, 30])
  await eventually(turned).toBe(true)
  expect(log).toEqual([])
})

test('one instance can be dragged onto another of the same mesh', async () => {
  const { log, callbacks } = logged()
  const drag = probeOf(() =>
    useSurfaceDrag({ filterUnit: ({ instanceId }) => instanceId === 0, ...callbacks }),
  )
  await mountScene(
    <Instances>
      <planeGeometry args={[60, 60]} />
      <meshBasicMaterial />
      <Instance position={[0, 0, 10]} />
      <Instance position={[50, 0, 0]} />
      <drag.Probe />
    </Instances>,
  )
  await stroke(DEVICES.mouse, [160, 100], [100, 100])
  await stroke(DEVICES.mouse, [90, 100], [125, 100])
  await eventually(() => log.at(-1)?.name).toBe('end')
  expect(log.filter(({ name }) => name !== 'move')).toMatchObject([
    { unit: { instanceId: 0 }, surface: null },
    { unit: { instanceId: 0 }, surface: { instanceId: 1 } },
  ])
})

test('where picks only come later, moves are kept from the page until the press is known to be a miss', async () => {
  const picker = fakePicker()
  const [onPointerMove, onEnd] = [vi.fn(), vi.fn()]
  const drag = probeOf(() => useSurfaceDrag({ onEnd }))
  render(
    <PickProvider picker={picker}>
      <canvas onPointerMove={onPointerMove} />
      <drag.Probe />
    </PickProvider>,
  )
  await DEVICES.mouse.down([20, 20])
  onPointerMove.mockClear()
  await mouse.move(40, 40)
  expect(onPointerMove).not.toHaveBeenCalled()
  picker.answer(0)
  await mouse.move(60, 60)
  await mouse.up()
  expect(onPointerMove).toHaveBeenCalledOnce()

  await stroke(DEVICES.mouse, [20, 20], [80, 90])
  picker.answer(1, 'crate')
  await eventually(() => picker.requests[2]?.request).toMatchObject(
    picker.toCanvas({ clientX: 80, clientY: 90 }),
  )
  picker.answer(2, 'crate', 'floor')
  await eventually(() => onEnd.mock.lastCall?.[0]).toEqual({
    unit: { key: 'crate' },
    surface: { key: 'floor' },
  })
})
