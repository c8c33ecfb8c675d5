// Reads the ledger of a deep pick.
import { Vector3 } from 'three'
import type { Piece } from './draw.ts'
import { isThin } from './kinds.ts'
import type { Frontier, Sample } from './order.ts'
import { drawnOffset } from './polygonOffset.ts'
import type { Numbering, Tile } from './slots.ts'
import type { PixelRect, View } from './View.ts'

/** The pixels that a pick looks at. */
export interface Aim {
  view: View
  /** The picked pixel. */
  x: number
  y: number
  /** CSS pixels. */
  radius: number
  window: PixelRect
}

/** The relative error of a depth that went through float32 matrices and interpolation. */
export const DEPTH_ROUNDING = 2e-6

export function pixelDistanceOf({ view, x, y }: Aim, atX: number, atY: number): number {
  return Math.sqrt((atX - x) ** 2 + (atY - y) ** 2) / view.density
}

function fromOctahedral(packed: number): Vector3 {
  const [u, v] = [((packed << 16) >> 16) / 32767, (packed >> 16) / 32767]
  const z = 1 - Math.abs(u) - Math.abs(v)
  const fold = Math.max(-z, 0)
  return new Vector3(u - Math.sign(u) * fold, v - Math.sign(v) * fold, z).normalize()
}

/** One step of a 24-bit depth buffer at this depth. */
function depthStep(view: View, depth: number): number {
  const m = view.frozen.projectionMatrix.elements
  return 2 ** -23 * (view.isPerspective ? (depth * depth) / Math.abs(m[14]) : 1 / Math.abs(m[10]))
}

/** Adds what follows from the slope of the surface. `subpixel` is the grid that the GPU snaps corners to. */
export function addSurface(sample: Sample, normal: Vector3, view: View, subpixel: number): void {
  const { x, y, depth, draw } = sample
  const height = normal.dot(view.viewPoint(x, y, depth))
  const depthAt = (atX: number, atY: number): number => {
    const start = normal.dot(view.viewPoint(atX, atY, 0))
    return (height - start) / (normal.dot(view.viewPoint(atX, atY, 1)) - start)
  }
  const slope = Math.max(Math.abs(depthAt(x + 1, y) - depth), Math.abs(depthAt(x, y + 1) - depth)) || 0
  Object.assign(sample, {
    normal,
    depthAt,
    slack: sample.slack + Math.min(slope, Math.abs(depth)) * subpixel,
  })
  // A logarithmic depth buffer is written by the shader, which no offset reaches.
  if (draw.material.polygonOffset && !view.logDepth && Number.isFinite(slope)) {
    const { factor, units } = drawnOffset(draw.material, view.frozen.reversedDepth)
    const shift = factor * slope + units * depthStep(view, depth)
    // The least offset wins a tie in the picture, so it must here.
    sample.offset = shift + Math.sign(shift) * sample.slack * 1.01
  }
}

export function createSample(piece: Piece, aim: Aim, x: number, y: number, depth: number): Sample {
  const { view } = aim
  const slack = DEPTH_ROUNDING * Math.abs(depth) + (view.isPerspective ? 0 : depthStep(view, depth))
  return { ...piece, x, y, depth, pixelDistance: pixelDistanceOf(aim, x, y), offset: 0, slack }
}

interface Seen {
  at: number
  x: number
  y: number
  pixelDistance: number
  depth: number
  onTop: boolean
}

export const isBefore = (a: Frontier, b: Frontier | undefined): boolean =>
  !b || (a.pixelDistance - b.pixelDistance || +b.onTop - +a.onTop || a.depth - b.depth) < 0

/** Each unit's best sample, and the front of the last pass unless that was empty. */
export function readLedger(
  words: Uint32Array,
  { width, height, cellWidth, cellHeight }: Tile,
  numbering: Numbering,
  aim: Aim,
  subpixel: number,
): { samples: Sample[]; frontier?: Frontier } {
  const floats = new Float32Array(words.buffer)
  const rows = words.length / (8 * width)
  const best = new Map<number | string, Seen>()
  let frontier: Frontier | undefined
  for (let row = 0; row < rows; row++) {
    for (let column = 0, at = row * width * 8; column < width; column++, at += 4) {
      const id = words[at]
      if (id === 0) continue
      const x = aim.window.x + (column % cellWidth)
      const y = aim.window.y + (row % cellHeight)
      const pixelDistance = pixelDistanceOf(aim, x, y)
      if (pixelDistance > aim.radius) continue
      const seen = { at, x, y, pixelDistance, depth: floats[at + 2], onTop: numbering.rangeOf(id).draw.onTop }
      const unit = words[at + 1] === 0 ? id : `${id}:${words[at + 1]}`
      if (isBefore(seen, best.get(unit))) best.set(unit, seen)
      if (row >= rows - height && isBefore(seen, frontier)) frontier = seen
    }
  }
  const samples = [...best.values()].map(({ at, x, y, depth }) => {
    const sample = createSample({ ...numbering.pieceOf(words[at]), vertex: words[at + 3] }, aim, x, y, depth)
    const where = at + width * 4
    sample.rest = new Vector3().fromArray(floats, where)
    const { object, material } = sample.draw
    if (!isThin(object, material)) addSurface(sample, fromOctahedral(words[where + 3]), aim.view, subpixel)
    return sample
  })
  return { samples, frontier }
}
