// Vitest fails the run on any unhandled rejection, so these tests also show that there is none.
import { render } from '@testing-library/react'
import {
  PickableScene,
  PickMenu,
  PickProvider,
  useDeepPick,
  useHoverPick,
  useRegionPick,
} from 'pickable-scene'
import { expect, test, vi } from 'vitest'
import { loseContext } from '../support/contextLoss.ts'
import { mouse } from './mouse.ts'
import { eventually, Frame, frames, mountScene, names, probeOf, Quad, settled, Stack } from './scene.tsx'

const CENTRE = { x: 100, y: 100 }
const boom = new Error('boom')
const fail = () => {
  throw boom
}

async function expectLogged(error) {
  await eventually(() => console.error).toHaveBeenCalledWith(error)
  await mouse.move(600, 500)
  await frames(4)
  expect(new Set(vi.mocked(console.error).mock.calls.flat())).toEqual(new Set([error]))
  vi.mocked(console.error).mockClear()
}

test('unmounting during picks settles them all and calls nobody back', async () => {
  const onPick = vi.fn()
  const deep = probeOf(() => useDeepPick(5, { onPick }))
  const { unmount, picker } = await mountScene([<Stack key="stack" />, <deep.Probe key="deep" />])
  void deep.current.pick(CENTRE)
  const awaited = deep.current.pick(CENTRE)
  unmount()
  await expect(awaited).rejects.toMatchObject({ code: 'disposed' })
  await expect(picker.pick(CENTRE)).rejects.toMatchObject({ code: 'disposed' })
  expect(onPick).not.toHaveBeenCalled()
})

test('on a zero-size canvas a pick waits, until it is aborted or unmounted', async () => {
  const abort = new AbortController()
  const sidebar = probeOf(() => [useDeepPick(1, { signal: abort.signal }), useDeepPick()])
  const { unmount } = render(
    <PickProvider>
      <Frame style={{ height: 0 }}>
        <PickableScene />
      </Frame>
      <sidebar.Probe />
    </PickProvider>,
  )
  const [aborted, unmounted] = sidebar.current.map(({ pick }) => pick(CENTRE))
  await frames(4)
  abort.abort()
  await expect(aborted).rejects.toMatchObject({ code: 'aborted' })
  unmount()
  await expect(unmounted).rejects.toMatchObject({ code: 'disposed' })
})

test('a canvas that has shrunk to nothing gives no hits', async () => {
  const deep = probeOf(() => useDeepPick())
  const { three } = await mountScene([<Stack key="stack" />, <deep.Probe key="deep" />])
  three().setSize(0, 0)
  expect(await deep.current.pick(CENTRE)).toEqual([])
})

test('an onPick that throws is logged and sets error, and the hits stand', async () => {
  vi.mocked(console.error).mockImplementation(() => {})
  const probe = probeOf(() => [
    useDeepPick(1, { onPick: fail }),
    useRegionPick({ when: () => true, onPick: fail }),
  ])
  await mountScene([<Stack key="stack" />, <probe.Probe key="probe" />])
  await mouse.click(100, 100)
  await mouse.drag([
    [20, 20],
    [180, 180],
  ])
  await eventually(() => probe.current.map(({ error }) => error)).toEqual([boom, boom])
  expect([names(probe.current[0].hits), names(probe.current[1].units)]).toEqual([['front'], ['front']])
  await expectLogged(boom)
})

test('an onMove or a hover handler that throws is logged, and hovering goes on', async () => {
  vi.mocked(console.error).mockImplementation(() => {})
  const hover = probeOf(() => useHoverPick({ onMove: fail }))
  const onPointerOut = vi.fn()
  await mountScene(
    [<Quad key="a" name="a" {...{ onPointerOut }} onPointerOver={fail} />, <hover.Probe key="hover" />],
    { meshEvents: 'gpu' },
  )
  await mouse.move(100, 100)
  await eventually(() => hover.current?.object.name).toBe('a')
  await mouse.move(10, 10)
  await eventually(() => [hover.current, onPointerOut.mock.calls.length]).toEqual([null, 1])
  await expectLogged(boom)
})

test('a filter that throws becomes the error', async () => {
  const deep = probeOf(() => useDeepPick(1, { filter: fail }))
  await mountScene([<Stack key="stack" />, <deep.Probe key="deep" />])
  await mouse.click(100, 100)
  await eventually(() => deep.current.error?.cause ?? deep.current.error).toBe(boom)
})

test("while the context is lost, hooks get the error and handlers R3F's ray; after it, picks work again", async () => {
  const onClick = vi.fn()
  const deep = probeOf(() => useDeepPick())
  const { three } = await mountScene(
    [<Quad key="a" name="a" onClick={onClick} />, <deep.Probe key="deep" />],
    { meshEvents: 'gpu' },
  )
  const restore = await loseContext(three().gl.getContext())
  await mouse.click(100, 100)
  await eventually(() => deep.current.error?.code).toBe('context-lost')
  expect(onClick).toHaveBeenCalledOnce()

  await restore()
  await frames()
  await mouse.click(100, 100)
  await eventually(() => names(deep.current.hits)).toEqual(['a'])
})

test('hovering goes on once the context is restored', async () => {
  const hover = probeOf(() => useHoverPick())
  const { three } = await mountScene([<Stack key="stack" />, <hover.Probe key="hover" />])
  await mouse.move(100, 100)
  await eventually(() => hover.current?.object.name).toBe('front')
  const restore = await loseContext(three().gl.getContext())
  await mouse.move(101, 100)
  await eventually(() => hover.current).toBeNull()
  await restore()
  await eventually(() => hover.current?.object.name).toBe('front')
})

test('of 200 picks at once, each gets its own answer and the last sets the state', async () => {
  const deep = probeOf(() => useDeepPick(1))
  await mountScene([<Quad key="a" name="a" at={[150, 100]} size={100} />, <deep.Probe key="deep" />])
  const answers = await Promise.all(Array.from({ length: 200 }, (_, x) => deep.current.pick({ x, y: 100 })))
  expect(answers.map((hits) => hits.length)).toEqual(answers.map((_, x) => (x < 100 ? 0 : 1)))
  await eventually(() => deep.current.hits).toBe(answers[199])
  expect(deep.current.pending).toBe(false)
})

test('unmounting in the middle of a drag, a move or a right click leaves nothing behind', async () => {
  const called = vi.fn()
  const region = probeOf(() => useRegionPick({ when: () => true, onPick: called }))
  const { unmount, picker } = await mountScene(
    [<Quad key="a" onPointerMove={called} />, <PickMenu key="menu" />, <region.Probe key="region" />],
    { meshEvents: 'gpu' },
  )
  await mouse.move(10, 10)
  await mouse.down()
  await mouse.move(40, 40)
  await eventually(() => document.querySelector('.pick-region')).not.toBeNull()

  const pick = vi.spyOn(picker, 'pick')
  const init = { clientX: 100, clientY: 100, bubbles: true }
  document.querySelector('canvas').dispatchEvent(new MouseEvent('contextmenu', init))
  document.querySelector('canvas').dispatchEvent(new PointerEvent('pointermove', init))
  expect(pick).toHaveBeenCalledOnce()
  unmount()
  await settled(pick)
  await mouse.up()
  expect(document.querySelector('.pick-region, .pick-menu')).toBeNull()
  expect(called).not.toHaveBeenCalled()
})
