import type { BatchedMesh, InstancedBufferGeometry, InstancedMesh, Object3D } from 'three'
import { UnitNamer } from '../../scene/UnitNamer.ts'
import { versionOf } from '../../spatial/Vertices.ts'
import { pickOption } from '../../units/pickOptions.ts'
import { closest } from '../meshEvents/paths.ts'

export function isInScene(object: Object3D | undefined): boolean {
  return closest(object ?? null, (node) => 'isScene' in node) !== undefined
}

/** All that decides which units an object has, and what they are called. */
function factsOf(object: Object3D): unknown[] {
  const { geometry, count } = object as Partial<InstancedMesh>
  const { features, instanceIds } = new UnitNamer(object)
  return [
    isInScene(object),
    pickOption(object, 'data'),
    object.userData.instances,
    count,
    (object as Partial<BatchedMesh>).instanceCount,
    geometry,
    geometry?.attributes?.position?.count,
    geometry?.drawRange?.start,
    geometry?.drawRange?.count,
    (geometry as InstancedBufferGeometry | undefined)?.instanceCount,
    ...[features, instanceIds].flatMap((ids) => [ids?.attribute, ids && versionOf(ids.attribute)]),
  ]
}

/** Returns a function that tells whether an object's units may have changed since it was last asked about it. */
export function createUnitWatch(): (object: Object3D) => boolean {
  const known = new WeakMap<Object3D, unknown[]>()
  return (object) => {
    const [before, now] = [known.get(object), factsOf(object)]
    known.set(object, now)
    return !before || now.some((fact, at) => fact !== before[at])
  }
}
