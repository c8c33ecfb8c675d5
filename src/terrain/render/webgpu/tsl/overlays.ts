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
import { vec2, vec3, vec4 } from 'three/tsl'
import type { Node } from 'three/webgpu'
import {
  DRAPE_WIDTH,
  LEAST_FORESHORTENING,
  MAX_STRETCH,
  NODE_MARGIN,
  POINT_WIDTHS,
} from '../../../overlay/Overlay.ts'
import type { ShaderFeatures } from '../../TerrainBackend.ts'
import { IMAGE_UNIFORMS } from '../../uniforms.ts'
import { altitudeAt, cellsOf } from './grid.ts'
import { inputs, recordAt, type Float, type Vec2, type Vec3, type Vec4 } from './inputs.ts'
import type { Pixel } from './picture.ts'

type Int = Node<'int'>

const drape = (index: Int, offset = 0): Vec4 =>
  recordAt(inputs.terrainOverlays, DRAPE_WIDTH, index.add(int(offset)))

const cross = (a: Vec2, b: Vec2): Float => a.x.mul(b.y).sub(a.y.mul(b.x))

function imageAt({ place, dx, dy }: Pixel, area: Vec4, warp: Vec4, overhang: Float, images: number): Vec4 {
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
  const isOnImage = all(abs(uv.sub(0.5)).lessThanEqual(vec2(overhang.add(0.50001))))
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

/** How the pixel's own `clip` changes for an offset: the move on the screen times w, and the change of w. */
function changeOf(clip: Vec4, offset: Vec3): Vec3 {
  const change = inputs.terrainToScreen.mul(vec4(offset, 0)).toVar()
  return vec3(change.xy.sub(clip.xy.div(clip.w).mul(change.w)), change.w).toVar()
}

/** Where a place near the pixel shows, in pixels from it. */
function onScreen(clip: Vec4, offset: Vec3): Vec4 {
  const change = changeOf(clip, offset)
  return vec4(change.xy.div(max(clip.w.add(change.z), clip.w.mul(0.01))), 0, 0).toVar()
}

/** The pixels that a unit of x and one of z cover, on a plane that rises so much for each. */
function planeToScreen(clip: Vec4, rise: Vec2): Vec4 {
  const [east, south] = [changeOf(clip, vec3(1, rise.x, 0)), changeOf(clip, vec3(0, rise.y, 1))]
  return vec4(east.xy, south.xy).div(clip.w).toVar()
}

/** The share of a run from `start` at which it comes nearest to 0. */
function nearestShare(start: Vec4, run: Vec4): Float {
  const along = dot(start, run).negate()
  return clamp(along.div(max(dot(run, run), 1e-12)), 0, 1).toVar()
}

/** How much of the pixel a piece of line covers. Its ends are x and z, counted from the pixel's `place`. */
function strokeOf(place: Vec2, clip: Vec4, piece: Vec4, width: Float): Float {
  const own = altitudeAt(cellsOf(place.xxy))
  const [start, end] = [piece.xy, piece.zw].map((offset) =>
    onScreen(clip, vec3(offset.x, altitudeAt(cellsOf(place.add(offset).xxy)).sub(own), offset.y)),
  )
  const run = end.sub(start).toVar()
  const away = length(start.add(run.mul(nearestShare(start, run))))
  return clamp(width.add(1).mul(0.5).sub(away), 0, min(width, 1))
}

/** The nearest piece of line is found as if the ground were a plane, and then measured where it truly lies. */
function shapesAt({ place, dx, dy, smoothNormal }: Pixel, area: Vec4, root: Int, style: Vec4): Float {
  const clip = inputs.terrainToScreen.mul(vec4(place, 1)).toVar()
  const plane = planeToScreen(clip, smoothNormal.xz.div(smoothNormal.y).negate().toVar())
  const level = planeToScreen(clip, vec2(0))
  const magnification = length(level).toVar()
  const onLevel = magnification.div(max(abs(cross(level.xy, level.zw)), 1e-30))
  const pixelLength = min(max(length(vec4(dx.xz, dy.xz)), onLevel), float(MAX_STRETCH).div(magnification))
  const leastScale = magnification.mul(LEAST_FORESHORTENING).toVar()
  const toPixels = (step: Vec2): Vec4 =>
    vec4(plane.xy.mul(step.x).add(plane.zw.mul(step.y)), step.mul(leastScale))
  const widths = style.xy.mul(inputs.terrainPixelRatio).toVar()
  const reach = min(widths.y.add(1).mul(0.5).mul(pixelLength), area.z.mul(0.99 * NODE_MARGIN)).toVar()
  const { node, head } = nodeAt(place.xz, area, root, reach)
  const ends = drape(node, 1)
  const winding = head.z.toVar()
  const nearest = { piece: vec4(0).toVar(), width: float(0).toVar(), gap: float(1e30).toVar() }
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
    const start = toPixels(segment.xy).toVar()
    const run = toPixels(segment.zw).sub(start).toVar()
    const share = nearestShare(start, run)
    const width = select(i.lessThan(int(ends.y)), widths.x, widths.x.mul(POINT_WIDTHS)).toVar()
    const gap = length(start.add(run.mul(share)))
      .sub(width.mul(0.5))
      .toVar()
    const isInReach = length(mix(segment.xy, segment.zw, share)).lessThanEqual(reach)
    If(gap.lessThan(nearest.gap).and(isInReach), () => {
      const span = width.add(2).div(max(length(run), 1e-6))
      const shares = clamp(vec2(-0.5, 0.5).mul(span).add(share), 0, 1).toVar()
      nearest.piece.assign(segment.xyxy.add(segment.zwzw.sub(segment.xyxy).mul(shares.xxyy)))
      nearest.width.assign(width)
      nearest.gap.assign(gap)
    })
  })
  const stroke = float(0).toVar()
  If(nearest.width.greaterThan(0), () => {
    stroke.assign(strokeOf(place.xz, clip, nearest.piece, nearest.width))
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
        color.mulAssign(imageAt(pixel, area, source, drape(first, 3).x, images))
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
