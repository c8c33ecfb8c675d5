import { expect, test, vi } from 'vitest'
import { LazyCode } from '../../src/tasks/LazyCode.ts'
import { runInSlices, runNow } from '../../src/tasks/steps.ts'

test('downloads once, on first use, and then needs no pause', async () => {
  const download = vi.fn(async () => 'code')
  const lazy = new LazyCode(download)
  expect(download).not.toHaveBeenCalled()
  expect(await Promise.all([lazy.load(), runInSlices(lazy.whenLoaded())])).toEqual(['code', 'code'])
  expect([runNow(lazy.whenLoaded()), await lazy.load()]).toEqual(['code', 'code'])
  expect(download).toHaveBeenCalledOnce()
})

test('what was provided is not downloaded', async () => {
  const lazy = new LazyCode(() => Promise.reject(new Error('offline')))
  lazy.provide('code')
  expect([runNow(lazy.whenLoaded()), await lazy.load()]).toEqual(['code', 'code'])
})

test('a failure reaches whoever needs the code, and the next use tries again', async () => {
  const lazy = new LazyCode(vi.fn().mockRejectedValueOnce(new Error('offline')).mockResolvedValue('code'))
  lazy.preload()
  await expect(runInSlices(lazy.whenLoaded())).rejects.toThrow('offline')
  expect(await lazy.load()).toBe('code')
})
