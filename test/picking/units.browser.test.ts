// Units that only shaders can tell. The rest are in the contract.
import * as THREE from 'three'
import { expect, test } from 'vitest'
import { expectPicture } from '../support/picture.ts'
import { basic, cloud, createRig, instances, named, quad, range, shader } from '../support/rig.ts'
import { batched } from './contract/units.ts'

test('members of a BatchedMesh under a custom shader, and in wireframe', async () => {
  const rig = createRig()
  const material = basic()
  material.onBeforeCompile = (program) => {
    program.vertexShader = program.vertexShader.replace(
      '#include <begin_vertex>',
      '#include <begin_vertex>\ntransformed.x += 1.5;',
    )
  }
  const mesh = rig.add(batched(material))
  await expectPicture(rig)
  mesh.material = basic({ wireframe: true })
  rig.render()
  expect(new Set(rig.labels({ radius: 30 }))).toEqual(new Set([0, 1, 3, 5, 6].map((id) => `batch:${id}`)))
})

test('more units than slots are found by exclusion passes', () => {
  const rig = createRig({ width: 16, height: 16 })
  const material = new THREE.ShaderMaterial({
    vertexShader:
      'void main() { gl_PointSize = 4.0; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }',
  })
  // Ids 16,381 apart share a slot in the first pass.
  const place = (i) => (i % 16381 < 200 ? [0, 0, -i / 1000] : [3, 3, 0])
  rig.add(cloud('dots', range(50000).map(place), material))
  const onRay = range(50000).filter((i) => i % 16381 < 200)
  for (const depth of [1, 10, 300, 1024]) {
    const { hits, complete, stats } = rig.picker.pickSync({ ...rig.centre, depth })
    expect(hits.map((hit) => hit.index)).toEqual(onRay.slice(0, depth))
    expect(complete).toBe(true)
    if (depth <= 10) expect(stats).toMatchObject({ passes: depth === 1 ? 1 : 2, readbacks: 1 })
  }
  const hurried = rig.picker.pickSync({ ...rig.centre, depth: 1024, timeLimit: 0 })
  expect(hurried.complete).toBe(false)
  expect(hurried.hits.length).toBeGreaterThan(200)
  expect(hurried.hits.map((hit) => hit.index)).toEqual(onRay.slice(0, hurried.hits.length))
})

test('instanced geometry with attributes of its own', async () => {
  const rig = createRig()
  const geometry = new THREE.InstancedBufferGeometry().copy(new THREE.PlaneGeometry(2, 2))
  geometry.instanceCount = 4
  geometry.setAttribute(
    'shift',
    new THREE.InstancedBufferAttribute(new Float32Array([0, 0, 0, 1, 0, 1, -1, 1, -1, 0, -1, 2, 9, 9, 9]), 3),
  )
  const material = shader('p.xyz += shift; if (only >= 0 && only != gl_InstanceID) p.xyz *= 0.0;', '', {
    head: 'attribute vec3 shift; uniform int only;',
    uniforms: { only: { value: -1 } },
  })
  rig.add(named(new THREE.Mesh(geometry, material), 'own'))
  await expectPicture(rig)
})

test('arrays that were freed after upload', () => {
  const rig = createRig()
  const many = instances('many', 3, (i) => [0, 0, -i - 1])
  const lone = quad('lone')
  for (const object of [many, lone]) object.frustumCulled = false
  rig.add(many, lone)
  many.instanceMatrix.array = null
  for (const attribute of [...Object.values(lone.geometry.attributes), lone.geometry.index])
    attribute.array = null
  expect(rig.labels()).toEqual(['lone', 'many:0', 'many:1', 'many:2'])
})
