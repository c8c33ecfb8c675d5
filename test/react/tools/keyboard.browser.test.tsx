import { PickMenu, PickTooltip, useDeepPick } from 'pickable-scene'
import { expect, test, vi } from 'vitest'
import { userEvent } from 'vitest/browser'
import { mouse } from '../mouse.ts'
import { eventually, frames, mountScene, names, probeOf, Quad, spyOnPicks, Stack } from '../scene.tsx'

const canvas = () => document.querySelector('canvas')
const cursor = () => document.querySelector('.pick-cursor')

test('by keyboard alone, the cursor moves, hovers, picks and opens the menu', async () => {
  const onSelect = vi.fn()
  const deep = probeOf(() => useDeepPick())
  await mountScene(
    <>
      <Stack />
      <Quad name="right" at={[141, 100]} size={1} scale-y={20} />
      <deep.Probe />
      <PickMenu onSelect={onSelect} />
      <PickTooltip>{([hit]) => hit.object.name}</PickTooltip>
    </>,
    { radius: 1 },
  )
  await userEvent.tab()
  expect(document.activeElement).toBe(canvas())
  expect(cursor().getBoundingClientRect()).toMatchObject({ x: 90, y: 90, width: 20 })

  await userEvent.keyboard('{Shift>}{F10}{/Shift}')
  await eventually(() => document.activeElement.textContent).toBe('front')
  await userEvent.keyboard('{ArrowDown}{Enter}')
  expect(onSelect.mock.lastCall[0].object.name).toBe('middle')
  expect(document.activeElement).toBe(canvas())

  await userEvent.keyboard('{ArrowRight>4/}{Shift>}{ArrowRight}{/Shift}{Enter}')
  await eventually(() => names(deep.current.hits)).toEqual(['right'])
  await eventually(() => document.querySelector('[role=tooltip]')?.textContent).toBe('right')
  canvas().blur()
  await eventually(() => [cursor(), document.querySelector('[role=tooltip]')]).toEqual([null, null])
})

test("after a click the keys stay the app's; with no listener or keyboard={false} there is no tab stop", async () => {
  const deep = probeOf(({ enabled }) => useDeepPick(1, { enabled }))
  const { picker, rerender } = await mountScene(<deep.Probe enabled />)
  await mouse.click(100, 100)
  const { pick } = spyOnPicks(picker)
  await userEvent.keyboard('{ArrowLeft}{Enter}')
  await frames()
  expect([cursor(), pick.mock.calls, canvas().tabIndex]).toEqual([null, [], 0])

  await rerender(<deep.Probe enabled />, { keyboard: false })
  expect(canvas().hasAttribute('tabindex')).toBe(false)
  await rerender(<deep.Probe enabled={false} />)
  expect(canvas().hasAttribute('tabindex')).toBe(false)
})
