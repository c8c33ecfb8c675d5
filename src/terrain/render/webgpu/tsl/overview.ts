// The twin of the overview pass in ../../webgl/glsl/bakes.ts. ../../Overview.ts says what each channel holds.
import {
  abs,
  Break,
  ceil,
  clamp,
  dot,
  float,
  floor,
  If,
  int,
  ivec2,
  Loop,
  max,
  min,
  round,
  select,
} from 'three/tsl'
import { vec2, vec3, vec4 } from 'three/tsl'
import type { Node } from 'three/webgpu'
import { PAGE_APRON } from '../../Pages.ts'
import type { ShaderFeatures } from '../../TerrainBackend.ts'
import { aimAt } from './aim.ts'
import { groundAt, inPage, normalOf, packFarRelief, pageOf, reliefAt, unpackRelief } from './grid.ts'
import {
  inputs,
  layerTexelAt,
  reduction,
  texelAt,
  type Bool,
  type Float,
  type Vec2,
  type Vec4,
} from './inputs.ts'
import { passNode } from './pass.ts'
import { idOf, Slots } from './Slots.ts'
import { mixLooks } from './splat.ts'
import { packShape } from './weathering.ts'

const { terrainLast, terrainCell, terrainTileOrigin, terrainOverviewSize, terrainIsPreview, terrainSplat } =
  inputs

function meanRelief(cells: Vec2, stride: Vec2): Vec2 {
  const low = max(cells.sub(stride.mul(0.25)), 0).toVar()
  const high = min(cells.add(stride.mul(0.25)), terrainLast).toVar()
  return reliefAt(low)
    .add(reliefAt(high))
    .add(reliefAt(vec2(low.x, high.y)))
    .add(reliefAt(vec2(high.x, low.y)))
    .mul(0.25)
}

/** How much the normal spreads over a cell: above 0 on a ridge, and below 0 in a hollow. */
function spreadAt(cells: Vec2, stride: Vec2): Float {
  const reach = max(stride.mul(0.5), 1).toVar()
  const low = max(cells.sub(reach), 0).toVar()
  const high = min(cells.add(reach), terrainLast).toVar()
  const before = vec2(reliefAt(vec2(low.x, cells.y)).x, reliefAt(vec2(cells.x, low.y)).y)
  const after = vec2(reliefAt(vec2(high.x, cells.y)).x, reliefAt(vec2(cells.x, high.y)).y)
  return dot(after.sub(before), high.sub(low).reciprocal())
}

/** Whether the blend finds only one texture, wherever in this texel of the overview it is taken. */
function isUnmixedAt(cells: Vec2, stride: Vec2, hasBorders: boolean): Bool {
  const reach = stride.mul(0.5).add(inputs.terrainBlendRadius).toVar()
  const page = pageOf(floor(cells))
  const first = max(floor(cells.sub(reach)).add(1), 0).toVar()
  const last = min(ceil(cells.add(reach)).sub(1), terrainLast).toVar()
  const only = layerTexelAt(terrainSplat, inPage(page, first)).x
  const at = first.toVar()
  const isSame = max(reach.x, reach.y)
    .lessThanEqual(PAGE_APRON - 1)
    .toVar()
  Loop(() => {
    const texel = inPage(page, at)
    const splat = layerTexelAt(terrainSplat, texel)
    isSame.assign(isSame.and(splat.x.equal(only)).and(splat.y.equal(1)))
    if (hasBorders) isSame.assign(isSame.and(layerTexelAt(inputs.terrainBorders, texel).y.equal(0)))
    at.assign(select(at.x.lessThan(last.x), vec2(at.x.add(1), at.y), vec2(first.x, at.y.add(1))))
    If(isSame.and(at.y.lessThanEqual(last.y)).not(), () => void Break())
  })
  return isSame
}

export function overviewNode({ plain, borders }: ShaderFeatures): Node {
  return passNode(2, (at) => {
    const stride = terrainLast.div(terrainOverviewSize).toVar()
    const cells = terrainTileOrigin.add(at).mul(stride).toVar()
    const across = vec2(0).toVar()
    const shape = float(0).toVar()
    const unmixed = float(0).toVar()
    const slots = new Slots()
    If(terrainIsPreview.greaterThan(0), () => {
      const splat = texelAt(inputs.terrainTileSplat, at)
      across.assign(unpackRelief(texelAt(inputs.terrainTileRelief, at)))
      slots.count(idOf(splat.x), splat.y)
    }).Else(() => {
      across.assign(meanRelief(cells, stride))
      const radius = clamp(max(inputs.terrainBlendRadius, max(stride.x, stride.y).mul(0.5)), 1, 8)
      shape.assign(spreadAt(cells, stride).mul(7))
      unmixed.assign(float(isUnmixedAt(cells, stride, borders)))
      slots.gather(cells, select(unmixed.equal(1), 0.5, radius).toVar(), borders)
    })
    const color = vec4(0).toVar()
    const relief = vec4(packFarRelief(across), 254 / 255, packShape(float(0))).toVar()
    If(slots.total().greaterThan(0), () => {
      const normal = normalOf(across)
      const run = terrainCell.mul(stride).toVar()
      const rise = normal.xz.negate().div(normal.y).mul(run).toVar()
      const place = cells.sub(terrainLast.mul(0.5)).mul(terrainCell).toVar()
      // A hole's stand-in height must not show, since a remote one depends on the edits that came before.
      const ground = groundAt(pageOf(floor(cells)), floor(cells))
      const position = vec3(place.x, ground.x.mul(ground.y), place.y)
      const [dx, dy] = [vec3(run.x, rise.x, 0), vec3(0, rise.y, run.y)]
      const look = mixLooks(slots, aimAt(position, dx, dy, normal, max(run.x, run.y).mul(0.5)), plain)
      color.assign(vec4(look.albedo.rgb, 1))
      relief.z.assign(round(look.finish.x.mul(127)).mul(2).add(unmixed).div(255))
      relief.w.assign(packShape(look.finish.z.mul(shape).div(abs(shape).add(1))))
    })
    return [color, relief]
  })
}

/** The mean of four texels of the level before. A side that is down to one texel shrinks no further. */
export function reduceNode(): Node {
  const { source, level, origin } = reduction
  return passNode(1, (at) => {
    const first = origin.add(floor(at)).mul(2).toVar()
    const second = min(first.add(1), vec2(source.size(int(level)) as Vec2).sub(1)).toVar()
    const read = (x: Float, y: Float): Vec4 => source.load(ivec2(vec2(x, y))).level(level)
    const north = read(first.x, first.y).add(read(second.x, first.y))
    const south = read(first.x, second.y).add(read(second.x, second.y))
    return [north.add(south).mul(0.25)]
  })
}
