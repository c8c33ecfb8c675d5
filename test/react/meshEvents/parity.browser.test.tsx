// The oracle is R3F itself: the same input must do the same in a plain <Canvas>.
import {
  DragControls,
  Html,
  Instance,
  Instances,
  PerspectiveCamera,
  PivotControls,
  TransformControls,
} from '@react-three/drei'
import { Canvas } from '@react-three/fiber'
import { render } from '@testing-library/react'
import { PickableScene, usePicker } from 'pickable-scene'
import { StrictMode } from 'react'
import { Vector3 } from 'three'
import { expect, test, vi } from 'vitest'
import { seeded } from '../../support/random.ts'
import { mouse } from '../mouse.ts'
import { CAMERA, eventually, Frame, frames, probeOf, Quad, settled, spyOnPicks } from '../scene.tsx'

const HANDLERS = [
  'Click',
  'DoubleClick',
  'ContextMenu',
  'PointerDown',
  'PointerUp',
  'PointerMove',
  'PointerOver',
  'PointerOut',
  'PointerEnter',
  'PointerLeave',
  'Wheel',
]

/** `content` gets a function that makes an object's handlers, and the log. */
async function logOf(gpu, content, script, props = {}) {
  const log = []
  const handlers = (name, effects = {}) => ({
    name,
    onPointerMissed: () => log.push(`${name} missed`),
    ...Object.fromEntries(
      HANDLERS.map((type) => [
        `on${type}`,
        (event) => {
          const { object, distance, instanceId, intersections } = event
          log.push(
            `${name} ${type} ${object.name} ${instanceId} ${Math.round(distance)} of ${intersections.length}`,
          )
          effects[type]?.(event)
        },
      ]),
    ),
  })
  const Scene = gpu ? PickableScene : Canvas
  const picker = probeOf(usePicker)
  const onCreated = vi.fn()
  const app = (children) => (
    <StrictMode>
      <Frame>
        <Scene
          {...CAMERA}
          {...(gpu && { meshEvents: 'gpu', ...props })}
          onCreated={onCreated}
          onPointerMissed={() => log.push('canvas missed')}
        >
          {children}
          {gpu && <picker.Probe />}
        </Scene>
      </Frame>
    </StrictMode>
  )
  // In a plain Canvas's first render, drei's <Html> comes out empty.
  const view = render(app(null))
  await eventually(() => onCreated).toHaveBeenCalled()
  view.rerender(app(content(handlers, log)))
  await frames(4)
  const spies = gpu && spyOnPicks(picker.current)
  /** A GPU that falls several frames behind merges moves. */
  const step = async (input) => {
    await input
    await (gpu ? settled(spies.pick) : frames(1))
  }
  await script(step)
  await step(mouse.move(600, 500))
  view.unmount()
  return log
}

async function expectSameLog(content, script, props) {
  const plain = await logOf(false, content, script)
  expect(await logOf(true, content, script, props)).toEqual(plain)
  return plain
}

const send = (event) => document.querySelector('canvas').dispatchEvent(event)
const stop = (event) => event.stopPropagation()

const nested = (handlers) => (
  <>
    <group {...handlers('group')}>
      <Quad at={[60, 60]} size={80} {...handlers('front')} />
      <Quad at={[80, 80]} size={80} z={-10} name="plain" />
    </group>
    <Quad
      at={[140, 60]}
      z={10}
      {...handlers('stopper', { Click: stop, PointerOver: stop, PointerDown: stop })}
    />
    <Quad at={[100, 100]} size={160} z={-20} {...handlers('floor')} />
    <Quad at={[60, 150]} size={40} z={20} name="no handler" />
    <Quad at={[100, 150]} size={20} z={5} visible={false} {...handlers('invisible')} />
    <Quad
      at={[150, 150]}
      size={40}
      {...handlers('grip', {
        PointerDown: (event) => event.target.setPointerCapture(event.pointerId),
        PointerUp: (event) => event.target.releasePointerCapture(event.pointerId),
      })}
    />
  </>
)

test('bubbling, stopPropagation, capture and misses', async () => {
  const log = await expectSameLog(nested, async (step) => {
    for (const [x, y] of [
      [5, 5],
      [35, 35],
      [65, 65],
      [105, 105],
      [115, 65],
      [145, 65],
      [65, 155],
      [105, 155],
    ]) {
      await step(mouse.click(x, y))
    }
    await step(mouse.doubleClick(65, 65))
    await step(send(new WheelEvent('wheel', { clientX: 65, clientY: 65, bubbles: true })))
    await step(mouse.click(35, 35, 2))
    await step(
      mouse.drag([
        [35, 35],
        [145, 65],
      ]),
    )
    await step(mouse.move(155, 155))
    await step(mouse.down())
    for (const [x, y] of [
      [145, 145],
      [65, 65],
      [5, 5],
    ])
      await step(mouse.move(x, y))
    await step(mouse.up())
  })
  for (const entry of [
    'canvas missed',
    'group Click plain',
    'invisible Click',
    'front DoubleClick',
    'grip PointerUp',
    'floor Wheel',
  ]) {
    expect(log).toContainEqual(expect.stringContaining(entry))
  }
})

