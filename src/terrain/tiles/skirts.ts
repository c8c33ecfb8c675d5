import type { Vector4 } from 'three'
import type { TileGround } from './TileGround.ts'

/** In cells: enough to close the hairlines that rounding leaves between two meshes. */
const LEAST_DEPTH = 0.25

/** The furthest that a tile's patches may lie from its true ground. */
const errorOf = ({ frame }: TileGround): number => frame.drawn.quadtree.at(-1)?.errors[0] ?? 0

/** The most that `first` lies above `second` along a line, and the most that it lies below. */
function gapsAlong(first: TileGround, second: TileGround, from: number[], to: number[]): number[] {
  const cells = first.frame.drawn.field.width - 1
  const gaps = [0, 0]
  // The line is a whole side of the finer tile, so these are all the places at which either edge bends.
  for (let i = 0; i <= cells; i++) {
    const x = from[0] + ((to[0] - from[0]) * i) / cells
    const z = from[1] + ((to[1] - from[1]) * i) / cells
    const gap = (first.heightAt(x, z) ?? NaN) - (second.heightAt(x, z) ?? NaN)
    if (gap > gaps[0]) gaps[0] = gap
    if (-gap > gaps[1]) gaps[1] = -gap
  }
  return gaps
}

/** By the neighbour: the gaps along a border, and the sum of both grounds' revisions when they were measured. */
type Borders = WeakMap<TileGround, { revisions: number; gaps: number[] }>

const measured = /* @__PURE__ */ new WeakMap<TileGround, Borders>()

/** Measures only if either tile has changed, since most borders outlast a swap of tiles. */
function gapsBetween(first: TileGround, second: TileGround, from: number[], to: number[]): number[] {
  const revisions = first.state.ground.revision + second.state.ground.revision
  const byNeighbour: Borders = measured.get(first) ?? new WeakMap()
  const known = byNeighbour.get(second)
  if (known?.revisions === revisions) return known.gaps
  const gaps = gapsAlong(first, second, from, to)
  measured.set(first, byNeighbour.set(second, { revisions, gaps }))
  return gaps
}

function deepen(skirts: Vector4, side: number, depth: number): void {
  skirts.setComponent(side, Math.max(skirts.getComponent(side), depth))
}

/** If `second` lies along the east or south side of `first`, deepens the skirts of both to close the gap. */
function join(first: TileGround, second: TileGround): void {
  const [a, b] = [first.square, second.square]
  const from = [Math.max(a.minX, b.minX), Math.max(a.minZ, b.minZ)]
  const to = [Math.min(a.maxX, b.maxX), Math.min(a.maxZ, b.maxZ)]
  const isEast = a.maxX === b.minX && from[1] < to[1]
  if (!isEast && !(a.maxZ === b.minZ && from[0] < to[0])) return
  const gaps = gapsBetween(first, second, from, to)
  const sides = isEast ? [1, 0] : [3, 2]
  for (const [i, { frame }] of [first, second].entries()) {
    const depth = gaps[i] + errorOf(first) + errorOf(second) + LEAST_DEPTH * frame.drawn.field.cellX
    deepen(frame.skirts, sides[i], depth)
    if (first.frame.texelStep !== second.frame.texelStep) deepen(frame.shadowSkirts, sides[i], depth)
  }
}

/** Hangs each tile's skirts just as far as its neighbours need. An edge with no neighbour gets none. */
export function fitSkirts(grounds: readonly TileGround[]): void {
  for (const { frame } of grounds)
    for (const skirts of [frame.skirts, frame.shadowSkirts]) skirts.setScalar(0)
  for (const first of grounds) for (const second of grounds) if (touches(first, second)) join(first, second)
  for (const { view } of grounds) view?.fitBounds()
}

const touches = ({ square: a }: TileGround, { square: b }: TileGround): boolean =>
  a.maxX === b.minX || a.maxZ === b.minZ
