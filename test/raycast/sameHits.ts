import { expect } from 'vitest'

const name = ({ object, instanceId, batchId, faceIndex, index, face }) =>
  [object.id, instanceId, batchId, faceIndex, index, face?.a, face?.b, face?.c, face?.materialIndex].join()

const numbers = ({ distance, distanceToRay, point, barycoord, uv, uv1, normal, face }) =>
  [distance, distanceToRay, point, barycoord, uv, uv1, normal, face?.normal].flatMap((value) =>
    typeof value === 'number' ? value : (value?.toArray() ?? Infinity),
  )

/** Ours name the same things as three's, nearest first, with the same numbers in every field. */
export function expectSameHits(ours, theirs) {
  expect(ours.map(name).sort()).toEqual(theirs.map(name).sort())
  expect(ours.every((hit, at) => at === 0 || ours[at - 1].distance <= hit.distance)).toBe(true)
  const [a, b] = [ours, theirs].map((hits) =>
    hits.toSorted((first, second) => name(first).localeCompare(name(second))).flatMap(numbers),
  )
  expect(a.filter((value, at) => value !== b[at] && !(Math.abs(value - b[at]) < 1e-7))).toEqual([])
}
