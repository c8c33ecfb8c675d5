import type { Vector3 } from 'three'
import { pixelDistanceOf, type Aim } from '../view/Aim.ts'
import type { View } from '../view/View.ts'
import type { Piece } from './Piece.ts'

/** What decides how early something comes among the hits. */
export interface Place {
  /** CSS pixels from the picked pixel. */
  pixelDistance: number
  /** Drawn over what came before it, whatever the depth. */
  onTop: boolean
  depth: number
}

export function comparePlaces(a: Place, b: Place): number {
  return a.pixelDistance - b.pixelDistance || Number(b.onTop) - Number(a.onTop) || a.depth - b.depth
}

export const isBefore = (a: Place, b: Place | undefined): boolean => !b || comparePlaces(a, b) < 0

/** The triangle or segment that a sample lies on. */
export interface FoundPrimitive {
  /** Its first entry in the index or, with no index, its first vertex. For a fat line, its number. */
  element: number
  /** A triangle's vertices. */
  corners?: [number, number, number]
  /** Null where a triangle's corners coincide until a shader moves them. */
  barycoord?: Vector3 | null
}

/** A piece at one pixel. */
export interface Sample extends Piece, Place {
  x: number
  y: number
  /** How far the material's polygon offset moves it in the depth test. */
  offset: number
  /** Given where its material's `depthWrite` counts even with no depth test. */
  writesDepth?: boolean
  /** How far rounding may have moved `depth`. */
  slack: number
  /** The depth of its surface's plane at another pixel. */
  depthAt?: (x: number, y: number) => number
  /** Of its surface, in view space. */
  normal?: Vector3
  /** Given by a back end that knows it. */
  primitive?: FoundPrimitive
  /** Otherwise: its position before the vertex shader, by which the primitive is found. */
  rest?: Vector3
}

/** What a back end saw of a piece. */
export interface Sighting extends Piece, Pick<Sample, 'x' | 'y' | 'depth' | 'onTop'> {
  /** Missing for lines and points. */
  normal?: Vector3
  primitive?: FoundPrimitive
  rest?: Vector3
}

/** The relative error of a depth that went through float32 matrices and interpolation. */
const DEPTH_ROUNDING = 2e-6

/** One step of a 24-bit depth buffer at this depth. */
function depthStep({ projection, isPerspective }: View, depth: number): number {
  const m = projection.elements
  return 2 ** -23 * (isPerspective ? (depth * depth * -m[11]) / Math.abs(m[14]) : m[15] / Math.abs(m[10]))
}

/** Works out what follows from the slope of the surface. `subpixel` is the grid that corners were snapped to. */
export function createSample(sighting: Sighting, aim: Aim, subpixel: number): Sample {
  const { view } = aim
  const { x, y, depth, normal, draw } = sighting
  const rounding = DEPTH_ROUNDING * Math.abs(depth) + (view.isPerspective ? 0 : depthStep(view, depth))
  const sample = { ...sighting, pixelDistance: pixelDistanceOf(aim, x, y), offset: 0, slack: rounding }
  if (!normal) return sample

  const height = normal.dot(view.viewPoint(x, y, depth))
  const depthAt = (atX: number, atY: number): number => {
    const start = normal.dot(view.viewPoint(atX, atY, 0))
    return (height - start) / (normal.dot(view.viewPoint(atX, atY, 1)) - start)
  }
  const slope = Math.max(Math.abs(depthAt(x + 1, y) - depth), Math.abs(depthAt(x, y + 1) - depth)) || 0
  const slack = rounding + Math.min(slope, Math.abs(depth)) * subpixel
  const { polygonOffset, polygonOffsetFactor, polygonOffsetUnits } = draw.material
  // A logarithmic depth buffer is written by the shader, which no offset reaches.
  if (!polygonOffset || view.logDepth || !Number.isFinite(slope)) return { ...sample, depthAt, slack }
  const shift = polygonOffsetFactor * slope + polygonOffsetUnits * depthStep(view, depth)
  // The least offset wins a tie in the picture, so it must here.
  return { ...sample, depthAt, slack, offset: shift + Math.sign(shift) * slack * 1.01 }
}
