import { Instance, Instances } from '@react-three/drei'
import { render } from '@testing-library/react'
import { Pickable, PickProvider, useSelection } from 'pickable-scene'
import { createRef, StrictMode } from 'react'
import { expect, test, vi } from 'vitest'
import { userEvent } from 'vitest/browser'
import { DEVICES, stroke } from '../devices.ts'
import { fakePicker } from '../fakePicker.ts'
import { mouse, withKeys } from '../mouse.ts'
import { placeOfRow, RowPoints } from '../rows.tsx'
import { eventually, frames, mountScene, names, probeOf, Quad } from '../scene.tsx'

const quads = (...shown) =>
  ['a', 'b', 'c'].map(
    (name, at) => shown.includes(name) && <Quad key={name} name={name} at={[40 + 60 * at, 100]} size={40} />,
  )

async function mountSelection(content, options = {}, props = {}) {
  const selection = probeOf(() => useSelection(options))
  const tree = (inner) => (
    <StrictMode>
      {inner}
      <selection.Probe />
    </StrictMode>
  )
  const scene = await mountScene(tree(content), props)
  return {
    ...scene,
    selection,
    rerender: (inner) => scene.rerender(tree(inner)),
    expectSelected: (...wanted) => eventually(() => names(selection.current.units).sort()).toEqual(wanted),
  }
}

test('clicks replace and toggle, drags add and remove, and a miss or Escape clears', async () => {
  const onChange = vi.fn()
  const { expectSelected } = await mountSelection(quads('a', 'b', 'c'), { onChange })
  await mouse.click(40, 100)
  await mouse.click(100, 100)
  await expectSelected('b')
  await withKeys(['Shift'], () => mouse.click(40, 100))
  await withKeys(['Control'], () => mouse.click(100, 100))
  await withKeys(['Shift'], () => mouse.click(5, 5))
  await expectSelected('a')
  await withKeys(['Shift'], () => stroke(DEVICES.mouse, [75, 70], [190, 130]))
  await expectSelected('a', 'b', 'c')
  await withKeys(['Shift', 'Alt'], () => stroke(DEVICES.mouse, [5, 70], [125, 130]))
  await expectSelected('c')

  await withKeys(['Shift'], () => DEVICES.mouse.down([5, 70]))
  await mouse.move(60, 130)
  await userEvent.keyboard('{Escape}')
  await mouse.up()
  await frames()
  await expectSelected('c')
  await userEvent.keyboard('{Escape}')
  await expectSelected()
  await mouse.click(40, 100)
  await mouse.click(5, 5)
  await eventually(() => onChange.mock.calls.map(([units]) => units.length)).toEqual([
    1, 1, 2, 1, 3, 1, 0, 1, 0,
  ])
})

test('a finger, a pen and the keyboard select too', async () => {
  const { expectSelected } = await mountSelection(quads('a', 'b', 'c'), { when: () => true, toggles: true })
  await userEvent.tab()
  await userEvent.keyboard('{Enter}')
  await expectSelected('b')
  await stroke(DEVICES.touch, [40, 100])
  await stroke(DEVICES.pen, [100, 100])
  await expectSelected('a')
  await stroke(DEVICES.touch, [135, 70], [160, 100], [190, 130])
  await stroke(DEVICES.pen, [75, 70], [125, 130])
  await expectSelected('a', 'b', 'c')
})

test('the methods take units, objects and lists, and what leaves the scene leaves the selection', async () => {
  const { selection, three, rerender, expectSelected } = await mountSelection(
    quads('a', 'b', 'c'),
    {},
    { frameloop: 'demand' },
  )
  const [a, b, c] = ['a', 'b', 'c'].map((name) => three().scene.getObjectByName(name))
  const { set, add, remove, toggle, has } = selection.current
  set(new Set([a, { object: b }, null]))
  await expectSelected('a', 'b')
  toggle([b, c])
  remove(selection.current.units[0])
  add(b)
  await expectSelected('b', 'c')
  expect([has(a), has(b), has([b, c]), has(null), selection.current.set]).toEqual([
    false,
    true,
    true,
    false,
    set,
  ])
  expect(() => add(7)).toThrow(/must be a hit.*got 7/)
  await rerender(quads('a', 'b'))
  await expectSelected('b')
})

test('rows stay selected through a sort, with their new index and data, and come back after a filter', async () => {
  const points = createRef()
  const rowsOf = (label, ...ids) => <RowPoints ref={points} rows={ids.map((id) => ({ id, label }))} />
  const { selection, rerender } = await mountSelection(rowsOf('old', 1, 4, 8), {}, { frameloop: 'demand' })
  const selected = () =>
    selection.current.units.map(({ index, data }) => `${data.label} ${data.id} at ${index}`)
  await mouse.click(...placeOfRow(8))
  await eventually(selected).toEqual(['old 8 at 2'])
  selection.current.add({ object: points.current, index: 0 })
  await rerender(rowsOf('new', 8, 4, 1))
  await eventually(selected).toEqual(['new 8 at 0', 'new 1 at 2'])
  await rerender(rowsOf('new', 4, 1))
  await eventually(selected).toEqual(['new 1 at 1'])
  expect(selection.current.has({ object: points.current, featureId: 1 })).toBe(true)
  await rerender(rowsOf('new', 4, 1, 8))
  await eventually(selected).toEqual(['new 8 at 2', 'new 1 at 1'])

  // A row may be selected, or left out, while it is not there.
  await rerender(rowsOf('new', 1))
  selection.current.toggle([8, 5].map((featureId) => ({ object: points.current, featureId })))
  await rerender(rowsOf('new', 8, 5, 1))
  await eventually(selected).toEqual(['new 1 at 2', 'new 5 at 1'])
})

test('a drei <Instance> stays selected as others go, and leaves when it does', async () => {
  const instances = (...shown) => (
    <Instances limit={3}>
      <planeGeometry args={[40, 40]} />
      <meshBasicMaterial />
      {shown.map((x) => (
        <Pickable key={x} data={x}>
          <Instance position-x={x} />
        </Pickable>
      ))}
    </Instances>
  )
  const { selection, rerender } = await mountSelection(instances(-60, 0, 60))
  await mouse.click(100, 100)
  await eventually(() => selection.current.units).toMatchObject([{ instanceId: 1, data: 0 }])
  await rerender(instances(0, 60))
  await eventually(() => selection.current.units).toMatchObject([{ instanceId: 0, data: 0 }])
  await rerender(instances(60))
  await eventually(() => selection.current.units).toEqual([])
})

test("under the scene's groupBy, a part stands for its owner", async () => {
  const { selection, three } = await mountSelection(
    <group name="assembly">{quads('a', 'b')}</group>,
    {},
    { groupBy: (object) => object.parent },
  )
  await mouse.click(40, 100)
  await eventually(() => selection.current.units[0]?.owner.name).toBe('assembly')
  expect(selection.current.has(three().scene.getObjectByName('b'))).toBe(true)
})

test('answers apply in the order of their clicks, and clear drops those under way', async () => {
  const picker = fakePicker()
  const selection = probeOf(() => useSelection({ toggles: true }))
  render(
    <PickProvider picker={picker}>
      <canvas />
      <selection.Probe />
    </PickProvider>,
  )
  for (const x of [20, 60, 100]) await mouse.click(x, 50)
  picker.answer(1, 'second')
  picker.answer(0, 'first')
  await eventually(() => selection.current.units).toEqual([{ key: 'first' }, { key: 'second' }])
  selection.current.clear()
  picker.answer(2, 'third')
  await frames()
  expect(selection.current.units).toEqual([])
})
