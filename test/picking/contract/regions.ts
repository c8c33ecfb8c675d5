import * as THREE from 'three'
import { expect, test } from 'vitest'
import { cssPoint, picturesOf } from '../../support/picture.ts'
import { seeded } from '../../support/random.ts'
import { basic, cloud, instances, label, named, quad, range } from '../../support/rig.ts'
import { scatter } from './scatter.ts'

function isInside(polygon, { x, y }) {
  const crossed = polygon.filter(([ax, ay], i) => {
    const [bx, by] = polygon[(i + 1) % polygon.length]
    return ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax)
  })
  return crossed.length % 2 === 1
}

const MIDDLE = { rect: { x: 30, y: 18, width: 36, height: 36 } }

export function regionsContract({ open, backend, onGpu }) {
  test.each([1, 2, 3])('regions equal the picture, seed %i', async (seed) => {
    const rig = await open()
    rig.add(...scatter(seed, backend))
    const units = await picturesOf(rig)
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
        const shown = new Map(
          pixels.map((pixel, at) => [
            pixel,
            covering[at].slice(0, through ? Infinity : 1).map((unit) => unit.label),
          ]),
        )
        const { units: found, complete } = await rig.region({ ...region, through })
        const [expected, labels] = [new Set([...shown.values()].flat()), new Set(found.map(label))]
        expect([found.length, complete]).toEqual([labels.size, true])
        if (onGpu) expect(labels).toEqual(expected)
        // The picture's corners are snapped to a grid and the CPU's are not, which decides for a sliver of a unit.
        const isBroad = (name) =>
          pixels.some((at) => [0, 1, 96, 97].every((by) => shown.get(at + by)?.includes(name)))
        expect([...expected].filter((name) => !labels.has(name) && isBroad(name))).toEqual([])
        expect([...labels].filter((name) => !expected.has(name)).length).toBeLessThan(3)
      }
    }
  })

  test.each([
    ['stock', () => new THREE.PointsMaterial({ size: 1, sizeAttenuation: false })],
    ...(backend.custom ? [['custom', () => backend.custom({ pointSize: 2 })]] : []),
  ])('a box over 1,000 %s points behind a sphere', async (_, material) => {
    const rig = await open()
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
    expect((await rig.region(MIDDLE)).units.map(label)).toEqual(['ball'])
    expect(new Set((await rig.region({ ...MIDDLE, through: true })).units.map((unit) => unit.key)).size).toBe(
      1001,
    )
    expect((await rig.region({ ...MIDDLE, through: true, groupBy: (object) => object })).units).toHaveLength(
      2,
    )
  })

  test('a stack of 500 takes a few passes, not 500', async () => {
    const rig = await open()
    rig.add(instances('stack', 500, (i) => [0, 0, -i / 500], basic(), new THREE.PlaneGeometry(6, 6)))
    const { units, stats } = await rig.region({ ...MIDDLE, through: true })
    expect(units).toHaveLength(500)
    expect(stats.passes).toBeLessThan(5)
    // The CPU needs no second pass.
    if (onGpu) expect((await rig.region({ ...MIDDLE, through: true, timeLimit: 0 })).complete).toBe(false)
  })

  test('what shows through glass is in a region; what a filter refuses covers nothing', async () => {
    const rig = await open()
    const glass = (name, z) => quad(name, z, basic({ transparent: true, opacity: 0.3 }), 9)
    rig.add(
      glass('pane', 2),
      glass('second pane', 1),
      quad('wall', 0, basic(), 9),
      glass('covered pane', -1),
      quad('far wall', -2),
    )
    const names = async (options) => new Set((await rig.region({ ...MIDDLE, ...options })).units.map(label))
    expect(await names()).toEqual(new Set(['pane', 'second pane', 'wall']))
    expect(await names({ filter: ({ name }) => name === 'far wall' })).toEqual(new Set(['far wall']))
  })

  test('a region finds each of 400 cubes that are two pixels wide', async () => {
    const rig = await open()
    const cube = new THREE.BoxGeometry(0.2, 0.2, 0.2)
    rig.add(
      instances('cubes', 400, (i) => [(i % 20) * 0.41 - 4, Math.floor(i / 20) * 0.31 - 3, 0], basic(), cube),
    )
    for (const through of [false, true]) {
      const { units, complete } = await rig.region({ rect: { x: 0, y: 0, width: 96, height: 72 }, through })
      expect([new Set(units.map(label)).size, complete]).toEqual([400, true])
    }
  })

  test('a unit that filterUnit refuses is neither hit nor counted, and covers nothing', async () => {
    const rig = await open()
    rig.add(instances('stack', 4, (i) => [0, 0, -i], basic(), new THREE.PlaneGeometry(9, 9)))
    const filterUnit = ({ instanceId }) => instanceId > 1
    const region = async (through) =>
      (await rig.region({ ...MIDDLE, through, filterUnit })).units.map(label).sort()
    expect(await rig.labels({ depth: 1, filterUnit })).toEqual(['stack:2'])
    expect([await region(false), await region(true)]).toEqual([['stack:2'], ['stack:2', 'stack:3']])
  })
}
