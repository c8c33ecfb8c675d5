// What a highlight marks as the scene and its data change, and what it asks of the renderer.
import * as THREE from 'three'
import { expect, test, vi } from 'vitest'
import { setPickOptions } from 'pickable-scene/core'
import { loseContext } from '../support/contextLoss.ts'
import { drawEachUnit } from '../support/picture.ts'
import { basic, box, cloud, createRig, holedTexture, instances } from '../support/rig.ts'
import { named, quad, range, sharedRig, shader } from '../support/rig.ts'
import { addHighlight, differing, drawnPixels, reddish, tinted } from './highlighting.ts'
import { batch, features, row, skinned } from './highlightScenes.ts'

const EVERYWHERE = { x: 0, y: 0, width: 96, height: 72 }

/** The whole world x values, at z = 0, at which the frame is tinted. */
function markedPlaces(rig) {
  const unitsPerPixel = (20 * Math.tan(Math.PI / 9)) / rig.height
  const placeOf = (at) =>
    Math.round(((at % rig.width) + 0.5 - rig.width / 2) * unitsPerPixel + rig.camera.position.x) + 0
  return [...new Set(reddish(rig.frame()).map(placeOf))].sort((a, b) => a - b)
}

/** Each row is drawn at x = its id - 8. */
const TABLES = {
  points(ids) {
    const points = cloud(
      'rows',
      ids.map((id) => [id - 8, 0, 0]),
      new THREE.PointsMaterial({ size: 1 }),
    )
    points.geometry.setAttribute('featureId', new THREE.Float32BufferAttribute(ids, 1))
    return points
  },
  instances(ids) {
    const mesh = instances(
      'rows',
      ids.length,
      (i) => [ids[i] - 8, 0, 0],
      basic(),
      new THREE.PlaneGeometry(0.5, 0.5),
    )
    mesh.geometry.setAttribute('featureId', new THREE.InstancedBufferAttribute(Float32Array.from(ids), 1))
    return Object.assign(mesh, { frustumCulled: false })
  },
}

test.each(['points', 'instances'])(
  'it follows the featureId of %s that are sorted, filtered or replaced',
  (kind) => {
    const rig = sharedRig()
    const object = rig.add(TABLES[kind]([6, 7, 8, 9]))
    const highlight = addHighlight(rig, { of: { object, featureId: 8 } })
    expect(markedPlaces(rig)).toEqual([0])
    highlight.set({ of: rig.picker.pickSync(rig.centre).hits })
    expect(markedPlaces(rig)).toEqual([0])

    const sorted = TABLES[kind]([9, 8, 7, 6])
    for (const name of ['featureId', kind === 'points' ? 'position' : 'instanceMatrix']) {
      const [target, source] = [object, sorted].map((each) => each.geometry.attributes[name] ?? each[name])
      target.copyArray(source.array).needsUpdate = true
    }
    expect(markedPlaces(rig)).toEqual([0])
    for (const [ids, places] of [
      [[8, 9], [0]],
      [[7, 9], []],
      [[5, 6, 7, 9, 10, 8], [0]],
    ]) {
      const { geometry, instanceMatrix, count } = TABLES[kind](ids)
      Object.assign(object, { geometry }, instanceMatrix && { instanceMatrix, count })
      expect(markedPlaces(rig), ids.join()).toEqual(places)
    }
  },
)

test('a featureId that points share marks them all, and one that nothing has marks nothing', () => {
  const rig = sharedRig()
  const object = rig.add(TABLES.points([6, 7, 8, 9]))
  object.geometry.attributes.featureId.copyArray([1, 2, 1, 2]).needsUpdate = true
  const highlight = addHighlight(rig, { of: { object, featureId: 2 } })
  expect(markedPlaces(rig)).toEqual([-1, 1])
  const plain = rig.add(named(quad(''), 'plain', 0, 2, 0))
  for (const of of [
    { object, featureId: 3 },
    { object, index: 4 },
    { object: plain, featureId: 1 },
    { object: null },
  ])
    expect(tinted(rig, highlight, of)).toEqual([])
})

