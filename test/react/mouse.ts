import { commands, server, userEvent } from 'vitest/browser'

/** From the test's frame, which Vitest may have scaled, to the page that takes the input. */
export function onPage(x, y) {
  if (server.provider === 'webdriverio') return [x, y]
  const { left, top, width } = window.frameElement.getBoundingClientRect()
  return [left + (x * width) / innerWidth, top + (y * width) / innerWidth]
}

const to = ([x, y]) => ({ move: onPage(x, y) })

/** Real input, at client coordinates. */
export const mouse = {
  move: (x, y) => commands.mouse([to([x, y])]),
  sweep: (path) => commands.mouse(path.map(to)),
  down: (button = 0) => commands.mouse([{ down: button }]),
  up: (button = 0) => commands.mouse([{ up: button }]),
  click: (x, y, button = 0) => commands.mouse([to([x, y]), { down: button }, { up: button }]),
  doubleClick: (x, y) => commands.mouse([to([x, y]), { doubleClick: true }]),
  drag: ([start, ...path], button = 0) =>
    commands.mouse([to(start), { down: button }, ...path.map(to), { up: button }]),
}

export async function withKeys(keys, input) {
  await userEvent.keyboard(keys.map((key) => `{${key}>}`).join(''))
  try {
    await input()
  } finally {
    await userEvent.keyboard(keys.map((key) => `{/${key}}`).join(''))
  }
}

export const withShift = (input) => withKeys(['Shift'], input)
