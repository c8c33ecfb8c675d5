// Real input by mouse, finger and pen. The last two need Chromium.
import { cdp } from 'vitest/browser'
import { mouse, onPage } from './mouse.ts'

export function touch(type, ...points) {
  const touchPoints = points.map((point, id) => ({ id, x: onPage(...point)[0], y: onPage(...point)[1] }))
  return cdp().send('Input.dispatchTouchEvent', { type, touchPoints })
}

function pen(type, point, buttons) {
  const [x, y] = onPage(...point)
  return cdp().send('Input.dispatchMouseEvent', {
    type,
    x,
    y,
    pointerType: 'pen',
    button: 'left',
    buttons,
    clickCount: 1,
  })
}

export const DEVICES = {
  mouse: {
    down: (at) => mouse.move(...at).then(() => mouse.down()),
    move: (at) => mouse.move(...at),
    up: () => mouse.up(),
  },
  touch: {
    down: (at) => touch('touchStart', at),
    move: (at) => touch('touchMove', at),
    up: () => touch('touchEnd'),
  },
  pen: {
    down: (at) => pen('mousePressed', at, 1),
    move: (at) => pen('mouseMoved', at, 1),
    up: (at) => pen('mouseReleased', at, 0),
  },
}

export async function stroke(device, start, ...path) {
  await device.down(start)
  for (const point of path) await device.move(point)
  await device.up(path.at(-1) ?? start)
}
