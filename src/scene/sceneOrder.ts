// The order in which a walk comes upon objects, for those that were found in some other way.
import type { Object3D } from 'three'

/** Where each object was last seen among its siblings. Lists are reordered with no event, so it is only a hint. */
const hints = new WeakMap<Object3D, number>()

/** Spares a later `placeOf` the search through all siblings. */
export function notePlace(object: Object3D, place: number): void {
  hints.set(object, place)
}

/** The object's index in its parent's `children`, or -1. */
export function placeOf(object: Object3D): number {
  const siblings = object.parent?.children ?? []
  const hint = hints.get(object) ?? siblings.length - 1
  if (siblings[hint] === object) return hint
  // Removing a sibling moves an object towards the front, and not far.
  const before = siblings.lastIndexOf(object, hint)
  const place = before >= 0 ? before : siblings.indexOf(object, hint)
  if (place >= 0) hints.set(object, place)
  return place
}

/** The places of its ancestors, from the top, and then its own. */
function pathTo(object: Object3D): number[] {
  const path: number[] = []
  for (let node = object; node.parent; node = node.parent) path.push(placeOf(node))
  return path.reverse()
}

function comparePaths(a: number[], b: number[]): number {
  const shared = Math.min(a.length, b.length)
  for (let level = 0; level < shared; level++) if (a[level] !== b[level]) return a[level] - b[level]
  return a.length - b.length
}

/** For two objects of one scene graph. */
export function compareInScene(a: Object3D, b: Object3D): number {
  return comparePaths(pathTo(a), pathTo(b))
}

export function inSceneOrder(objects: readonly Object3D[]): Object3D[] {
  return objects
    .map((object) => ({ object, path: pathTo(object) }))
    .sort((a, b) => comparePaths(a.path, b.path))
    .map(({ object }) => object)
}
