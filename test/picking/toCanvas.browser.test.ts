import { expect, onTestFinished, test } from 'vitest'
import { basic, createRig, named, quad } from '../support/rig.ts'
import { flat } from './contract/cameras.ts'

test.each([
  ['scrolling', 'margin: 1500px 0 1500px 30px'],
  ['a border and padding', 'border: solid; border-width: 7px 3px 5px 11px; padding: 2px 4px 6px 8px'],
  ['border-box sizing', 'border: 9px solid; box-sizing: border-box'],
  ['a CSS scale', 'transform: scale(2, 0.5); border: 5px solid; margin: 100px'],
  ['CSS zoom', 'zoom: 1.5; border: 4px solid'],
  ['a quarter turn', 'transform: rotate(90deg); margin: 100px'],
  ['a mirror', 'transform: scaleX(-1); border-left: 9px solid'],
  [
    'the rotate and scale properties',
    'rotate: 200deg; scale: 1.5 -1; transform: skewX(20deg); margin: 150px',
  ],
  ['stretching', 'width: 300px; height: 100px'],
])('toCanvas finds the hit under the cursor with %s', (_, style) => {
  const rig = createRig({ camera: flat() })
  const canvas = rig.renderer.domElement
  canvas.style.cssText += style
  canvas.scrollIntoView()
  onTestFinished(() => scrollTo(0, 0))
  rig.add(named(quad('small', 0, basic(), 0.25), 'small', 2, 1.5))
  // A plain element with the same style shows where the browser puts a point of the content.
  const marker = Object.assign(document.createElement('div'), {
    innerHTML: '<div style="position: relative; left: 75%; top: 25%; width: 0"></div>',
  })
  marker.style.cssText = canvas.style.cssText
  canvas.replaceWith(marker)
  const { left, top } = marker.firstElementChild.getBoundingClientRect()
  marker.replaceWith(canvas)
  expect(rig.labels(rig.picker.toCanvas({ clientX: left, clientY: top }))).toEqual(['small'])
})

test('a turn of an element around the canvas counts, also across a shadow root', () => {
  const rig = createRig({ camera: flat() })
  const host = document.body.appendChild(document.createElement('div'))
  onTestFinished(() => host.remove())
  host.style.cssText =
    'position: fixed; left: 0; top: 0; width: 96px; height: 72px; transform: rotate(180deg)'
  host.attachShadow({ mode: 'closed' }).append(rig.renderer.domElement)
  const { x, y } = rig.picker.toCanvas({ clientX: 24, clientY: 54 })
  expect([Math.round(x), Math.round(y)]).toEqual([72, 18])
})

test.each([
  ['contain', '50% 50%', { x: 144, y: 54 + 36 }],
  ['contain', 'left bottom', { x: 144, y: 108 + 36 }],
  ['cover', 'right 10px top 0', { x: 192 - 336 - 10 + 252, y: 63 }],
  ['none', '5px 7px', { x: 5 + 72, y: 7 + 18 }],
])(
  'with object-fit %s at %s, the hit is the one that shows under the cursor',
  (objectFit, objectPosition, point) => {
    const rig = createRig({ camera: flat() })
    const canvas = rig.renderer.domElement
    Object.assign(canvas.style, { width: '192px', height: '252px', objectFit, objectPosition })
    rig.add(named(quad('small', 0, basic(), 0.25), 'small', 2, 1.5))
    const { left, top } = canvas.getBoundingClientRect()
    expect(rig.labels(rig.picker.toCanvas({ clientX: left + point.x, clientY: top + point.y }))).toEqual([
      'small',
    ])
  },
)
