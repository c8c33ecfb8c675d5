import * as THREE from 'three'
import { expect, test } from 'vitest'
import { explainPick, pickRay, snap } from 'pickable-scene/core'
import { basic, box, cloud, holedTexture, instances, label, named, quad, range } from '../../support/rig.ts'
import { onScreen } from '../tools/cpuRig.ts'
import { createReference, expectAsReference } from '../tools/snapReference.ts'
import { cameraFor, fillScene, placesNear } from '../tools/snapScenes.ts'

export const holed = () => basic({ map: holedTexture(), alphaTest: 0.5, side: THREE.DoubleSide })
export const rayOf = (origin, direction) =>
  new THREE.Ray(new THREE.Vector3(...origin), new THREE.Vector3(...direction))

const CAMERAS = [
  ['a perspective camera', () => ({ camera: cameraFor(0) })],
  ['an orthographic camera', () => ({ camera: cameraFor(1) })],
  ['reversed depth', () => ({ camera: cameraFor(0), reversedDepthBuffer: true })],
].filter(([name]) => Number(THREE.REVISION) >= 187 || name !== 'reversed depth') as [string, () => object][]

export function toolsContract({ open, backend, onGpu }) {
  const { engine } = backend
  const moved = (shift) => Object.assign(backend.custom({ shift }), { side: THREE.DoubleSide })

  test.runIf(onGpu)('snaps agree with a brute-force search', async () => {
    const rig = await open({ camera: cameraFor(4), width: 240, height: 180 })
    fillScene(rig, 4)
    const reference = createReference(rig)
    const counts = await expectAsReference(rig, reference, placesNear(rig, reference, 4, 6))
    expect(counts.vertex).toBeGreaterThan(2)
  })

  test.runIf(onGpu)('a snap sees alpha, shaders and sprites', async () => {
    const rig = await open({ width: 240, height: 180 })
    const cornerNear = async (point) =>
      (await snap(rig.picker, { ...onScreen(rig, point, 2, 1), radius: 6, to: ['vertex'] }))?.point.toArray()
    const only = (...objects) => (rig.scene.clear(), rig.add(...objects))

    only(quad('leaf', 2, holed(), 4), quad('in hole', 0, basic(), 1), quad('behind', 0, basic(), 3))
    expect(await cornerNear([0.5, 0.5, 0])).toEqual([0.5, 0.5, 0])
    expect(await cornerNear([1.5, 1.5, 0])).toBeUndefined()
    expect(await cornerNear([2, 2, 2])).toEqual([2, 2, 2])
    expect(await cornerNear([-2, -2, 2])).toBeUndefined()

    only(box('own shader', 0, moved(0)))
    expect(await cornerNear([1, 1, 1])).toEqual([1, 1, 1])
    expect(await cornerNear([1, 1, -1])).toBeUndefined()
    only(quad('moved', 0, moved(1)))
    expect(await cornerNear([1.5, 1.5, 0])).toBeUndefined()
    const onMoved = await snap(rig.picker, onScreen(rig, [2.2, 0, 0]))
    expect([onMoved.kind, onMoved.point.x]).toEqual(['surface', expect.closeTo(2.2, 1)])

    only(quad('sheet'), named(new THREE.Sprite(), 'sprite', 1.35, 1.35, 1))
    expect(await cornerNear([1.5, 1.5, 0])).toBeUndefined()
    expect(await cornerNear([-1.5, 1.5, 0])).toEqual([-1.5, 1.5, 0])
  })

  test.each(CAMERAS)('a ray of the camera gives the pick of its pixel, with %s', async (_, options) => {
    const rig = await open(options())
    rig.add(
      quad('leaf', 2, holed(), 4),
      box('box'),
      instances('tiles', 3, (at) => [at - 1, 0, -1 - at]),
      named(new THREE.Sprite(), 'sprite', -1, 1, 3),
    )
    const { camera, width, height } = rig
    const seen = new Set()
    for (const at of range(12)) {
      const [x, y] = [29.5 + (at % 4) * 9, 26.5 + Math.floor(at / 4) * 8]
      const [origin, ahead] = [0.3, 0.6].map((z) =>
        new THREE.Vector3((x / width) * 2 - 1, 1 - (y / height) * 2, z).unproject(camera),
      )
      const { hits: wanted } = await rig.pick({ x, y })
      const ray = new THREE.Ray(origin, ahead.sub(origin).normalize())
      if (camera.reversedDepth) ray.direction.negate()
      // Back to the camera's own plane.
      ray.recast(camera.position.clone().sub(origin).dot(ray.direction))
      const { hits } = await pickRay(rig.picker, { ray, engine })
      expect(hits.map(label)).toEqual(wanted.map(label))
      hits.forEach((hit, place) => {
        seen.add(hit.object)
        expect(hit.faceIndex).toBe(wanted[place].faceIndex)
        expect(hit.distance).toBeCloseTo(wanted[place].distance, 3)
        expect(hit.point.distanceTo(wanted[place].point)).toBeLessThan(1e-3)
      })
    }
    expect(seen.size).toBe(4)
  })

  test.each(CAMERAS)('rays from anywhere agree with the Raycaster, with %s', async (_, options) => {
    const rig = await open(options())
    const objects = [box('in view'), named(box(''), 'behind', 3, 4, 20), named(box(''), 'beyond', 0, 0, -70)]
    rig.add(...objects)
    for (const [{ position }, from] of objects.flatMap((object) => [
      [object, [5, 1, -4]],
      [object, [0.1, 6, 0.2]],
    ])) {
      const ray = rayOf(
        position
          .clone()
          .add(new THREE.Vector3(...from))
          .toArray(),
        [0.2 - from[0], 0.1 - from[1], -from[2]],
      )
      const [hit] = (await pickRay(rig.picker, { ray, engine, depth: 1 })).hits
      const [wanted] = new THREE.Raycaster(ray.origin, ray.direction.normalize()).intersectObjects(objects)
      expect([hit.object.name, hit.faceIndex, hit.camera === rig.camera]).toEqual([
        wanted.object.name,
        wanted.faceIndex,
        true,
      ])
      expect(hit.point.distanceTo(wanted.point)).toBeLessThan(1e-6)
      expect(hit.distance).toBeCloseTo(wanted.distance, 6)
    }
  })

  test.runIf(onGpu)('a ray behind the camera sees alpha and shaders, from near to far', async () => {
    const rig = await open()
    rig.add(
      quad('leaf', 20, holed(), 4),
      quad('moved', 22, moved(2)),
      quad('faces away', 30),
      box('distant', 5000, basic(), 10),
    )
    const along = async (x, options = {}) =>
      (await pickRay(rig.picker, { ray: rayOf([x, 0.1, 15], [0, 0, 2]), ...options })).hits.map(
        (hit) => `${label(hit)} ${+hit.distance.toFixed(2)}`,
      )
    expect(await along(0.1)).toEqual(['distant 4980'])
    expect(await along(1.2)).toEqual(['leaf 5', 'moved 7', 'distant 4980'])
    expect(await along(1.2, { near: 5.1, far: 100 })).toEqual(['moved 7'])
    expect(await along(1.2, { depth: 1, filter: ({ name }) => name !== 'leaf' })).toEqual(['moved 7'])
    await expect(pickRay(rig.picker, { ray: rayOf([0, 0, 0], [0, 0, 0]) })).rejects.toThrow(
      'ray.direction must be',
    )
    await expect(along(0, { near: 2, far: 1 })).rejects.toThrow('far must be')
  })

  test("the camera's near and far planes do not cut a ray", async () => {
    const rig = await open()
    rig.add(quad('too near', 9.8), quad('in view'), quad('too far', -900, basic(), 50))
    const { hits } = await pickRay(rig.picker, { ray: rayOf([0, 0, 10], [0.001, 0.002, -1]), engine })
    expect(hits.map(label)).toEqual(['too near', 'in view', 'too far'])
  })

  test.each([0, 20])('sprites and levels of detail at z = %i are those of the camera', async (z) => {
    const rig = await open()
    const sprite = (name, x, sizeAttenuation) =>
      named(new THREE.Sprite(new THREE.SpriteMaterial({ sizeAttenuation })), name, x, 0, z)
    const fixed = sprite('fixed', -8, false)
    fixed.scale.setScalar(0.2)
    rig.add(
      sprite('sprite', -4, true),
      fixed,
      named(new THREE.LOD(), 'lod', 8, 0, z).addLevel(box('fine'), 0).addLevel(box('coarse'), 6),
    )
    // It slants, and starts close by.
    const past = async (x, y) =>
      (await pickRay(rig.picker, { ray: rayOf([x - 1, y, z + 2], [1, 0, -2]), engine })).hits.map(
        (hit) => `${label(hit)} ${hit.distance.toFixed(1)}`,
      )
    expect([await past(-4, 0.45), await past(-4, 0.55)]).toEqual([['sprite 2.2'], []])
    expect([await past(-8, 0.9), await past(-8, 1.1)]).toEqual([['fixed 2.2'], []])
    const fromBehind = await pickRay(rig.picker, { ray: rayOf([-4, 0.1, z - 3], [0, 0, 1]), engine })
    expect(fromBehind.hits.map(label)).toEqual(['sprite'])
    expect(await past(8, 0)).toEqual(['coarse 1.1'])
  })

  test.runIf(onGpu)('explainPick sees a hole', async () => {
    const rig = await open()
    const object = rig.add(quad('leaf', 0, holed()))
    const message = expect.stringMatching(/"leaf".*texture's alpha.*Pick where it shows/)
    expect(await explainPick(rig.picker, { ...rig.centre, object })).toEqual({
      hit: false,
      reason: 'transparent',
      message,
    })
  })

  test.runIf(onGpu)('`inside` goes by where a shader draws', async () => {
    const rig = await open()
    rig.add(
      named(quad('', 0, moved(1), 2), 'moved in', -1.5),
      named(quad('', 0, moved(1), 2), 'moved out', 0.5),
    )
    const { units } = await rig.region({
      rect: { x: 28, y: 16, width: 40, height: 40 },
      inside: true,
      through: true,
    })
    expect(units.map(label)).toEqual(['moved in'])
  })

  test('filterUnit leaves out one unit, which then covers nothing', async () => {
    const rig = await open()
    rig.add(instances('tiles', 3, (at) => [0, 0, -at]))
    const filterUnit = ({ instanceId }) => instanceId !== 0
    expect(await rig.labels({ filterUnit, depth: 1 })).toEqual(['tiles:1'])
    const { units } = await rig.region({ filterUnit, rect: { ...rig.centre, width: 3, height: 3 } })
    expect(units.map(label)).toEqual(['tiles:1'])
    const { hits } = await pickRay(rig.picker, { filterUnit, engine, ray: rayOf([0.3, 0.2, 4], [0, 0, -1]) })
    expect(hits.map(label)).toEqual(['tiles:1', 'tiles:2'])
  })

  test.each([
    ['Line', THREE.Line, [0, 1, 2, undefined]],
    ['LineSegments', THREE.LineSegments, [0, undefined, 1, undefined]],
  ])('a hit on a %s gives its segment', async (_, Kind, wanted) => {
    const rig = await open()
    rig.add(
      new Kind(
        cloud(
          '',
          [
            [-2, -2, 0],
            [2, -2, 0],
            [2, 2, 0],
            [-2, 2, 0],
          ],
          basic(),
        ).geometry,
      ),
    )
    const segments = []
    for (const side of [
      [0, -2, 0],
      [2, 0, 0],
      [0, 2, 0],
      [-2, 0, 0],
    ])
      segments.push((await rig.pick({ ...onScreen(rig, side), radius: 2 })).hits[0]?.faceIndex)
    expect(segments).toEqual(wanted)
  })
}
