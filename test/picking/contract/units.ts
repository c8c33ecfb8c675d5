import * as THREE from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { expect, test } from 'vitest'
import { expectPicture } from '../../support/picture.ts'
import { basic, box, cloud, instances, named, onCentre, quad, range } from '../../support/rig.ts'

export function merged(ids, Type = Float32Array, name = 'featureId', segments = 1) {
  const parts = ids.map((id, i) => {
    const part = new THREE.PlaneGeometry(3, 3, segments, segments).translate(i * 0.1, 0, -i * 0.4)
    return part.setAttribute(
      name,
      new THREE.BufferAttribute(new Type(part.attributes.position.count).fill(id), 1),
    )
  })
  return named(new THREE.Mesh(mergeGeometries(parts), basic()), 'merged')
}

export function batched(material = basic()) {
  const mesh = named(new THREE.BatchedMesh(8, 500, 2000, material), 'batch')
  const shapes = [new THREE.BoxGeometry(2, 2, 0.3), new THREE.SphereGeometry(1, 10, 8)].map((shape) =>
    mesh.addGeometry(shape),
  )
  for (const i of range(7)) {
    mesh.setMatrixAt(
      mesh.addInstance(shapes[i % 2]),
      new THREE.Matrix4().makeTranslation(0.3 * i - 1, 0.1 * i, ((i * 3) % 7) - 4),
    )
  }
  mesh.setVisibleAt(2, false)
  mesh.deleteInstance(4)
  mesh.userData.members = [0, 1, 2, 3, 5, 6]
  return mesh
}

