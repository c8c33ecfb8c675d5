import { Html, OrbitControls } from '@react-three/drei'
import { Canvas } from '@react-three/fiber'
import { act, render } from '@testing-library/react'
import { Pickable, PickableScene, Picking, useDeepPick } from 'pickable-scene'
import React, { createRef, StrictMode, Suspense, use, useEffect } from 'react'
import { expect, test, vi } from 'vitest'
import { mouse } from './mouse.ts'
import {
  CAMERA,
  eventually,
  Frame,
  frames,
  mountScene,
  names,
  probeOf,
  Quad,
  spyOnPicks,
  Stack,
} from './scene.tsx'

// React has it from 19.2 on.
const { Activity } = React

const ALL = ['front', 'middle', 'back']

async function mountDeep(depth, options, { extra = null, ...props } = {}) {
  const deep = probeOf(() => useDeepPick(depth, options))
  const scene = await mountScene(
    <>
      <Stack />
      <deep.Probe />
      {extra}
    </>,
    props,
  )
  return { deep, ...scene, ...spyOnPicks(scene.picker) }
}

test.each(['always', 'demand'])('a click fills hits, front to back, with frameloop %s', async (frameloop) => {
  const onPick = vi.fn()
  const { deep } = await mountDeep(2, { onPick }, { frameloop })
  await mouse.click(100, 100)
  await eventually(() => names(deep.current.hits)).toEqual(['front', 'middle'])
  expect(deep.current).toMatchObject({ pending: false, complete: true, error: null })
  expect(onPick).toHaveBeenCalledExactlyOnceWith(
    deep.current.hits,
    expect.objectContaining({ type: 'click' }),
  )
  await mouse.click(10, 10)
  await eventually(() => deep.current.hits).toEqual([])
})

test("hits can be listed in drei's <Html> from the canvas's first render on", async () => {
  function Inspector() {
    return <Html position={[50, 0, 0]}>{names(useDeepPick(5).hits).join() || 'none'}</Html>
  }
  await mountScene([<Stack key="stack" />, <Inspector key="inspector" />])
  await eventually(() => document.body.innerText.trim()).toBe('none')
  await mouse.click(100, 100)
  await eventually(() => document.body.innerText.trim()).toBe(ALL.join())
})

test('a hook that only takes clicks picks nothing, renders nothing and joins no frame as the pointer moves', async () => {
  const { deep, pick, pickSync, three } = await mountDeep(5)
  const renders = deep.renders
  const requestFrame = vi.spyOn(window, 'requestAnimationFrame')
  three().setFrameloop('never')
  await frames()
  requestFrame.mockClear()
  for (const x of [80, 100, 120]) await mouse.move(x, 100)
  expect(requestFrame).not.toHaveBeenCalled()
  expect([pick.mock.calls, pickSync.mock.calls, three().internal.subscribers]).toEqual([[], [], []])
  expect(deep.renders).toBe(renders)
})

test('a drag is no click, even one that returns; a shaky click is one', async () => {
  const { deep, pick } = await mountDeep(5)
  await mouse.drag([
    [80, 100],
    [120, 100],
  ])
  await mouse.drag([
    [100, 100],
    [150, 100],
    [100, 100],
  ])
  expect(pick).not.toHaveBeenCalled()
  await mouse.drag([
    [100, 100],
    [102, 101],
  ])
  await eventually(() => names(deep.current.hits)).toEqual(ALL)
})

test('press on A, move to B before the result arrives: the click goes to A', async () => {
  const extra = <Quad name="B" at={[170, 170]} size={40} />
  const { deep, picker, pick } = await mountDeep(5, {}, { extra })
  const moved = Promise.withResolvers()
  pick.mockRestore()
  const pickAtOnce = picker.pick.bind(picker)
  vi.spyOn(picker, 'pick').mockImplementation((options) => moved.promise.then(() => pickAtOnce(options)))
  await mouse.click(100, 100)
  await mouse.move(170, 170)
  expect(deep.current.hits).toEqual([])
  moved.resolve()
  await eventually(() => names(deep.current.hits)).toEqual(ALL)
})

test('on dblclick, a single click does nothing', async () => {
  const { deep, pick } = await mountDeep(1, { on: 'dblclick' })
  await mouse.click(80, 80)
  expect(pick).not.toHaveBeenCalled()
  await mouse.doubleClick(100, 100)
  await eventually(() => names(deep.current.hits)).toEqual(['front'])
})

test("on contextmenu, a right click picks in place of the browser's menu, and a right drag does not", async () => {
  const { deep, pick } = await mountDeep(1, { on: 'contextmenu' })
  const prevented = []
  document.querySelector('canvas').oncontextmenu = (event) => void prevented.push(event.defaultPrevented)
  await mouse.drag(
    [
      [100, 100],
      [120, 110],
    ],
    2,
  )
  expect(pick).not.toHaveBeenCalled()
  await mouse.click(100, 100, 2)
  await eventually(() => names(deep.current.hits)).toEqual(['front'])
  expect(prevented).toEqual([true, true])
  expect(pick).toHaveBeenCalledOnce()
})

test.each([{ on: 'manual' }, { enabled: false }])(
  'with %o only pick picks, also from an R3F event',
  async (options) => {
    const onClick = vi.fn()
    const { deep, pick } = await mountDeep(5, options, {
      extra: <Quad name="behind" z={-50} onClick={onClick} />,
    })
    await mouse.click(100, 100)
    expect(pick).not.toHaveBeenCalled()
    expect(names(await deep.current.pick(onClick.mock.calls[0][0]))).toEqual([...ALL, 'behind'])
  },
)

