import type { BatchedMesh, InstancedMesh, Object3D } from 'three'
import { partOf } from '../units/part.ts'
import { pickOption } from '../units/pickOptions.ts'
import { finishJobs, type Job } from '../tasks/background.ts'
import { boundsOf } from '../spatial/bounds.ts'
import { isMorphed, isSkinned, type Drawable } from '../spatial/pose.ts'
import { instancesOf, membersOf } from '../spatial/Placements.ts'
import { drawnRange, memberPrimitives, primitivesOf } from '../spatial/Primitives.ts'
import { batchRanges } from '../spatial/threeInternals.ts'
import { verticesOf } from '../spatial/Vertices.ts'
import { rigidModels } from './rigid/models.ts'
import type { RigidModel } from './rigid/RigidModel.ts'

function* jobsOf(object: Drawable): Generator<Job> {
  const { geometry } = object
  const vertices = verticesOf(geometry.attributes.position)
  if (!vertices || geometry.index?.array === null) return
  const promised = pickOption(object, 'boundsPadding') ?? Infinity
  const padding = promised < Infinity ? promised : 0
  if ((object as BatchedMesh).isBatchedMesh) {
    yield membersOf(object as BatchedMesh, padding)
    for (const [id, range] of batchRanges(object as BatchedMesh).entries()) {
      yield memberPrimitives(geometry, vertices, id, range)
    }
    return
  }
  boundsOf(object, 0)
  if ((object as InstancedMesh).instanceMatrix?.array) yield instancesOf(object as InstancedMesh, padding)
  if (isSkinned(object) || isMorphed(object)) return
  yield primitivesOf(object, vertices, ...drawnRange(geometry))
}

function* jobsBelow(root: Object3D): Generator<Job> {
  const objects: Drawable[] = []
  const models: RigidModel[] = []
  root.traverse((object) => {
    const model = rigidModels.get(object)
    if (model) models.push(model)
    const { geometry } = object as Drawable
    if (geometry?.isBufferGeometry && !partOf(object)) objects.push(object as Drawable)
  })
  for (const model of models) yield* model.jobs()
  for (const object of objects) if (!pickOption(object, 'disabled')) yield* jobsOf(object)
}

/** Builds the trees that are worth building, in slices between the page's own tasks. */
export function prepareIndexes(root: Object3D): Promise<void> {
  return finishJobs(jobsBelow(root))
}
