import { screen } from '@testing-library/react'
import { PickMenu, useDeepPick, useHoverPick, useRegionPick } from 'pickable-scene'
import { describe, expect, test, vi } from 'vitest'
import { DEVICES, stroke, touch } from './devices.ts'
import { eventually, frames, mountScene, names, probeOf, spyOnPicks, Quad, Stack } from './scene.tsx'

describe.each(['touch', 'pen'])('%s', (pointerType) => {
  const device = DEVICES[pointerType]

  test('a tap 6 px from a 1 px line hits it with radius 8; hover, click and handler agree', async () => {
    const onClick = vi.fn()
    const probe = probeOf(() => ({ hovered: useHoverPick(), ...useDeepPick() }))
    const { picker } = await mountScene(
      <>
        <Quad name="line" at={[100.5, 100]} size={1} scale-y={180} onClick={onClick} />
        <probe.Probe />
      </>,
      { radius: 8, meshEvents: 'gpu' },
    )
    picker.pickSync({ x: 100, y: 100 })
    await device.down([106, 100])
    await eventually(() => probe.current.hovered?.object.name).toBe('line')
    await device.up([106, 100])
    await stroke(device, [106, 100])
    await eventually(() => names(probe.current.hits)).toEqual(['line'])
    expect(onClick.mock.lastCall[0]).toMatchObject({ pointerType, pixelDistance: 6 })
    if (pointerType === 'touch') await eventually(() => probe.current.hovered).toBeNull()
  })

  test('a long press opens the menu, and its release is no click', async () => {
    const deep = probeOf(() => useDeepPick())
    await mountScene([<Stack key="stack" />, <PickMenu key="menu" />, <deep.Probe key="deep" />])
    await device.down([100, 100])
    await eventually(() => screen.queryAllByRole('menuitem').length).toBe(3)
    await device.up([100, 100])
    await frames(5)
    expect(screen.queryAllByRole('menuitem')).toHaveLength(3)
    expect(deep.current).toMatchObject({ hits: [], pending: false })
  })

  test('a stroke selects a region, and is no click', async () => {
    const probe = probeOf(() => [useRegionPick({ when: () => true, through: true }), useDeepPick()][0])
    const { picker } = await mountScene([<Stack key="stack" />, <probe.Probe key="probe" />])
    const { pick } = spyOnPicks(picker)
    await stroke(device, [20, 20], [60, 60], [120, 120], [180, 180])
    await eventually(() => probe.current.units.length).toBe(3)
    expect(pick).not.toHaveBeenCalled()
  })
})

test('a second finger ends a region', async () => {
  const region = probeOf(() => useRegionPick({ when: () => true }))
  const { picker } = await mountScene(<region.Probe />, { style: { touchAction: 'none' } })
  const pickRegion = vi.spyOn(picker, 'pickRegion')
  await touch('touchStart', [20, 20])
  await touch('touchMove', [80, 80])
  await eventually(() => region.current.active).toBe(true)
  await touch('touchStart', [80, 80], [150, 150])
  await touch('touchEnd')
  await eventually(() => region.current.active).toBe(false)
  expect(pickRegion).not.toHaveBeenCalled()
})
