import * as THREE from 'three'
import { Line2 } from 'three/addons/lines/Line2.js'
import { LineGeometry } from 'three/addons/lines/LineGeometry.js'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { PickError, raycastAll, raycastAny, raycastNearest, setPickOptions } from '../../src/core.ts'
import { setPart } from '../../src/units/part.ts'
import { expectSameHits } from './sameHits.ts'
import { down, group, names, quad, row } from './shapes.ts'

const { Vector3, Matrix4 } = THREE

afterEach(() => void vi.restoreAllMocks())

/** The names that `raycastAll` hits, once the other two queries are seen to agree. */
function hitNames(root, options = {}, raycaster = down()) {
  const all = names(raycastAll(raycaster, root, options))
  expect(raycastNearest(raycaster, root, options)?.object.name).toBe(all[0])
  expect(raycastAny(raycaster, root, options)).toBe(all.length > 0)
  return all
}

describe('options', () => {
  test('recursive, arrays, layers, near and far', () => {
    const [a, b, c] = [quad('a', 2), quad('b', 1), quad('c', 0)]
    a.add(b)
    expect(hitNames([c, a])).toEqual(['a', 'b', 'c'])
    expect(hitNames([c, a], { recursive: false })).toEqual(['a', 'c'])
    expect(hitNames([c, a], {}, Object.assign(down(), { near: 9, far: 9 }))).toEqual(['b'])
    a.layers.set(1)
    expect(hitNames([c, a])).toEqual(['b', 'c'])
    expect(hitNames([])).toEqual([])
  })

  test('a filter refuses an object but not its children, and may itself cast rays', () => {
    const [a, b] = [quad('a', 1), quad('b')]
    const other = row(3)
    const filter = (object) => raycastAny(down(2.1), other) && object !== a
    expect(hitNames(a.add(b), { filter })).toEqual(['b'])
  })

  test('hidden objects, parents and materials are hit only as hit areas or with includeHidden', () => {
    const [a, b] = [quad('a', 1), quad('b')]
    const hidden = Object.assign(group(a), { visible: false })
    b.material.visible = false
    const root = group(hidden, b)
    expect([hitNames(root), hitNames(a)]).toEqual([[], []])
    expect(hitNames(root, { includeHidden: true })).toEqual(['a', 'b'])
    setPickOptions(a, { hitArea: true })
    expect(hitNames(root)).toEqual(['a'])
    setPickOptions(root, { hitArea: true })
    expect(hitNames(root)).toEqual(['a', 'b'])
  })

  test('the nearest `disabled` wins', () => {
    const [a, b] = [quad('a', 1), quad('b')]
    const root = group(a, b)
    setPickOptions(root, { disabled: true })
    setPickOptions(b, { disabled: false })
    expect(hitNames(root)).toEqual(['b'])
  })

  test('clipping leaves out what planes remove, and only when asked', () => {
    const [a, b] = [quad('a', 1), quad('b')]
    const planes = [new THREE.Plane(new Vector3(-1, 0, 0)), new THREE.Plane(new Vector3(0, 1, 0))]
    a.material.clippingPlanes = planes
    expect(hitNames([a, b])).toEqual(['a', 'b'])
    expect(hitNames([a, b], { clipping: true })).toEqual(['b'])
    a.material.clipIntersection = true
    expect(hitNames([a, b], { clipping: true })).toEqual(['a', 'b'])
    const section = Object.assign(group(b), { isClippingGroup: true, enabled: true, clippingPlanes: planes })
    expect(hitNames([a, section], { clipping: true })).toEqual(['a'])
  })

  test('target is emptied, filled and returned', () => {
    const target = ['old']
    expect(raycastAll(down(), quad('a'), { target })).toBe(target)
    expect(names(target)).toEqual(['a'])
  })

  test.each([
    ['raycaster', () => raycastAll(new THREE.Ray(), quad('a'))],
    ['objects', () => raycastAny(down(), null)],
    ['objects', () => raycastNearest(down(), [quad('a'), undefined])],
    ['filter', () => raycastAll(down(), quad('a'), { filter: 'a' })],
    ['target', () => raycastAll(down(), quad('a'), { target: {} })],
  ])('a bad %s is named', (name, query) => {
    expect(query).toThrow(PickError)
    expect(query).toThrow(`${name} must be`)
  })
})

