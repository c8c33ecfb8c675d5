import { useSnap } from 'pickable-scene'
import { expect, test, vi } from 'vitest'
import { mouse } from '../mouse.ts'
import { eventually, mountScene, probeOf, Quad } from '../scene.tsx'

const near = (x, y) => ({ x: expect.closeTo(x, 0), y: expect.closeTo(y, 0) })

test('it renders for a new corner or edge, slides by onMove, and follows the scene beside a still pointer', async () => {
  const onMove = vi.fn()
  const snapped = probeOf(() => useSnap({ onMove, to: ['vertex', 'edge'] }))
  const content = (x) => [<Quad key="quad" at={[x, 100]} size={120} />, <snapped.Probe key="snap" />]
  const { rerender } = await mountScene(content(100))
  await mouse.move(166, 34)
  await eventually(() => snapped.current).toMatchObject({ kind: 'vertex', point: near(60, 60) })

  await mouse.move(166, 80)
  await eventually(() => snapped.current.kind).toBe('edge')
  const { renders } = snapped
  await mouse.move(166, 110)
  await eventually(() => onMove.mock.lastCall[0].point).toMatchObject(near(60, -10))
  expect(snapped.renders).toBe(renders)

  await rerender(content(97))
  await eventually(() => snapped.current.point).toMatchObject(near(57, -10))
  await mouse.move(400, 100)
  await eventually(() => [snapped.current, onMove.mock.lastCall[0]]).toEqual([null, null])
})
