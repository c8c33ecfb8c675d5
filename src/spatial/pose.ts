import { Vector3, Vector4, type InstancedMesh, type Line, type Mesh, type Points, SkinnedMesh } from 'three'
import type { Attribute } from './Vertices.ts'

/** An object that draws a geometry. */
export type Drawable = Mesh | Line | Points

const rest = /* @__PURE__ */ new Vector4()
const morph = /* @__PURE__ */ new Vector4()
const tip = /* @__PURE__ */ new Vector3()
const foot = /* @__PURE__ */ new Vector3()

export function isSkinned(object: Drawable): object is SkinnedMesh {
  const { isSkinnedMesh, skeleton } = object as SkinnedMesh
  if (!isSkinnedMesh || !skeleton) return false
  const { skinIndex, skinWeight } = object.geometry.attributes
  return skinIndex !== undefined && skinWeight !== undefined
}

export function isMorphed(object: Drawable): boolean {
  if (!object.geometry.morphAttributes.position) return false
  return Boolean((object as InstancedMesh).morphTexture ?? object.morphTargetInfluences?.some(Boolean))
}

/** Components that the attribute lacks are 0. */
export function readValue(attribute: Attribute, at: number, target: Vector4): Vector4 {
  const { itemSize } = attribute
  return target.set(
    attribute.getX(at),
    itemSize > 1 ? attribute.getY(at) : 0,
    itemSize > 2 ? attribute.getZ(at) : 0,
    itemSize > 3 ? attribute.getW(at) : 0,
  )
}

export function morphWeights(object: Drawable, instanceId = 0): ArrayLike<number> | undefined {
  const { morphTexture } = object as InstancedMesh
  if (!morphTexture) return object.morphTargetInfluences
  // Each row starts with the weight of the rest shape.
  const { data, width } = morphTexture.image
  return (data as Float32Array).subarray(instanceId * width + 1, (instanceId + 1) * width)
}

/** By three's own method, which a class that only poses as a SkinnedMesh lacks. */
function skin(mesh: SkinnedMesh, vertex: number, point: Vector3): Vector3 {
  SkinnedMesh.prototype.applyBoneTransform.call(mesh, vertex, point)
  return point
}

/** One vertex's value of an attribute, morphed by `weights` and skinned as the vertex shader would. */
export function readPosed(
  object: Drawable,
  name: string,
  vertex: number,
  weights: ArrayLike<number> | undefined,
  target: Vector4,
): Vector4 {
  const { attributes, morphAttributes, morphTargetsRelative } = object.geometry
  readValue(attributes[name], vertex, target)
  const targets = weights && (morphAttributes as Record<string, Attribute[] | undefined>)[name]
  if (targets) {
    rest.copy(target)
    for (let at = 0; at < targets.length; at++) {
      if (!weights[at]) continue
      readValue(targets[at], vertex, morph)
      target.addScaledVector(morphTargetsRelative ? morph : morph.sub(rest), weights[at])
    }
  }
  const isDirection = name === 'normal' || name === 'tangent'
  if (!isSkinned(object) || !(isDirection || name === 'position')) return target
  skin(object, vertex, tip.copy(target))
  if (isDirection) tip.sub(skin(object, vertex, foot.set(0, 0, 0)))
  return target.set(tip.x, tip.y, tip.z, target.w)
}
