// test/package holds back the real chunks of a built app. Here, the download fails.
import { expect, onTestFinished, test, vi } from 'vitest'
import { gpuEvents } from '../../../src/react/meshEvents/lazyQueue.ts'
import { mouse } from '../mouse.ts'
import { eventually, mountScene, Quad } from '../scene.tsx'

test("where the code of GPU mesh events does not arrive, that is logged once and R3F's ray answers", async () => {
  const { loaded } = gpuEvents
  const offline = new Error('offline')
  gpuEvents.loaded = undefined
  vi.spyOn(gpuEvents, 'load').mockRejectedValue(offline)
  const logged = vi.mocked(console.error).mockImplementation(() => {})
  onTestFinished(() => void (gpuEvents.loaded = loaded))
  const onClick = vi.fn()
  await mountScene(<Quad onClick={onClick} />, { meshEvents: 'gpu' })
  await mouse.click(100, 100)
  await mouse.click(100, 100)
  await eventually(() => onClick.mock.calls.length).toBe(2)
  expect(logged.mock.calls).toEqual([[offline]])
  logged.mockClear()
})
