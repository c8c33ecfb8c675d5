import * as THREE from 'three'
import { expect, onTestFinished, test, vi } from 'vitest'
import { drawables, sceneMaker } from '../spatial/randomScene.ts'
import { expectPicture } from '../support/picture.ts'
import { seeded } from '../support/random.ts'
import { basic, box, createRig, instances, label, named, quad, range } from '../support/rig.ts'

/** Returns a function that gives the number of draw calls since it was last called. */
function countDraws({ renderer }) {
  const names = ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced']
  const spies = names.map((name) => vi.spyOn(renderer.getContext(), name))
  return () => {
    const calls = spies.reduce((sum, spy) => sum + spy.mock.calls.length, 0)
    for (const spy of spies) spy.mockClear()
    return calls
  }
}

/** A hook must be called around its object's own draw, and changes nothing else about a pick. */
function pickApart({ scene, picker }, request) {
  for (const object of drawables(scene)) object.onAfterRender = () => {}
  const result = picker.pickSync(request)
  for (const object of drawables(scene)) delete object.onAfterRender
  return result
}

test('meshes and instances of any solid material take one draw call and one program together', () => {
  const rig = createRig()
  const kinds = ['Basic', 'Lambert', 'Phong', 'Standard', 'Physical', 'Toon', 'Matcap', 'Normal']
  rig.add(
    ...kinds.map((kind, at) => box(kind, -3 * at, new (Reflect.get(THREE, `Mesh${kind}Material`))())),
    instances('row', 2, (i) => [0, 0, -30 - i]),
  )
  const programs = rig.renderer.info.programs.length
  const draws = countDraws(rig)
  expect(rig.labels()).toEqual([...kinds, 'row:0', 'row:1'])
  expect([draws(), rig.renderer.info.programs.length - programs]).toEqual([1, 1])
})

test.each([1, 2, 3])('merged picks equal those drawn object by object through edits, seed %i', (seed) => {
  const random = seeded(seed)
  const maker = sceneMaker(random)
  const rig = createRig({ logarithmicDepthBuffer: seed === 2 })
  const roots = range(8).map(() => maker.scene())
  rig.scene.add(...roots)
  // Other kinds are never merged, and would take most of the time.
  for (const object of drawables(rig.scene)) {
    object.frustumCulled = false
    object.visible = object.type === 'Mesh' && !object.isBatchedMesh && !object.morphTargetInfluences
  }
  const draws = countDraws(rig)
  const totals = { hits: 0, merged: 0, apart: 0 }
  for (let round = 0; round < 3; round++) {
    for (let pick = 0; pick < 25; pick++) {
      const request = { x: 18 + 60 * random(), y: 10 + 52 * random(), depth: 99, radius: pick % 5 ? 0 : 2 }
      const merged = rig.picker.pickSync(request).hits
      totals.merged += draws()
      const apart = pickApart(rig, request).hits
      totals.apart += draws()
      const facts = (hit) => [label(hit), hit.faceIndex, hit.face?.materialIndex, hit.pixelDistance]
      expect(merged.map(facts)).toEqual(apart.map(facts))
      merged.forEach((hit, at) => expect(hit.point.distanceTo(apart[at].point)).toBeLessThan(1e-3))
      totals.hits += merged.length
    }
    for (const root of roots) maker.edit(root)
  }
  expect(totals.hits).toBeGreaterThan(40)
  expect(totals.merged).toBeLessThan(0.8 * totals.apart)
})

test('vertices far from their own origin are picked where rounding draws them', () => {
  const rig = createRig()
  // Here float32 steps by a quarter of a unit, which is over two pixels.
  const far = new THREE.Vector3(3e6, 2e6, 0)
  const mesh = named(new THREE.Mesh(new THREE.PlaneGeometry(4, 4).translate(...far), basic()), 'site')
  rig.camera.position.add(far).add({ x: 0.11, y: 0.07, z: 0 })
  rig.camera.rotation.z = 0.4
  rig.add(mesh)
  const frame = rig.frame()
  const drawn = (x, y) => frame[((rig.height - 1 - y) * rig.width + x) * 4 + 3] > 0
  const row = range(rig.width)
  for (const y of [20, 36, 50]) {
    expect(row.filter((x) => drawn(x, y)).length).toBeGreaterThan(10)
    expect(row.filter((x) => rig.labels({ x: x + 0.5, y: y + 0.5 }).length)).toEqual(
      row.filter((x) => drawn(x, y)),
    )
  }
})

test('what does not fit is drawn by itself', () => {
  const rig = createRig()
  const both = basic({ side: THREE.DoubleSide })
  rig.add(
    ...range(3).map((layer) => instances(`${layer}`, 200, (i) => [0, 0, -layer - i / 200], both)),
    quad('last', -5),
  )
  const draws = countDraws(rig)
  const stacks = range(600).map((at) => `${Math.floor(at / 200)}:${at % 200}`)
  expect(rig.labels({ depth: 700 })).toEqual([...stacks, 'last'])
  expect(draws()).toBe(3)
})

test('instances of a dense geometry wait for its tree, since a scan for each would hold up the page', async () => {
  const rig = createRig()
  rig.add(
    quad('front', 3),
    instances('dense', 8, (i) => [0, 0, -2 * i], basic(), new THREE.PlaneGeometry(40, 40, 64, 64)),
  )
  const draws = countDraws(rig)
  const expected = ['front', ...range(8).map((i) => `dense:${i}`)]
  expect([rig.labels(), draws()]).toEqual([expected, 2])
  await rig.picker.prepare()
  expect([rig.labels(), draws()]).toEqual([expected, 1])
})

test.each([1, 400])('a group that ends in mid-triangle does not draw it, in %i cells', (cells) => {
  const rig = createRig()
  const side = Math.sqrt(cells)
  const geometry = new THREE.PlaneGeometry(4, 4, side, side)
  geometry.addGroup(0, geometry.index.count - 1, 0)
  rig.add(named(new THREE.Mesh(geometry, [basic()]), 'sheet'))
  // The last triangle lies in the bottom right corner.
  const request = { x: 67.5, y: 55.5 }
  expect([rig.labels(request), pickApart(rig, request).hits]).toEqual([[], []])
  geometry.groups[0].count++
  expect(rig.labels(request)).toEqual(['sheet'])
})

test("the renderer's clipping planes cut merged meshes", async () => {
  const rig = createRig()
  rig.renderer.clippingPlanes = [new THREE.Plane(new THREE.Vector3(-1, 0, -1).normalize(), 0.3)]
  rig.add(
    box('cut', 0, basic({ side: THREE.DoubleSide }), 3),
    instances('row', 3, (i) => [2 * i - 2, 1, -2]),
  )
  await expectPicture(rig)
})

test('a chunk that discards in some materials alone is followed', () => {
  const { lights_lambert_fragment: before } = THREE.ShaderChunk
  THREE.ShaderChunk.lights_lambert_fragment = `if (vViewPosition.x > 0.0) discard;\n${before}`
  onTestFinished(() => void (THREE.ShaderChunk.lights_lambert_fragment = before))
  const rig = createRig()
  rig.add(quad('half', 0, new THREE.MeshLambertMaterial()))
  expect([rig.labels({ x: 40 }), rig.labels({ x: 56 })]).toEqual([[], ['half']])
})
