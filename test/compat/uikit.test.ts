import { Container, reversePainterSortStable } from '@pmndrs/uikit'
import { expect, onTestFinished, test } from 'vitest'
import { raycastAll } from 'pickable-scene/core'
import { Raycaster, Vector3 } from 'three'
import { createRig, named, quad } from '../support/rig.ts'
import { drawUntil, expectHitWhereDrawn, isDrawnAt } from './coverage.ts'

test('a panel is hit where drawn, and fails no query elsewhere', async () => {
  const rig = createRig()
  rig.renderer.localClippingEnabled = true
  rig.renderer.setTransparentSort(reversePainterSortStable)
  const root = new Container({ sizeX: 5, sizeY: 4, backgroundColor: 'red', borderRadius: 150, padding: 100 })
  root.add(new Container({ flexGrow: 1, backgroundColor: 'blue' }))
  onTestFinished(() => root.dispose())
  rig.add(root, named(quad('', 0, undefined, 1), 'beside', 4, 3, 0))
  await drawUntil(
    () => root.update(16),
    () => isDrawnAt(rig, rig.centre),
  )

  const isIts = ({ object }) => object.name !== 'beside'
  await expectHitWhereDrawn(rig, root, { isIts, step: 3 })
  const { hits } = rig.picker.pickSync(rig.centre)
  expect(hits.map(({ object, instanceId }) => [object.parent, typeof instanceId])).toEqual([
    [root, 'number'],
    [root, 'number'],
  ])
  for (const engine of ['gpu', 'cpu']) expect(rig.labels({ x: 87, y: 6, engine })).toEqual(['beside'])
  expect(rig.labels({ engine: 'cpu' })).toHaveLength(2)
  expect(raycastAll(new Raycaster(new Vector3(4, 3.1, 5), new Vector3(0, 0, -1)), rig.scene)).toHaveLength(1)
})
