// Vitest fails the run on any unhandled rejection, so these tests also show that there is none.
import { Canvas } from '@react-three/fiber'
import { render } from '@testing-library/react'
import {
  PickableScene,
  Picking,
  PickMenu,
  PickProvider,
  useDeepPick,
  useHoverPick,
  usePicker,
  useRegionPick,
} from 'pickable-scene'
import { expect, test, vi } from 'vitest'
import { mouse } from './mouse.ts'
import { CAMERA, eventually, Frame, frames, mountScene, names, probeOf, Quad, Stack } from './scene.tsx'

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
  const { gl } = three()
  const next = (type) =>
    new Promise((resolve) => gl.domElement.addEventListener(type, resolve, { once: true }))
  const lost = next('webglcontextlost')
  gl.forceContextLoss()
  await lost
  await mouse.click(100, 100)
  await eventually(() => deep.current.error?.code).toBe('context-lost')
  expect(onClick).toHaveBeenCalledOnce()

  const restored = next('webglcontextrestored')
  gl.forceContextRestore()
  await restored
  await frames()
  await mouse.click(100, 100)
  await eventually(() => names(deep.current.hits)).toEqual(['a'])
})

/** The listeners that are added from now on and not removed. */
function watchListeners() {
  const live = []
  const find = (target, type, listener, options) =>
    live.findIndex(
      (l) =>
        l.target === target && l.type === type && l.listener === listener && l.capture === isCapture(options),
    )
  const isCapture = (options) => options === true || Boolean(options?.capture)
  const { addEventListener: add, removeEventListener: remove } = Object.getOwnPropertyDescriptors(
    EventTarget.prototype,
  )
  vi.spyOn(EventTarget.prototype, 'addEventListener').mockImplementation(function (type, listener, options) {
    const onPage = this instanceof Node || this === window
    if (onPage && find(this, type, listener, options) < 0)
      live.push({ target: this, type, listener, capture: isCapture(options) })
    add.value.call(this, type, listener, options)
  })
  vi.spyOn(EventTarget.prototype, 'removeEventListener').mockImplementation(
    function (type, listener, options) {
      const index = find(this, type, listener, options)
      if (index >= 0) live.splice(index, 1)
      remove.value.call(this, type, listener, options)
    },
  )
  return () => live.map(({ type }) => type).sort((a, b) => a.localeCompare(b))
}

test("100 mounts and unmounts leave listeners, handlers and three's counts as they began", async () => {
  const probe = probeOf(() => [usePicker(), useDeepPick(), useHoverPick(), useRegionPick()][0])
  const onCreated = vi.fn()
  const app = (key) => (
    <Frame>
      <Canvas {...CAMERA} frameloop="demand" onCreated={onCreated}>
        <Quad onPointerOver={() => {}} />
        {key !== undefined && (
          <Picking key={key} meshEvents="gpu">
            <PickMenu />
            <probe.Probe />
          </Picking>
        )}
      </Canvas>
    </Frame>
  )
  const listeners = watchListeners()
  const view = render(app())
  await eventually(() => onCreated).toHaveBeenCalled()
  await mouse.move(100, 100)
  await frames(3)
  const { gl, get } = onCreated.mock.lastCall[0]
  const counts = () => ({
    ...gl.info.memory,
    programs: gl.info.programs.length,
    listeners: listeners(),
    handlers: get().events.handlers,
  })
  const before = counts()

  for (let key = 0; key < 100; key++) {
    const previous = probe.current
    view.rerender(app(key))
    while (probe.current === previous) await frames(1)
    gl.domElement.dispatchEvent(
      new PointerEvent('pointermove', { clientX: 100, clientY: 100, bubbles: true }),
    )
    // Every picker compiles its own shaders, which is slow on a software renderer.
    if (key % 10 === 0) expect((await probe.current.pick(CENTRE)).hits).toHaveLength(1)
  }
  view.rerender(app())
  await eventually(counts).toEqual(before)
})
