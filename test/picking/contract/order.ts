import * as THREE from 'three'
import { describe, expect, onTestFinished, test } from 'vitest'
import { setPickOptions } from 'pickable-scene/core'
import { basic, box, instances, label, named, quad, range } from '../../support/rig.ts'

/** Names what shows at the centre, takes it away, and looks again. */
async function peel(rig, objects) {
  objects.forEach((object, i) => object.material.color.setRGB((i + 1) / 10, 0, 0, THREE.SRGBColorSpace))
  const names = []
  while (names.length < objects.length) {
    const object = objects[Math.round((await redAtCentre(rig)) / 25.5) - 1]
    object.visible = false
    names.push(object.name)
  }
  for (const object of objects) object.visible = true
  rig.render()
  return names
}

const redAtCentre = async (rig) => (await rig.frame())[(35 * 96 + 48) * 4]

const ordered = (object, renderOrder) => Object.assign(object, { renderOrder })
const slanted = (object) => object.rotateY(0.9).rotateX(0.4)
const overlay = () => basic({ depthTest: false })

const SCENES = {
  'three coplanar quads': () => [quad('a'), quad('b'), quad('c')],
  'coplanar quads with a renderOrder': () => [ordered(quad('a'), 2), quad('b'), ordered(quad('c'), -1)],
  'coplanar quads, one transparent': () => [quad('a', 0, basic({ transparent: true })), quad('b')],
  'coplanar quads with a strict depth test': () =>
    range(3).map((i) => quad(`q${i}`, 0, basic({ depthFunc: THREE.LessDepth }))),
  'a decal with a polygon offset': () =>
    [
      quad('decal', 0, basic({ polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -1 }), 1),
      quad('wall', 0, basic(), 5),
    ].map(slanted),
  'a decal with units alone': () => [
    quad('decal', 0, basic({ polygonOffset: true, polygonOffsetUnits: -4 })),
    quad('wall'),
  ],
  'a handle inside a box': () => [box('box'), box('handle', 0, overlay(), 0.5), quad('wall', -3)],
  'two overlays': () => [
    box('box'),
    ordered(quad('far', -4, overlay()), 2),
    ordered(quad('near', 3, overlay()), 1),
  ],
  'a backdrop with no depth test': () => [
    ordered(quad('backdrop', 5, overlay()), -1),
    box('box'),
    quad('wall', -3),
  ],
  'a gizmo that clears the depth buffer': () => [
    box('box'),
    Object.assign(ordered(box('gizmo', 0, basic(), 0.5), 9), {
      onBeforeRender: (renderer) => renderer.clearDepth(),
    }),
  ],
}

