import * as THREE from 'three'
import { describe, expect, test } from 'vitest'
import { setPickOptions } from 'pickable-scene/core'
import { basic, box, createRig, instances, quad, range, shader } from '../support/rig.ts'

/** Names what shows at the centre, takes it away, and looks again. */
function peel(rig, objects) {
  objects.forEach((object, i) => object.material.color.setRGB((i + 1) / 10, 0, 0, THREE.SRGBColorSpace))
  const names = objects.map(() => {
    const red = rig.frame()[(35 * 96 + 48) * 4]
    const object = objects[Math.round(red / 25.5) - 1]
    object.visible = false
    return object.name
  })
  for (const object of objects) object.visible = true
  rig.render()
  return names
}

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

describe.each([false, true])('with reversedDepthBuffer %s', (reversedDepthBuffer) => {
  test.each(Object.keys(SCENES))('%s come in the order in which they show', (name) => {
    const rig = createRig({ reversedDepthBuffer })
    const objects = SCENES[name]()
    rig.add(...objects)
    const expected = peel(rig, objects)
    expect(rig.labels()).toEqual(expected)
    expect(rig.labels({ depth: 1 })).toEqual(expected.slice(0, 1))
  })
})

test('a handle inside glass comes first, and glass before what it covers', () => {
  const rig = createRig()
  rig.add(
    box('box', -3),
    box('glass', 0, basic({ transparent: true, opacity: 0.3 })),
    box('handle', 0, overlay(), 0.5),
  )
  expect(rig.labels()).toEqual(['handle', 'glass', 'box'])
})

describe.each(['gpu', 'cpu'])('on the %s', (engine) => {
  test('what is hidden is not hit, unless it is a hit area', () => {
    const rig = createRig()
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
    expect(rig.labels({ engine })).toEqual([])
    setPickOptions(parent.children[0], { hitArea: true })
    expect(rig.labels({ engine })).toEqual(['child'])
    setPickOptions(rig.scene, { hitArea: true })
    rig.add(quad('clear', 0, basic({ transparent: true, opacity: 0 })))
    expect(rig.labels({ engine })).toEqual(['child', 'no material', 'no colour', 'clear'])
  })

  test('the nearest option wins, and data may be a function of the unit', () => {
    const rig = createRig()
    const inner = instances('inner', 2, (i) => [0, 0, -i])
    const group = rig.add(new THREE.Group().add(quad('outer', 1), inner))
    setPickOptions(group, { disabled: true, data: 'group' })
    setPickOptions(inner, { disabled: false, data: (unit) => unit.instanceId * 10 })
    expect(rig.picker.pickSync({ ...rig.centre, engine }).hits.map((hit) => hit.data)).toEqual([0, 10])
    setPickOptions(group, { disabled: undefined })
    expect(rig.picker.pickSync({ ...rig.centre, engine }).hits[0].data).toBe('group')
  })

  test('what a filter refuses is not counted', () => {
    const rig = createRig()
    rig.add(...range(6).map((i) => quad(`q${i}`, -i)))
    expect(rig.labels({ engine, depth: 2, filter: ({ position }) => position.z < -2 })).toEqual(['q3', 'q4'])
  })

  test('all that share an owner count as one hit, their nearest', () => {
    const rig = createRig()
    const door = new THREE.Group().add(...range(32).map((i) => quad(`plank ${i}`, -i / 10)))
    rig.add(
      door,
      instances('loose', 3, (i) => [0, 0, -1.05 - 3 * i]),
    )
    const groupBy = ({ parent }) => (parent === door ? door : undefined)
    const { hits } = rig.picker.pickSync({ ...rig.centre, engine, depth: 3, groupBy })
    expect(rig.labels({ engine, depth: 3, groupBy })).toEqual(['plank 0', 'loose:0', 'loose:1'])
    expect(hits[0].owner).toBe(door)
    expect(new Set(hits.map((hit) => hit.key)).size).toBe(3)
  })
})

test("an object's own raycast does not matter to the GPU", () => {
  const rig = createRig()
  rig.add(Object.assign(quad('silent'), { raycast: () => {} }))
  expect(rig.labels()).toEqual(['silent'])
})

test('what three culls by a sphere that is off screen is not drawn, so it is not hit', () => {
  const rig = createRig()
  const mesh = quad('moved', 0, shader('p.x -= 50.0;'))
  mesh.position.x = 50
  rig.add(mesh)
  expect(rig.labels()).toEqual([])
  mesh.frustumCulled = false
  expect(rig.labels()).toEqual(['moved'])
})
