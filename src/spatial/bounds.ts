import { Matrix4, type InstancedMesh, type SkinnedMesh } from 'three'
import { emptyBox, endlessBox, growByPlacedBox, growByPoint, padBox, type Box } from './box.ts'
import { Memo } from './memo.ts'
import { isMorphed, isSkinned, type Drawable } from './pose.ts'
import { versionOf, verticesOf, type Attribute, type Vertices } from './Vertices.ts'

interface Skin {
  /** By bone: the rest positions that it moves. */
  boxes: (Box | undefined)[]
  /** How far any vertex's weights are from adding up to 1; endless if one is negative. */
  excess: number
}

const morphShifts = new Memo<Box>()
const instanceWeights = new Memo<number[][]>()
const skins = new Memo<Skin>()

const bounds = new Float64Array(6)
const shift = new Float64Array(6)
const boneBox = new Float64Array(6)
const boneMatrix = /* @__PURE__ */ new Matrix4()

/** The box of the moves that a morph target makes at full weight. */
function morphShift(target: Attribute, rest: Vertices, relative: boolean): Box {
  return morphShifts.get(target, [versionOf(target), target.array, rest, relative], () => {
    const box = emptyBox()
    if (!target.array) return endlessBox(box)
    const { array, stride, offset } = rest
    const base = relative ? 0 : 1
    for (let vertex = 0, at = offset; vertex < rest.count; vertex++, at += stride) {
      const x = target.getX(vertex) - base * array[at]
      growByPoint(
        box,
        x,
        target.getY(vertex) - base * array[at + 1],
        target.getZ(vertex) - base * array[at + 2],
      )
    }
    return box
  })
}

/** The least and the greatest weight of each morph target, over all instances. */
function weightRanges(object: Drawable, targets: number): number[][] {
  const { morphTexture } = object as InstancedMesh
  if (!morphTexture) return (object.morphTargetInfluences ?? []).map((weight) => [weight, weight])
  const rows = morphTexture.image.data as Float32Array
  return instanceWeights.get(morphTexture, [morphTexture.version, rows, targets], () =>
    Array.from({ length: targets }, (_, target) => {
      const range = [0, 0]
      // Each row starts with the weight of the rest shape.
      for (let at = target + 1; at < rows.length; at += targets + 1) {
        if (rows[at] < range[0]) range[0] = rows[at]
        if (rows[at] > range[1]) range[1] = rows[at]
      }
      return range
    }),
  )
}

function addMorphShifts(object: Drawable, rest: Vertices): void {
  const { morphAttributes, morphTargetsRelative } = object.geometry
  const targets = morphAttributes.position ?? []
  weightRanges(object, targets.length).forEach(([least, most], target) => {
    if (!(least || most) || !targets[target]) return
    const moves = morphShift(targets[target], rest, morphTargetsRelative)
    for (let axis = 0; axis < 3; axis++) {
      const ends = [least * moves[axis], least * moves[axis + 3], most * moves[axis], most * moves[axis + 3]]
      shift[axis] += Math.min(...ends)
      shift[axis + 3] += Math.max(...ends)
    }
  })
}

function skinOf({ geometry }: SkinnedMesh, rest: Vertices): Skin {
  const { skinIndex, skinWeight } = geometry.attributes
  return skins.get(
    geometry,
    [rest, skinIndex, versionOf(skinIndex), skinWeight, versionOf(skinWeight)],
    () => {
      const skin: Skin = { boxes: [], excess: 0 }
      if (!skinIndex.array || !skinWeight.array) return { boxes: [], excess: Infinity }
      const { array, stride, offset } = rest
      for (let vertex = 0, at = offset; vertex < rest.count; vertex++, at += stride) {
        let sum = 0
        for (let slot = 0; slot < 4; slot++) {
          const weight = skinWeight.getComponent(vertex, slot)
          if (!weight) continue
          sum += weight < 0 ? Infinity : weight
          const box = (skin.boxes[skinIndex.getComponent(vertex, slot)] ??= emptyBox())
          growByPoint(box, array[at], array[at + 1], array[at + 2])
        }
        skin.excess = Math.max(skin.excess, Math.abs(sum - 1))
      }
      return skin
    },
  )
}

function shifted(box: Box, target: Box): Box {
  for (let at = 0; at < 6; at++) target[at] = box[at] + shift[at]
  return target
}

/** A skinned vertex is a weighted mean of where each of its bones would put it, so it stays in their box. */
function skinnedBounds(mesh: SkinnedMesh, rest: Vertices, padding: number): Box {
  const { boxes, excess } = skinOf(mesh, rest)
  const { bones, boneInverses } = mesh.skeleton
  if (excess === Infinity || boxes.length > bones.length) return endlessBox(bounds)
  emptyBox(bounds)
  boxes.forEach((box, bone) => {
    boneMatrix.copy(mesh.bindMatrixInverse)
    if (bones[bone]) boneMatrix.multiply(bones[bone].matrixWorld)
    boneMatrix.multiply(boneInverses[bone]).multiply(mesh.bindMatrix)
    if (box) growByPlacedBox(bounds, shifted(box, boneBox), boneMatrix.elements)
  })
  // Bones work in world space, so both odd weights and rounding act on the distance from the world's origin.
  const [x, y, z] = mesh.bindMatrixInverse.elements.slice(12)
  const reach = Math.hypot(...bounds) + Math.hypot(x, y, z)
  return padBox(bounds, padding + (excess + 2e-6) * reach, bounds)
}

/**
 * Holds every vertex of the object as it is posed now, in its own space; for an InstancedMesh, of any one
 * instance. three's cached bounds go stale, so they are neither read nor written. Valid until the next call.
 */
export function boundsOf(object: Drawable, padding: number): Box {
  const rest = verticesOf(object.geometry.attributes.position)
  if (!rest) return endlessBox(bounds)
  const morphed = isMorphed(object)
  const skinned = isSkinned(object)
  if (!morphed && !skinned) return padding === 0 ? rest.box : padBox(rest.box, padding, bounds)
  // A shader may move vertices before skinning or after it, so the padding counts in both places.
  padBox(shift.fill(0), padding, shift)
  if (morphed) addMorphShifts(object, rest)
  return skinned ? skinnedBounds(object, rest, padding) : shifted(rest.box, bounds)
}
