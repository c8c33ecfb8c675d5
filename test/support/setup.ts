import { afterEach, beforeEach, expect, vi } from 'vitest'

// A shader that fails to compile only logs, so a logged error fails the test.
// A test that expects one calls `vi.mocked(console.error).mockClear()` after asserting on it.
let errorSpy

beforeEach(() => {
  errorSpy = vi.spyOn(console, 'error')
})

afterEach(() => {
  const logged = errorSpy.mock.calls.map((call) => call.join(' '))
  vi.restoreAllMocks()
  expect(logged).toEqual([])
})
