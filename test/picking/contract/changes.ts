// The scene changes between frames, and while a pick is under way.
import * as THREE from 'three'
import { expect, test } from 'vitest'
import { setPickOptions } from 'pickable-scene/core'
import { basic, instances, label, named, quad, range } from '../../support/rig.ts'

const MIDDLE = { rect: { x: 44, y: 32, width: 8, height: 8 } }

/** Each row has its place: only the one at x = 0 lies under the pointer. */
function table(material, count) {
  let rows = range(count).map((x) => ({ x }))
  const mesh = instances('rows', count, (i) => [3 * i, 0, 0], material)
  setPickOptions(mesh, { data: ({ instanceId }) => rows[instanceId] })
  function reverse(inPlace) {
    rows = rows.toReversed()
    const { instanceMatrix } = instances('', count, (i) => [3 * rows[i].x, 0, 0])
    if (inPlace) mesh.instanceMatrix.set(instanceMatrix.array).needsUpdate = true
    else mesh.instanceMatrix = instanceMatrix
  }
  return { mesh, reverse }
}

export function changesContract({ open, materials }) {
  test('what has been added but not yet drawn is not hit where its matrix still says', async () => {
    const rig = await open()
    const there = rig.add(quad('there'))
    const [mounted, cloned] = [named(quad(''), 'mounted', 3, 2, 0), named(there.clone(), 'cloned', -3, 2, 0)]
    const inGroup = named(new THREE.Group(), '', 0, -3, 0).add(quad('nested'))
    rig.scene.add(mounted, cloned, inGroup)
    expect(await rig.labels()).toEqual(['there'])
    expect((await rig.region({ ...MIDDLE, through: true })).units.map(label)).toEqual(['there'])
    rig.render()
    expect([await rig.labels(), await rig.labels({ x: 80, y: 16 })]).toEqual([['there'], ['mounted']])
  })

  test('what has moved since the last frame is hit where it shows', async () => {
    const rig = await open()
    rig.add(quad('moved')).position.x = 50
    expect(await rig.labels()).toEqual(['moved'])
  })

  test.each(
    materials.flatMap(([name, material]) => [
      [name, 'swapped', material, 5],
      [name, 'edited', material, 5],
      [name, 'edited, and many', material, 300],
    ]),
  )(
    'an answer is of one moment where rows of a %s material are %s on the way',
    async (_, how, material, count) => {
      const rig = await open()
      const { mesh, reverse } = table(material(), count)
      rig.add(mesh)
      for (const query of [() => rig.pick(), () => rig.region(MIDDLE), () => rig.pick()]) {
        const pending = query()
        reverse(how !== 'swapped')
        const { hits, units = hits, complete } = await pending
        expect([units.map(({ data }) => data), complete]).toEqual([[{ x: 0 }], true])
      }
    },
  )

  test('a face is that of the moment, where the vertices are edited on the way', async () => {
    const rig = await open()
    const sheet = rig.add(named(new THREE.Mesh(new THREE.PlaneGeometry(6, 6, 6, 6), basic()), 'sheet'))
    const before = (await rig.pick()).hits[0]
    const pending = rig.pick()
    sheet.geometry.translate(1.3, 0, 0)
    const [hit] = (await pending).hits
    const after = (await rig.pick()).hits[0]
    const facts = ({ faceIndex, uv }) => [faceIndex, uv.x.toFixed(4)].join()
    expect([facts(before), facts(after)]).toContain(facts(hit))
  })

  test('rows that only move cost no second pick', async () => {
    const rig = await open()
    const { mesh } = table(basic(), 5)
    setPickOptions(mesh, { data: ({ instanceId }) => ({ row: instanceId }) })
    rig.add(mesh)
    const pending = rig.pick()
    mesh.setMatrixAt(0, new THREE.Matrix4().makeTranslation(0.1, 0, 0))
    mesh.instanceMatrix.needsUpdate = true
    const { hits, stats } = await pending
    expect([hits[0].data, stats.readbacks < 2]).toEqual([{ row: 0 }, true])
  })
}
