import * as THREE from 'three'
import { expect, test } from 'vitest'
import { cssPoint, picturesOf } from '../../support/picture.ts'
import { seeded } from '../../support/random.ts'
import { basic, box, cloud, label, named, quad, range } from '../../support/rig.ts'
import { scatter } from './scatter.ts'

const line = (name, ...ends) =>
  named(
    new THREE.Line(new THREE.BufferGeometry().setFromPoints(ends.map((at) => new THREE.Vector3(...at)))),
    name,
  )

/** The picture's corners are snapped to a grid and the CPU's are not, so an edge may fall one pixel over. */
function expectWithinAPixel(found, expected, depth, radius, pixel) {
  const distances = new Map(expected)
  for (const [name, distance] of found)
    expect(Math.abs(distance - (distances.get(name) ?? radius)), name).toBeLessThan(pixel + 1e-9)
  const sure = expected.filter(([, distance]) => distance + pixel < radius).map(([name]) => name)
  if (found.length < depth) expect(found.map(([name]) => name)).toEqual(expect.arrayContaining(sure))
  expect(found.length).toBeLessThanOrEqual(depth)
}

export function radiusContract({ open, backend, onGpu }) {
  test.each([
    [1, 1, 6],
    [2, 1, 32],
    [3, 2, 9.5],
  ])(
    'a radius finds each unit at its nearest pixel, seed %i, pixel ratio %i, radius %d',
    async (seed, pixelRatio, radius) => {
      // Point sizes do not follow the pixel ratio into the oracle's target, so it is set by the canvas's style.
      const rig = await open({ width: 96 * pixelRatio, height: 72 * pixelRatio })
      Object.assign(rig.renderer.domElement.style, { width: '96px', height: '72px' })
      Object.assign(rig, { width: 96, height: 72 })
      rig.add(...scatter(seed, backend))
      const units = await picturesOf(rig)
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
          const { hits, complete } = await rig.pick({ ...cssPoint(rig, x, y), radius, depth })
          const found = hits.map((hit) => [label(hit), hit.pixelDistance])
          if (onGpu) expect(found).toEqual(expected.slice(0, depth))
          else expectWithinAPixel(found, expected, depth, radius, Math.SQRT2 / pixelRatio)
          expect(complete).toBe(true)
        }
      }
    },
  )

  test('a tap 6 px from a thin line', async () => {
    const rig = await open()
    rig.add(
      line('front', [-3, 0.05, 0], [3, 0.05, 0]),
      quad('wall', -1, basic(), 9),
      line('behind', [-3, -1, -2], [3, -1, -2]),
    )
    const request = { x: 48, y: 41 }
    expect(await rig.labels({ ...request, radius: 5 })).toEqual(['wall', 'behind'])
    expect(await rig.labels({ ...request, radius: 8 })).toEqual(['front', 'wall', 'behind'])
    expect((await rig.pick({ ...request, radius: 8, depth: 1 })).hits[0].pixelDistance).toBe(6)
  })

  test('a wide radius over more coincident points than one ledger holds', async () => {
    const rig = await open()
    const material = new THREE.PointsMaterial({ size: 2, sizeAttenuation: false })
    rig.add(
      cloud(
        'pile',
        range(900).map(() => [1, 1, 0]),
        material,
      ),
      quad('wall', -1),
    )
    const { hits, complete } = await rig.pick({ radius: 32, depth: 1024 })
    expect([new Set(hits.map(label)).size, label(hits.at(-1)), complete]).toEqual([901, 'wall', true])
  })

  test('an edge that lies on a slanted face leads it from either side', async () => {
    const rig = await open()
    rig.add(
      new THREE.Group()
        .add(quad('face', 0, basic(), 8), line('edge', [0.05, -3, 0], [0.05, 3, 0]))
        .rotateY(0.8),
    )
    expect(await Promise.all([43, 53].map((x) => rig.labels({ x, radius: 8 })))).toEqual(
      range(2).map(() => ['edge', 'face']),
    )
  })

  test('a box of two pixels is found from anywhere within the radius', async () => {
    const rig = await open()
    rig.add(box('tiny', 0, basic(), 0.2))
    const around = range(40).map((at) => ({
      x: 48 + 28 * Math.cos(at),
      y: 36 + 28 * Math.sin(at),
      radius: 32,
    }))
    expect(await Promise.all(around.map(rig.labels))).toEqual(around.map(() => ['tiny']))
  })

  test.each([
    [10, 10, 10],
    [-1, 1, 1],
    [0.1, 5, -2],
  ])('points and lines keep their width under a parent of scale %d, %d, %d', async (...scale) => {
    const rig = await open()
    const parent = new THREE.Group().add(
      cloud('dot', [[0, 0, 0]], new THREE.PointsMaterial({ size: 10, sizeAttenuation: false })),
      line('line', [-99, 2.05 / scale[1], 0], [99, 2.05 / scale[1], 0]),
    )
    parent.scale.set(...scale)
    rig.add(parent)
    const row = await Promise.all(range(14).map((at) => rig.labels({ x: 41 + at, y: 39 })))
    const expected = backend.hasOnePixelPoints ? '00000000000000' : '00111111111100'
    expect(row.map((labels) => labels.length).join('')).toBe(expected)
    expect([await rig.labels({ y: 9, radius: 7 }), await rig.labels({ y: 9, radius: 5 })]).toEqual([
      ['line'],
      [],
    ])
  })
}
