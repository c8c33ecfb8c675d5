// Decodes what the passes of a deep pick wrote.
import { Vector3 } from 'three'
import { isThin } from '../../scene/kinds/kindOf.ts'
import { ignoresDepth, type Draw } from '../candidates/Draw.ts'
import type { WindowPass, WindowSamples } from '../PickBackend.ts'
import { createSample, isBefore, type Place, type Sample } from '../samples/Sample.ts'
import { pixelDistanceOf } from '../view/Aim.ts'

/**
 * The tiles of all passes, one above the other and bottom row first. Each row holds a row of _who_ texels (id,
 * feature, depth, vertex) and then the same row of _where_ texels (position before the vertex shader, normal).
 */
export interface Ledger {
  words: Uint32Array
  /** The grid that the GPU snaps corners to, in pixels. */
  subpixel: number
  /** The draws whose hooks cleared the depth buffer, and so put them on top. */
  clearedDepth: ReadonlySet<Draw>
}

interface Texel extends Place {
  /** Its first word. */
  at: number
  x: number
  y: number
}

function fromOctahedral(packed: number): Vector3 {
  const [u, v] = [((packed << 16) >> 16) / 32767, (packed >> 16) / 32767]
  const z = 1 - Math.abs(u) - Math.abs(v)
  const fold = Math.max(-z, 0)
  return new Vector3(u - Math.sign(u) * fold, v - Math.sign(v) * fold, z).normalize()
}

/** Each unit's best sample, and the front of the last pass unless nothing can be left. */
export function readLedger(
  { words, subpixel, clearedDepth }: Ledger,
  { tile, passes, numbering, aim }: WindowPass,
): Pick<WindowSamples, 'samples' | 'frontier' | 'samplesAt'> {
  const { width, height, cellWidth, cellHeight } = tile
  const floats = new Float32Array(words.buffer, words.byteOffset, words.length)
  const rows = passes * height
  const best = new Map<number | string, Texel>()
  let frontier: Place | undefined
  for (let row = 0; row < rows; row++) {
    for (let column = 0, at = row * width * 8; column < width; column++, at += 4) {
      const id = words[at]
      if (id === 0) continue
      const x = aim.window.x + (column % cellWidth)
      const y = aim.window.y + (row % cellHeight)
      const pixelDistance = pixelDistanceOf(aim, x, y)
      if (pixelDistance > aim.radius) continue
      const { draw } = numbering.rangeOf(id)
      const onTop = ignoresDepth(draw) || clearedDepth.has(draw)
      const texel = { at, x, y, pixelDistance, depth: floats[at + 2], onTop }
      const unit = words[at + 1] === 0 ? id : `${id}:${words[at + 1]}`
      if (isBefore(texel, best.get(unit))) best.set(unit, texel)
      if (row >= rows - height && isBefore(texel, frontier)) frontier = texel
    }
  }

  function sampleOf({ at, x, y }: Pick<Texel, 'at' | 'x' | 'y'>): Sample {
    const { draw, ordinal } = numbering.pieceOf(words[at])
    const depth = floats[at + 2]
    const onTop = ignoresDepth(draw) || clearedDepth.has(draw)
    const where = at + width * 4
    const rest = new Vector3().fromArray(floats, where)
    const normal = isThin(draw.object, draw.material) ? undefined : fromOctahedral(words[where + 3])
    return createSample(
      { draw, ordinal, vertex: words[at + 3], x, y, depth, onTop, rest, normal },
      aim,
      subpixel,
    )
  }

  function samplesAt(x: number, y: number): Sample[] {
    const found = []
    for (let row = y - aim.window.y; row < rows; row += cellHeight) {
      for (let column = x - aim.window.x; column < width; column += cellWidth) {
        const at = row * width * 8 + column * 4
        if (words[at] !== 0) found.push(sampleOf({ at, x, y }))
      }
    }
    return found
  }

  const samples = [...best.values()].map(sampleOf)
  return { samples, samplesAt, frontier: passes >= tile.enough ? undefined : frontier }
}
