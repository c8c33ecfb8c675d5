import * as THREE from 'three'
import { describe, expect, test } from 'vitest'
import { PickFrustum } from '../../src/spatial/PickFrustum.ts'
import {
  touchedInstances,
  touchedMembers,
  touchedPoints,
  touchedTriangles,
  touchesObject,
} from '../../src/spatial/cull.ts'
import { prepareIndexes } from '../../src/scene/prepareIndexes.ts'
import { seeded } from '../support/random.ts'
import { widenBounds, drawables, sceneMaker } from './randomScene.ts'

const { Vector2, Vector3, Matrix4 } = THREE

function beamOf(camera, x, y, half) {
  camera.updateMatrixWorld()
  const viewProjection = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse)
  return new PickFrustum().setFromClip(viewProjection, x - half, x + half, y - half, y + half)
}

/** Looks down -z at the origin, through a frustum a hundredth of a unit wide. */
function thinBeam(x = 0, y = 0) {
  const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -10, 10)
  camera.position.set(x, y, 0)
  return beamOf(camera, 0, 0, 0.005)
}

function expectAscending(numbers) {
  expect([...numbers]).toEqual([...new Set(numbers)].sort((a, b) => a - b))
}

function pointsInside(points, camera, x, y, half) {
  const { index, attributes, drawRange } = points.geometry
  const end = Math.min((index ?? attributes.position).count, drawRange.start + drawRange.count)
  const inside = new Set()
  for (let element = drawRange.start; element < end; element++) {
    const vertex = index ? index.getX(element) : element
    const view = new Vector3()
      .fromBufferAttribute(attributes.position, vertex)
      .applyMatrix4(points.matrixWorld)
    const behind = view.applyMatrix4(camera.matrixWorldInverse).z > 0 && camera.isPerspectiveCamera
    const ndc = view.applyMatrix4(camera.projectionMatrix)
    if (!behind && Math.abs(ndc.x - x) <= half && Math.abs(ndc.y - y) <= half) inside.add(vertex)
  }
  return [...inside]
}

const seeds = Array.from({ length: Number(process.env.SEEDS ?? 6) }, (_, seed) => seed)

test.each(seeds)(
  'culling keeps all that rays within the frustum hit, and little else, seed %i',
  async (seed) => {
    const random = seeded(100 + seed)
    const { scene, edit, vector, between, oneOf } = sceneMaker(random)
    const root = scene()
    const totals = { hit: 0, kept: 0, offered: 0 }
    for (let round = 0; round < 5; round++) {
      if (random() < 0.4) await prepareIndexes(root)
      for (let view = 0; view < 10; view++) {
        const camera = oneOf([
          new THREE.PerspectiveCamera(60, 1.5),
          new THREE.OrthographicCamera(-8, 8, 6, -6, 0, 50),
        ])
        camera.position.copy(vector(10))
        camera.lookAt(vector(2))
        const [x, y, half] = [between(-0.3, 0.3), between(-0.3, 0.3), oneOf([0.001, 0.05])]
        const frustum = beamOf(camera, x, y, half)
        const raycaster = new THREE.Raycaster()
        raycaster.params.Line.threshold = raycaster.params.Points.threshold = 0
        widenBounds(root)
        const hits = [-1, 0, 1].flatMap((corner) => {
          raycaster.setFromCamera(new Vector2(x + corner * half, y - corner * half), camera)
          return raycaster.intersectObject(root)
        })
        for (const object of drawables(root)) {
          const own = hits.filter((hit) => hit.object === object)
          const check = (kept, needed, offered) => {
            if (!kept) return
            expectAscending(kept)
            expect(needed.filter((item) => !kept.includes(item))).toEqual([])
            totals.hit += needed.length
            totals.kept += kept.length
            totals.offered += offered
          }
          const ids = (field) => own.map((hit) => hit[field])
          const { count } = object.geometry.attributes.position
          if (object.isInstancedMesh)
            check(touchedInstances(frustum, object, 0), ids('instanceId'), object.count)
          else if (object.isBatchedMesh) check(touchedMembers(frustum, object, 0), ids('batchId'), 120)
          else if (object.isPoints)
            check(touchedPoints(frustum, object, 0), pointsInside(object, camera, x, y, half), count)
          else if (object.isMesh) {
            if (own.length > 0) expect(touchesObject(frustum, object, 0)).toBe(true)
            check(touchedTriangles(frustum, object, 0), ids('faceIndex'), count / 3)
          }
        }
      }
      edit(root)
    }
    expect(totals.hit).toBeGreaterThan(5)
    expect(totals.kept).toBeLessThan(totals.offered / 10)
  },
)

