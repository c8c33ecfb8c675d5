import { LessDepth } from 'three'
import { isShapeOnGpuOnly } from '../../scene/isShapeOnGpuOnly.ts'
import { readId } from '../../scene/IdColumn.ts'
import { OutOfTime } from '../../tasks/Deadline.ts'
import { messageOf } from '../../units/PickError.ts'
import { ignoresDepth, type Draw } from '../candidates/Draw.ts'
import type {
  PickPass,
  RegionPass,
  RegionSamples,
  Undrawn,
  WindowPass,
  WindowSamples,
} from '../PickBackend.ts'
import type { PickRenderer } from '../Picker.ts'
import { blendOf, coveringOpacity, writesStencil } from '../samples/drawRules.ts'
import { MARKED } from '../samples/marks.ts'
import { idIn, type IdRange } from '../samples/Numbering.ts'
import { createSample, type Sighting } from '../samples/Sample.ts'
import { pixelDistanceOf } from '../view/Aim.ts'
import type { PixelRect } from '../view/PixelRect.ts'
import { FragmentSource, type Fragment } from './FragmentSource.ts'
import { NearestSightings } from './NearestSightings.ts'
import { StencilBuffer } from './StencilBuffer.ts'

/** The units that one pass keeps. It looks at all that there is, but sorting them all would take long. */
const UNITS_PER_PASS = 2048
/** Relative differences of depth: rounding, and what stands in for a polygon offset. */
const SAME_DEPTH = 1e-9
const OFFSET_DEPTH = 1e-6

/** What one kind of pass does with the fragments of a draw. `pixel` counts the window's, row by row. */
interface Shading {
  take(fragment: Readonly<Fragment>, pixel: number): boolean | void
  /** For the stencil's operations. Default: always. */
  passesDepth?(fragment: Readonly<Fragment>, pixel: number): boolean
}

function sightingOf(draw: Draw, fragment: Readonly<Fragment>): Sighting {
  const { x, y, depth, ordinal, vertex, element, corners, weights, normal } = fragment
  const primitive = { element, corners, barycoord: corners && weights.clone() }
  return { draw, ordinal, vertex, x, y, depth, onTop: ignoresDepth(draw), normal: normal?.clone(), primitive }
}

/**
 * Rasterises geometry in doubles. It follows poses, clipping and stencils, and runs no shader and no hook.
 * It never pauses, so the scene cannot change under it.
 */
export class CpuBackend {
  private readonly renderer: PickRenderer

  constructor(renderer: PickRenderer) {
    this.renderer = renderer
  }

  sampleWindow(pass: WindowPass): WindowSamples {
    const { aim } = pass
    const nearest = new NearestSightings(pass.passes * UNITS_PER_PASS)
    const undrawn = this.drawAll(pass, aim.window, (range) => {
      const { draw } = range
      const onTop = ignoresDepth(draw)
      if (!draw.pickable) return undefined
      return {
        take(fragment) {
          const { x, y, depth, ordinal, vertex } = fragment
          const pixelDistance = pixelDistanceOf(aim, x, y)
          if (pixelDistance > aim.radius) return
          const id = idIn(range, ordinal, vertex)
          const unit = draw.features ? `${id}:${readId(draw.features.attribute, vertex)}` : id
          nearest.offer(unit, { pixelDistance, onTop, depth }, () => sightingOf(draw, fragment))
        },
      }
    })
    const samples = nearest.sightings.map((sighting) => createSample(sighting, aim, 0))
    return { samples, frontier: nearest.frontier, passes: 0, readbacks: 0, undrawn }
  }

  sampleRegion(pass: RegionPass): RegionSamples {
    return pass.through ? this.findAll(pass) : this.findVisible(pass)
  }

