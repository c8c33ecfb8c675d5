import { REVISION } from 'three'
import { expect, test } from 'vitest'
import { cdp } from 'vitest/browser'
import { basic, createRig, instances, quad, shader } from '../support/rig.ts'

// three 0.182 keeps the matrices in its own vertex state, with no pick at all.
test.skipIf(Number(REVISION) <= 182).each([
  ['stock', () => basic({ transparent: true })],
  ['custom', shader],
])('a picker holds nothing of %s instances that were removed and disposed', async (_, create) => {
  const rig = createRig()
  rig.add(quad('kept', -5))
  // The geometry and the material live on, as shared ones do.
  const { geometry, material } = quad('', 0, create())
  async function pickAndDispose() {
    const mesh = rig.add(instances('many', 500, (i) => [i, 0, 0], material, geometry))
    expect(rig.labels()).toContain('many:0')
    await rig.picker.pickRegion({ rect: { x: 0, y: 0, width: 96, height: 72 } })
    mesh.removeFromParent().dispose()
    return new WeakRef(mesh.instanceMatrix.array)
  }
  const matrices = await pickAndDispose()
  rig.render()
  await expect
    .poll(async () => (await cdp().send('HeapProfiler.collectGarbage'), matrices.deref()))
    .toBeUndefined()
})