export function unitsContract({ open, materials, onGpu }) {
  test('meshes, instances, members and features, stacked together', async () => {
    const rig = await open()
    const features = merged([70000, 70001, 16000000, 0])
    features.position.z = 0.13
    rig.add(
      box('a', 3),
      quad('b', -2.5),
      instances('many', 6, (i) => [i * 0.3, -0.5, 1.7 - i]),
      batched(),
      features,
    )
    await expectPicture(rig, { least: 200 })
  })

  test.each([
    [Float32Array, 'featureId', 1],
    [Uint32Array, '_feature_id_0', 1],
    [Int32Array, 'featureId', 12],
    [Uint16Array, 'featureId', 12],
  ])('features in a %o named %s', async (Type, name, segments) => {
    const rig = await open()
    const ids = Type === Uint16Array ? [5, 65535, 0] : [65537, 131073, 1]
    rig.add(merged(ids, Type, name, segments))
    expect(await rig.labels()).toEqual(ids.map((id) => `merged:${id}`))
  })

  test('features that share vertices do not tear their triangles', async () => {
    const rig = await open()
    const mesh = quad('welded')
    mesh.geometry.setAttribute('featureId', new THREE.Float32BufferAttribute([1, 900, 77, 4000], 1))
    rig.add(mesh)
    for (const x of range(12).map((i) => i * 8 + 4))
      expect(await rig.labels({ x })).toHaveLength(Math.abs(x - 48) < 15 ? 1 : 0)
  })

  test('several materials, and a mesh crossed twice, are one hit', async () => {
    const rig = await open()
    const sides = range(6).map(() => basic({ side: THREE.DoubleSide }))
    const knot = named(new THREE.Mesh(new THREE.TorusKnotGeometry(1.5, 0.5), sides[0]), 'knot', 0, 0, -4)
    rig.add(box('box', 1, sides), knot).rotation.set(0.4, 0.5, 0)
    await expectPicture(rig)
  })

  test('a material that is invisible hides its groups alone', async () => {
    const rig = await open()
    const sides = range(6).map((i) => basic({ side: THREE.DoubleSide, visible: i !== 4 }))
    rig.add(box('box', 0, sides))
    const [hit] = (await rig.pick()).hits
    expect(hit.point.z).toBeCloseTo(-1, 5)
    expect(hit.face.materialIndex).toBe(5)
  })

  test.each(materials)('40 stacked instances of a %s material at depth 64', async (_, material) => {
    const rig = await open()
    rig.add(instances('stack', 40, (i) => [0, 0, -((i * 7) % 40) / 4], material()))
    const { stats } = await rig.pick({ depth: 64 })
    expect(await rig.labels({ depth: 64 })).toEqual(range(40).map((i) => `stack:${(i * 23) % 40}`))
    if (onGpu) expect(stats).toMatchObject({ engine: 'gpu', passes: 1, readbacks: 1 })
  })

  test('300 coincident points are 300 hits, the one that shows first', async () => {
    const rig = await open()
    rig.add(
      cloud(
        'dots',
        range(300).map(() => onCentre(0)),
        new THREE.PointsMaterial({ size: 1 }),
      ),
    )
    expect(await rig.labels({ depth: 1024 })).toEqual(range(300).map((i) => `dots:${299 - i}`))
  })

  test('indexed points, draw ranges and instance counts', async () => {
    const rig = await open()
    const dots = cloud(
      'dots',
      range(5).map((i) => onCentre(-i)),
      new THREE.PointsMaterial({ size: 2 }),
    )
    dots.geometry.setIndex([4, 2, 3, 0]).setDrawRange(1, 2)
    const stack = instances('stack', 5, (i) => [0, 0, -5 - i])
    stack.count = 2
    rig.add(dots, stack)
    expect(await rig.labels()).toEqual(['dots:2', 'dots:3', 'stack:0', 'stack:1'])
  })

  test('two meshes that share a geometry and a material keep their own survivors', async () => {
    const rig = await open()
    const [geometry, material] = [new THREE.SphereGeometry(1.5, 24, 16), basic()]
    rig.add(
      instances('a', 3, (i) => [i - 1, 0, -i], material, geometry),
      instances('b', 3, (i) => [0, i - 1, -i - 3.5], material, geometry),
      named(new THREE.Mesh(geometry, material), 'c', 2, 1, 3),
      named(new THREE.Mesh(geometry, material), 'd', 1, 1, -9),
    )
    await expectPicture(rig)
  })

  test('a LOD is hit on its active level alone', async () => {
    const rig = await open()
    rig.add(new THREE.LOD().addLevel(quad('near'), 0).addLevel(quad('far'), 20))
    expect(await rig.labels()).toEqual(['near'])
    rig.camera.position.z = 30
    rig.render()
    expect(await rig.labels()).toEqual(['far'])
  })

  test('a LOD that the app drives is hit on every level that shows', async () => {
    const rig = await open()
    const lod = new THREE.LOD()
      .addLevel(quad('near'), 0)
      .addLevel(quad('far', -1), 20)
      .addLevel(quad('off', -2), 40)
    lod.autoUpdate = lod.levels[2].object.visible = false
    rig.add(lod)
    expect(await rig.labels()).toEqual(['near', 'far'])
  })

  test('a mirrored instance or member is hit on the face that is drawn', async () => {
    const rig = await open()
    const mirror = (x) => new THREE.Matrix4().makeScale(-1, 1, 1).setPosition(x, 0, 0)
    const many = instances('many', 1, () => [0, 0, 0], basic(), new THREE.BoxGeometry(2, 2, 2))
    many.setMatrixAt(0, mirror(-2))
    const batch = named(new THREE.BatchedMesh(1, 24, 36, basic()), 'batch')
    batch.userData.members = [batch.addInstance(batch.addGeometry(new THREE.BoxGeometry(2, 2, 2)))]
    batch.setMatrixAt(0, mirror(2))
    rig.add(many, batch)
    await expectPicture(rig)
    for (const x of [30, 66]) expect((await rig.pick({ x })).hits[0].point.z).toBeCloseTo(-1, 4)
  })

  test("an object's own raycast does not matter, and nor does a class that lacks three's methods", async () => {
    const rig = await open()
    const { instanceMatrix } = instances('', 2, (i) => [2 * i - 2, 0, -1])
    const lookAlike = Object.assign(named(quad(''), 'alike', 6), {
      isInstancedMesh: true,
      instanceColor: null,
      morphTexture: null,
    })
    Object.assign(lookAlike, { instanceMatrix, count: 2, frustumCulled: false }).position.x = 2
    rig.add(Object.assign(quad('silent'), { raycast: () => {} }), lookAlike)
    expect(await rig.labels()).toEqual(['silent', 'alike:0'])
  })
}