  private findAll(pass: RegionPass): RegionSamples {
    const { mask } = pass
    const ids: number[] = []
    const undrawn = this.drawAll(pass, mask.window, (range) => {
      if (!range.draw.pickable) return undefined
      return {
        take({ x, y, ordinal, vertex }) {
          if (!mask.has(x, y)) return false
          const id = idIn(range, ordinal, vertex)
          if (id !== ids.at(-1)) ids.push(id)
          return true
        },
      }
    })
    return { ids, isExhaustive: true, passes: 0, readbacks: 0, undrawn }
  }

  private findVisible(pass: RegionPass): RegionSamples {
    const { mask, marks } = pass
    const { window } = mask
    const shown = new Uint32Array(window.width * window.height)
    const depths = new Float64Array(shown.length).fill(Infinity)
    const undrawn = this.drawAll(pass, window, (range) => {
      const { draw } = range
      const { opacity, depthFunc, depthTest, depthWrite, polygonOffset } = draw.material
      const covers = (blendOf(draw.material) ? 0 : opacity) >= coveringOpacity(draw)
      const offset = polygonOffset
        ? Math.sign(draw.material.polygonOffsetFactor + draw.material.polygonOffsetUnits)
        : 0
      const testedDepth = (depth: number): number => depth + offset * OFFSET_DEPTH * Math.abs(depth)
      const tolerance = depthFunc === LessDepth ? -SAME_DEPTH : SAME_DEPTH
      const passesDepth = ({ depth }: Readonly<Fragment>, pixel: number): boolean =>
        ignoresDepth(draw) || testedDepth(depth) <= depths[pixel] + tolerance * Math.abs(depth)
      return {
        passesDepth,
        take(fragment, pixel) {
          const id = draw.pickable ? idIn(range, fragment.ordinal, fragment.vertex) : 0
          const mark = marks.get(id)
          if (mark !== 0 && !(mark === MARKED && covers)) return true
          if (!passesDepth(fragment, pixel)) return false
          if (draw.pickable) shown[pixel] = id
          if (depthTest && depthWrite) depths[pixel] = testedDepth(fragment.depth)
          return false
        },
      }
    })
    return { ids: mask.idsWithin(shown), isExhaustive: false, passes: 0, readbacks: 0, undrawn }
  }

  /** As on a GPU, a draw is first tested against the stencil buffer, and then does its work on it. */
  private drawAll(
    pass: PickPass,
    window: PixelRect,
    shadingOf: (range: IdRange) => Shading | undefined,
  ): Undrawn {
    const source = new FragmentSource(this.renderer, pass.view, window, pass.deadline)
    const stencil = pass.hasStencil ? new StencilBuffer(window.width * window.height) : undefined
    const pixelOf = ({ x, y }: Readonly<Fragment>): number => (y - window.y) * window.width + x - window.x

    function drawOne(range: IdRange): void {
      const { draw } = range
      const { material } = draw
      const shading = shadingOf(range)
      const tested = material.stencilWrite ? stencil : undefined
      if (shading) {
        source.forEach(draw, (fragment) => {
          const pixel = pixelOf(fragment)
          return (!tested || tested.passes(pixel, material)) && shading.take(fragment, pixel)
        })
      }
      if (!tested || !writesStencil(material)) return
      source.forEach(draw, (fragment) => {
        const pixel = pixelOf(fragment)
        tested.write(pixel, material, shading?.passesDepth?.(fragment, pixel) ?? true)
      })
    }

    const undrawn = new Map<Draw, string>()
    for (const range of pass.numbering.ranges) {
      const { draw } = range
      let fault: string | undefined
      try {
        if (draw.kind.shape !== 'raycast' && isShapeOnGpuOnly(draw.object))
          fault = 'its geometry is on the GPU alone.'
        else drawOne(range)
      } catch (error) {
        if (error instanceof OutOfTime) throw error
        fault = `reading it threw: ${messageOf(error)}`
      }
      if (fault && draw.pickable) undrawn.set(draw, fault)
    }
    return undrawn
  }
}
