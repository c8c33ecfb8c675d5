import { MathUtils, Vector3, Vector4, type Vector2 } from 'three'
import type { CanvasPoint } from '../Picker.ts'
import type { View } from '../view/View.ts'

/** A point of the world that lies within the radius on screen. */
export interface Spot {
  point: Vector3
  /** In drawing-buffer coordinates, not rounded. */
  x: number
  y: number
  depth: number
  /** CSS pixels from the pointer. */
  pixelDistance: number
}

/** The part of a segment that lies within the radius. Places on it are in drawing-buffer pixels along the segment. */
export interface Stretch {
  first: number
  last: number
  /** The place that is nearest to the pointer, and its distance in CSS pixels. */
  nearest: number
  pixelDistance: number
  pointAt(place: number): Vector3
}

/** CSS pixels. Spots that are as near as each other but for this are told apart by depth. */
const SAME_DISTANCE = 1e-4

export function isNearer(spot: Spot, than: Spot | undefined): boolean {
  if (!than) return true
  const lead = than.pixelDistance - spot.pixelDistance
  return Math.abs(lead) > SAME_DISTANCE ? lead > 0 : spot.depth < than.depth
}

/** The circle around the pointer, and how the world falls on it. */
export class Pointer {
  readonly view: View
  /** In drawing-buffer coordinates, not rounded. */
  readonly centre: Vector2
  /** The radius in drawing-buffer pixels. */
  readonly reach: number
  /** -1 where the camera shows the world mirrored, which turns every winding round. */
  readonly handedness: number
  private readonly eye: Vector3
  private readonly backwards: Vector3
  private readonly projected = new Vector3()

  constructor(view: View, at: CanvasPoint, radius: number) {
    const m = view.projection.elements
    this.view = view
    this.centre = view.toBuffer(at)
    this.reach = radius * view.density
    this.handedness = Math.sign((m[0] * m[5] - m[1] * m[4]) * view.toView.determinant())
    this.eye = new Vector3().setFromMatrixPosition(view.toWorld)
    this.backwards = new Vector3().setFromMatrixColumn(view.toWorld, 2)
  }

  /** Undefined for a point that is beyond the radius, or out of view. */
  locate(point: Vector3): Spot | undefined {
    const { view, centre } = this
    const { x, y } = view.project(this.projected.copy(point))
    const distance = Math.sqrt((x - centre.x) ** 2 + (y - centre.y) ** 2)
    const { x: left, y: bottom, width, height } = view.visible
    const isOnScreen = x >= left && x <= left + width && y >= bottom && y <= bottom + height
    if (!(distance <= this.reach + 1e-9 && isOnScreen && this.isInRange(point))) return undefined
    return { point: point.clone(), x, y, depth: view.depthOf(point), pixelDistance: distance / view.density }
  }

  /** Whether it lies between the near and the far plane. */
  isInRange(point: Vector3): boolean {
    const { view } = this
    const { z } = view.project(this.projected.copy(point))
    return z >= view.leastClipZ && z <= 1 && (!view.isPerspective || view.depthOf(point) > 0)
  }

  /** A unit vector. */
  towardsEye(point: Vector3, target: Vector3): Vector3 {
    return (
      this.view.isPerspective ? target.subVectors(this.eye, point) : target.copy(this.backwards)
    ).normalize()
  }

  /** Undefined for a segment that stays beyond the radius, or that is seen end-on. */
  stretchOf(from: Vector3, to: Vector3): Stretch | undefined {
    const { view, centre, reach } = this
    const ends = this.cutToRange(from, to)
    if (!ends) return undefined
    const [a, b] = ends.map((end) => view.project(end.clone()))
    const length = Math.hypot(b.x - a.x, b.y - a.y)
    if (!(length > 1e-6)) return undefined
    const [dx, dy] = [(b.x - a.x) / length, (b.y - a.y) / length]
    const foot = (centre.x - a.x) * dx + (centre.y - a.y) * dy
    const aside = (centre.x - a.x) * dy - (centre.y - a.y) * dx
    const halfChord = Math.sqrt(reach * reach - aside * aside)
    const [first, last] = [Math.max(0, foot - halfChord), Math.min(length, foot + halfChord)]
    if (!(first <= last)) return undefined

    const nearest = MathUtils.clamp(foot, first, last)
    const [startW, endW] = ends.map((end) => this.toClip(end).w)
    const pointAt = (place: number): Vector3 => {
      const share = (place * startW) / (place * startW + (length - place) * endW)
      return new Vector3().lerpVectors(ends[0], ends[1], share)
    }
    return { first, last, nearest, pixelDistance: Math.hypot(nearest - foot, aside) / view.density, pointAt }
  }

  private toClip({ x, y, z }: Vector3): Vector4 {
    return new Vector4(x, y, z, 1).applyMatrix4(this.view.viewProjection)
  }

  /** The part of a segment between the near and the far plane. */
  private cutToRange(from: Vector3, to: Vector3): Vector3[] | undefined {
    const [p, q] = [this.toClip(from), this.toClip(to)]
    const least = this.view.leastClipZ
    let [first, last] = [0, 1]
    for (const [atStart, atEnd] of [
      [p.z - least * p.w, q.z - least * q.w],
      [p.w - p.z, q.w - q.z],
    ]) {
      if (atStart < 0 && atEnd < 0) return undefined
      if (atStart < 0) first = Math.max(first, atStart / (atStart - atEnd))
      if (atEnd < 0) last = Math.min(last, atStart / (atStart - atEnd))
    }
    return first < last ? [first, last].map((share) => from.clone().lerp(to, share)) : undefined
  }
}
