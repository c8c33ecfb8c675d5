import { Matrix4, Vector3, Vector4 } from 'three'
import type { Primitives } from '../../spatial/Primitives.ts'
import type { PixelRect } from '../view/PixelRect.ts'
import type { View } from '../view/View.ts'

/** The relative error of a position that a vertex shader has put through three matrices. */
const ROUNDING = 2e-6
/** Pixels by which a GPU may move a corner as it snaps it to its grid. */
const SNAP = 1 / 8

const position = /* @__PURE__ */ new Vector3()
const clip = /* @__PURE__ */ new Vector4()
const factor = /* @__PURE__ */ new Matrix4()

function withoutSigns(matrix: Matrix4, target: Matrix4): Matrix4 {
  for (let at = 0; at < 16; at++) target.elements[at] = Math.abs(matrix.elements[at])
  return target
}

/**
 * Tells whether a triangle faces the camera and may cover a pixel of a window. Of those that a frustum lets through,
 * most do not. It errs towards yes.
 */
export class CoverTest {
  private readonly view: View
  private readonly window: PixelRect
  private readonly toClip = new Matrix4()
  /** Bounds the terms that the GPU adds up, and so its rounding. */
  private readonly magnitudes = new Matrix4()
  /** The corners, in pixels from the middle of the window. */
  private readonly x = new Float64Array(3)
  private readonly y = new Float64Array(3)

  constructor(view: View, window: PixelRect) {
    this.view = view
    this.window = window
  }

  /** Takes the matrices of the triangles that follow. */
  place(modelView: Matrix4, placement: Matrix4): void {
    const { projectionMatrix } = this.view.frozen
    this.toClip.multiplyMatrices(projectionMatrix, modelView).multiply(placement)
    withoutSigns(projectionMatrix, this.magnitudes)
      .multiply(withoutSigns(modelView, factor))
      .multiply(withoutSigns(placement, factor))
  }

  /** `backwards` says that the triangle is drawn where its corners run clockwise. */
  mayCover(triangles: Primitives, face: number, backwards: boolean): boolean {
    const { x, y, window } = this
    const doubt = this.project(triangles, face)
    if (Number.isNaN(doubt)) return true
    const sign = backwards ? -1 : 1
    const reachX = window.width / 2 + doubt
    const reachY = window.height / 2 + doubt
    let doubleArea = 0
    let perimeter = 0
    let liesBeyondAnEdge = false
    for (let from = 0; from < 3; from++) {
      const to = (from + 1) % 3
      const across = Math.abs(x[to] - x[from])
      const up = Math.abs(y[to] - y[from])
      const inward = sign * (x[from] * y[to] - y[from] * x[to])
      liesBeyondAnEdge ||= inward + up * reachX + across * reachY < 0
      doubleArea += inward
      perimeter += across + up
    }
    // Rounding may turn a sliver to face the other way.
    return !liesBeyondAnEdge || Math.abs(doubleArea) <= 4 * doubt * (perimeter + doubt)
  }

  /** Fills in the corners. Returns how many pixels the GPU may put them from there: NaN for one behind the eye. */
  private project(triangles: Primitives, face: number): number {
    const { window } = this
    const { x: left, y: bottom, width, height } = this.view.viewport
    let error = 0
    for (let corner = 0; corner < 3; corner++) {
      const { x, y, z } = triangles.positionAt(face * 3 + corner, position)
      const { w } = clip.set(x, y, z, 1).applyMatrix4(this.toClip)
      if (!(w > 0)) return NaN
      const u = clip.x / w
      const v = clip.y / w
      this.x[corner] = left + ((u + 1) * width - window.width) / 2 - window.x
      this.y[corner] = bottom + ((v + 1) * height - window.height) / 2 - window.y
      clip.set(Math.abs(x), Math.abs(y), Math.abs(z), 1).applyMatrix4(this.magnitudes)
      error = Math.max(error, (clip.x + clip.y + (1 + Math.abs(u) + Math.abs(v)) * clip.w) / w)
    }
    return SNAP + ROUNDING * error * Math.max(width, height)
  }
}
