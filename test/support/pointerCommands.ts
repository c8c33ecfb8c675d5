// Runs in Node. Vitest's `userEvent` has no separate press, move and release, which drags need.
import type { BrowserCommand } from 'vitest/node'

/** Positions are CSS pixels in the top page. */
type MouseStep = { move: [number, number] } | { down: number } | { up: number } | { doubleClick: true }

const BUTTONS = ['left', 'middle', 'right'] as const

interface WebDriver {
  performActions(actions: object[]): Promise<void>
}

function asActions(step: MouseStep): object[] {
  if ('move' in step)
    return [{ type: 'pointerMove', x: Math.round(step.move[0]), y: Math.round(step.move[1]) }]
  if ('down' in step) return [{ type: 'pointerDown', button: step.down }]
  if ('up' in step) return [{ type: 'pointerUp', button: step.up }]
  return [{ down: 0 }, { up: 0 }, { down: 0 }, { up: 0 }].flatMap(asActions)
}

const mouse: BrowserCommand<[MouseStep[]]> = async (context, steps) => {
  if (context.provider.name === 'webdriverio') {
    const { browser } = context as unknown as { browser: WebDriver }
    return browser.performActions([{ type: 'pointer', id: 'mouse', actions: steps.flatMap(asActions) }])
  }
  const device = context.page.mouse
  for (const step of steps) {
    if ('move' in step) await device.move(...step.move)
    else if ('down' in step) await device.down({ button: BUTTONS[step.down] })
    else if ('up' in step) await device.up({ button: BUTTONS[step.up] })
    else {
      for (const clickCount of [1, 2]) {
        await device.down({ clickCount })
        await device.up({ clickCount })
      }
    }
  }
}

export const pointerCommands = { mouse }
