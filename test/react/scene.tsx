// A small canvas at the page's top left, in which one world unit is one CSS pixel.
import { PickableScene, usePicker } from 'pickable-scene'
import { useThree } from '@react-three/fiber'
import { render } from '@testing-library/react'
import { expect, vi } from 'vitest'
import { mouse } from './mouse.ts'

export const SIZE = 200
export const CAMERA = {
  orthographic: true,
  camera: { position: [0, 0, 100] },
  dpr: 1,
  // Drawing all the time is most of a test's cost on a software renderer.
  frameloop: 'demand',
  gl: { antialias: false },
}

export async function frames(count = 2) {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame)
}

/** Real input cannot be timed to a frame, so this holds back every frame callback until `input` is done. */
export async function inOneFrame(input) {
  const request = requestAnimationFrame
  const held = []
  let holding = true
  const spy = vi
    .spyOn(window, 'requestAnimationFrame')
    .mockImplementation((call) => request((time) => (holding ? held.push(call) : call(time))))
  try {
    // A callback that was asked for before the spy still runs.
    await new Promise(request)
    await input()
  } finally {
    holding = false
    spy.mockRestore()
    for (const call of held) request(call)
  }
}

/** Twenty real moves to the right, one pixel each, that end at `x`. */
export const moveTwentyTimes = (x) =>
  inOneFrame(() => mouse.sweep(Array.from({ length: 20 }, (_, step) => [x - 19 + step, 100])))

export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 4 })
export const names = (hits) => hits.map((hit) => hit.object.name)

/** A square, placed by its centre in CSS pixels. */
export function Quad({ at = [100, 100], z = 0, size = 60, material = {}, children = null, ...props }) {
  return (
    <mesh position={[at[0] - SIZE / 2, SIZE / 2 - at[1], z]} {...props}>
      <planeGeometry args={[size, size]} />
      <meshBasicMaterial {...material} />
      {children}
    </mesh>
  )
}

export function Stack() {
  return ['front', 'middle', 'back'].map((name, i) => <Quad key={name} name={name} z={-10 * i} />)
}

/** Calls a hook, and keeps its newest result in `probe.current`. */
export function probeOf(useHook) {
  const probe = {
    current: undefined,
    renders: 0,
    Probe: (props) => {
      const result = useHook(props)
      Object.assign(probe, { current: result, renders: probe.renders + 1 })
      return null
    },
  }
  return probe
}

export function Frame({ children, style = {} }) {
  return <div style={{ position: 'relative', width: SIZE, height: SIZE, ...style }}>{children}</div>
}

/** Mounts a `<PickableScene>` and waits for its first frames. */
export async function mountScene(children, props = {}, Scene = PickableScene) {
  const inside = probeOf(() => ({ three: useThree((state) => state.get), picker: usePicker() }))
  const tree = (content, moreProps = {}) => (
    <Frame>
      <Scene {...CAMERA} {...props} {...moreProps}>
        {content}
        <inside.Probe />
      </Scene>
    </Frame>
  )
  const view = render(tree(children))
  await eventually(() => inside.current).toBeDefined()
  await frames(3)
  return {
    ...inside.current,
    unmount: view.unmount,
    async rerender(content, moreProps) {
      view.rerender(tree(content, moreProps))
      await frames(3)
    },
  }
}

export function spyOnPicks(picker) {
  return { pick: vi.spyOn(picker, 'pick'), pickSync: vi.spyOn(picker, 'pickSync') }
}

/** Waits until the picks that a spy has seen are answered, and no new one has followed. */
export async function settled(spy) {
  for (let round = 0; round < 20; round++) {
    const seen = spy.mock.calls.length
    await Promise.allSettled(spy.mock.results.map((result) => result.value))
    await frames(2)
    if (seen === spy.mock.calls.length) return
  }
  throw new Error('The picks never stop.')
}
