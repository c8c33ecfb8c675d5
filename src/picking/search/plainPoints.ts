// A point of a stock material is a square, so the CPU can tell whether it meets a region without drawing it.
import type { PointsMaterial } from 'three'
import { canGather } from '../../scene/attributes.ts'
import { clippersOf } from '../../scene/clipping.ts'
import { isPoints, ownHook } from '../../scene/drawn.ts'
import { isMorphed } from '../../spatial/pose.ts'
import { drawnRange } from '../../spatial/Primitives.ts'
import { verticesOf } from '../../spatial/Vertices.ts'
import type { Draw } from '../candidates/Draw.ts'
import { blendOf } from '../samples/drawRules.ts'
import type { Mask } from '../view/Mask.ts'
import type { SearchQuery } from './runSearch.ts'

/** Pixels. Nearer than this to an edge, it is the GPU's rounding that decides. */
const DOUBT = 1 / 12
/** Pixels. Drivers may cap larger points. */
const SURE_SIZE = 63

/** Points that are sorted between looks at the clock. */
const POINTS_BETWEEN_CHECKS = 1 << 17

/** Whether every pixel of each point's square shows. */
function drawsFullSquares({ object, geometry, material }: Draw, { facts, renderer }: SearchQuery): boolean {
  const { isPointsMaterial, map, alphaMap, opacity, alphaTest, alphaHash, vertexColors } =
    material as PointsMaterial
  const isStock = isPointsMaterial && facts.keepsVertices(material, object) && facts.keepsFragments(material)
  const hasHook = ownHook(object, 'onBeforeRender') ?? ownHook(material, 'onBeforeRender')
  const isCut = material.stencilWrite || clippersOf(object, material, renderer).length > 0
  const alphaVaries =
    map || alphaMap || alphaHash || (vertexColors && geometry.attributes.color?.itemSize === 4)
  const shows = opacity > Math.max(alphaTest, 0.011) && !blendOf(material)
  return isStock && shows && !hasHook && !isCut && !alphaVaries
}

/** The points that are surely in the region and those in doubt, or undefined if only the GPU can tell. */
export function sortPoints(
  draw: Draw,
  mask: Mask,
  query: SearchQuery,
): { sure: Uint32Array; doubtful: Uint32Array } | undefined {
  const { object, geometry, kind, items, matrixWorld } = draw
  if (!draw.pickable || !isPoints(object) || draw.groups || kind.idField || isMorphed(object))
    return undefined
  const vertices = verticesOf(geometry.attributes.position)
  if (!vertices || !canGather(object) || (geometry.index && !items) || !drawsFullSquares(draw, query))
    return undefined

  const { view, deadline, facts } = query
  const material = draw.material as PointsMaterial
  const m = view.viewProjection.clone().multiply(matrixWorld).elements
  const { array, stride, offset } = vertices
  const { x: left, y: bottom, width, height } = view.viewport
  const shrinks = material.sizeAttenuation && view.attenuatesSizes
  const size = facts.hasOnePixelPoints ? 0 : material.size * view.pixelRatio * (shrinks ? view.size.y / 2 : 1)
  const leastZ = view.leastClipZ
  const [start, end] = items ? [0, items.length] : drawnRange(geometry)
  const sure = new Uint32Array(end - start)
  const doubtful: number[] = []
  let count = 0
  for (let at = start; at < end; at++) {
    if ((at + 1) % POINTS_BETWEEN_CHECKS === 0) deadline?.check()
    const point = items ? items[at] : at
    const from = offset + point * stride
    const px = array[from],
      py = array[from + 1],
      pz = array[from + 2]
    const w = m[3] * px + m[7] * py + m[11] * pz + m[15]
    if (!(w > 0)) continue
    const u = (m[0] * px + m[4] * py + m[8] * pz + m[12]) / w
    const v = (m[1] * px + m[5] * py + m[9] * pz + m[13]) / w
    const z = (m[2] * px + m[6] * py + m[10] * pz + m[14]) / w
    const x = left + ((u + 1) / 2) * width
    const y = bottom + ((v + 1) / 2) * height
    const half = Math.max(shrinks ? size / w : size, 1) / 2
    if (!mask.meetsSquare(x, y, half + DOUBT)) continue
    const isOnScreen = Math.abs(u) < 1 && Math.abs(v) < 1 && z > leastZ + 1e-6 && z < 1 - 1e-6
    // A point at least a pixel wide always covers a centre, so one whose neighbours are all inside is too.
    const meets = mask.meetsSquare(x, y, Math.min(half, SURE_SIZE / 2) - DOUBT) || surrounds(mask, x, y)
    if (isOnScreen && meets) sure[count++] = point
    else doubtful.push(point)
  }
  return { sure: sure.subarray(0, count), doubtful: Uint32Array.from(doubtful) }
}

function surrounds(mask: Mask, x: number, y: number): boolean {
  for (let at = 0; at < 4; at++) {
    if (!mask.has(Math.round(x) - (at & 1), Math.round(y) - (at >> 1))) return false
  }
  return true
}
