import * as THREE from 'three'
import { expect, test } from 'vitest'
import { interpolateAttribute, raycastNearest } from '../../src/core.ts'
import { down, quad, row } from './shapes.ts'

const { Vector3, Float32BufferAttribute } = THREE
const near = (values) => values.map((value) => expect.closeTo(value, 6))

test('blends across a triangle, into a number, a vector or a target', () => {
  const mesh = quad('a')
  // Both grow with x.
  mesh.geometry.setAttribute('heat', new Float32BufferAttribute([0, 10, 0, 10], 1))
  const reds = [0, 255, 0, 255].flatMap((red) => [red, 0, 255])
  mesh.geometry.setAttribute('color', new THREE.Uint8BufferAttribute(reds, 3, true))
  for (const hit of [raycastNearest(down(0.5), mesh), down(0.5).intersectObject(mesh)[0]]) {
    expect(interpolateAttribute(hit, 'heat')).toBeCloseTo(7.5)
    expect(interpolateAttribute(hit, 'uv').toArray()).toEqual(near([0.75, 0.6]))
    const color = new THREE.Color()
    expect(interpolateAttribute(hit, 'color', color)).toBe(color)
    expect(color.toArray()).toEqual(near([0.75, 0, 1]))
  }
})

test('follows morphs', () => {
  const geometry = new THREE.PlaneGeometry(2, 2)
  geometry.morphAttributes.position = [geometry.clone().translate(0, 0, 4).attributes.position]
  const mesh = Object.assign(quad('a', 0, geometry), { morphTargetInfluences: [0.5] })
  expect(interpolateAttribute(raycastNearest(down(), mesh), 'position').toArray()).toEqual(
    near([0.1, 0.2, 2]),
  )
})

test('reads the instance, the point, and along the segment, also the one that closes a loop', () => {
  const mesh = row(6)
  mesh.geometry.setAttribute('age', new THREE.InstancedBufferAttribute(Float32Array.of(5, 6, 7), 1, false, 2))
  expect(interpolateAttribute(raycastNearest(down(6.1), mesh), 'age')).toBe(6)

  const geometry = new THREE.BufferGeometry().setFromPoints([
    new Vector3(),
    new Vector3(8, 0, 0),
    new Vector3(0, 8, 0),
  ])
  geometry.setAttribute('age', new Float32BufferAttribute([0, 4, 20], 1))
  const ageAt = (object, x, y) => interpolateAttribute(raycastNearest(down(x, y), object), 'age')
  expect(ageAt(new THREE.Points(geometry), 8, 0)).toBe(4)
  expect(ageAt(new THREE.Line(geometry), 2, 0)).toBeCloseTo(1)
  expect(ageAt(new THREE.LineLoop(geometry), 0, 2)).toBeCloseTo(5)
})

test('gives null for an attribute that is not there, and refuses a matrix', () => {
  const hit = raycastNearest(down(), quad('a'))
  expect(['heat', 'constructor', '__proto__'].map((name) => interpolateAttribute(hit, name))).toEqual([
    null,
    null,
    null,
  ])
  expect(interpolateAttribute({ ...hit, object: new THREE.Group() }, 'uv')).toBeNull()
  hit.object.geometry.setAttribute('frame', new Float32BufferAttribute(36, 9))
  expect(() => interpolateAttribute(hit, 'frame')).toThrow('"frame" must have 1 to 4 components')
})
