import { Html } from '@react-three/drei'
import { render, renderHook } from '@testing-library/react'
import {
  PickableScene,
  PickError,
  PickMenu,
  PickProvider,
  useDeepPick,
  useHoverPick,
  usePicker,
  useRaycast,
  useRegionPick,
} from 'pickable-scene'
import { StrictMode } from 'react'
import { describe, expect, test, vi } from 'vitest'
import { down } from '../raycast/shapes.ts'
import { fakePicker } from './fakePicker.ts'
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
  settled,
  Stack,
} from './scene.tsx'

const keys = (hits) => hits.map((hit) => hit.key)

function mountFake(useHook, children = null) {
  const picker = fakePicker()
  const probe = probeOf(useHook)
  const view = render(
    <StrictMode>
      <PickProvider picker={picker}>
        <probe.Probe />
        {children}
      </PickProvider>
    </StrictMode>,
  )
  return { picker, probe, ...view }
}

describe('with a fake picker and no WebGL', () => {
  test('usePicker gives the fake, which is never disposed', () => {
    const { picker, probe, unmount } = mountFake(usePicker)
    expect(probe.current).toBe(picker)
    unmount()
    expect(picker.dispose).not.toHaveBeenCalled()
  })

  test('pick takes a point or an event, and keeps its identity', async () => {
    const { picker, probe } = mountFake(() => useDeepPick(3, { radius: 2 }))
    const { pick } = probe.current
    void pick({ x: 5, y: 6 })
    void pick({ clientX: 11, clientY: 22, x: 0, y: 0 })
    expect(picker.pick.mock.calls).toEqual([
      [{ x: 5, y: 6, depth: 3, radius: 2 }],
      [{ x: 10, y: 20, depth: 3, radius: 2 }],
    ])
    await eventually(() => probe.current.pending).toBe(true)
    picker.answer(1, 'a')
    await eventually(() => probe.current).toMatchObject({ pending: false, hits: [{ key: 'a' }], pick })
  })

  test('each pick resolves to its own hits, and only the newest sets the state', async () => {
    const onPick = vi.fn()
    const { picker, probe } = mountFake(() => useDeepPick(3, { onPick }))
    const [first, second, third] = [1, 2, 3].map((x) => probe.current.pick({ x, y: 0 }))
    picker.answer(0, 'first')
    expect(keys(await first)).toEqual(['first'])
    await eventually(() => probe.current.pending).toBe(true)
    await frames()
    expect(probe.current).toMatchObject({ hits: [], pending: true })
    picker.answer(2, 'third')
    picker.answer(1, 'second')
    expect([keys(await second), keys(await third)]).toEqual([['second'], ['third']])
    await eventually(() => probe.current.pending).toBe(false)
    await frames()
    expect(keys(probe.current.hits)).toEqual(['third'])
    expect(onPick.mock.calls.map(([hits]) => hits[0].key)).toEqual(['first', 'third'])
  })

  test('clear forgets a pick under way', async () => {
    const { picker, probe } = mountFake(() => useDeepPick())
    const hits = probe.current.pick({ x: 0, y: 0 })
    await eventually(() => probe.current.pending).toBe(true)
    probe.current.clear()
    picker.answer(0, 'late')
    await hits
    await eventually(() => probe.current.pending).toBe(false)
    await frames()
    expect(probe.current).toMatchObject({ hits: [], pending: false })
  })

  test('a failure rejects, sets error, and may be ignored; the next answer clears it', async () => {
    const { picker, probe } = mountFake(() => useDeepPick())
    const error = new PickError('context-lost', 'lost')
    void probe.current.pick({ x: 0, y: 0 })
    const awaited = probe.current.pick({ x: 0, y: 0 })
    picker.requests.forEach(({ reject }) => reject(error))
    await expect(awaited).rejects.toBe(error)
    await eventually(() => probe.current).toMatchObject({ error, pending: false })
    void probe.current.pick({ x: 0, y: 0 })
    picker.answer(2, 'a')
    await eventually(() => probe.current.error).toBeNull()
  })

  test('<PickMenu> lists its hits', async () => {
    const { picker } = mountFake(usePicker, [
      <canvas key="canvas" />,
      <PickMenu key="menu" label={(hit) => hit.key} />,
    ])
    await mouse.click(50, 50, 2)
    picker.answer(0, 'door')
    await eventually(() => document.querySelector('[role=menuitem]')?.textContent).toBe('door')
  })

  test('clicks and hovers on any canvas element reach it', async () => {
    const { picker, probe } = mountFake(
      () => ({ deep: useDeepPick(2), hovered: useHoverPick() }),
      <canvas width={100} height={100} />,
    )
    picker.pick.mockImplementation(async ({ depth }) => ({
      hits: [{ key: `depth ${depth}` }],
      complete: true,
    }))
    await mouse.click(50, 50)
    await eventually(() => keys(probe.current.deep.hits)).toEqual(['depth 2'])
    await eventually(() => probe.current.hovered?.key).toBe('depth 1')
  })
})

