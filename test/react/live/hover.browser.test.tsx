// Hover and mesh events while the data changes or the scene suspends.
import { Instance, Instances, PerspectiveCamera } from '@react-three/drei'
import { Canvas } from '@react-three/fiber'
import { render } from '@testing-library/react'
import { Highlight, Pickable, PickableScene, PickProvider, useDeepPick, useHoverPick } from 'pickable-scene'
import { Suspense } from 'react'
import { expect, test, vi } from 'vitest'
import { mouse } from '../mouse.ts'
import {
  CAMERA,
  eventually,
  Frame,
  frames,
  mountScene,
  probeOf,
  Quad,
  settled,
  spyOnPicks,
} from '../scene.tsx'
import { createSuspender } from '../suspender.tsx'

const ORIGIN = new Float32Array(3)

test('hover gives the new row when the rows are replaced', async () => {
  const probe = probeOf(() => [useHoverPick()?.data, useDeepPick(1, { on: 'hover' }).hits[0]?.data])
  const content = (rows) => (
    <Pickable data={() => rows[0]}>
      <Quad />
      <probe.Probe />
    </Pickable>
  )
  const { rerender } = await mountScene(content([{ name: 'old' }]), { frameloop: 'demand' })
  await mouse.move(100, 100)
  await eventually(() => probe.current).toEqual([{ name: 'old' }, { name: 'old' }])
  await rerender(content([{ name: 'new' }]))
  await eventually(() => probe.current).toEqual([{ name: 'new' }, { name: 'new' }])
})

test('an inline data object in the component that hovers does not render for ever', async () => {
  let renders = 0
  function Part() {
    useHoverPick()
    useDeepPick(2, { on: 'hover' })
    renders++
    return (
      <Pickable data={{ size: [1, 2], open: () => {} }}>
        <Quad />
      </Pickable>
    )
  }
  const { picker } = await mountScene(<Part />)
  const { pick } = spyOnPicks(picker)
  await mouse.move(100, 100)
  await settled(pick)
  const before = renders
  await frames(5)
  expect(renders).toBe(before)
})

test.each([
  ['shown', ({ children }) => children],
  ['hidden', Suspense],
])(
  'while the scene suspends with its canvas %s, hover and mesh events keep track of the pointer',
  async (_, Around) => {
    const log = []
    const [inside, sidebar] = [probeOf(() => useHoverPick()), probeOf(() => useHoverPick())]
    const { Suspender, suspend, resume } = createSuspender()
    const state = () => [inside.current?.object.name, sidebar.current?.object.name, log.at(-1)]
    render(
      <PickProvider>
        <Frame>
          <Around>
            <PickableScene {...CAMERA} meshEvents="gpu">
              <Quad name="a" onPointerOver={() => log.push('over')} onPointerOut={() => log.push('out')} />
              <inside.Probe />
              <Suspender />
            </PickableScene>
          </Around>
        </Frame>
        <sidebar.Probe />
      </PickProvider>,
    )
    await eventually(() => inside.current).toBeNull()
    await mouse.move(100, 100)
    await eventually(state).toEqual(['a', 'a', 'over'])

    await suspend()
    await eventually(() => log.at(-1)).toBe('out')
    await resume()
    await eventually(state).toEqual(['a', 'a', 'over'])

    await suspend()
    await mouse.move(400, 100)
    await resume()
    await eventually(state).toEqual([undefined, undefined, 'out'])
  },
)

test('a pointer that came to rest while the scene first loaded hovers once it is there', async () => {
  const onPointerOver = vi.fn()
  const hover = probeOf(() => useHoverPick())
  const { Suspender, suspend, resume } = createSuspender()
  const onCreated = vi.fn()
  await suspend()
  render(
    <Frame>
      <PickableScene {...CAMERA} meshEvents="gpu" onCreated={onCreated}>
        <Quad name="a" onPointerOver={onPointerOver} />
        <hover.Probe />
        <Suspender />
      </PickableScene>
    </Frame>,
  )
  await eventually(() => onCreated).toHaveBeenCalled()
  await mouse.move(100, 100)
  await resume()
  await eventually(() => [hover.current?.object.name, onPointerOver.mock.calls.length]).toEqual(['a', 1])
})

test("with R3F's own ray, a disabled mesh is never hit, and an event has the fields of a hit", async () => {
  const events = []
  const onClick = (event) => (event.stopPropagation(), events.push(event))
  await mountScene(
    <Pickable data="door">
      <Pickable disabled>
        <Quad name="disabled" z={10} onClick={onClick} />
      </Pickable>
      <Quad name="behind" onClick={onClick} />
    </Pickable>,
  )
  await mouse.click(100, 100)
  expect(events).toMatchObject([{ data: 'door', owner: { name: 'behind' }, pixelDistance: 0 }])
})

test('a still pointer follows any setting of the material, and an invisible hit area that moves', async () => {
  const log = []
  const hover = probeOf(() => useHoverPick())
  const content = (sizeAttenuation, x) => (
    <>
      <PerspectiveCamera makeDefault position-z={1000} far={2000} />
      <points name="point">
        <bufferGeometry>
          <bufferAttribute attach="attributes-position" args={[ORIGIN, 3]} />
        </bufferGeometry>
        <pointsMaterial
          size={40}
          sizeAttenuation={sizeAttenuation}
          onUpdate={(material) => (material.needsUpdate = true)}
        />
      </points>
      <Quad
        at={[x, 100]}
        size={300}
        visible={false}
        onPointerOver={() => log.push('over')}
        onPointerOut={() => log.push('out')}
      />
      <hover.Probe />
    </>
  )
  const { rerender } = await mountScene(content(false, 100), { meshEvents: 'gpu' })
  await mouse.move(112, 100)
  await eventually(() => [hover.current?.object.name, log]).toEqual(['point', ['over']])
  await rerender(content(true, 100))
  await eventually(() => hover.current).toBeNull()
  await rerender(content(true, -400))
  await eventually(() => log).toEqual(['over', 'out'])
})

test("a <Pickable> around one of drei's <Instance>s gives it data, or disables it", async () => {
  const deep = probeOf(() => useDeepPick())
  await mountScene(
    <Instances>
      <planeGeometry args={[40, 40]} />
      <meshBasicMaterial />
      <Pickable disabled>
        <Instance position-z={10} />
      </Pickable>
      <Pickable data="second">
        <Instance />
      </Pickable>
      <deep.Probe />
    </Instances>,
  )
  expect(await deep.current.pick({ x: 100, y: 100 })).toMatchObject([{ instanceId: 1, data: 'second' }])
})

test('a highlight of an empty ref marks nothing, also with no <Picking> above it', async () => {
  const onCreated = vi.fn()
  render(
    <Frame>
      <Canvas onCreated={onCreated}>
        <Highlight of={{ object: null }} />
      </Canvas>
    </Frame>,
  )
  await eventually(() => onCreated).toHaveBeenCalled()
  await frames()
  expect(onCreated.mock.lastCall[0].gl.info.render.calls).toBe(0)
})
