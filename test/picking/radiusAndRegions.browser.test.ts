import * as THREE from 'three'
import { expect, test } from 'vitest'
import { cssPoint, drawEachUnit } from '../support/picture.ts'
import { seeded } from '../support/random.ts'
import {
  basic,
  cloud,
  createRig,
  holedTexture,
  instances,
  label,
  named,
  quad,
  range,
  shader,
} from '../support/rig.ts'

const line = (name, ...ends) =>
  named(
    new THREE.Line(new THREE.BufferGeometry().setFromPoints(ends.map((at) => new THREE.Vector3(...at)))),
    name,
  )

/** Flat things that face the camera, each at a depth of its own, so that no order is in doubt. */
function scatter(seed) {
  const random = seeded(seed)
  let z = 3
  const place = () => [random() * 8 - 4, random() * 6 - 3, (z -= 0.1)]
  const features = new THREE.BufferGeometry().setFromPoints(
    range(6).flatMap(() => {
      const at = place()
      return [
        [0, 0],
        [2, 0],
        [0, 2],
        [2, 0],
        [2, 2],
        [0, 2],
      ].map(([x, y]) => new THREE.Vector3(at[0] + x - 1, at[1] + y - 1, at[2]))
    }),
  )
  features.setAttribute(
    'featureId',
    new THREE.Float32BufferAttribute(
      range(36).map((i) => 70000 + Math.floor(i / 6)),
      1,
    ),
  )
  const inside = () => place().map((value, axis) => (axis < 2 ? value * 0.7 : value))
  return [
    named(new THREE.Mesh(features, basic()), 'merged'),
    cloud('dots', range(25).map(inside), new THREE.PointsMaterial({ size: 3, sizeAttenuation: false })),
    instances('many', 12, place, basic(), new THREE.CircleGeometry(0.8, 9)),
    instances('moved', 6, place, shader('p.x += 1.0;'), new THREE.PlaneGeometry(1.5, 1)),
    named(quad('holed', 0, basic({ map: holedTexture(), alphaTest: 0.5 })), 'holed', ...place()),
    cloud('far dots', range(25).map(inside), new THREE.PointsMaterial({ size: 0.9 })),
  ]
}

function isInside(polygon, { x, y }) {
  const crossed = polygon.filter(([ax, ay], i) => {
    const [bx, by] = polygon[(i + 1) % polygon.length]
    return ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax)
  })
  return crossed.length % 2 === 1
}

test.each([
  [1, 1, 6],
  [2, 1, 32],
  [3, 2, 9.5],
])(
  'a radius finds each unit at its nearest pixel, seed %i, pixel ratio %i, radius %d',
  (seed, pixelRatio, radius) => {
    // Point sizes do not follow the pixel ratio into the oracle's target, so it is set by the canvas's style.
    const rig = createRig({ width: 96 * pixelRatio, height: 72 * pixelRatio })
    Object.assign(rig.renderer.domElement.style, { width: '96px', height: '72px' })
    Object.assign(rig, { width: 96, height: 72 })
    rig.add(...scatter(seed))
    const units = drawEachUnit(rig)
    const { width, height } = rig.renderer.domElement
    const random = seeded(seed)
    for (const _ of range(8)) {
      const [x, y] = [Math.floor(random() * width), Math.floor(random() * height)]
      const seen = units.flatMap((unit) => {
        let best
        unit.depths.forEach((depth, at) => {
          const pixelDistance =
            Math.sqrt(((at % width) - x) ** 2 + (Math.floor(at / width) - y) ** 2) / pixelRatio
          if (!isNaN(depth) && pixelDistance <= radius && !(best?.pixelDistance <= pixelDistance))
            best = { ...unit, pixelDistance, depth }
        })
        return best ?? []
      })
      seen.sort((a, b) => a.pixelDistance - b.pixelDistance || a.depth - b.depth)
      const leads = (unit) =>
        seen[0].pixelDistance === 0 && unit.object.isPoints && unit.depth <= seen[0].depth
      const expected = [...seen.filter(leads), ...seen.filter((unit) => !leads(unit))].map((unit) => [
        unit.label,
        unit.pixelDistance,
      ])
      for (const depth of [1, 5, 200]) {
        const { hits, complete } = rig.picker.pickSync({ ...cssPoint(rig, x, y), radius, depth })
        expect(hits.map((hit) => [label(hit), hit.pixelDistance])).toEqual(expected.slice(0, depth))
        expect(complete).toBe(true)
      }
    }
  },
)

test.each(['gpu', 'cpu'])('a tap 6 px from a thin line, on the %s', (engine) => {
  const rig = createRig()
  rig.add(
    line('front', [-3, 0.05, 0], [3, 0.05, 0]),
    quad('wall', -1, basic(), 9),
    line('behind', [-3, -1, -2], [3, -1, -2]),
  )
  const request = { x: 48, y: 41, engine }
  expect(rig.labels({ ...request, radius: 5 })).toEqual(['wall', 'behind'])
  expect(rig.labels({ ...request, radius: 8 })).toEqual(['front', 'wall', 'behind'])
  expect(rig.picker.pickSync({ ...request, radius: 8, depth: 1 }).hits[0].pixelDistance).toBe(6)
})

