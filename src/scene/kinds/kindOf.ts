import type { InstancedMesh, Material } from 'three'
import { hasMemberTables } from '../../spatial/threeInternals.ts'
import { partOf } from '../../units/part.ts'
import { hasInstances, isBatched, isLine, isPoints, isSprite, isWireframe, type Drawn } from '../drawn.ts'
import { batchedMesh, unknownBatch } from './batched.ts'
import {
  copiedObject,
  copiedSprite,
  copiesOf,
  fatLine,
  instancedGeometry,
  instancedMesh,
  isFatLine,
} from './instanced.ts'
import { libraryKindOf } from './libraries.ts'
import type { ObjectKind } from './ObjectKind.ts'
import { part } from './part.ts'
import { meshOrLine, points, sprite } from './plain.ts'

/** In the order in which the renderer chooses a draw call. */
function threeKindOf(object: Drawn): ObjectKind {
  if (isBatched(object)) return hasMemberTables(object) ? batchedMesh : unknownBatch
  if ((object as InstancedMesh).isInstancedMesh) return instancedMesh
  if (hasInstances(object.geometry)) return isFatLine(object) ? fatLine : instancedGeometry
  if (copiesOf(object) > 1) return isSprite(object) ? copiedSprite : copiedObject
  if (isSprite(object)) return sprite
  return isPoints(object) ? points : meshOrLine
}

export function kindOf(object: Drawn): ObjectKind {
  if (partOf(object)) return part
  const asThree = threeKindOf(object)
  return libraryKindOf(object, asThree) ?? asThree
}

/** Whether it is drawn as lines or points. */
export function isThin(object: Drawn, material: Material): boolean {
  return isPoints(object) || isLine(object) || isFatLine(object) || isWireframe(material)
}