test('clicks on an overlay are ignored, as is a press that starts on one', async () => {
  const extra = (
    <>
      <OrbitControls />
      <Html>
        <div style={{ width: 20, height: 20 }} />
      </Html>
    </>
  )
  const { deep, pick } = await mountDeep(5, {}, { extra })
  await mouse.click(110, 110)
  await mouse.drag([
    [101, 101],
    [99, 99],
  ])
  expect(pick).not.toHaveBeenCalled()
  await mouse.click(90, 90)
  await eventually(() => names(deep.current.hits)).toEqual(ALL)
})

test('with an eventSource, the canvas is found through it', async () => {
  const { deep } = await mountDeep(1, {}, { eventSource: document.body })
  await mouse.click(100, 100)
  await eventually(() => names(deep.current.hits)).toEqual(['front'])
})

test('a bad option becomes an error that names it', async () => {
  const { deep } = await mountDeep(0)
  await mouse.click(100, 100)
  await eventually(() => deep.current.error).toMatchObject({ code: 'invalid-option', message: /depth.*1024/ })
})

test('pick with no place rejects with an error that names what is missing', async () => {
  const deep = probeOf(() => useDeepPick())
  await mountScene(<deep.Probe />)
  await expect(deep.current.pick()).rejects.toMatchObject({
    code: 'invalid-option',
    message: expect.stringMatching(/^x must/),
  })
})

test("the scene's radius and groupBy are defaults, which follow their props", async () => {
  const deep = probeOf(({ radius }) => useDeepPick(5, { radius }))
  const content = (radius) => (
    <group>
      <Stack />
      <deep.Probe radius={radius} />
    </group>
  )
  const { rerender, picker } = await mountScene(content(), { radius: 8 })
  const beside = { x: 135, y: 100 }
  expect(names(await deep.current.pick(beside))).toEqual(ALL)
  await rerender(content(), { groupBy: (object) => object.parent })
  expect(names(picker.pickSync(beside).hits)).toEqual(['front'])
  await rerender(content(0))
  expect(await deep.current.pick(beside)).toEqual([])
})

test('<Pickable> applies its props to what is inside, and follows them', async () => {
  const group = createRef()
  const content = (props) => (
    <Pickable data="outer">
      <Pickable ref={group} {...props}>
        <Quad name="shown" />
        <Quad name="hidden" z={-1} visible={false} />
      </Pickable>
    </Pickable>
  )
  const { picker, rerender } = await mountScene(content({ data: ({ object }) => object.name, hitArea: true }))
  const data = () => picker.pickSync({ x: 100, y: 100 }).hits.map((hit) => hit.data)
  expect(data()).toEqual(['shown', 'hidden'])
  expect(group.current.isGroup).toBe(true)
  await rerender(content({}))
  expect(data()).toEqual(['outer'])
  await rerender(content({ disabled: true }))
  expect(data()).toEqual([])
})

test("<PickableScene> passes on the Canvas's props and ref", async () => {
  const ref = createRef()
  render(<PickableScene ref={ref} data-testid="wrapper" />)
  expect(document.querySelector('[data-testid=wrapper] canvas')).toBe(ref.current)
})

test('under StrictMode, a pick from a mount effect answers, and a click picks once', async () => {
  const answers = []
  const onPick = vi.fn()
  function Early() {
    const { pick } = useDeepPick(1, { onPick })
    useEffect(() => void pick({ x: 100, y: 100 }).then((hits) => answers.push(...names(hits))), [pick])
    return null
  }
  const onCreated = vi.fn()
  const app = (picking) => (
    <StrictMode>
      <Frame>
        <Canvas {...CAMERA} onCreated={onCreated}>
          <Stack />
          {picking}
        </Canvas>
      </Frame>
    </StrictMode>
  )
  const view = render(app(null))
  await eventually(() => onCreated).toHaveBeenCalled()
  view.rerender(
    app(
      <Picking meshEvents="gpu">
        <Early />
      </Picking>,
    ),
  )
  await eventually(() => answers).toEqual(['front', 'front'])
  onPick.mockClear()
  await mouse.click(100, 100)
  await eventually(() => onPick).toHaveBeenCalled()
  await frames(5)
  expect(onPick).toHaveBeenCalledOnce()
})

test.skipIf(!Activity)('picks work again after Suspense and Activity have hidden the scene', async () => {
  const deep = probeOf(() => useDeepPick())
  const Loaded = ({ promise }) => <Quad name={use(promise)} />
  const onCreated = vi.fn()
  const app = (promise, mode = 'visible') => (
    <Frame>
      <Activity mode={mode}>
        <Suspense>
          <PickableScene {...CAMERA} onCreated={onCreated}>
            <Loaded promise={promise} />
            <deep.Probe />
          </PickableScene>
        </Suspense>
      </Activity>
    </Frame>
  )
  const load = (name) => frames(5).then(() => name)
  const clickGives = (name) =>
    eventually(async () => {
      await mouse.click(100, 100)
      return names(deep.current?.hits ?? [])
    }).toEqual([name])

  const view = render(null)
  const show = (element) => act(async () => view.rerender(element))
  await show(app(load('first')))
  await clickGives('first')
  await show(app(load('second')))
  await clickGives('second')
  const third = load('third')
  await show(app(third, 'hidden'))
  await third
  await show(app(third))
  await clickGives('third')
})