test('a wide radius over more coincident points than one ledger holds', () => {
  const rig = createRig()
  const material = new THREE.PointsMaterial({ size: 2, sizeAttenuation: false })
  rig.add(
    cloud(
      'pile',
      range(900).map(() => [1, 1, 0]),
      material,
    ),
    quad('wall', -1),
  )
  const { hits, complete } = rig.picker.pickSync({ ...rig.centre, radius: 32, depth: 1024 })
  expect([new Set(hits.map(label)).size, label(hits.at(-1)), complete]).toEqual([901, 'wall', true])
})

test('an edge that lies on a slanted face leads it from either side', () => {
  const rig = createRig()
  rig.add(
    new THREE.Group()
      .add(quad('face', 0, basic(), 8), line('edge', [0.05, -3, 0], [0.05, 3, 0]))
      .rotateY(0.8),
  )
  expect([43, 53].map((x) => rig.labels({ x, radius: 8 }))).toEqual(range(2).map(() => ['edge', 'face']))
})

test.each([1, 2, 3])('regions equal the picture, seed %i', async (seed) => {
  const rig = createRig()
  rig.add(...scatter(seed))
  const units = drawEachUnit(rig)
  const random = seeded(seed)
  const corner = () => [random() * 110 - 7, random() * 86 - 7]
  for (const round of range(6)) {
    const [[x, y], [right, bottom]] = [corner(), corner()]
    const polygon =
      round % 2
        ? range(7).map(corner)
        : [
            [x, y],
            [right, y],
            [right, bottom],
            [x, bottom],
          ]
    const region = round % 2 ? { polygon } : { rect: { x, y, width: right - x, height: bottom - y } }
    const pixels = range(96 * 72).filter((at) =>
      isInside(polygon, cssPoint(rig, at % 96, Math.floor(at / 96))),
    )
    const covering = pixels.map((at) =>
      units.filter(({ depths }) => !isNaN(depths[at])).sort((a, b) => a.depths[at] - b.depths[at]),
    )
    for (const through of [false, true]) {
      const expected = new Set(
        covering.flatMap((stack) => (through ? stack : stack.slice(0, 1))).map((unit) => unit.label),
      )
      const { units: found, complete } = await rig.picker.pickRegion({ ...region, through })
      expect(new Set(found.map(label))).toEqual(expected)
      expect([found.length, complete]).toEqual([expected.size, true])
    }
  }
})

const MIDDLE = { rect: { x: 30, y: 18, width: 36, height: 36 } }

test.each([
  ['stock', () => new THREE.PointsMaterial({ size: 1, sizeAttenuation: false })],
  ['custom', () => shader('gl_PointSize = 2.0;')],
])('a box over 1,000 %s points behind a sphere', async (_, material) => {
  const rig = createRig()
  const random = seeded(4)
  const ball = named(new THREE.Mesh(new THREE.SphereGeometry(2.5), basic()), 'ball')
  rig.add(
    ball,
    cloud(
      'dots',
      range(1000).map(() => [random() * 3 - 1.5, random() * 3 - 1.5, -4]),
      material(),
    ),
  )
  expect((await rig.picker.pickRegion(MIDDLE)).units.map(label)).toEqual(['ball'])
  expect(
    new Set((await rig.picker.pickRegion({ ...MIDDLE, through: true })).units.map((unit) => unit.key)).size,
  ).toBe(1001)
  expect(
    (await rig.picker.pickRegion({ ...MIDDLE, through: true, groupBy: (object) => object })).units,
  ).toHaveLength(2)
})

test('a stack of 500 takes a few passes, not 500', async () => {
  const rig = createRig()
  rig.add(instances('stack', 500, (i) => [0, 0, -i / 500], basic(), new THREE.PlaneGeometry(6, 6)))
  const { units, stats } = await rig.picker.pickRegion({ ...MIDDLE, through: true })
  expect(units).toHaveLength(500)
  expect(stats.passes).toBeLessThan(5)
  expect((await rig.picker.pickRegion({ ...MIDDLE, through: true, timeLimit: 0 })).complete).toBe(false)
})

test('what shows through glass is in a region; what a filter refuses covers nothing', async () => {
  const rig = createRig()
  const glass = (name, z) => quad(name, z, basic({ transparent: true, opacity: 0.3 }), 9)
  rig.add(
    glass('pane', 2),
    glass('second pane', 1),
    quad('wall', 0, basic(), 9),
    glass('covered pane', -1),
    quad('far wall', -2),
  )
  const names = async (options) =>
    new Set((await rig.picker.pickRegion({ ...MIDDLE, ...options })).units.map(label))
  expect(await names()).toEqual(new Set(['pane', 'second pane', 'wall']))
  expect(await names({ filter: ({ name }) => name === 'far wall' })).toEqual(new Set(['far wall']))
})