describe('a frustum', () => {
  const unit = new THREE.Box3(new Vector3(-1, -1, -1), new Vector3(1, 1, 1))
  const at = (x, y, z) => new Matrix4().makeTranslation(x, y, z)

  test('holds nothing behind a perspective eye, but all along an orthographic one', () => {
    const frustum = beamOf(new THREE.PerspectiveCamera(), 0, 0, 0.001)
    expect([-1e6, -5, 0, 5].map((z) => frustum.touchesBox(unit, at(0, 0, z)))).toEqual([
      true,
      true,
      true,
      false,
    ])
    expect([-5, 5].map((z) => frustum.touchesSphere(new Vector3(0, 0, z), 1))).toEqual([true, false])
    expect(thinBeam().touchesBox(unit, at(0, 0, 500))).toBe(true)
  })

  test('tests boxes under singular matrices, and touches no empty box', () => {
    const flat = (x) => at(x, 0, 0).scale(new Vector3(1, 1, 0))
    expect([0.9, 1.1].map((x) => thinBeam().touchesBox(unit, flat(x)))).toEqual([true, false])
    expect(thinBeam().touchesBox(new THREE.Box3(), new Matrix4())).toBe(false)
  })

  test('allows for float32 rounding far from the origin', () => {
    // A float32 at 4,000,000 moves in steps of 0.25.
    expect([1.25, 30].map((gap) => thinBeam(4e6).touchesBox(unit, at(4e6 + gap, 0, 0)))).toEqual([
      true,
      false,
    ])
  })
})

describe('padding', () => {
  test('is in the units of the geometry', () => {
    const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 100)
    for (let at = 0; at < 100; at++)
      mesh.setMatrixAt(at, new Matrix4().makeScale(2, 2, 2).setPosition(at * 10, 0, 0))
    for (let again = 0; again < 20; again++)
      expect([...touchedInstances(thinBeam(52.5), mesh, 0)]).toEqual([])
    expect([...touchedInstances(thinBeam(52.5), mesh, 1)]).toEqual([5])

    const plane = new THREE.Mesh(new THREE.PlaneGeometry(1, 1, 20, 20))
    plane.scale.setScalar(2)
    plane.updateMatrixWorld()
    expect([0.4, 0.6].map((padding) => touchesObject(thinBeam(2), plane, padding))).toEqual([false, true])
    expect([0.4, 0.6].map((padding) => touchedTriangles(thinBeam(2), plane, padding).length > 0)).toEqual([
      false,
      true,
    ])
    expect(touchedTriangles(thinBeam(2), plane, Infinity)).toHaveLength(800)
  })

  test('of points may also be in world units', () => {
    const points = new THREE.Points(new THREE.BufferGeometry().setFromPoints([new Vector3(0.1, 0, 0)]))
    points.scale.setScalar(10)
    points.updateMatrixWorld()
    expect([0.9, 1.1].map((padding) => touchedPoints(thinBeam(), points, 0, padding).length)).toEqual([0, 1])
  })
})

test('NaN and infinite vertices spoil no others, with a tree or without', async () => {
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2, 20, 20))
  const clean = touchedTriangles(thinBeam(0.52, 0.03), mesh, 0)
  mesh.geometry.attributes.position.setXYZ(0, NaN, NaN, NaN).setX(30, Infinity).needsUpdate = true
  for (let pass = 0; pass < 2; pass++) {
    expect(touchesObject(thinBeam(0.52, 0.03), mesh, 0)).toBe(true)
    expect([...touchedTriangles(thinBeam(0.52, 0.03), mesh, 0)]).toEqual(expect.arrayContaining([...clean]))
    await prepareIndexes(mesh)
  }
  expect(clean.length).toBeGreaterThan(0)
})

test('each instance is culled with room for its own morph weights', () => {
  const geometry = new THREE.BoxGeometry()
  geometry.morphAttributes.position = [geometry.clone().translate(5, 0, 0).attributes.position]
  const mesh = new THREE.InstancedMesh(geometry, undefined, 2)
  const pose = new THREE.Mesh(geometry)
  for (const instance of [0, 1]) mesh.setMorphAt(instance, pose)
  expect([...touchedInstances(thinBeam(5), mesh, 0)]).toEqual([])
  pose.morphTargetInfluences[0] = 1
  mesh.setMorphAt(1, pose)
  mesh.morphTexture.needsUpdate = true
  expect([...touchedInstances(thinBeam(5), mesh, 0)]).toContain(1)
})

test('what the CPU cannot read is never culled', () => {
  const geometry = new THREE.PlaneGeometry(1, 1, 20, 20)
  geometry.attributes.position.array = null
  const instanced = new THREE.InstancedMesh(geometry, undefined, 2)
  expect(touchesObject(thinBeam(9), new THREE.Mesh(geometry), 0)).toBe(true)
  expect(touchedTriangles(thinBeam(9), new THREE.Mesh(geometry), 0)).toBeNull()
  expect(touchedPoints(thinBeam(9), new THREE.Points(geometry), 0)).toBeNull()
  expect([...touchedInstances(thinBeam(9), instanced, 0)]).toEqual([0, 1])
})
