// Positions that only the GPU knows. The fallback has no storage buffers to speak of, so these are for WebGPU alone.
import { float, Fn, instancedArray, instanceIndex, storage, uniform, vec3, vec4 } from 'three/tsl'
import * as THREE from 'three/webgpu'
import { expect, test } from 'vitest'
import { suiteFor } from '../picking/contract/suite.ts'
import { expectPicture } from '../support/picture.ts'
import { basic, instances, label, named, range } from '../support/rig.ts'
import { ON_WEBGPU } from './backends.ts'

const { open } = suiteFor(ON_WEBGPU)
const ALL = { rect: { x: 0, y: 0, width: 96, height: 72 }, through: true }

/** Particles in a row along z. Each step moves all of them to the right, the later ones further. */
function particles(count) {
  const positions = instancedArray(count, 'vec3')
  const step = Fn(() => {
    const position = positions.element(instanceIndex)
    position.assign(vec3(position.x.add(float(instanceIndex).mul(0.1)), 0, float(instanceIndex).mul(-0.3)))
  })().compute(count)
  const only = uniform(-1)
  const material = new THREE.SpriteNodeMaterial({
    positionNode: positions.toAttribute(),
    scaleNode: float(1.5),
    maskNode: only.lessThan(0).or(only.equal(float(instanceIndex))),
  })
  const sprite = Object.assign(named(new THREE.Sprite(material), 'particles'), { count, userData: { only } })
  return { sprite, step, positions }
}

test('particles are picked where a compute shader has put them', async () => {
  const rig = await open()
  const { sprite, step, positions } = particles(12)
  rig.add(sprite)
  for (const _ of range(3)) {
    void rig.renderer.compute(step)
    expect(new Set(await expectPicture(rig, { step: 6 })).size).toBeGreaterThan(4)
  }
  expect(positions.value.array.every((value) => value === 0)).toBe(true)
  expect((await rig.region(ALL)).units.map((unit) => unit.instanceId).sort((a, b) => a - b)).toEqual(
    range(12),
  )
})

test('a pick does not move on a simulation that its material runs', async () => {
  const rig = await open()
  const { sprite, step, positions } = particles(4)
  sprite.material.geometryNode = step
  rig.add(sprite)
  const read = async () => [...new Float32Array(await rig.renderer.getArrayBufferAsync(positions.value))]
  const before = await read()
  rig.renderer.updateFrame()
  expect(await rig.labels()).toEqual(range(4).map((id) => `particles:${id}`))
  expect([await read(), before[4]]).toEqual([before, expect.closeTo(0.1)])
})

test('vertices and instance matrices in storage buffers are not culled by their stale arrays', async () => {
  const rig = await open()
  const geometry = new THREE.PlaneGeometry(2, 2, 16, 16).translate(-3, 0, 0)
  const vertices = new THREE.StorageBufferAttribute(geometry.attributes.position.array, 3)
  const sheet = named(new THREE.Mesh(geometry.setAttribute('position', vertices), basic()), 'sheet')
  const many = instances('many', 2, (i) => [-3, 0, -1 - i])
  many.instanceMatrix = new THREE.StorageInstancedBufferAttribute(many.instanceMatrix.array, 16)
  rig.add(sheet, many)
  expect(await rig.labels({ x: 72 })).toEqual([])

  const moveVertex = () => storage(vertices, 'vec3', vertices.count).element(instanceIndex).x.addAssign(6)
  const matrix = storage(many.instanceMatrix, 'mat4', 2).element(instanceIndex)
  const moveInstance = () => matrix.element(3).addAssign(vec4(6, 0, 0, 0))
  void rig.renderer.compute(Fn(() => void moveVertex())().compute(vertices.count))
  void rig.renderer.compute(Fn(() => void moveInstance())().compute(2))
  rig.render()
  const { hits } = await rig.pick({ x: 72 })
  expect([hits.map(label), await rig.labels({ x: 24 })]).toEqual([['sheet', 'many:0', 'many:1'], []])
  for (const { point } of hits) expect(point.x).toBeGreaterThan(2)
})