test('it stays on an instanceIdAttribute while the app sorts and culls its instances', () => {
  const rig = sharedRig()
  const mesh = instances('culled', 2, () => [0, 0, 0], basic(), new THREE.PlaneGeometry(0.5, 0.5))
  const ids = new THREE.InstancedBufferAttribute(new Uint32Array(2), 1)
  mesh.geometry.setAttribute('row', ids)
  mesh.frustumCulled = false
  setPickOptions(mesh, { instanceIdAttribute: 'row' })
  const show = (rows) => {
    rows.forEach((id, at) => mesh.setMatrixAt(at, new THREE.Matrix4().makeTranslation(id - 50, 0, 0)))
    ids.copyArray(rows).needsUpdate = mesh.instanceMatrix.needsUpdate = true
    return markedPlaces(rig)
  }
  addHighlight(rig, { of: { object: rig.add(mesh), instanceId: 51 } })
  expect([show([48, 49]), show([50, 51]), show([51, 52]), show([52, 53])]).toEqual([[], [1], [1], []])
})

test('an Object3D marks all beneath it, also what comes later; so does any iterable of them', () => {
  const rig = sharedRig()
  const at = (x) => named(quad('', 0, basic(), 0.5), '', x)
  const [parent, other] = [at(0).add(at(1)), at(-2)]
  rig.add(parent, other)
  const highlight = addHighlight(rig, { of: parent })
  expect(markedPlaces(rig)).toEqual([0, 1])
  parent.add(at(2))
  expect(markedPlaces(rig)).toEqual([0, 1, 2])
  highlight.set({ of: new Set([{ object: parent }, other, null]) })
  expect(markedPlaces(rig)).toEqual([-2, 0])
  highlight.set({ of: [other].values() })
  highlight.set({ opacity: 1 })
  expect(markedPlaces(rig)).toEqual([-2])
})

test('it follows materials that are changed, clipped or swapped, and members that are hidden', () => {
  const rig = createRig()
  rig.renderer.localClippingEnabled = true
  const [left, right, members] = [named(quad(''), 'left', -2, 2), named(quad(''), 'right', 2, 2), batch()]
  const all = rig.add(new THREE.Group().add(left, right, members.translateY(-2)))
  const highlight = addHighlight(rig, { of: all })
  const cutAt = (x) => [new THREE.Plane(new THREE.Vector3(1, 0, 0), -x)]
  for (const change of [
    () => ([left.material.clippingPlanes, right.material.clippingPlanes] = [cutAt(-3), cutAt(2)]),
    () => Object.assign(left.material, { map: holedTexture(), alphaTest: 0.5, needsUpdate: true }),
    () => Object.assign(right.material, { transparent: true, opacity: 0, needsUpdate: true }),
    () => (right.material = basic()),
    () => members.setVisibleAt(1, false),
    () => (left.material.visible = false),
    () => (left.material.visible = true),
  ]) {
    change()
    const frame = rig.frame()
    highlight.set({ opacity: 0 })
    const plain = rig.frame()
    highlight.set({ opacity: 0.5 })
    expect(differing(plain, frame), String(change)).toEqual(
      range(plain.length / 4).filter((at) => plain[4 * at] > 0),
    )
  }
})

test('a hit area that no frame has drawn is marked in the first frame', () => {
  const rig = sharedRig()
  const twin = rig.add(instances('twin', 3, row))
  const expected = drawnPixels(drawEachUnit(rig)[2])
  twin.removeFromParent()
  const object = Object.assign(instances('area', 3, row), { visible: false })
  setPickOptions(object, { hitArea: true })
  expect(tinted(rig, addHighlight(rig), { object: rig.add(object), instanceId: 2 })).toEqual(expected)
})

/** Units of each kind, under a light, in fog. */
function mixedScene(rig) {
  const lit = () => new THREE.MeshLambertMaterial()
  const objects = {
    mesh: box('mesh', 0, lit()),
    many: instances('many', 3, row, lit()),
    moved: instances('moved', 3, row, shader('p.y += 1.0;')),
    points: TABLES.points([7, 8]),
    merged: features(),
    members: batch(),
    skin: skinned(),
  }
  rig.scene.fog = new THREE.Fog('white', 5, 50)
  rig.renderer.toneMapping = THREE.ACESFilmicToneMapping
  rig.add(new THREE.DirectionalLight(), ...Object.values(objects))
  const { mesh, many, moved, points, merged, members, skin } = objects
  const parts = [
    { object: many, instanceId: 1 },
    { object: moved, instanceId: 2 },
    { object: points, index: 1 },
  ]
  const some = [mesh, skin, ...parts, { object: merged, featureId: 70001 }, { object: members, batchId: 0 }]
  return { some, all: Object.values(objects) }
}

