// Where WebGPURenderer draws otherwise than WebGLRenderer, the CPU engine follows it.
import * as THREE from 'three/webgpu'
import { describe, expect, test } from 'vitest'
import { suiteFor } from '../picking/contract/suite.ts'
import { cloud, label, named, onCentre, quad } from '../support/rig.ts'
import { BACKENDS } from './backends.ts'

describe.each(BACKENDS)('on $name', (backend) => {
  const { open } = suiteFor(backend)

  /** What the GPU hits, and then the CPU, so many pixels right of the centre. */
  async function onBoth(rig, across = 0, options = {}) {
    const request = { ...rig.centre, x: rig.centre.x + across, ...options }
    return [await rig.labels(request), rig.picker.pickSync({ ...request, engine: 'cpu' }).hits.map(label)]
  }

  test("a ClippingGroup clips only on the camera's layers", async () => {
    const rig = await open()
    const clippingPlanes = [new THREE.Plane(new THREE.Vector3(1, 0, 0), -5)]
    const group = rig.add(Object.assign(new THREE.ClippingGroup(), { clippingPlanes }).add(quad('wall')))
    expect(await onBoth(rig)).toEqual([[], []])
    group.layers.set(3)
    rig.render()
    expect(await onBoth(rig)).toEqual([['wall'], ['wall']])
  })

  test('a point is one pixel wide, whatever its size', async () => {
    const rig = await open()
    rig.add(cloud('dot', [onCentre(0)], new THREE.PointsMaterial({ size: 3 })))
    expect(await onBoth(rig)).toEqual([['dot:0'], ['dot:0']])
    expect(await onBoth(rig, 3)).toEqual([[], []])
  })

  test('a LineLoop is not hit', async () => {
    const rig = await open()
    const ends = [-2, 2].map((x) => new THREE.Vector3(x, 0, 0))
    const loop = named(new THREE.LineLoop(new THREE.BufferGeometry().setFromPoints(ends)), 'loop')
    // three logs an error for each frame that holds one.
    rig.scene.add(loop).updateMatrixWorld()
    expect(await onBoth(rig, 0, { radius: 3 })).toEqual([[], []])
  })
})