test.each([useDeepPick, useHoverPick, useRegionPick, usePicker, useRaycast])(
  '%o with no provider names the cure',
  (useHook) => {
    expect(() => renderHook(() => useHook())).toThrow(
      new RegExp(`${useHook.name}.*<PickableScene>.*<PickProvider>`),
    )
  },
)

test('a misspelt choice is refused', () => {
  expect(() => mountFake(() => useDeepPick(1, { on: 'clicks' }))).toThrow(
    /on must be one of "click".*got "clicks"/,
  )
  expect(() => mountFake(() => useRegionPick({ shape: 'rect' }))).toThrow(
    /shape must be one of "box", "lasso"/,
  )
})

test('in a sibling, the picker is null until the canvas exists, and a pick waits for its first frame', async () => {
  const sidebar = probeOf(() => ({ picker: usePicker(), ...useDeepPick() }))
  const app = (withCanvas) => (
    <PickProvider>
      <Frame>
        {withCanvas && (
          <PickableScene {...CAMERA}>
            <Quad name="corner" at={[30, 30]} />
          </PickableScene>
        )}
      </Frame>
      <sidebar.Probe />
    </PickProvider>
  )
  const view = render(app(false))
  expect(sidebar.current.picker).toBeNull()
  const early = sidebar.current.pick({ x: 30, y: 30 })
  view.rerender(app(true))
  expect(names(await early)).toEqual(['corner'])
  expect(sidebar.current.picker).not.toBeNull()
  view.rerender(app(false))
  await eventually(() => sidebar.current.picker).toBeNull()
})

test('in a sibling, rays hit nothing until the canvas exists, and then its scene', async () => {
  const sidebar = probeOf(() => useRaycast())
  const app = (canvas) => (
    <PickProvider>
      <Frame>{canvas}</Frame>
      <sidebar.Probe />
    </PickProvider>
  )
  const view = render(app(null))
  const { all } = sidebar.current
  expect(all(down())).toEqual([])
  view.rerender(
    app(
      <PickableScene {...CAMERA}>
        <Quad name="floor" />
      </PickableScene>,
    ),
  )
  await eventually(() => all(down())[0]?.object.name).toBe('floor')
})

test('over two canvases it uses the one under the pointer', async () => {
  const sidebar = probeOf(() => ({ picker: usePicker(), ...useDeepPick() }))
  const pickers = {}
  render(
    <PickProvider>
      {['upper', 'lower'].map((name) => {
        const inside = (pickers[name] = probeOf(usePicker))
        return (
          <Frame key={name}>
            <PickableScene {...CAMERA}>
              <Quad name={name} />
              <inside.Probe />
            </PickableScene>
          </Frame>
        )
      })}
      <sidebar.Probe />
    </PickProvider>,
  )
  await eventually(() => pickers.upper.current && pickers.lower.current).toBeDefined()
  await frames(3)
  for (const [name, y] of Object.entries({ lower: 300, upper: 100 })) {
    await mouse.click(100, y)
    await eventually(() => names(sidebar.current.hits)).toEqual([name])
    expect(sidebar.current.picker).toBe(pickers[name].current)
  }
  expect(names(await sidebar.current.pick({ clientX: 100, clientY: 300 }))).toEqual(['lower'])
})

test('hooks in the scene and beside it share one hover pick', async () => {
  const inside = probeOf(() => ({ picker: usePicker(), hovered: useHoverPick() }))
  const sidebar = probeOf(() => useDeepPick(2, { on: 'hover' }))
  render(
    <PickProvider>
      <Frame>
        <PickableScene {...CAMERA}>
          <Stack />
          <inside.Probe />
        </PickableScene>
      </Frame>
      <sidebar.Probe />
    </PickProvider>,
  )
  await eventually(() => inside.current).toBeDefined()
  await frames(3)
  const pick = vi.spyOn(inside.current.picker, 'pick')
  await mouse.move(100, 100)
  await eventually(() => names(sidebar.current.hits)).toEqual(['front', 'middle'])
  await settled(pick)
  expect(inside.current.hovered.object.name).toBe('front')
  expect(pick).toHaveBeenCalledOnce()
})

test("given the scene's picker, it carries the hooks into <Html>", async () => {
  const label = probeOf(() => useDeepPick(2))
  function Label() {
    return (
      <Html>
        <PickProvider picker={usePicker()}>
          <label.Probe />
        </PickProvider>
      </Html>
    )
  }
  await mountScene([<Stack key="stack" />, <Label key="label" />])
  await mouse.click(90, 90)
  await eventually(() => names(label.current.hits)).toEqual(['front', 'middle'])
})
