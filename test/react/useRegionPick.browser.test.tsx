import { OrbitControls } from '@react-three/drei'
import { useDeepPick, useRegionPick } from 'pickable-scene'
import { expect, test, vi } from 'vitest'
import { userEvent } from 'vitest/browser'
import { seeded } from '../support/random.ts'
import { mouse, withShift } from './mouse.ts'
import { eventually, frames, mountScene, names, probeOf, Quad, spyOnPicks } from './scene.tsx'

const CORNERS = (
  <>
    <Quad name="top left" at={[50, 50]} size={20} />
    <Quad name="top right" at={[150, 50]} size={20} />
    <Quad name="bottom left" at={[50, 150]} size={20} />
    <Quad name="bottom right" at={[150, 150]} size={20} />
  </>
)
const always = () => true
const outline = () => document.querySelector('.pick-region polygon')

async function mountRegion(options, content = CORNERS, props = {}) {
  const region = probeOf((more) => useRegionPick({ ...options, ...more }))
  const tree = (more) => (
    <>
      {content}
      <region.Probe {...more} />
    </>
  )
  const scene = await mountScene(tree(), props)
  return {
    ...scene,
    region,
    selected: () => names(region.current.units).sort(),
    pickRegion: vi.spyOn(scene.picker, 'pickRegion'),
    rerender: (more) => scene.rerender(tree(more)),
  }
}

test('a drag with Shift selects a box, in any direction; one without does not', async () => {
  const onPick = vi.fn()
  const { region, selected, pickRegion } = await mountRegion({ onPick })
  await mouse.drag([
    [10, 10],
    [190, 190],
  ])
  expect(pickRegion).not.toHaveBeenCalled()
  await withShift(() =>
    mouse.drag([
      [190, 90],
      [100, 50],
      [10, 10],
    ]),
  )
  await eventually(selected).toEqual(['top left', 'top right'])
  expect(onPick).toHaveBeenCalledExactlyOnceWith(
    region.current.units,
    expect.objectContaining({ shiftKey: true }),
  )
  region.current.clear()
  await eventually(selected).toEqual([])
})

test('a lasso selects what is inside its path, which may leave the canvas', async () => {
  const { selected } = await mountRegion({ shape: 'lasso', when: always })
  await mouse.drag([
    [10, 10],
    [260, 10],
    [10, 260],
  ])
  await eventually(selected).toEqual(['bottom left', 'top left', 'top right'])
})

test('during the drag it is active and draws its polygon; Escape cancels', async () => {
  const { region, pickRegion, rerender } = await mountRegion({ when: always })
  await mouse.move(10, 20)
  await mouse.down()
  await mouse.move(90, 80)
  await eventually(() => region.current).toMatchObject({
    active: true,
    polygon: [
      [10, 20],
      [90, 20],
      [90, 80],
      [10, 80],
    ],
  })
  expect(outline().getBBox()).toMatchObject({ x: 10, y: 20, width: 80, height: 60 })
  const onKey = vi.fn()
  addEventListener('keydown', onKey, { once: true })
  await userEvent.keyboard('{Escape}')
  expect(onKey.mock.calls[0][0].defaultPrevented).toBe(true)
  await mouse.up()
  await eventually(() => region.current).toMatchObject({ active: false, polygon: [] })
  expect(outline()).toBeNull()
  expect(pickRegion).not.toHaveBeenCalled()

  await rerender({ outline: false })
  await mouse.down()
  await mouse.move(20, 20)
  await eventually(() => region.current.active).toBe(true)
  expect(outline()).toBeNull()
  await mouse.up()
})

test('it holds the controls still and swallows the closing click, but not a click with no drag', async () => {
  const onClick = vi.fn()
  const deep = probeOf(() => useDeepPick())
  const { three, selected, picker } = await mountRegion(
    {},
    <>
      <Quad name="all" size={200} onClick={onClick} />
      <OrbitControls makeDefault enableDamping={false} />
      <deep.Probe />
    </>,
  )
  const { pick } = spyOnPicks(picker)
  const before = three().camera.position.clone()
  await withShift(() =>
    mouse.drag([
      [20, 20],
      [60, 60],
      [120, 120],
    ]),
  )
  await eventually(selected).toEqual(['all'])
  expect(three().camera.position.distanceTo(before)).toBeCloseTo(0)
  expect([onClick.mock.calls, pick.mock.calls]).toEqual([[], []])

  await withShift(() => mouse.click(120, 120))
  expect([onClick.mock.calls.length, pick.mock.calls.length]).toEqual([1, 1])
  await mouse.drag([
    [20, 20],
    [60, 60],
  ])
  await frames()
  expect(three().camera.position.distanceTo(before)).toBeGreaterThan(1)
})

test('disabling it during a drag lets the controls go and removes the outline', async () => {
  const { three, rerender } = await mountRegion({ when: always }, <OrbitControls makeDefault />)
  await mouse.move(10, 20)
  await mouse.down()
  await mouse.move(90, 80)
  expect([three().controls.enabled, outline() !== null]).toEqual([false, true])
  await rerender({ enabled: false })
  expect([three().controls.enabled, outline()]).toEqual([true, null])
  await mouse.up()
})

test('a mesh that captures the pointer keeps its drag', async () => {
  const onPointerDown = (event) => event.target.setPointerCapture(event.pointerId)
  const { pickRegion } = await mountRegion({ when: always }, <Quad onPointerDown={onPointerDown} />)
  await mouse.drag([
    [100, 100],
    [150, 150],
    [180, 180],
  ])
  expect(pickRegion).not.toHaveBeenCalled()
})

test('a box over 1,000 points behind a sphere gives only the sphere; through, all (seed 1)', async () => {
  const random = seeded(1)
  const positions = Float32Array.from({ length: 3000 }, (_, i) => (i % 3 === 2 ? -80 : random() * 60 - 30))
  const { region, selected, rerender } = await mountRegion(
    { when: always },
    <>
      <mesh name="sphere">
        <sphereGeometry args={[60]} />
      </mesh>
      <points>
        <bufferGeometry>
          <bufferAttribute attach="attributes-position" args={[positions, 3]} />
        </bufferGeometry>
        <pointsMaterial size={2} sizeAttenuation={false} />
      </points>
    </>,
  )
  await mouse.drag([
    [20, 20],
    [180, 180],
  ])
  await eventually(selected).toEqual(['sphere'])
  await rerender({ through: true })
  await mouse.drag([
    [20, 20],
    [180, 180],
  ])
  await eventually(() => new Set(region.current.units.map((unit) => unit.key)).size).toBe(1001)
})
