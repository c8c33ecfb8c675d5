// A GPU shades pixels in quads of two by two, and takes derivatives within each. A shader that cuts by them gives
// the picture's answer only if each pixel keeps its partners, so its cell must be made of the picture's own quads.
import type { WindowPass } from '../PickBackend.ts'
import type { Tile } from '../samples/planTile.ts'
import { intersect, toWholeQuads } from '../view/PixelRect.ts'

/** The same slots, in cells of another size. */
export function withCells(tile: Tile, cellWidth: number, cellHeight: number): Tile {
  const rows = tile.height / tile.cellHeight
  return { ...tile, cellWidth, cellHeight, width: tile.columns * cellWidth, height: rows * cellHeight }
}

/** The largest that `onWholeQuads` may make of a tile. */
export function largestOnQuads(tile: Tile): Tile {
  const widened = (side: number): number => side + 2 - (side % 2)
  return withCells(tile, widened(tile.cellWidth), widened(tile.cellHeight))
}

/** The pass with its window widened to whole quads. The pixels that this adds lie beyond its radius, or in another patch. */
export function onWholeQuads(pass: WindowPass): WindowPass {
  const window = intersect(toWholeQuads(pass.aim.window), pass.view.visible)
  return { ...pass, aim: { ...pass.aim, window }, tile: withCells(pass.tile, window.width, window.height) }
}
