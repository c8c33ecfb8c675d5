import * as THREE from 'three'
import CustomShaderMaterial from 'three-custom-shader-material/vanilla'
import { expect, test } from 'vitest'
import { box, createRig, named } from '../support/rig.ts'
import { expectHitWhereDrawn } from './coverage.ts'

test.each([
  ['a directional', () => named(new THREE.DirectionalLight('white', 3), '', 1, 2, 3)],
  ['an ambient', () => new THREE.AmbientLight('white', 3)],
])('a lit material under %s light is hit where drawn, and its uniforms stay live', async (_, light) => {
  const rig = createRig()
  const material = new CustomShaderMaterial({
    baseMaterial: THREE.MeshStandardMaterial,
    uniforms: { shift: { value: 2.5 } },
    vertexShader: 'uniform float shift; void main() { csm_Position.x += shift; }',
    fragmentShader: 'void main() { csm_DiffuseColor = vec4(1.0, 0.5, 0.0, 1.0); }',
  })
  const mesh = rig.add(box('moved', 0, material), light())
  const { uniforms } = material
  expect((await expectHitWhereDrawn(rig, mesh)).every(({ x }) => x > 55)).toBe(true)
  expect(material.uniforms).toBe(uniforms)
  uniforms.shift.value = -2.5
  expect((await expectHitWhereDrawn(rig, mesh)).every(({ x }) => x < 41)).toBe(true)
  expect(rig.frame()[4 * (36 * 96 + 22)]).toBeGreaterThan(100)
})