describe('hits', () => {
  test('are units, with data', () => {
    const mesh = row(3)
    setPickOptions(mesh, { data: (unit) => `tree ${unit.instanceId}` })
    const [first, again, other] = [2.1, 2.2, 4.1].map((x) => raycastNearest(down(x), mesh))
    expect(first).toMatchObject({ instanceId: 1, data: 'tree 1', owner: mesh, key: again.key })
    expect(other.key).not.toBe(first.key)
  })

  test('name the feature, and the point but not the segment', () => {
    const mesh = quad('a')
    mesh.geometry.setAttribute('_feature_id_0', new THREE.Float32BufferAttribute(Array(4).fill(70_000), 1))
    expect(raycastNearest(down(), mesh).featureId).toBe(70_000)
    const geometry = new THREE.BufferGeometry().setFromPoints([0, 1, 2].map((z) => new Vector3(z % 2, 0, z)))
    const keys = (object) => new Set(raycastAll(down(0.5, 0), object).map((hit) => hit.key)).size
    expect([keys(new THREE.Points(geometry)), keys(new THREE.Line(geometry))]).toEqual([3, 1])
  })

  test('under non-uniform and mirrored scale have world distances, and world normals that face the ray', () => {
    const mesh = quad('a', 0, new THREE.PlaneGeometry(2, 2).rotateY(Math.PI / 4))
    mesh.material.side = THREE.DoubleSide
    mesh.scale.set(-1, 3, -4)
    mesh.updateMatrixWorld()
    const raycaster = Object.assign(down(0.5, 0.1), { near: 11.9, far: 12.1 })
    const hit = raycastNearest(raycaster, mesh)
    expect(hit.distance).toBeCloseTo(12, 5)
    expect(hit.worldNormal.distanceTo(new Vector3(4, 0, 1).normalize())).toBeLessThan(1e-6)
  })

  test('at equal distances come in the order of the scene', () => {
    const quads = ['a', 'b', 'c'].map((name, at) =>
      quad(name, 0, new THREE.BoxGeometry(2, 2, at).translate(0, 0, -at / 2)),
    )
    expect(hitNames(group(...quads))).toEqual(['a', 'b', 'c'])
  })

  test('a direction need not be of unit length, and one of no length hits nothing', () => {
    const raycaster = down()
    raycaster.ray.direction.z = -5
    expect(raycastNearest(raycaster, quad('a')).distance).toBe(10)
    raycaster.ray.direction.z = 0
    expect(hitNames(quad('a'), {}, raycaster)).toEqual([])
  })
})

describe('kinds', () => {
  test('a mesh flattened to a plane is hit, and one shrunk to nothing is not', () => {
    const mesh = quad('flat', 1, new THREE.BoxGeometry())
    mesh.scale.z = 0
    mesh.updateMatrixWorld()
    expect(raycastAll(down(), mesh).map((hit) => hit.distance.toFixed(5))).toEqual(['9.00000'])
    mesh.scale.setScalar(0)
    mesh.updateMatrixWorld()
    expect(hitNames(mesh, {}, down(0, 0))).toEqual([])
  })

  test('a two-level LOD gives one hit, on the active level', () => {
    const lod = new THREE.LOD().addLevel(group(quad('fine')), 0).addLevel(quad('coarse'), 20)
    lod.add(quad('sign', -1))
    expect(hitNames(lod)).toEqual(['fine', 'sign'])
    const camera = new THREE.PerspectiveCamera()
    camera.position.z = 30
    camera.updateMatrixWorld()
    expect(hitNames(lod, {}, Object.assign(down(), { camera }))).toEqual(['coarse', 'sign'])
    expect(lod.levels.map((level) => level.object.visible)).toEqual([true, true])
    lod.update(camera)
    expect(hitNames(lod, { includeHidden: true })).toEqual(['coarse', 'sign'])
    expect(hitNames(lod, { recursive: false })).toEqual(['coarse'])
  })

  test('instances and points are hit as they are morphed', () => {
    const geometry = new THREE.PlaneGeometry()
    geometry.morphAttributes.position = [geometry.clone().translate(5, 0, 0).attributes.position]
    const points = Object.assign(new THREE.Points(geometry), { morphTargetInfluences: [1] })
    expect([0, 5].map((x) => raycastAny(down(x, 0), points))).toEqual([false, true])
    const mesh = new THREE.InstancedMesh(geometry, undefined, 2)
    mesh.setMorphAt(0, new THREE.Mesh(geometry))
    mesh.setMorphAt(1, points)
    expect([0.1, 5.1].map((x) => raycastAll(down(x), mesh).map((hit) => hit.instanceId))).toEqual([[0], [1]])
  })

  test('sprites and fat lines are hit given a camera, and passed over without', () => {
    const line = new Line2(new LineGeometry().setPositions([-1, 0.2, 1, 1, 0.2, 1]))
    line.material.resolution.set(100, 100)
    const root = group(new THREE.Sprite(), line)
    expect(raycastAll(down(), root)).toEqual([])
    const camera = new THREE.OrthographicCamera(-1, 1, 1, -1)
    camera.position.z = 10
    camera.updateMatrixWorld()
    const raycaster = Object.assign(down(), { camera })
    const hits = raycastAll(raycaster, root)
    expectSameHits(hits, raycaster.intersectObject(root))
    expect(hits.map((hit) => hit.worldNormal?.z)).toEqual([undefined, 1])
  })

  test('a hidden batch member is hit only with includeHidden, and a disposed batch never', () => {
    const batch = new THREE.BatchedMesh(1, 4, 6, new THREE.MeshBasicMaterial())
    batch.setVisibleAt(batch.addInstance(batch.addGeometry(new THREE.PlaneGeometry())), false)
    expect([false, true].map((includeHidden) => raycastAny(down(), batch, { includeHidden }))).toEqual([
      false,
      true,
    ])
    batch.dispose()
    expect(raycastAny(down(), batch, { includeHidden: true })).toBe(false)
  })

  test('geometry that was freed after upload is refused by name, if the ray comes near it', () => {
    const freed = quad('freed')
    freed.geometry.computeBoundingSphere()
    freed.geometry.attributes.position.array = null
    for (const query of [raycastAll, raycastNearest, raycastAny]) {
      expect(() => query(down(), freed)).toThrow(/Mesh "freed".*on the GPU alone/)
    }
    expect(raycastAll(down(50), freed)).toEqual([])
    expect(raycastNearest(down(), group(freed, quad('above', 5))).object.name).toBe('above')
    expect(hitNames(group(freed), { filter: (object) => object !== freed })).toEqual([])
  })

  test('empty geometry is not hit', () => {
    const empty = [new THREE.Mesh(), new THREE.Points(), new THREE.LineLoop(), new THREE.BatchedMesh(1, 3)]
    expect(hitNames(group(...empty, row(0)))).toEqual([])
  })
})

