import { Vector3, Vector4 } from 'three'
import { Memo } from './memo.ts'
import { isMorphed, isSkinned, morphWeights, readPosed, type Drawable } from './pose.ts'
import { versionOf, Vertices, verticesOf } from './Vertices.ts'

const poses = /* @__PURE__ */ new Memo<Vertices>()
const posed = /* @__PURE__ */ new Vector4()
const position = /* @__PURE__ */ new Vector3()

/** The object's vertices in its current pose, worked out again only when the pose has changed. */
export function posedVertices(object: Drawable, instanceId?: number): Vertices | undefined {
  const { attributes, morphAttributes, morphTargetsRelative } = object.geometry
  const stored = verticesOf(attributes.position)
  if (!stored || !(isSkinned(object) || isMorphed(object))) return stored

  const weights = morphWeights(object, instanceId)
  const sources = [...(morphAttributes.position ?? [])]
  const inputs: unknown[] = [stored, morphTargetsRelative, ...Array.from(weights ?? [])]
  if (isSkinned(object)) {
    const { bones, boneInverses } = object.skeleton
    sources.push(attributes.skinIndex, attributes.skinWeight)
    inputs.push(...object.bindMatrix.elements, ...object.bindMatrixInverse.elements)
    bones.forEach((bone, at) => inputs.push(...bone.matrixWorld.elements, ...boneInverses[at].elements))
  }
  if (sources.some((source) => !source.array)) return undefined
  for (const source of sources) inputs.push(source, versionOf(source))

  return poses.get(object, inputs, (previous) => {
    const array = previous?.count === stored.count ? previous.array : new Float64Array(stored.count * 3)
    for (let vertex = 0; vertex < stored.count; vertex++) {
      position.copy(readPosed(object, 'position', vertex, weights, posed)).toArray(array, vertex * 3)
    }
    return new Vertices(array, stored.count)
  })
}