export function orderContract({ open, onGpu }) {
  // Earlier releases of three are refused a reversed depth buffer.
  describe.each(Number(THREE.REVISION) < 187 ? [false] : [false, true])(
    'with reversedDepthBuffer %s',
    (reversedDepthBuffer) => {
      // The CPU runs no hooks.
      const names = Object.keys(SCENES).filter((name) => onGpu || !name.includes('clears the depth'))
      test.each(names)('%s come in the order in which they show', async (name) => {
        const rig = await open(reversedDepthBuffer ? { reversedDepthBuffer } : {})
        const objects = SCENES[name]()
        rig.add(...objects)
        const expected = await peel(rig, objects)
        expect(await rig.labels()).toEqual(expected)
        expect(await rig.labels({ depth: 1 })).toEqual(expected.slice(0, 1))
      })
    },
  )

  test("overlays follow the app's own sort", async () => {
    const rig = await open()
    const objects = range(3).map((i) => quad(`q${i}`, -i, basic({ depthTest: false, transparent: true })))
    rig.renderer.setTransparentSort(
      (a, b) => (a.object.name === 'q1') - (b.object.name === 'q1') || a.z - b.z,
    )
    rig.add(...objects)
    expect([await peel(rig, objects), await rig.labels()]).toEqual(range(2).map(() => ['q1', 'q2', 'q0']))
  })

  test.each([
    [0, -1],
    [-1, 0],
  ])('of two members with no depth test, at %i and %i, the one that shows leads', async (...depths) => {
    const rig = await open()
    const batch = named(new THREE.BatchedMesh(2, 4, 6, overlay()), 'batch')
    const shape = batch.addGeometry(new THREE.PlaneGeometry(3, 3))
    depths.forEach((z, id) => {
      batch.setMatrixAt(batch.addInstance(shape), new THREE.Matrix4().makeTranslation(0, 0, z))
      batch.setColorAt(id, new THREE.Color(id, 0, 0))
    })
    rig.add(batch)
    expect((await rig.labels())[0]).toBe(`batch:${Math.round((await redAtCentre(rig)) / 255)}`)
  })

  test.each([false, true])(
    'of a coplanar instance and mesh with one material, the one that shows leads (mesh first: %s)',
    async (meshFirst) => {
      const rig = await open()
      const material = basic()
      const make = [() => instances('many', 1, () => [0, 0, 0], material), () => quad('mesh', 0, material, 2)]
      rig.scene.add(...(meshFirst ? make.toReversed() : make).map((create) => create()))
      rig.scene.getObjectByName('many').setColorAt(0, new THREE.Color(0, 0, 0))
      const shown = (await redAtCentre(rig)) > 127 ? 'mesh' : 'many:0'
      expect((await rig.labels())[0]).toBe(shown)
    },
  )

  test('a stencil mask hides what it masks away', async () => {
    const rig = await open()
    const stencil = { stencilWrite: true, stencilRef: 1 }
    const mask = quad(
      'mask',
      2,
      basic({ ...stencil, colorWrite: false, depthWrite: false, stencilZPass: THREE.ReplaceStencilOp }),
      2,
    )
    const masked = (name, z, stencilFunc) => quad(name, z, basic({ ...stencil, stencilFunc }), 6)
    rig.add(
      ordered(mask, -1),
      masked('in', 0, THREE.EqualStencilFunc),
      masked('out', 1, THREE.NotEqualStencilFunc),
    )
    expect([await rig.labels(), await rig.labels({ x: 70 })]).toEqual([['in'], ['out']])
    const { units } = await rig.region({ rect: { x: 44, y: 32, width: 8, height: 8 } })
    expect(units.map(label)).toEqual(['in'])
  })

  test('a handle inside glass comes first, and glass before what it covers', async () => {
    const rig = await open()
    rig.add(
      ordered(box('box', -3), -1),
      box('glass', 0, basic({ transparent: true, opacity: 0.3 })),
      box('handle', 0, overlay(), 0.5),
    )
    expect(await rig.labels()).toEqual(['handle', 'glass', 'box'])
  })

  test('what is hidden is not hit, unless it is a hit area', async () => {
    const rig = await open()
    const parent = Object.assign(new THREE.Group().add(quad('child', 3)), { visible: false })
    const unseen = [
      quad('no material', 2, basic({ visible: false })),
      quad('no colour', 1, basic({ colorWrite: false })),
    ]
    const elsewhere = quad('other layer', -1)
    elsewhere.layers.set(3)
    rig.add(
      parent,
      ...unseen,
      elsewhere,
      quad('behind the camera', 11),
      quad('too near', 9.8),
      quad('too far', -600, basic(), 900),
    )
    expect(await rig.labels()).toEqual([])
    setPickOptions(parent.children[0], { hitArea: true })
    expect(await rig.labels()).toEqual(['child'])
    setPickOptions(rig.scene, { hitArea: true })
    onTestFinished(() => setPickOptions(rig.scene, { hitArea: undefined }))
    rig.add(quad('clear', 0, basic({ transparent: true, opacity: 0 })))
    expect(await rig.labels()).toEqual(['child', 'no material', 'no colour', 'clear'])
  })

  test('the nearest option wins, and data may be a function of the unit', async () => {
    const rig = await open()
    const inner = instances('inner', 2, (i) => [0, 0, -i])
    const group = rig.add(new THREE.Group().add(quad('outer', 1), inner))
    setPickOptions(group, { disabled: true, data: 'group' })
    setPickOptions(inner, { disabled: false, data: (unit) => unit.instanceId * 10 })
    expect((await rig.pick()).hits.map((hit) => hit.data)).toEqual([0, 10])
    setPickOptions(group, { disabled: undefined })
    expect((await rig.pick()).hits[0].data).toBe('group')
  })

  test('what a filter refuses is not counted', async () => {
    const rig = await open()
    rig.add(...range(6).map((i) => quad(`q${i}`, -i)))
    expect(await rig.labels({ depth: 2, filter: ({ position }) => position.z < -2 })).toEqual(['q3', 'q4'])
  })

  test('all that share an owner count as one hit, their nearest', async () => {
    const rig = await open()
    const door = new THREE.Group().add(...range(32).map((i) => quad(`plank ${i}`, -i / 10)))
    rig.add(
      door,
      instances('loose', 3, (i) => [0, 0, -1.05 - 3 * i]),
    )
    const groupBy = ({ parent }) => (parent === door ? door : undefined)
    const { hits } = await rig.pick({ depth: 3, groupBy })
    expect(await rig.labels({ depth: 3, groupBy })).toEqual(['plank 0', 'loose:0', 'loose:1'])
    expect(hits[0].owner).toBe(door)
    expect(new Set(hits.map((hit) => hit.key)).size).toBe(3)
  })
}
