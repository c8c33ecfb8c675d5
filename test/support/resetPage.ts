// Browser tests share a page. Each finds it empty, unscrolled, and with the mouse out of the way.
import { cleanup } from '@testing-library/react'
import { afterEach, beforeEach } from 'vitest'
import { commands } from 'vitest/browser'

/** In CSS pixels, clear of the small canvases that tests put at the top left. */
const PARKED = [600, 500]

let mouseIsParked = false

beforeEach(async () => {
  // State changes come from real input and real frames, which `act` cannot wrap.
  globalThis.IS_REACT_ACT_ENVIRONMENT = false
  document.body.style.margin = '0'
  scrollTo(0, 0)
  if (mouseIsParked) return
  await commands.mouse([{ move: PARKED }])
  mouseIsParked = true
  addEventListener('pointermove', () => (mouseIsParked = false), { capture: true, once: true })
})

afterEach(cleanup)