describe("an object's own raycast", () => {
  function ground(result) {
    const object = Object.assign(new THREE.Group(), { name: 'ground' })
    object.raycast = vi.fn((raycaster, hits) => {
      hits.push({ distance: 12, point: raycaster.ray.at(12, new Vector3()), object, terrain: { biome: 3 } })
      return result
    })
    return object
  }

  test('is asked, keeps its extra fields, and may answer for its children', () => {
    expect(raycastNearest(down(), ground()).terrain).toEqual({ biome: 3 })
    expect(hitNames(ground().add(quad('child')))).toEqual(['child', 'ground'])
    expect(hitNames(ground(false).add(quad('child')))).toEqual(['ground'])
  })

  test('turns a mesh off when it finds nothing, or is null', () => {
    const [a, b] = [quad('a'), quad('b')]
    a.raycast = () => null
    b.raycast = null
    expect(hitNames(group(a, b))).toEqual([])
  })

  test("is told how far `nearest` still looks, and the user's raycaster stays as it was", () => {
    const [first, second, raycaster] = [ground(), ground(), down()]
    const before = JSON.stringify(raycaster)
    raycastNearest(raycaster, [first, second])
    expect(second.raycast.mock.calls[0][0]).toMatchObject({ far: 12, firstHitOnly: true })
    expect(JSON.stringify(raycaster)).toEqual(before)
  })

  test('stands for its parts', () => {
    const [whole, part] = [ground(), quad('part')]
    setPart(part, { whole })
    expect(hitNames(whole.add(part))).toEqual(['ground'])
  })
})

describe('nearest and any stop early', () => {
  const stacks = {
    meshes() {
      const geometry = new THREE.PlaneGeometry(2, 2)
      return group(...Array.from({ length: 1000 }, (_, at) => quad('', (at - 1000) / 100, geometry)))
    },
    instances() {
      const mesh = row(1000)
      for (let at = 0; at < 1000; at++)
        mesh.setMatrixAt(at, new Matrix4().makeTranslation(0, 0, (at - 1000) / 100))
      return mesh
    },
  }

  test.each(Object.keys(stacks))('on 1,000 stacked %s, listed back to front', (kind) => {
    const root = stacks[kind]()
    for (let again = 0; again < 12; again++) expect(raycastAll(down(), root)).toHaveLength(1000)
    const tests = vi.spyOn(THREE.Ray.prototype, 'intersectTriangle')
    expect(raycastNearest(down(), root).distance).toBeCloseTo(10.01)
    expect(tests.mock.calls.length).toBeLessThan(12)
    tests.mockClear()
    expect(raycastAny(down(), root)).toBe(true)
    expect(tests.mock.calls.length).toBeLessThan(3)
  })
})
