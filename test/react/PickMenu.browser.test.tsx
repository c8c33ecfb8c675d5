import { screen } from '@testing-library/react'
import { PickMenu } from 'pickable-scene'
import { expect, onTestFinished, test, vi } from 'vitest'
import { userEvent } from 'vitest/browser'
import { mouse } from './mouse.ts'
import { eventually, frames, mountScene, Quad, settled, spyOnPicks, Stack } from './scene.tsx'

const rows = () => screen.queryAllByRole('menuitem').map((row) => row.textContent)

async function mountMenu(props = {}, content = <Stack />, sceneProps = {}) {
  const [onSelect, onHover] = [vi.fn(), vi.fn()]
  const scene = await mountScene(
    <>
      {content}
      <PickMenu {...{ onSelect, onHover }} {...props} />
    </>,
    sceneProps,
  )
  return { ...scene, ...spyOnPicks(scene.picker), onSelect, onHover }
}

async function open() {
  await mouse.click(100, 100, 2)
  await eventually(() => rows().length).toBeGreaterThan(0)
}

test('a right click lists what is under it, at the cursor; a click on a row selects', async () => {
  const onPointerMissed = vi.fn()
  const { onSelect, onHover } = await mountMenu({ depth: 2 }, <Stack />, {
    onPointerMissed,
    eventSource: document.body,
  })
  await open()
  expect(rows()).toEqual(['front', 'middle'])
  expect(screen.getByRole('menu', { name: 'Select other' }).getBoundingClientRect()).toMatchObject({
    x: 104,
    y: 104,
  })

  onPointerMissed.mockClear()
  const { x, y } = screen.getByText('middle').getBoundingClientRect()
  await mouse.click(x + 5, y + 5)
  expect(onSelect.mock.calls.map(([hit]) => hit.object.name)).toEqual(['middle'])
  expect(onHover.mock.calls.map(([hit]) => hit?.object.name)).toEqual(['front', 'middle', undefined])
  expect(rows()).toEqual([])
  expect(onPointerMissed).not.toHaveBeenCalled()
})

test('the keyboard moves, selects and closes, and focus goes back', async () => {
  const { onSelect } = await mountMenu()
  const canvas = document.querySelector('canvas')
  canvas.tabIndex = 0
  await open()
  const steps = {
    '{ArrowDown}': 'middle',
    '{Home}': 'front',
    '{ArrowUp}': 'back',
    m: 'middle',
    '{End}': 'back',
  }
  for (const [key, row] of Object.entries(steps)) {
    await userEvent.keyboard(key)
    expect(document.activeElement.textContent).toBe(row)
  }
  await userEvent.keyboard('{Enter}')
  expect(document.activeElement).toBe(canvas)
  await open()
  await userEvent.keyboard('{Escape}')
  expect(rows()).toEqual([])
  expect(onSelect.mock.calls.map(([hit]) => hit.object.name)).toEqual(['back'])
})

test('it stays shut after a drag or a miss, and closes on a press outside or on unmount', async () => {
  const { pick, unmount } = await mountMenu()
  await mouse.drag(
    [
      [100, 100],
      [120, 110],
    ],
    2,
  )
  await mouse.click(10, 10, 2)
  await settled(pick)
  expect(rows()).toEqual([])
  await open()
  await mouse.click(20, 20)
  expect(rows()).toEqual([])
  await open()
  unmount()
  await eventually(rows).toEqual([])
  expect(document.adoptedStyleSheets).toEqual([])
})

test('labels stay text, and any rule of the page restyles it', async () => {
  await mountMenu({ label: (hit) => `<b>${hit.object.name}</b>`, className: 'mine', depth: 1 })
  const style = document.head.appendChild(document.createElement('style'))
  style.textContent = '.mine { background: rgb(1, 2, 3) }'
  await open()
  expect(rows()).toEqual(['<b>front</b>'])
  expect(getComputedStyle(screen.getByRole('menu')).backgroundColor).toBe('rgb(1, 2, 3)')
  style.remove()
})

test('a label may be a number, or missing for a unit with no data', async () => {
  await mountMenu({ label: ({ object }) => ({ front: 7, middle: null })[object.name] })
  await open()
  expect(rows()).toEqual(['7', 'middle', 'back'])
  await userEvent.keyboard('b')
  expect(document.activeElement.textContent).toBe('back')
})

test("in a component library's modal, which turns the rest of the page off, a row can be clicked", async () => {
  const { onSelect } = await mountMenu({}, <Stack />, { role: 'dialog' })
  document.body.style.pointerEvents = 'none'
  onTestFinished(() => void (document.body.style.pointerEvents = ''))
  await open()
  const { x, y } = screen.getByText('middle').getBoundingClientRect()
  await mouse.click(x + 5, y + 5)
  expect(onSelect.mock.calls.map(([hit]) => hit.object.name)).toEqual(['middle'])
})

test("the row's unit is highlighted, even a covered one", async () => {
  const content = (
    <>
      <Quad name="cover" size={100} material={{ color: 'black' }} />
      <Quad name="covered" z={-10} size={20} material={{ color: 'black' }} />
    </>
  )
  const gl = { preserveDrawingBuffer: true, antialias: false }
  await mountMenu({ color: 'red' }, content, { gl, frameloop: 'demand' })
  const isRed = (x, y) => {
    const context = new OffscreenCanvas(200, 200).getContext('2d')
    context.drawImage(document.querySelector('canvas'), 0, 0)
    return context.getImageData(x, y, 1, 1).data[0] > 20
  }
  const marked = () => ({ middle: isRed(100, 100), edge: isRed(60, 60) })
  await open()
  await eventually(marked).toEqual({ middle: true, edge: true })
  await userEvent.keyboard('{ArrowDown}')
  await eventually(marked).toEqual({ middle: true, edge: false })
  await userEvent.keyboard('{Escape}')
  await frames()
  await eventually(marked).toEqual({ middle: false, edge: false })
})
