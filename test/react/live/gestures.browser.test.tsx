// Every way out of a gesture, and presses that are not the scene's.
import { GizmoHelper, GizmoViewcube, Hud, OrbitControls, OrthographicCamera } from '@react-three/drei'
import { PivotControls, TransformControls } from '@react-three/drei'
import { render } from '@testing-library/react'
import { PickableScene, PickMenu, useDeepPick, useHoverPick, useRegionPick } from 'pickable-scene'
import { createPortal } from 'react-dom'
import { expect, onTestFinished, test, vi } from 'vitest'
import { mouse } from '../mouse.ts'
import { CAMERA, eventually, Frame, frames, mountScene, names, probeOf, Quad, spyOnPicks } from '../scene.tsx'
import { createSuspender } from '../suspender.tsx'

async function mountLasso() {
  const onPick = vi.fn()
  const region = probeOf(() => useRegionPick({ shape: 'lasso', when: () => true, onPick }))
  const suspender = createSuspender()
  const content = (enabled) => (
    <>
      <Quad name="a" at={[60, 40]} size={10} />
      <OrbitControls makeDefault enabled={enabled} />
      <region.Probe />
      <suspender.Suspender />
    </>
  )
  const scene = await mountScene(content(true))
  const { controls } = scene.three()
  const state = () => ({
    outline: document.querySelector('.pick-region') !== null,
    active: region.current.active,
    controls: controls.enabled,
  })
  return {
    ...scene,
    ...suspender,
    onPick,
    state,
    setControls: (enabled) => scene.rerender(content(enabled)),
    async begin() {
      onPick.mockClear()
      await mouse.move(20, 20)
      await mouse.down()
      await mouse.sweep([
        [120, 20],
        [120, 120],
      ])
      await eventually(state).toEqual(DRAGGING)
    },
    expectPicked: () => eventually(() => onPick.mock.calls.map(([units]) => names(units))).toEqual([['a']]),
  }
}

const DRAGGING = { outline: true, active: true, controls: false }
const AT_REST = { outline: false, active: false, controls: true }

test('a lasso ends at a release over an iframe, under a held right button, and after a scripted click', async () => {
  const { begin, state, expectPicked } = await mountLasso()
  const iframe = document.body.appendChild(document.createElement('iframe'))
  onTestFinished(() => iframe.remove())

  await begin()
  await mouse.move(100, 280)
  await mouse.up()
  await eventually(state).toEqual(AT_REST)
  await expectPicked()

  await begin()
  await mouse.down(2)
  await mouse.up()
  await eventually(state).toEqual(AT_REST)
  await mouse.up(2)
  await expectPicked()

  await begin()
  document.body.click()
  document.querySelector('canvas').click()
  await mouse.move(20, 120)
  expect(state()).toEqual(DRAGGING)
  await mouse.up()
  await eventually(state).toEqual(AT_REST)
  await expectPicked()
})

test('a lasso is cancelled when the window loses focus, the scene suspends or the canvas unmounts', async () => {
  const { begin, state, onPick, suspend, resume, unmount } = await mountLasso()
  await begin()
  dispatchEvent(new Event('blur'))
  await eventually(state).toEqual(AT_REST)
  await mouse.up()

  await begin()
  await suspend()
  expect(state()).toMatchObject({ outline: false, controls: true })
  await mouse.up()
  await resume()
  await eventually(state).toEqual(AT_REST)
  expect(onPick).not.toHaveBeenCalled()

  await begin()
  unmount()
  await eventually(state).toMatchObject({ outline: false, controls: true })
  await mouse.up()
})

test('what the app sets on its controls in mid-lasso holds from the release on', async () => {
  const { begin, state, setControls, three } = await mountLasso()
  for (const enabled of [false, true]) {
    await begin()
    await setControls(enabled)
    expect(state().controls).toBe(false)
    await mouse.up()
    expect(Object.getOwnPropertyDescriptor(three().controls, 'enabled').value).toBe(enabled)
  }
})

