// Objects that three draws as instances.
import type { InstancedBufferGeometry, InstancedMesh } from 'three'
import { touchedInstances } from '../../spatial/cull.ts'
import { instanceCap } from '../../spatial/threeInternals.ts'
import { instancesPerValue } from '../attributes.ts'
import { hasInstances, type Drawn } from '../drawn.ts'
import { gathered, lineMargin } from './culling.ts'
import { SINGLE_ITEM, WHOLE, type ObjectKind } from './ObjectKind.ts'

export const instancedMesh: ObjectKind<InstancedMesh> = {
  ...SINGLE_ITEM,
  idField: 'instanceId',
  itemCount: ({ count }) => count,
  itemCapacity: ({ count, instanceMatrix }) => Math.max(count, instanceMatrix.count),
  showsItem: ({ count }, item) => item < count,
  placementOf: ({ instanceMatrix: { array } }, item, target) =>
    array ? target.fromArray(array, item * 16) : target.identity(),
  cull(mesh, materials, window, padding) {
    // A class that only poses as an InstancedMesh may keep its matrices elsewhere.
    if (mesh.instanceMatrix.count === 0) return WHOLE
    const frustum = window.frustum(lineMargin(mesh, materials, window))
    return gathered(mesh, touchedInstances(frustum, mesh, padding), mesh.count)
  },
}

/** How many instances its attributes hold. Infinity where none goes by instance. */
function roomOf({ geometry }: Drawn): number {
  const lengths = Object.values(geometry.attributes).map(
    (attribute) => attribute.count * (instancesPerValue(attribute) ?? Infinity),
  )
  return instanceCap(geometry)._maxInstanceCount ?? Math.min(...lengths)
}

function countInstances(object: Drawn): number {
  const count = Math.min((object.geometry as InstancedBufferGeometry).instanceCount, roomOf(object))
  return Number.isFinite(count) ? count : 0
}

/** Only its shader knows where its instances are. */
export const instancedGeometry: ObjectKind = {
  ...SINGLE_ITEM,
  idField: 'instanceId',
  itemCount: countInstances,
  itemCapacity: (object) => (Number.isFinite(roomOf(object)) ? roomOf(object) : countInstances(object)),
  showsItem: (object, item) => item < countInstances(object),
}

/** WebGPURenderer draws any object `count` times. */
export const copiesOf = (object: Drawn): number => (object as { count?: number }).count ?? 1

/** Only its shader knows where its copies are. */
export const copiedObject: ObjectKind = {
  ...SINGLE_ITEM,
  idField: 'instanceId',
  itemCount: copiesOf,
  itemCapacity: copiesOf,
  showsItem: (object, item) => item < copiesOf(object),
}

export const copiedSprite: ObjectKind = { ...copiedObject, shape: 'sprite' }

/** three's, three-stdlib's and drei's fat lines have one instance for each segment. */
export function isFatLine({ geometry }: Drawn): boolean {
  return (
    hasInstances(geometry) && 'instanceStart' in geometry.attributes && 'instanceEnd' in geometry.attributes
  )
}

export const fatLine: ObjectKind = {
  ...instancedGeometry,
  idField: undefined,
  isOneUnit: true,
  shape: 'fat line',
}
