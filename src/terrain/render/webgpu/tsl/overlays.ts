// The twin of ../../webgl/glsl/overlays.ts. overlay/Drape.ts says what each texel of its table holds.
import {
  abs,
  all,
  Break,
  clamp,
  dot,
  float,
  floor,
  If,
  int,
  length,
  Loop,
  max,
  min,
  mix,
  select,
} from 'three/tsl'
import { vec2, vec4 } from 'three/tsl'
import type { Node } from 'three/webgpu'
import { DRAPE_WIDTH, MAX_STRETCH, NODE_MARGIN, POINT_WIDTHS } from '../../../overlay/Overlay.ts'
import type { ShaderFeatures } from '../../TerrainBackend.ts'
import { IMAGE_UNIFORMS } from '../../uniforms.ts'
import { inputs, recordAt, type Float, type Vec2, type Vec4 } from './inputs.ts'
import type { Pixel } from './picture.ts'

type Int = Node<'int'>

const drape = (index: Int, offset = 0): Vec4 =>
  recordAt(inputs.terrainOverlays, DRAPE_WIDTH, index.add(int(offset)))

const cross = (a: Vec2, b: Vec2): Float => a.x.mul(b.y).sub(a.y.mul(b.x))

function imageAt({ place, dx, dy }: Pixel, area: Vec4, warp: Vec4, images: number): Vec4 {
  const perUnit = warp.z.div(area.zw).toVar()
  const knots = place.xz.sub(area.xy).mul(perUnit).toVar()
  const first = clamp(floor(knots), vec2(0), vec2(warp.z.sub(1))).toVar()
  const within = knots.sub(first).toVar()
  const row = int(warp.z).add(int(1)).toVar()
  const at = int(warp.x).add(int(first.y).mul(row)).add(int(first.x)).toVar()
  const nw = drape(at).xy
  const sw = drape(at.add(row)).xy
  const north = drape(at, 1).xy.sub(nw).toVar()
  const south = drape(at.add(row), 1).xy.sub(sw)
  const down = sw.sub(nw).add(south.sub(north).mul(within.x)).toVar()
  const uv = nw.add(north.mul(within.x)).add(down.mul(within.y)).toVar()
  const uvStep = (step: Vec2): Vec2 =>
    north
      .mul(perUnit.x.mul(step.x))
      .add(down.mul(perUnit.y.mul(step.y)))
      .toVar()
  const isOnImage = all(abs(uv.sub(0.5)).lessThanEqual(vec2(0.50001)))
  const isInArea = all(abs(knots.div(warp.z).sub(0.5)).lessThanEqual(vec2(0.501)))
  const color = vec4(0).toVar()
  If(isOnImage.and(isInArea), () => {
    const turned = vec2(uv.x, select(warp.w.greaterThan(0), uv.y.oneMinus(), uv.y)).toVar()
    const [uvDx, uvDy] = [uvStep(dx.xz), uvStep(dy.xz)]
    IMAGE_UNIFORMS.slice(0, images).forEach((name, slot) => {
      If(warp.y.equal(slot), () => {
        color.assign(inputs[name].sample(turned).grad(uvDx, uvDy))
      })
    })
  })
  return color
}

/** The smallest node that holds all within reach of a place. */
function nodeAt(place: Vec2, area: Vec4, root: Int, reach: Float): { node: Int; head: Vec4 } {
  const node = root.add(int(0)).toVar()
  const head = drape(node)
  const within = clamp(place.sub(area.xy).div(area.z), 0, 0.999999).toVar()
  const margin = area.z.mul(0.99 * NODE_MARGIN * 0.5).toVar()
  Loop(() => {
    If(head.x.greaterThan(0).and(margin.greaterThanEqual(reach)).not(), () => void Break())
    const quarter = floor(within.mul(2)).toVar()
    within.assign(within.mul(2).sub(quarter))
    node.assign(root.add(int(head.x)).add(int(dot(quarter, vec2(2, 4)))))
    head.assign(drape(node))
    margin.mulAssign(0.5)
  })
  return { node, head }
}

/** Distances are measured on the screen, so a line is as wide from any distance and at any angle. */
function shapesAt({ place, dx, dy }: Pixel, area: Vec4, root: Int, style: Vec4): Float {
  const size = max(abs(cross(dx.xz, dy.xz)), 1e-30).toVar()
  const toPixels = (run: Vec2): Vec2 => vec2(cross(run, dy.xz), cross(dx.xz, run)).div(size).toVar()
  const longest = length(vec4(dx.xz, dy.xz)).toVar()
  const pixelLength = min(longest, size.mul(MAX_STRETCH).div(longest))
  const widths = style.xy.mul(inputs.terrainPixelRatio).toVar()
  const reach = min(widths.y.add(1).mul(0.5).mul(pixelLength), area.z.mul(0.99 * NODE_MARGIN)).toVar()
  const { node, head } = nodeAt(place.xz, area, root, reach)
  const ends = drape(node, 1)
  const winding = head.z.toVar()
  const stroke = float(0).toVar()
  Loop(int(ends.z), ({ i }) => {
    const segment = drape(root.add(int(head.y)).add(i))
      .sub(place.xzxz)
      .toVar()
    const rise = float(segment.w.greaterThan(0))
      .sub(float(segment.y.greaterThan(0)))
      .toVar()
    If(i.lessThan(int(ends.x)).and(rise.mul(cross(segment.xy, segment.zw)).greaterThan(0)), () => {
      winding.addAssign(rise)
    })
    const start = toPixels(segment.xy)
    const run = toPixels(segment.zw.sub(segment.xy))
    const share = clamp(
      dot(start, run)
        .negate()
        .div(max(dot(run, run), 1e-12)),
      0,
      1,
    ).toVar()
    const width = select(i.lessThan(int(ends.y)), widths.x, widths.x.mul(POINT_WIDTHS)).toVar()
    const covered = min(
      width
        .add(1)
        .mul(0.5)
        .sub(length(start.add(run.mul(share)))),
      min(width, 1),
    )
    If(length(mix(segment.xy, segment.zw, share)).lessThanEqual(reach), () => {
      stroke.assign(max(stroke, covered))
    })
  })
  return mix(select(winding.equal(0), 0, style.z), 1, stroke)
}

/** All overlays as one colour, multiplied by its opacity. */
export function overlaysAt(pixel: Pixel, { images, shapes }: ShaderFeatures): Vec4 {
  const sum = vec4(0).toVar()
  Loop(int(inputs.terrainOverlayCount), ({ i }) => {
    const first = i.mul(int(4)).toVar()
    const [color, area, source] = [drape(first), drape(first, 1), drape(first, 2)]
    if (images > 0) {
      If(source.y.greaterThanEqual(0), () => {
        color.mulAssign(imageAt(pixel, area, source, images))
      })
    }
    if (shapes) {
      If(source.y.lessThan(0), () => {
        color.a.mulAssign(shapesAt(pixel, area, int(source.x).toVar(), drape(first, 3)))
      })
    }
    sum.assign(mix(sum, vec4(color.rgb, 1), color.a))
  })
  return sum
}
