import type { Matrix4, Ray } from 'three'
import type { Box } from './box.ts'

/** The relative error of a few float32 operations in a row, as in a vertex shader. */
const ROUNDING = 5e-7
const VALUES = 20
/** A plain array of doubles is far cheaper to make than a typed one of this size, and each query makes one. */
const BLANK = /* @__PURE__ */ Array.from({ length: VALUES }, () => NaN)

/**
 * A convex volume: two pairs of facing planes and one that closes the back. A ray is such a volume with no
 * width, so rays and frustums share their linear scans.
 *
 * Box tests refuse only on a comparison that holds, so a box of unknown extent, which gives NaN, passes.
 */
export class Planes {
  /** Each plane's inward unit normal and constant. */
  readonly values = BLANK.slice()
  /** How far rounding may move a point, for each unit of its distance from the origin. */
  slack = ROUNDING
  /** Whether the volume has no width. */
  isRay = false

  /** `error` bounds the terms that were added up to give `w`. A plane with no direction refuses nothing. */
  set(plane: number, x: number, y: number, z: number, w: number, error: number): void {
    const length = Math.sqrt(x * x + y * y + z * z)
    const scale = length > 0 ? 1 / length : 0
    const { values } = this
    values[plane * 4] = x * scale
    values[plane * 4 + 1] = y * scale
    values[plane * 4 + 2] = z * scale
    values[plane * 4 + 3] = length > 0 ? (w + ROUNDING * error) * scale : 1
  }

  /** Holds every point within `radius` of the ray, whose direction is of unit length. */
  setFromRay({ origin, direction: { x, y, z } }: Ray, radius: number): this {
    const steep = Math.abs(y) > 0.7
    const scale = 1 / Math.sqrt(z * z + (steep ? y * y : x * x))
    const ux = steep ? 0 : z * scale
    const uy = steep ? z * scale : 0
    const uz = (steep ? -y : -x) * scale
    const { values } = this
    values[4] = -(values[0] = ux)
    values[5] = -(values[1] = uy)
    values[6] = -(values[2] = uz)
    values[12] = -(values[8] = y * uz - z * uy)
    values[13] = -(values[9] = z * ux - x * uz)
    values[14] = -(values[10] = x * uy - y * ux)
    values[16] = x
    values[17] = y
    values[18] = z
    const margin = radius + 1e-12 * origin.manhattanLength()
    for (let at = 0; at < VALUES; at += 4) {
      values[at + 3] = margin - values[at] * origin.x - values[at + 1] * origin.y - values[at + 2] * origin.z
    }
    this.slack = 1e-12
    this.isRay = radius === 0
    return this
  }

  /** The same volume in an object's own space. Planes need no inverse, so the matrix may be singular. */
  setLocal(world: Planes, { elements: m }: Matrix4, padding = 0, worldPadding = 0): this {
    const p = world.values
    const offset = Math.abs(m[12]) + Math.abs(m[13]) + Math.abs(m[14])
    let stretch = 0
    for (let at = 0; at < 11; at++) stretch = Math.max(stretch, Math.abs(m[at]))
    this.slack = 0
    for (let at = 0; at < VALUES; at += 4) {
      const w = p[at + 3] + worldPadding
      const x = p[at] * m[0] + p[at + 1] * m[1] + p[at + 2] * m[2] + w * m[3]
      const y = p[at] * m[4] + p[at + 1] * m[5] + p[at + 2] * m[6] + w * m[7]
      const z = p[at] * m[8] + p[at + 1] * m[9] + p[at + 2] * m[10] + w * m[11]
      const length = Math.sqrt(x * x + y * y + z * z)
      const constant = p[at] * m[12] + p[at + 1] * m[13] + p[at + 2] * m[14] + w * m[15]
      this.set(at / 4, x, y, z, constant + padding * length, offset)
      if (length > 0) this.slack = Math.max(this.slack, (2 * world.slack * stretch) / length)
    }
    return this
  }

