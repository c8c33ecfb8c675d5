import { expect, test } from 'vitest'
import { runInSlices, runNow, SLICE_MS, waitFor } from '../../src/tasks/steps.ts'

function* busy(log) {
  try {
    for (let slice = 0; slice < 3; slice++) {
      for (const start = performance.now(); performance.now() - start <= SLICE_MS;);
      log.push(slice)
      yield
    }
    return 'done'
  } finally {
    log.push('freed')
  }
}

test('the same steps run at once, or with the first slice at once and the rest later', async () => {
  const [now, later] = [[], []]
  expect([runNow(busy(now)), now]).toEqual(['done', [0, 1, 2, 'freed']])
  const result = runInSlices(busy(later))
  expect(later).toEqual([0])
  expect([await result, later]).toEqual(['done', now])
})

test('steps that are given up free what they hold', async () => {
  const log = []
  const controller = new AbortController()
  const result = runInSlices(busy(log), () => controller.signal.throwIfAborted())
  controller.abort(new Error('unwanted'))
  await expect(result).rejects.toThrow('unwanted')
  expect(log).toEqual([0, 'freed'])
})

test('steps wait for a condition and for a promise, whose failure they can catch', async () => {
  function* steps() {
    let looks = 0
    yield () => ++looks === 3
    const value = yield* waitFor(Promise.resolve('value'))
    try {
      yield* waitFor(Promise.reject(new Error('failure')))
    } catch (error) {
      return [looks, value, error.message]
    }
  }
  expect(await runInSlices(steps())).toEqual([3, 'value', 'failure'])
})