test('a click on a view cube or a HUD object with a handler is not a click on the scene', async () => {
  const probe = probeOf(() => ({ ...useDeepPick(), hovered: useHoverPick({ engine: 'cpu' }) }))
  const onClick = vi.fn()
  await mountScene(
    <>
      <Quad name="world" size={200} />
      <Hud>
        <OrthographicCamera makeDefault position-z={100} />
        <Quad at={[30, 30]} size={40} onClick={onClick} />
        <Quad at={[30, 100]} size={40} />
      </Hud>
      <GizmoHelper margin={[40, 40]} renderPriority={2}>
        <GizmoViewcube onClick={onClick} />
      </GizmoHelper>
      <probe.Probe />
    </>,
  )
  await mouse.click(30, 30)
  await mouse.click(160, 160)
  await frames()
  expect(onClick).toHaveBeenCalledTimes(2)
  expect(probe.current).toMatchObject({ hits: [], pending: false, hovered: null })
  await mouse.click(30, 100)
  await eventually(() => names(probe.current.hits)).toEqual(['world'])
})

test.each([
  ['TransformControls', <TransformControls key={0} size={2} />],
  ['PivotControls', <PivotControls key={0} scale={50} disableRotations disableScaling disableSliders />],
])('a click or a tiny drag on %s is not a click on the scene', async (_, gizmo) => {
  const deep = probeOf(() => useDeepPick(1, { engine: 'cpu', filter: ({ name }) => name === 'world' }))
  const { picker } = await mountScene([
    <Quad key="world" name="world" size={200} z={-60} />,
    gizmo,
    <deep.Probe key="deep" />,
  ])
  const { pick } = spyOnPicks(picker)
  await mouse.click(135, 100)
  await mouse.drag([
    [135, 100],
    [137, 100],
  ])
  expect(pick).not.toHaveBeenCalled()
  await mouse.click(20, 180)
  await eventually(() => names(deep.current.hits)).toEqual(['world'])
})

test('in a closed shadow root, clicks, hover, regions and the menu work', async () => {
  const host = document.body.appendChild(document.createElement('div'))
  onTestFinished(() => host.remove())
  const onSelect = vi.fn()
  const probe = probeOf(() => [
    useDeepPick().hits,
    [useHoverPick() ?? []].flat(),
    useRegionPick({ when: () => true }).units,
  ])
  const scene = (
    <Frame>
      <PickableScene {...CAMERA}>
        <Quad name="a" />
        <PickMenu onSelect={onSelect} />
        <probe.Probe />
      </PickableScene>
    </Frame>
  )
  render(createPortal(scene, host.attachShadow({ mode: 'closed' })))
  await eventually(() => probe.current).toBeDefined()
  await frames(3)
  await mouse.drag([
    [20, 20],
    [180, 180],
  ])
  await mouse.click(100, 100)
  await eventually(() => probe.current.map(names)).toEqual([['a'], ['a'], ['a']])
  await mouse.click(100, 100, 2)
  await eventually(() => document.querySelector('.pick-menu')).not.toBeNull()
  await mouse.click(120, 120)
  expect(onSelect).toHaveBeenCalledOnce()
  await mouse.move(400, 100)
  await eventually(() => probe.current[1]).toEqual([])
})

test('an open menu cleans up when the scene suspends, and when its dialog unmounts', async () => {
  const onHover = vi.fn()
  const { Suspender, suspend, resume } = createSuspender()
  const { unmount } = await mountScene(
    [<Quad key="a" />, <PickMenu key="menu" onHover={onHover} />, <Suspender key="suspender" />],
    { role: 'dialog' },
  )
  for (const [interrupt, recover] of [[suspend, resume], [unmount]]) {
    await mouse.click(100, 100, 2)
    await eventually(() => onHover.mock.lastCall?.[0]).toBeTruthy()
    await interrupt()
    await eventually(() => onHover.mock.lastCall[0]).toBeNull()
    expect([document.querySelector('.pick-menu'), document.adoptedStyleSheets]).toEqual([null, []])
    await recover?.()
  }
})