  /** A slab along the first plane's normal that holds all of the volume that lies within `box`. */
  slabWithin(box: Box): { middle: number; half: number } {
    const p = this.values
    // Inside the volume, the distance from the first plane is at most the sum of those from the first two.
    let width = p[3] + p[7]
    let margin = 0
    for (let axis = 0; axis < 3; axis++) {
      const slope = p[axis] + p[axis + 4]
      width += slope * box[slope > 0 ? axis + 3 : axis]
      margin += this.slack * Math.max(-box[axis], box[axis + 3])
    }
    return { middle: width / 2 - p[3], half: Math.max(width / 2, 0) + 2 * margin }
  }

  touchesSphere(x: number, y: number, z: number, radius: number): boolean {
    const p = this.values
    const margin = radius + this.slack * (Math.abs(x) + Math.abs(y) + Math.abs(z))
    for (let at = 0; at < VALUES; at += 4) {
      if (p[at] * x + p[at + 1] * y + p[at + 2] * z + p[at + 3] < -margin) return false
    }
    return true
  }

  /** For the six numbers of a box from `boxes[from]` on. */
  touchesNode(boxes: Float32Array, from: number): boolean {
    const p = this.values
    const x = (boxes[from + 3] + boxes[from]) / 2
    const y = (boxes[from + 4] + boxes[from + 1]) / 2
    const z = (boxes[from + 5] + boxes[from + 2]) / 2
    const hx = boxes[from + 3] - x
    const hy = boxes[from + 4] - y
    const hz = boxes[from + 5] - z
    const margin = this.slack * (Math.abs(x) + Math.abs(y) + Math.abs(z) + hx + hy + hz)
    for (let at = 0; at < VALUES; at += 4) {
      const reach = Math.abs(p[at]) * hx + Math.abs(p[at + 1]) * hy + Math.abs(p[at + 2]) * hz
      if (p[at] * x + p[at + 1] * y + p[at + 2] * z + p[at + 3] + reach < -margin) return false
    }
    return true
  }

  /** No part of the box, under an affine matrix, is less far than this beyond the back plane. */
  depthOf(box: Box, m: number[]): number {
    const p = this.values
    let depth = p[16] * m[12] + p[17] * m[13] + p[18] * m[14]
    for (let axis = 0, at = 0; axis < 3; axis++, at += 4) {
      const slope = p[16] * m[at] + p[17] * m[at + 1] + p[18] * m[at + 2]
      depth += slope * box[slope < 0 ? axis + 3 : axis]
    }
    return depth / m[15] - 1e-9 * (Math.abs(depth) + Math.abs(p[19])) + p[19] || 0
  }

  /** For a box under any matrix, given as its 16 elements. */
  touchesBox(box: Box, m: number[]): boolean {
    const p = this.values
    const x = (box[3] + box[0]) / 2
    const y = (box[4] + box[1]) / 2
    const z = (box[5] + box[2]) / 2
    const hx = box[3] - x
    const hy = box[4] - y
    const hz = box[5] - z
    const margin =
      this.slack *
      ((Math.abs(m[0]) + Math.abs(m[1]) + Math.abs(m[2])) * (Math.abs(x) + hx) +
        (Math.abs(m[4]) + Math.abs(m[5]) + Math.abs(m[6])) * (Math.abs(y) + hy) +
        (Math.abs(m[8]) + Math.abs(m[9]) + Math.abs(m[10])) * (Math.abs(z) + hz) +
        (Math.abs(m[12]) + Math.abs(m[13]) + Math.abs(m[14])))
    for (let at = 0; at < VALUES; at += 4) {
      const a = p[at] * m[0] + p[at + 1] * m[1] + p[at + 2] * m[2] + p[at + 3] * m[3]
      const b = p[at] * m[4] + p[at + 1] * m[5] + p[at + 2] * m[6] + p[at + 3] * m[7]
      const c = p[at] * m[8] + p[at + 1] * m[9] + p[at + 2] * m[10] + p[at + 3] * m[11]
      const d = p[at] * m[12] + p[at + 1] * m[13] + p[at + 2] * m[14] + p[at + 3] * m[15]
      const reach = Math.abs(a) * hx + Math.abs(b) * hy + Math.abs(c) * hz
      if (a * x + b * y + c * z + d + reach < -margin) return false
    }
    return true
  }
}
