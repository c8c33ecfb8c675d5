// A highlight must tint the pixels that its unit draws, covered or not, and no others.
import * as THREE from 'three'
import { expect, test } from 'vitest'
import { drawEachUnit } from '../support/picture.ts'
import { basic, box, cloud, createRig, holedTexture, instances, ifReversible } from '../support/rig.ts'
import { label, named, quad, range, sharedRig, shader } from '../support/rig.ts'
import { addHighlight, drawnPixels, tinted } from './highlighting.ts'
import { batch, fatLine, features, row, skinned } from './highlightScenes.ts'

const EVERYWHERE = { rect: { x: 0, y: 0, width: 96, height: 72 }, through: true }

test.each([
  ['a mesh', () => box('box'), 1],
  ['instances', () => instances('many', 3, row), 3],
  ['members of a batch', batch, 3],
  ['features', features, 3],
  ['points', () => cloud('dots', range(3).map(row), new THREE.PointsMaterial({ size: 3 })), 3],
  [
    'a sprite with holes',
    () =>
      named(
        new THREE.Sprite(new THREE.SpriteMaterial({ map: holedTexture(), alphaTest: 0.5 })),
        'sprite',
        0,
        0,
        4,
      ),
    1,
  ],
  ['a skinned mesh', skinned, 1],
  ['a fat line', fatLine, 1],
  [
    'instances that a shader moves and cuts',
    () =>
      instances(
        'moved',
        3,
        row,
        shader('p.y -= float(gl_InstanceID);', 'if (vUv.x > vUv.y + 0.03) discard;'),
      ),
    3,
  ],
  [
    'a clipped mesh',
    () => box('cut', 0, basic({ clippingPlanes: [new THREE.Plane(new THREE.Vector3(1, 0, 0), 0.2)] })),
    1,
  ],
])('%s: each unit is tinted where it is drawn', async (_, make, count) => {
  const rig = createRig()
  rig.renderer.localClippingEnabled = true
  const subject = rig.add(make(), named(quad('', 0, basic({ color: 'blue' }), 1), 'cover', 0, 0, 5))
  const pictures = drawEachUnit(rig)
  const highlighter = addHighlight(rig)
  const units = (await rig.picker.pickRegion(EVERYWHERE)).units.filter(({ object }) => object === subject)
  expect(units).toHaveLength(count)
  const pixelsOf = (unit) => drawnPixels(pictures.find((picture) => picture.label === label(unit)))
  for (const unit of units) expect(tinted(rig, highlighter, [unit]), label(unit)).toEqual(pixelsOf(unit))
  expect(new Set(tinted(rig, highlighter, units))).toEqual(new Set(units.flatMap(pixelsOf)))
})

test('it follows a moving instance, and lets go of what is hidden or removed', () => {
  const rig = sharedRig()
  const mesh = rig.add(instances('many', 3, row))
  const highlighter = addHighlight(rig)
  const units = [{ object: mesh, instanceId: 1 }]
  tinted(rig, highlighter, units)
  mesh.setMatrixAt(1, new THREE.Matrix4().makeTranslation(0, -2, 0))
  mesh.instanceMatrix.needsUpdate = true
  const marked = rig.frame()
  highlighter.set({ of: null })
  const red = range(marked.length / 4).filter((at) => marked[4 * at] > marked[4 * at + 1])
  expect(red).toEqual(drawnPixels(drawEachUnit(rig)[1]))
  mesh.visible = false
  expect(tinted(rig, highlighter, units)).toEqual([])
  mesh.removeFromParent().visible = true
  expect(tinted(rig, highlighter, units)).toEqual([])
})

test.each([{}, ...ifReversible({ reversedDepthBuffer: true }), { logarithmicDepthBuffer: true }])(
  'a covered part is tinted more faintly than the rest, which is even, with %o',
  (parameters) => {
    const rig = createRig(parameters)
    const white = rig.add(quad('slanted', 0, basic(), 5).rotateY(1), quad('cover', 4, basic(), 1))
    addHighlight(rig, { of: { object: white } })
    const frame = rig.frame()
    const green = (x, y) => frame[4 * (y * rig.width + x) + 1]
    expect(green(48, 36)).toBeCloseTo(255 * 0.75, -0.5)
    for (const x of range(16)) expect(green(40 + x, 50)).toBeCloseTo(255 * 0.75 * 0.5, -0.5)
  },
)

test('a grouped hit marks its whole owner', () => {
  const rig = sharedRig()
  const door = rig.add(new THREE.Group().add(quad('leaf', 0, basic(), 1), named(quad(''), 'frame', 3, 0, 0)))
  const expected = new Set(drawEachUnit(rig).flatMap(drawnPixels))
  const { hits } = rig.picker.pickSync({ ...rig.centre, groupBy: () => door })
  expect(new Set(tinted(rig, addHighlight(rig), hits))).toEqual(expected)
})

test('it is never picked, changes no material, and frees what it made', () => {
  const rig = createRig()
  const mesh = rig.add(instances('many', 3, row))
  const { info } = rig.renderer
  const state = () => [JSON.stringify(mesh), mesh.material.version, { ...info.memory }, info.programs.length]
  const before = state()
  const highlighter = addHighlight(rig)
  expect(tinted(rig, highlighter, [{ object: mesh }]).length).toBeGreaterThan(100)
  expect(rig.labels()).toEqual(['many:1'])
  highlighter.dispose()
  rig.picker.dispose()
  expect(state()).toEqual(before)
})
