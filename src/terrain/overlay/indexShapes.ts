// A quadtree of segments, in which a shader finds the few that a pixel has to measure.
import { NODE_MARGIN } from './Overlay.ts'
import { areaOf, clip, growBox, simplify, type Box, type Path } from './paths.ts'

/** A node with more segments is split, and lists them simplified for pixels that look too far for its children. */
const LEAF_SEGMENTS = 12

/** A list is simplified until it is this short, or strays by the largest tolerance. */
const LISTED_SEGMENTS = 48

/** In shares of a node's side. The least is for glancing views, whose pixels are far longer than wide. */
const TOLERANCE = { least: 1 / 512, largest: 1 / 8 }

/** No level is added past this many texels, or this depth. A level may be four times as large as the last. */
const MAX_TEXELS = 2 ** 19
const MAX_DEPTH = 14

interface Node {
  /** Its first texel. */
  at: number
  square: Box
  /** Those of its parent. */
  paths: Path[]
  /** That of the rings which go round all of it. */
  winding: number
}

/** The paths in a box, less the edges that clipping added and no pixel of the node can see or count. */
interface Contents {
  /** Those that its children need. */
  paths: Path[]
  /** Of rings. They also count for winding. */
  edges: number[][]
  lines: number[][]
  points: number[][]
  /** Where rings run along the east side, four numbers each. A ray to the east counts them. */
  closings: number[]
  winding: number
}

function addRing(contents: Contents, ring: Path, box: Box): void {
  const { points } = ring
  const edges: number[][] = []
  const closings: number[] = []
  let edge: number[] | undefined
  for (let i = 2; i < points.length; i += 2) {
    const side = box.findIndex((at, n) => points[i - 2 + (n % 2)] === at && points[i + (n % 2)] === at)
    if (side >= 0) edge = undefined
    else if (edge) edge.push(points[i], points[i + 1])
    else edges.push((edge = points.slice(i - 2, i + 2)))
    if (side === 2) closings.push(...points.slice(i - 2, i + 2))
  }
  if (edges.length === 0) {
    contents.winding += Math.round(areaOf(points) / (box[2] - box[0]) ** 2)
    return
  }
  contents.paths.push(ring)
  contents.edges.push(...edges)
  contents.closings.push(...closings)
}

function contentsOf({ square, paths, winding }: Node): Contents {
  const box = growBox(square, NODE_MARGIN * (square[2] - square[0]))
  const contents: Contents = { paths: [], edges: [], lines: [], points: [], closings: [], winding }
  for (const path of clip(paths, box)) {
    if (path.kind === 'ring') {
      addRing(contents, path, box)
    } else {
      contents[path.kind === 'line' ? 'lines' : 'points'].push(path.points)
      contents.paths.push(path)
    }
  }
  return contents
}

type Segment = number[]

function segmentsOf(lines: number[][], tolerance: number): Segment[] {
  return lines.flatMap((line) => {
    const kept = simplify(line, tolerance)
    return Array.from({ length: kept.length / 2 - 1 }, (_, i) => kept.slice(2 * i, 2 * i + 4))
  })
}

/** One of each set of segments whose ends lie within about `tolerance` of each other's. */
function distinct(segments: Segment[], tolerance: number): Segment[] {
  if (tolerance === 0 || segments.length <= LEAF_SEGMENTS) return segments
  const keyOf = (segment: Segment): string => segment.map((value) => Math.round(value / tolerance)).join()
  return [...new Map(segments.map((segment) => [keyOf(segment), segment])).values()]
}

const hasLength = ([ax, ay, bx, by]: Segment): boolean => ax !== bx || ay !== by

/** The edges, the lines and the points. A ring that has shrunk to nothing is listed as a line. */
function listsOf({ edges, lines, points }: Contents, tolerance: number): Segment[][] {
  const ofRings = segmentsOf(edges, tolerance)
  const specks = ofRings.filter((segment) => !hasLength(segment))
  return [
    ofRings.filter(hasLength),
    distinct([...segmentsOf(lines, tolerance), ...specks], tolerance),
    distinct(segmentsOf(points, 0), tolerance),
  ]
}

function shortListsOf(contents: Contents, side: number): Segment[][] {
  for (let share = TOLERANCE.least; ; share *= 4) {
    const lists = listsOf(contents, share * side)
    if (share >= TOLERANCE.largest || lists.flat().length <= LISTED_SEGMENTS) return lists
  }
}

function countOf({ edges, lines, points }: Contents): number {
  return [...edges, ...lines].reduce((sum, line) => sum + line.length / 2 - 1, points.length)
}

/**
 * Indexes the paths over a square, as texels of four numbers. Places of texels count from the root, which is first.
 * A node is two texels:
 *
 * 0. its first child, or 0; its first segment; the winding of the rings that go round all of it.
 * 1. where its edges of rings, its lines and its points end, counted from its first segment.
 *
 * Children lie together, row by row. A segment is one texel: the x and z of both ends.
 */
export function indexShapes(paths: Path[], square: Box, leastSide: number): Float32Array {
  const values = Array<number>(8).fill(0)
  let level: Node[] = [{ at: 0, square, paths, winding: 0 }]
  for (let depth = 0; level.length > 0; depth++) {
    const side = (square[2] - square[0]) / 2 ** depth
    const maySplit = depth < MAX_DEPTH && side > leastSide && values.length / 4 < MAX_TEXELS
    level = level.flatMap((node): Node[] => {
      const contents = contentsOf(node)
      const count = countOf(contents)
      const isExact = count <= (maySplit ? LEAF_SEGMENTS : LISTED_SEGMENTS)
      const [edges, lines, points] = isExact ? listsOf(contents, 0) : shortListsOf(contents, side)
      const first = values.length / 4
      const ends = [[contents.closings, ...edges], lines, points].map((segments) => {
        for (const value of segments.flat()) values.push(value)
        return values.length / 4 - first
      })
      const child = maySplit && !isExact ? values.length / 4 : 0
      for (const [i, value] of [child, first, contents.winding, 0, ...ends].entries())
        values[4 * node.at + i] = value
      if (child === 0) return []
      values.push(...Array<number>(32).fill(0))
      return [0, 1, 2, 3].map((i) => {
        const [x, z] = [node.square[0] + ((i & 1) * side) / 2, node.square[1] + ((i >> 1) * side) / 2]
        const quarter: Box = [x, z, x + side / 2, z + side / 2]
        return { at: child + 2 * i, square: quarter, paths: contents.paths, winding: contents.winding }
      })
    })
  }
  return Float32Array.from(values)
}
