import * as THREE from 'three'
import { expect } from 'vitest'
import { label } from './rig.ts'

/** Each unit's nearest crossing, by three's Raycaster, through the centre of a pixel. */
export function raycastPixel({ scene, camera, width, height }, x, y) {
  const raycaster = new THREE.Raycaster()
  raycaster.setFromCamera(
    new THREE.Vector2(((x + 0.5) / width) * 2 - 1, 1 - ((y + 0.5) / height) * 2),
    camera,
  )
  const nearest = new Map()
  for (const hit of raycaster.intersectObject(scene))
    if (!nearest.has(label(hit))) nearest.set(label(hit), hit)
  return nearest
}

/** Compares whole hits with the Raycaster's, where both name the same triangle. Counts how often they do. */
export function compareWithRaycaster(rig, { step = 5, tolerance = 1e-4, ...options } = {}) {
  const counts = { same: 0, other: 0 }
  for (let y = 1; y < rig.height; y += step) {
    for (let x = 1; x < rig.width; x += step) {
      const expected = raycastPixel(rig, x, y)
      const { hits } = rig.picker.pickSync({ x, y, depth: 256, ...options })
      counts.other += Math.abs(expected.size - hits.length)
      for (const hit of hits) {
        const theirs = expected.get(label(hit))
        if (theirs?.faceIndex !== hit.faceIndex || !theirs) {
          counts.other++
          continue
        }
        counts.same++
        expect(Math.abs(hit.distance - theirs.distance)).toBeLessThan(tolerance * Math.max(1, hit.distance))
        expect(hit.point.distanceTo(theirs.point)).toBeLessThan(tolerance * Math.max(1, hit.distance))
        for (const name of ['barycoord', 'uv', 'uv1', 'normal']) {
          if (theirs[name]) expect(hit[name].distanceTo(theirs[name]), name).toBeLessThan(tolerance * 10)
        }
        if (!theirs.face) continue
        expect({ ...hit.face, normal: null }).toEqual({ ...theirs.face, normal: null })
        expect(hit.face.normal.distanceTo(theirs.face.normal)).toBeLessThan(1e-4)
      }
    }
  }
  return counts
}
