import { SparkRenderer, SplatMesh } from '@sparkjsdev/spark'
import * as THREE from 'three'
import { expect, onTestFinished, test } from 'vitest'
import { createRig, label } from '../support/rig.ts'
import { drawUntil, expectHitWhereDrawn, isDrawnAt } from './coverage.ts'

test('splats are hit where drawn, as one unit, and a pick starts no update of theirs', async () => {
  const rig = createRig()
  const spark = Object.assign(new SparkRenderer({ renderer: rig.renderer }), { name: 'spark' })
  const splats = new SplatMesh({
    constructSplats(packed) {
      for (const [x, z] of [
        [0, 0],
        [0.5, -2],
        [3, 0],
      ])
        packed.pushSplat(
          new THREE.Vector3(x, 0, z),
          new THREE.Vector3().setScalar(0.5),
          new THREE.Quaternion(),
          1,
          new THREE.Color('white'),
        )
    },
  })
  onTestFinished(() => [splats, spark].forEach((object) => object.dispose()))
  await splats.initialized
  rig.add(spark, splats)
  await drawUntil(rig.render, () => isDrawnAt(rig, rig.centre) && !spark.sorting)

  await expectHitWhereDrawn(rig, spark)
  const { hits } = rig.picker.pickSync(rig.centre)
  expect([hits.map(label), Math.round(hits[0].point.z) + 0]).toEqual([['spark'], 0])

  // An update within a pick could not draw its splats, and would leave them out of the next frames.
  splats.position.x = -3
  rig.scene.updateMatrixWorld()
  rig.renderer.render(new THREE.Scene(), rig.camera)
  rig.labels()
  await drawUntil(rig.render, () => isDrawnAt(rig, { x: 18, y: 36 }) && !isDrawnAt(rig, { x: 78, y: 36 }))
})
