import { render } from '@testing-library/react'
import { PickableScene, PickProvider, PickTooltip } from 'pickable-scene'
import { StrictMode } from 'react'
import { expect, test, vi } from 'vitest'
import { DEVICES, stroke } from '../devices.ts'
import { mouse } from '../mouse.ts'
import { CAMERA, eventually, Frame, frames, mountScene, names, Quad, Stack } from '../scene.tsx'

const tooltip = () => document.querySelector('[role=tooltip]')
const text = () => tooltip()?.textContent
const rows = (hits, { more }) => <b>{names(hits).join() + (more ? '…' : '')}</b>

test('in the scene, it lists the hits, follows the pointer with no render, and hides during a drag', async () => {
  const children = vi.fn(rows)
  const { unmount } = await mountScene(
    <StrictMode>
      <Stack />
      <Quad name="alone" at={[30, 30]} size={20} />
      <PickTooltip depth={2}>{children}</PickTooltip>
    </StrictMode>,
  )
  await mouse.move(90, 90)
  await eventually(text).toBe('front,middle…')
  children.mockClear()
  await mouse.move(110, 100)
  await frames(4)
  expect(tooltip().getBoundingClientRect()).toMatchObject({ x: 124, y: 114 })
  expect(children).not.toHaveBeenCalled()

  await mouse.down()
  await mouse.move(30, 30)
  await eventually(tooltip).toBeNull()
  await mouse.up()
  await eventually(text).toBe('alone')
  unmount()
  await eventually(() => [tooltip(), document.adoptedStyleSheets]).toEqual([null, []])
})

test("beside the scene, it stays on screen in the window's corner", async () => {
  render(
    <PickProvider>
      <Frame style={{ position: 'fixed', right: 0, bottom: 0 }}>
        <PickableScene {...CAMERA}>
          <Quad name="a long name for a floor" size={200} />
        </PickableScene>
      </Frame>
      <PickTooltip>{rows}</PickTooltip>
    </PickProvider>,
  )
  await mouse.move(innerWidth - 20, innerHeight - 20)
  await eventually(async () => (await mouse.move(innerWidth - 5, innerHeight - 5), text())).toMatch('floor')
  await frames()
  const { right, bottom } = tooltip().getBoundingClientRect()
  expect([right, bottom]).toEqual([
    expect.closeTo(innerWidth - 19, -0.5),
    expect.closeTo(innerHeight - 19, -0.5),
  ])
})

test("a pen shows it; after a finger's tap it stays, above the finger, and after a stroke it does not", async () => {
  await mountScene([<Stack key="stack" />, <PickTooltip key="tooltip">{rows}</PickTooltip>], {
    style: { touchAction: 'none' },
  })
  await stroke(DEVICES.pen, [100, 100])
  await eventually(text).toBe('front…')
  await stroke(DEVICES.touch, [10, 10])
  await eventually(tooltip).toBeNull()
  await stroke(DEVICES.touch, [100, 120])
  await eventually(text).toBe('front…')
  await frames(4)
  expect(tooltip().getBoundingClientRect().bottom).toBeLessThan(100)
  await stroke(DEVICES.touch, [80, 80], [120, 120])
  await frames(4)
  expect(tooltip()).toBeNull()
})
