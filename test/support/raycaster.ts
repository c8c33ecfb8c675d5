import * as THREE from 'three'
import { expect } from 'vitest'
import { label, pickEach, range } from './rig.ts'

/** Pixels. A GPU snaps corners to a sixteenth of one, which can move an edge by a little more. */
const EDGE_WIDTH = 0.1

/** Every crossing, by three's Raycaster, through a point of the picture. */
function crossingsAt({ scene, camera, width, height }, x, y) {
  const raycaster = new THREE.Raycaster()
  raycaster.setFromCamera(new THREE.Vector2((x / width) * 2 - 1, 1 - (y / height) * 2), camera)
  return raycaster.intersectObject(scene)
}

const nearestOf = (crossings, name) => crossings.find((hit) => label(hit) === name)

/** Whether the Raycaster's own answer for a unit changes close to the pixel's centre. */
function isOnEdge(rig, x, y, name, faceIndex) {
  return range(8).some((turn) => {
    const [dx, dy] = [Math.cos, Math.sin].map((wave) => EDGE_WIDTH * wave((turn * Math.PI) / 4))
    const beside = nearestOf(crossingsAt(rig, x + 0.5 + dx, y + 0.5 + dy), name)
    return (beside ? (beside.faceIndex ?? -1) : undefined) !== faceIndex
  })
}

function expectSameHit(hit, theirs, tolerance) {
  expect(Math.abs(hit.distance - theirs.distance)).toBeLessThan(tolerance * Math.max(1, hit.distance))
  expect(hit.point.distanceTo(theirs.point)).toBeLessThan(tolerance * Math.max(1, hit.distance))
  for (const name of ['barycoord', 'uv', 'uv1', 'normal']) {
    if (theirs[name]) expect(hit[name].distanceTo(theirs[name]), name).toBeLessThan(tolerance * 10)
  }
  if (!theirs.face) return
  expect({ ...hit.face, normal: null }).toEqual({ ...theirs.face, normal: null })
  expect(hit.face.normal.distanceTo(theirs.face.normal)).toBeLessThan(1e-4)
}

/**
 * Compares whole hits with the Raycaster's, and counts how often both name the same triangle. They may differ only
 * on an edge, or where two triangles of one unit coincide.
 */
export async function compareWithRaycaster(rig, { step = 5, tolerance = 1e-4, ...options } = {}) {
  const pixels = []
  for (let y = 1; y < rig.height; y += step) for (let x = 1; x < rig.width; x += step) pixels.push({ x, y })
  const results = await pickEach(
    rig,
    pixels.map((pixel) => ({ ...pixel, depth: 256, ...options })),
  )
  const counts = { same: 0, other: 0 }
  pixels.forEach(({ x, y }, place) => {
    const { hits } = results[place]
    const crossings = crossingsAt(rig, x + 0.5, y + 0.5)
    for (const name of new Set([...hits, ...crossings].map(label))) {
      const [ours, theirs] = [nearestOf(hits, name), nearestOf(crossings, name)]
      if (ours && theirs && ours.faceIndex === theirs.faceIndex) {
        counts.same++
        expectSameHit(ours, theirs, tolerance)
        continue
      }
      counts.other++
      const coincides = crossings.some(
        (hit) =>
          label(hit) === name &&
          hit.faceIndex === ours?.faceIndex &&
          hit.distance - theirs.distance < 1e-4 * hit.distance,
      )
      const faceIndex = theirs ? (theirs.faceIndex ?? -1) : undefined
      expect(coincides || isOnEdge(rig, x, y, name, faceIndex), `${name} differs at ${x}, ${y}`).toBe(true)
    }
  })
  return counts
}