test('a random walk (seed 3)', async () => {
  const log = await expectSameLog(nested, async (step) => {
    const random = seeded(3)
    // Every edge lies on a multiple of ten.
    const place = () => Math.floor(random() * 22) * 10 + 5
    for (let i = 0; i < 25; i++)
      await step(random() < 0.4 ? mouse.click(place(), place()) : mouse.move(place(), place()))
  })
  expect(log.length).toBeGreaterThan(100)
})

test("drei's <Instance>", async () => {
  const log = await expectSameLog(
    (handlers) => (
      <Instances>
        <planeGeometry args={[40, 40]} />
        <meshBasicMaterial />
        <Instance position={[-50, 0, 0]} {...handlers('left')} />
        <Instance position={[0, 0, 0]} />
        <group {...handlers('group')}>
          <Instance position={[50, 0, 0]} name="right" />
        </group>
      </Instances>
    ),
    async (step) => {
      for (const x of [50, 100, 150]) await step(mouse.click(x, 100))
    },
  )
  expect(log.filter((entry) => entry.includes(' Click'))).toEqual([
    'left Click left 0 100 of 1',
    'group Click right 2 100 of 1',
  ])
})

test("drei's <Html>", async () => {
  const log = await expectSameLog(
    (handlers, entries) => (
      <Quad size={100} {...handlers('under')}>
        <Html>
          <button style={{ width: 40, height: 20 }} onClick={() => entries.push('button')} />
        </Html>
      </Quad>
    ),
    async (step) => {
      for (const at of [80, 110]) await step(mouse.click(at, at))
    },
  )
  expect(log).toContain('button')
})

async function dragRight(step) {
  await step(mouse.move(135, 100))
  await step(mouse.down())
  for (const x of [145, 165]) await step(mouse.move(x, 100))
  await step(mouse.up())
}

test.each([false, true])("drei's <PivotControls> inside a box, blockEvents %s", async (blockEvents) => {
  const log = await expectSameLog(
    (_, entries) => (
      <PivotControls
        scale={50}
        depthTest={false}
        disableRotations
        disableScaling
        disableSliders
        onDrag={(matrix) => entries.push(Math.round(new Vector3().setFromMatrixPosition(matrix).x))}
      >
        <mesh>
          <boxGeometry args={[120, 120, 120]} />
        </mesh>
      </PivotControls>
    ),
    dragRight,
    { blockEvents },
  )
  expect(log).toContain(30)
})

test("drei's <DragControls>", async () => {
  // It drags by `event.point`, which a pick takes at the pixel's centre: half a unit from R3F's.
  const log = await expectSameLog(
    (_, entries) => (
      <DragControls onDrag={(matrix) => entries.push(Math.floor(matrix.elements[12] + 0.75))}>
        <Quad size={100} />
      </DragControls>
    ),
    dragRight,
  )
  expect(log).toContain(20)
})

test("drei's <TransformControls>", async () => {
  const log = await expectSameLog(
    (_, entries) => (
      <TransformControls
        size={2}
        onObjectChange={({ target }) => entries.push(Math.round(target.object.position.x))}
      >
        <Quad onClick={() => entries.push('click')} />
      </TransformControls>
    ),
    dragRight,
  )
  expect(log).toContain(30)
})

test('under a perspective camera, an event has the same face, point and uv', async () => {
  const events = []
  const log = await expectSameLog(
    (handlers) => (
      <>
        <PerspectiveCamera makeDefault position={[0, 0, 6]} />
        <mesh rotation={[0.5, 0.7, 0]} {...handlers('box', { Click: (event) => events.push(event) })}>
          <boxGeometry args={[2, 2, 2]} />
        </mesh>
      </>
    ),
    async (step) => {
      for (const [x, y] of [
        [80, 110],
        [125, 105],
        [105, 70],
        [10, 10],
      ])
        await step(mouse.click(x, y))
    },
  )
  expect(log).toContain('canvas missed')
  expect(events).toHaveLength(6)
  // R3F's ray goes through the pixel's corner, and a pick through its centre.
  events.slice(0, 3).forEach((plain, i) => {
    const picked = events[i + 3]
    expect([picked.faceIndex, picked.face]).toEqual([plain.faceIndex, plain.face])
    expect(picked.point.distanceTo(plain.point)).toBeLessThan(0.06)
    expect(picked.uv.distanceTo(plain.uv)).toBeLessThan(0.03)
  })
})
