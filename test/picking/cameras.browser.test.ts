import * as THREE from 'three'
import { expect, onTestFinished, test } from 'vitest'
import { createPicker } from 'pickable-scene/core'
import { expectPicture } from '../support/picture.ts'
import { basic, box, cloud, createRig, instances, label, named, quad, range, shader } from '../support/rig.ts'

const stack = () => [
  box('box', 2).rotateY(0.5),
  instances('many', 3, (i) => [i - 1, 0, -1 - i]),
  named(
    new THREE.Mesh(new THREE.SphereGeometry(2, 20, 12), new THREE.MeshNormalMaterial()),
    'ball',
    1,
    0,
    -6,
  ),
  cloud('dot', [[-2, 1, 0]], new THREE.PointsMaterial({ size: 14, sizeAttenuation: false })),
]

function handSet() {
  const camera = new THREE.PerspectiveCamera()
  camera.position.z = 10
  camera.projectionMatrix.makePerspective(-0.3, 0.6, 0.4, -0.3, 1, 100)
  return camera
}

function offset() {
  const camera = new THREE.PerspectiveCamera(60, 4 / 3, 1, 100)
  camera.position.set(3, 2, 9)
  camera.lookAt(0, 0, 0)
  camera.setViewOffset(192, 144, 40, 30, 96, 72)
  return camera
}

const flat = () => new THREE.OrthographicCamera(-4, 4, 3, -3, -20, 20)

test.each([
  ['orthographic with a negative near', () => ({ camera: flat() })],
  ['a hand-set projection', () => ({ camera: handSet() })],
  ['a view offset', () => ({ camera: offset() })],
  ['logarithmic depth', () => ({ logarithmicDepthBuffer: true })],
  ['reversed depth', () => ({ reversedDepthBuffer: true })],
  ['reversed orthographic depth', () => ({ reversedDepthBuffer: true, camera: flat() })],
])('%s', (_, options) => {
  const rig = createRig(options())
  rig.add(...stack())
  expectPicture(rig)
  expectPicture(rig, { engine: 'cpu' })
})

test.each([
  ['stock', basic],
  ['custom', shader],
])('%s quads one unit apart at a distance of 4,000', (_, material) => {
  const rig = createRig({ camera: new THREE.PerspectiveCamera(40, 4 / 3, 0.1, 100000) })
  const depths = [4002, 4000, 4004, 4001, 4003]
  rig.add(...depths.map((depth) => quad(`${depth}`, -depth, material(), 900)))
  const { hits } = rig.picker.pickSync({ x: 50, y: 33 })
  expect(hits.map(label)).toEqual(range(5).map((i) => `${4000 + i}`))
  for (const hit of hits) expect(Math.abs(hit.point.z + Number(hit.object.name))).toBeLessThan(0.02)
})

test('the pixel ratio may change between picks', () => {
  const rig = createRig({ width: 71, height: 53 })
  rig.add(...stack())
  for (const ratio of [0.8, 1.5, 3]) {
    rig.renderer.setPixelRatio(ratio)
    const bytes = rig.frame()
    const { width, height } = rig.renderer.domElement
    const y = Math.floor(height / 2)
    const drawn = range(width).map((x) => bytes[(y * width + x) * 4 + 3] > 0)
    const picked = range(width).map(
      (x) => rig.labels({ x: ((x + 0.2) * 71) / width, y: 53 - ((y + 0.7) * 53) / height }).length > 0,
    )
    expect(picked).toEqual(drawn)
  }
})

test.each([
  ['scrolling', 'margin: 1500px 0 1500px 30px'],
  ['a border and padding', 'border: solid; border-width: 7px 3px 5px 11px; padding: 2px 4px 6px 8px'],
  ['border-box sizing', 'border: 9px solid; box-sizing: border-box'],
  ['a CSS scale', 'transform: scale(2, 0.5); border: 5px solid; margin: 100px'],
  ['CSS zoom', 'zoom: 1.5; border: 4px solid'],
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
    innerHTML: '<div style="position: relative; left: 75%; top: 25%"></div>',
  })
  marker.style.cssText = canvas.style.cssText
  canvas.replaceWith(marker)
  const { left, top } = marker.firstElementChild.getBoundingClientRect()
  marker.replaceWith(canvas)
  expect(rig.labels(rig.picker.toCanvas({ clientX: left, clientY: top }))).toEqual(['small'])
})

test('a viewport has its own rectangle, and nothing is hit outside it', () => {
  const rig = createRig({ width: 200, height: 100, camera: flat() })
  rig.add(quad('all', -1, basic(), 20), named(quad('small', 0, basic(), 1), 'small', 2, 1.5))
  const viewport = { x: 100, y: 10, width: 80, height: 60 }
  const picker = createPicker({ ...rig, camera: () => rig.camera, viewport: () => viewport })
  onTestFinished(() => picker.dispose())
  const at = (x, y) => picker.pickSync({ x, y, radius: x === 99 ? 8 : 0 }).hits.map(label)
  expect([at(160, 25), at(110, 25), at(99, 25), at(160, 70)]).toEqual([['small', 'all'], ['all'], [], []])
  expect([rig.labels({ x: -0.1 }), rig.labels({ x: 200 }), rig.labels({ x: 0, y: 0 })]).toEqual([
    [],
    [],
    ['all'],
  ])
})

test('an ArrayCamera picks through the camera under the point', () => {
  const cameras = [0, 1].map((i) =>
    Object.assign(flat().translateX(20 * i), { viewport: new THREE.Vector4(48 * i, 0, 48, 72) }),
  )
  for (const camera of cameras) camera.updateMatrixWorld()
  const rig = createRig({ camera: new THREE.ArrayCamera(cameras) })
  rig.add(
    ...['left', 'right'].map((name, i) =>
      Object.assign(named(quad(name), name, 20 * i), { frustumCulled: false }),
    ),
  )
  expect([rig.labels({ x: 24 }), rig.labels({ x: 72 })]).toEqual([['left'], ['right']])
})