test('after prepare(), a first highlight, outline and region compile no program', async () => {
  const rig = createRig()
  const { some, all } = mixedScene(rig)
  await rig.picker.prepare()
  const link = vi.spyOn(rig.renderer.getContext(), 'linkProgram')
  const highlight = addHighlight(rig, { outlineWidth: 2 })
  for (const of of [some, all]) expect(tinted(rig, highlight, of).length).toBeGreaterThan(500)
  for (const through of [false, true]) await rig.picker.pickRegion({ rect: EVERYWHERE, through })
  expect(link).not.toHaveBeenCalled()
})

test('it starts no render, and uploads nothing while nothing changes', () => {
  const rig = createRig()
  const gl = rig.renderer.getContext()
  const { some } = mixedScene(rig)
  const countUploads = () => {
    const spies = ['bufferData', 'bufferSubData', 'texSubImage2D', 'createVertexArray'].map((name) =>
      vi.spyOn(gl, name),
    )
    rig.render()
    const counts = spies.map(({ mock }) => mock.calls.length)
    for (const spy of spies) spy.mockRestore()
    return counts
  }
  const usual = countUploads()
  const highlight = addHighlight(rig, { of: some, outlineWidth: 1 })
  const render = vi.spyOn(rig.renderer, 'render')
  const first = rig.frame()
  expect(render).toHaveBeenCalledOnce()
  expect(differing(first, rig.frame())).toEqual([])
  highlight.set({ of: [...some] })
  expect(countUploads()).toEqual(usual)
})

// Software renderers lack the extension, so this shows only when it is called.
test('where the GPU offers it, flat values come from the first corner for as long as it draws', () => {
  const rig = createRig()
  const gl = rig.renderer.getContext()
  const of = { object: rig.add(instances('many', 3, row)), instanceId: 1 }
  const usual = gl.getParameter(gl.CULL_FACE_MODE)
  let corner = usual
  vi.spyOn(gl, 'getExtension').mockImplementationOnce(() => ({
    FIRST_VERTEX_CONVENTION_WEBGL: 'first',
    PROVOKING_VERTEX_WEBGL: gl.CULL_FACE_MODE,
    provokingVertexWEBGL: (convention) => (corner = convention),
  }))
  const corners = []
  const draw = gl.drawElementsInstanced.bind(gl)
  vi.spyOn(gl, 'drawElementsInstanced').mockImplementation((...parameters) => {
    corners.push(corner)
    draw(...parameters)
  })
  addHighlight(rig, { of, outlineWidth: 1 })
  rig.render()
  expect([...corners, corner]).toEqual([usual, 'first', 'first', 'first', usual])
})

test('nothing that walks the scene meets a copy, and an override material meets no highlight', () => {
  const rig = sharedRig()
  const object = rig.add(instances('many', 3, row))
  const highlight = addHighlight(rig, { outlineWidth: 2 })
  expect(tinted(rig, highlight, { object, instanceId: 1 })).not.toEqual([])
  const withGeometry = []
  rig.scene.clone().traverse((node) => node.geometry && withGeometry.push(node.name))
  expect(withGeometry).toEqual(['many'])
  rig.scene.overrideMaterial = new THREE.MeshNormalMaterial()
  expect(tinted(rig, highlight, object)).toEqual([])
})

test('a shader that does not link for a highlight is left out, with one warning', () => {
  const rig = sharedRig()
  const broken = rig.add(named(quad('', 0, shader('', '\n#ifdef PICK_PASS\nnonsense;\n#endif\n')), 'odd', -2))
  const sound = rig.add(named(quad('', 0, basic(), 0.5), 'sound', 2))
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  addHighlight(rig, { of: [broken, sound] })
  expect([markedPlaces(rig), markedPlaces(rig)]).toEqual([[2], [2]])
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/Mesh "odd" is not highlighted: .*did not link/)]])
})

test('it is drawn again once a lost context is restored', async () => {
  const rig = createRig()
  addHighlight(rig, { of: { object: rig.add(instances('many', 3, row)), instanceId: 1 }, outlineWidth: 2 })
  const before = rig.frame()
  const restore = await loseContext(rig.renderer.getContext())
  await restore()
  expect(reddish(before).length).toBeGreaterThan(100)
  expect(differing(before, rig.frame())).toEqual([])
})
