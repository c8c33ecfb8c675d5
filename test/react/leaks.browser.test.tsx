import { Canvas } from '@react-three/fiber'
import { render } from '@testing-library/react'
import { Highlight, Pickable, PickableScene, Picking, PickMenu, PickProvider } from 'pickable-scene'
import { useDeepPick, useHoverPick, usePicker, useRegionPick } from 'pickable-scene'
import { expect, test, vi } from 'vitest'
import { mouse } from './mouse.ts'
import { CAMERA, eventually, Frame, frames, probeOf, Quad } from './scene.tsx'

/** The listeners that are added from now on to the watched targets, and not removed. */
function watchListeners(isWatched) {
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
    if (isWatched(this) && find(this, type, listener, options) < 0)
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

const useAll = () => ({
  picker: usePicker(),
  deep: useDeepPick(),
  hovered: useHoverPick(),
  region: useRegionPick(),
})

function Selection({ probe }) {
  return (
    <Pickable data="part">
      <Quad z={1} />
      <PickMenu />
      <Marked />
      <probe.Probe />
    </Pickable>
  )
}

const Marked = () => <Highlight of={useHoverPick()} />

function pointAtCentre() {
  const init = { clientX: 100, clientY: 100, bubbles: true }
  document.querySelector('canvas').dispatchEvent(new PointerEvent('pointermove', init))
}

async function until(condition) {
  while (!condition()) await frames(1)
}

test("10 <Picking>s in one canvas leave listeners, handlers and three's counts as they began", async () => {
  const probe = probeOf(useAll)
  const onCreated = vi.fn()
  const app = (key) => (
    <Frame>
      <Canvas {...CAMERA} frameloop="demand" onCreated={onCreated}>
        <Quad onPointerOver={() => {}} />
        {key !== undefined && (
          <Picking key={key} meshEvents="gpu">
            <Selection probe={probe} />
          </Picking>
        )}
      </Canvas>
    </Frame>
  )
  const listeners = watchListeners((target) => target instanceof Node || target === window)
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

  for (let key = 0; key < 10; key++) {
    const previous = probe.current?.picker
    view.rerender(app(key))
    await until(() => probe.current?.picker !== previous)
    pointAtCentre()
    // Most go in the middle of their first pick; every fifth gets to answer and to draw its highlight.
    if (key % 5 === 0) await until(() => probe.current.hovered)
    await frames(1)
  }
  expect(counts().programs).toBeGreaterThan(before.programs)
  view.rerender(app())
  await eventually(counts).toEqual(before)
})

test('10 <PickableScene>s leave no listener on the page', async () => {
  const [inside, sidebar] = [probeOf(useAll), probeOf(useAll)]
  const app = (key) => (
    <Frame>
      <PickProvider key={key}>
        <PickableScene {...CAMERA} frameloop="demand" meshEvents="gpu" engine="cpu">
          <Selection probe={inside} />
        </PickableScene>
        <sidebar.Probe />
      </PickProvider>
    </Frame>
  )
  const view = render(null)
  const listeners = watchListeners((target) => [window, document, document.body].includes(target))
  for (let key = 0; key < 10; key++) {
    const previous = inside.current?.picker
    view.rerender(app(key))
    await until(() => inside.current?.picker !== previous)
    pointAtCentre()
  }
  expect(listeners()).toContain('pointermove')
  view.rerender(null)
  await eventually(listeners).toEqual([])
})
