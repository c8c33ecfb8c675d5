// A shader that does not compile only logs, and a GL error does not even do that. So a test fails on any
// error or warning that it does not expect, and on any error that its WebGL contexts hold when it ends.
//
// To expect an error, assert on `console.error`, then call `vi.mocked(console.error).mockClear()`.
// To expect a warning, assert on `vi.spyOn(console, 'warn').mockImplementation(() => {})`.
import { afterEach, beforeEach, expect, vi } from 'vitest'
import { isForeignWarning } from './foreignWarnings.ts'
import { takeGlErrors } from './glErrors.ts'
import './typedArrays.ts'

const { warn } = console
let warnings = []
let errorSpy

beforeEach(() => {
  errorSpy = vi.spyOn(console, 'error')
  warnings = []
  console.warn = (...parts) => {
    if (isForeignWarning(parts.join(' '))) return
    warnings.push(parts.join(' '))
    warn(...parts)
  }
})

afterEach(() => {
  const errors = errorSpy.mock.calls.map((call) => call.join(' '))
  // Files share one page or process, so nothing that a test has replaced may outlive it.
  vi.restoreAllMocks()
  vi.unstubAllGlobals()
  vi.useRealTimers()
  console.warn = warn
  expect([...errors, ...warnings, ...takeGlErrors()], 'errors and warnings').toEqual([])
})
