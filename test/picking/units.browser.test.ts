import * as THREE from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { expect, test } from 'vitest'
import { expectPicture } from '../support/picture.ts'
import { basic, box, cloud, createRig, instances, named, quad, range, shader } from '../support/rig.ts'

function merged(ids, Type = Float32Array, name = 'featureId', segments = 1) {
  const parts = ids.map((id, i) => {
    const part = new THREE.PlaneGeometry(3, 3, segments, segments).translate(i * 0.1, 0, -i * 0.4)
    return part.setAttribute(
      name,
      new THREE.BufferAttribute(new Type(part.attributes.position.count).fill(id), 1),
    )
  })
  return named(new THREE.Mesh(mergeGeometries(parts), basic()), 'merged')
}

function batched(material = basic()) {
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

test('meshes, instances, members and features, stacked together', () => {
  const rig = createRig()
  const features = merged([70000, 70001, 16000000, 0])
  features.position.z = 0.13
  rig.add(
    box('a', 3),
    quad('b', -2.5),
    instances('many', 6, (i) => [i * 0.3, -0.5, 1.7 - i]),
    batched(),
    features,
  )
  expectPicture(rig, { least: 200 })
})

test.each([
  [Float32Array, 'featureId', 1],
  [Uint32Array, '_feature_id_0', 1],
  [Int32Array, 'featureId', 12],
  [Uint16Array, 'featureId', 12],
])('features in a %o named %s', (Type, name, segments) => {
  const rig = createRig()
  const ids = Type === Uint16Array ? [5, 65535, 0] : [65537, 131073, 1]
  rig.add(merged(ids, Type, name, segments))
  expect(rig.labels()).toEqual(ids.map((id) => `merged:${id}`))
})

test('features that share vertices do not tear their triangles', () => {
  const rig = createRig()
  const mesh = quad('welded')
  mesh.geometry.setAttribute('featureId', new THREE.Float32BufferAttribute([1, 900, 77, 4000], 1))
  rig.add(mesh)
  for (const x of range(12).map((i) => i * 8 + 4))
    expect(rig.labels({ x })).toHaveLength(Math.abs(x - 48) < 15 ? 1 : 0)
})

test('members of a BatchedMesh under a custom shader, and in wireframe', () => {
  const rig = createRig()
  const material = basic()
  material.onBeforeCompile = (program) => {
    program.vertexShader = program.vertexShader.replace(
      '#include <begin_vertex>',
      '#include <begin_vertex>\ntransformed.x += 1.5;',
    )
  }
  const mesh = rig.add(batched(material))
  expectPicture(rig)
  mesh.material = basic({ wireframe: true })
  rig.render()
  expect(new Set(rig.labels({ radius: 30 }))).toEqual(new Set([0, 1, 3, 5, 6].map((id) => `batch:${id}`)))
})

test('several materials, and a mesh crossed twice, are one hit', () => {
  const rig = createRig()
  const sides = range(6).map(() => basic({ side: THREE.DoubleSide }))
  const knot = named(new THREE.Mesh(new THREE.TorusKnotGeometry(1.5, 0.5), sides[0]), 'knot', 0, 0, -4)
  rig.add(box('box', 1, sides), knot).rotation.set(0.4, 0.5, 0)
  expectPicture(rig)
})

test('a material that is invisible hides its groups alone', () => {
  const rig = createRig()
  const sides = range(6).map((i) => basic({ side: THREE.DoubleSide, visible: i !== 4 }))
  rig.add(box('box', 0, sides))
  const [hit] = rig.picker.pickSync(rig.centre).hits
  expect(hit.point.z).toBeCloseTo(-1, 5)
  expect(hit.face.materialIndex).toBe(5)
})

test.each([
  ['stock', basic],
  ['custom', shader],
])('40 stacked instances of a %s material at depth 64', (_, material) => {
  const rig = createRig()
  rig.add(instances('stack', 40, (i) => [0, 0, -((i * 7) % 40) / 4], material()))
  const { stats } = rig.picker.pickSync({ ...rig.centre, depth: 64 })
  expect(rig.labels({ depth: 64 })).toEqual(range(40).map((i) => `stack:${(i * 23) % 40}`))
  expect(stats).toMatchObject({ engine: 'gpu', passes: 1, readbacks: 1 })
})

test('300 coincident points are 300 hits, the one that shows first', () => {
  const rig = createRig()
  rig.add(
    cloud(
      'dots',
      range(300).map(() => [0, 0, 0]),
      new THREE.PointsMaterial({ size: 1 }),
    ),
  )
  expect(rig.labels({ depth: 1024 })).toEqual(range(300).map((i) => `dots:${299 - i}`))
})

test('more units than slots are found by exclusion passes', () => {
  const rig = createRig({ width: 16, height: 16 })
  const material = new THREE.ShaderMaterial({
    vertexShader:
      'void main() { gl_PointSize = 4.0; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }',
  })
  // Ids 16,381 apart share a slot in the first pass.
  const place = (i) => (i % 16381 < 200 ? [0, 0, -i / 1000] : [3, 3, 0])
  rig.add(cloud('dots', range(50000).map(place), material))
  const onRay = range(50000).filter((i) => i % 16381 < 200)
  for (const depth of [1, 10, 300, 1024]) {
    const { hits, complete, stats } = rig.picker.pickSync({ ...rig.centre, depth })
    expect(hits.map((hit) => hit.index)).toEqual(onRay.slice(0, depth))
    expect(complete).toBe(true)
    if (depth <= 10) expect(stats).toMatchObject({ passes: depth === 1 ? 1 : 2, readbacks: 1 })
  }
  const hurried = rig.picker.pickSync({ ...rig.centre, depth: 1024, timeLimit: 0 })
  expect(hurried.complete).toBe(false)
  expect(hurried.hits.length).toBeGreaterThan(200)
  expect(hurried.hits.map((hit) => hit.index)).toEqual(onRay.slice(0, hurried.hits.length))
})

test('instanced geometry with attributes of its own', () => {
  const rig = createRig()
  const geometry = new THREE.InstancedBufferGeometry().copy(new THREE.PlaneGeometry(2, 2))
  geometry.instanceCount = 4
  geometry.setAttribute(
    'shift',
    new THREE.InstancedBufferAttribute(new Float32Array([0, 0, 0, 1, 0, 1, -1, 1, -1, 0, -1, 2, 9, 9, 9]), 3),
  )
  const material = shader('p.xyz += shift; if (only >= 0 && only != gl_InstanceID) p.xyz *= 0.0;', '', {
    head: 'attribute vec3 shift; uniform int only;',
    uniforms: { only: { value: -1 } },
  })
  rig.add(named(new THREE.Mesh(geometry, material), 'own'))
  expectPicture(rig)
})

test('indexed points, draw ranges and instance counts', () => {
  const rig = createRig()
  const dots = cloud(
    'dots',
    range(5).map((i) => [0, 0, -i]),
    new THREE.PointsMaterial({ size: 2 }),
  )
  dots.geometry.setIndex([4, 2, 3, 0]).setDrawRange(1, 2)
  const stack = instances('stack', 5, (i) => [0, 0, -5 - i])
  stack.count = 2
  rig.add(dots, stack)
  expect(rig.labels()).toEqual(['dots:2', 'dots:3', 'stack:0', 'stack:1'])
})

test('two meshes that share a geometry and a material keep their own survivors', () => {
  const rig = createRig()
  const [geometry, material] = [new THREE.SphereGeometry(1.5, 24, 16), basic()]
  rig.add(
    instances('a', 3, (i) => [i - 1, 0, -i], material, geometry),
    instances('b', 3, (i) => [0, i - 1, -i - 3.5], material, geometry),
    named(new THREE.Mesh(geometry, material), 'c', 2, 1, 3),
    named(new THREE.Mesh(geometry, material), 'd', 1, 1, -9),
  )
  expectPicture(rig)
})

test('arrays that were freed after upload', () => {
  const rig = createRig()
  const many = instances('many', 3, (i) => [0, 0, -i - 1])
  const lone = quad('lone')
  for (const object of [many, lone]) object.frustumCulled = false
  rig.add(many, lone)
  many.instanceMatrix.array = null
  for (const attribute of [...Object.values(lone.geometry.attributes), lone.geometry.index])
    attribute.array = null
  expect(rig.labels()).toEqual(['lone', 'many:0', 'many:1', 'many:2'])
})

test('a LOD is hit on its active level alone', () => {
  const rig = createRig()
  rig.add(new THREE.LOD().addLevel(quad('near'), 0).addLevel(quad('far'), 20))
  expect(rig.labels()).toEqual(['near'])
  rig.camera.position.z = 30
  rig.render()
  expect(rig.labels()).toEqual(['far'])
})
