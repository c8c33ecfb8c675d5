// The twin of ../../webgl/glsl/splat.ts. The rows of `terrainLooks` are laid out in Looks.ts.
import {
  abs,
  Break,
  ceil,
  clamp,
  dot,
  exp2,
  float,
  floor,
  fract,
  If,
  inverseSqrt,
  log2,
  Loop,
} from 'three/tsl'
import { max, mix, round, select, smoothstep, vec2, vec3, vec4 } from 'three/tsl'
import { FAR_RATIO } from '../../Looks.ts'
import { grainAt, readLayer, sumOf, type Aim, type Projection } from './aim.ts'
import { inputs, texelAt, type Float, type Vec2, type Vec3, type Vec4 } from './inputs.ts'
import type { Slots } from './Slots.ts'
import { weatheringAt } from './weathering.ts'

const { terrainAlbedos, terrainSurfaces, terrainLooks, terrainHeightBlend } = inputs

const BROAD: Projection = [0.0337, 0.0119, 0.0231, -0.0173, -0.0119, 0.0337]

export interface Look {
  /** Colour and height. */
  albedo: Vec4
  /** The slope that the normal map adds, as a local vector. */
  tilt: Vec3
  /** Roughness, ambient occlusion and the strength of weathering. */
  finish: Vec3
}

const blankLook = (): Look => ({ albedo: vec4(0).toVar(), tilt: vec3(0).toVar(), finish: vec3(0).toVar() })

function addLook(sum: Look, { albedo, tilt, finish }: Look, share: Float): void {
  sum.albedo.addAssign(albedo.mul(share))
  sum.tilt.addAssign(tilt.mul(share))
  sum.finish.addAssign(finish.mul(share))
}

const meanLook = ({ albedo, tilt, finish }: Look, total: Float): Look => ({
  albedo: albedo.div(total).toVar(),
  tilt: tilt.div(total).toVar(),
  finish: finish.div(total).toVar(),
})

/** The maps at one size of tile. The finish's z is the broad mottling, from -1 to 1. */
function tileOf(aim: Aim, layers: Vec2, tilesPerUnit: Float): Look {
  const { place, dx, dy, planes } = aim
  // Broad noise cuts the ground into winding bands, each showing the tile at another offset.
  const broad = grainAt(aim, BROAD, tilesPerUnit)
  const band = broad.g.mul(12).toVar()
  const later = smoothstep(0.35, 0.65, fract(band)).toVar()
  const firsts = planes.mul(later.oneMinus()).toVar()
  const seconds = planes.mul(later).toVar()
  const sum = blankLook()
  const total = float(0).toVar()
  // Three projections of two bands. Most fragments need one or two of the six.
  Loop(6, () => {
    const second = float(sumOf(firsts).equal(0)).toVar()
    const shares = firsts.add(seconds.mul(second)).toVar()
    const sideways = select(shares.x.greaterThan(0), vec3(1, 0, 0), vec3(0, 0, 1))
    const axis = select(shares.y.greaterThan(0), vec3(0, 1, 0), sideways).toVar()
    firsts.mulAssign(axis.oneMinus())
    seconds.mulAssign(axis.mul(second).oneMinus())
    const right = vec3(axis.x.oneMinus(), 0, axis.x.negate()).toVar()
    const up = vec3(0, axis.y.oneMinus(), axis.y.negate()).toVar()
    const project = (v: Vec3): Vec2 => vec2(dot(v, right), dot(v, up)).mul(tilesPerUnit).toVar()
    const variant = floor(band).add(second).toVar()
    const uv = project(place)
      .add(fract(vec2(0.7548777, 0.5698403).mul(variant.mul(variant))))
      .toVar()
    const [uvDx, uvDy] = [project(dx), project(dy)]
    const color = vec4(1, 1, 1, 0.5).toVar()
    const surface = vec4(0.5, 0.5, 1, 1).toVar()
    If(layers.x.greaterThanEqual(0), () => {
      color.assign(readLayer(terrainAlbedos, layers.x, uv, uvDx, uvDy))
    })
    If(layers.y.greaterThanEqual(0), () => {
      surface.assign(readLayer(terrainSurfaces, layers.y, uv, uvDx, uvDy))
    })
    // Favouring the higher sample keeps contrast where a plain mean would blur.
    const share = dot(shares, axis)
      .mul(exp2(color.a.mul(6)))
      .toVar()
    const across = surface.xy.mul(2).sub(1).toVar()
    const tilt = right
      .mul(across.x)
      .add(up.mul(across.y))
      .mul(inverseSqrt(max(dot(across, across).oneMinus(), 0.1)))
    addLook(
      sum,
      { albedo: color, tilt: tilt.mul(aim.mirror), finish: vec3(surface.zw, broad.b.mul(2).sub(1)) },
      share,
    )
    total.addAssign(share)
    If(sumOf(firsts.add(seconds)).equal(0), () => void Break())
  })
  return meanLook(sum, total)
}

/** A tile that has become too small to see gives way to the next size. Two sizes overlap for a little over an octave. */
function blendSizes(aim: Aim, maps: Vec4, sizes: Vec4, octaves: Float): Look {
  const step = Math.log2(FAR_RATIO)
  const size = clamp(round(octaves.div(step)), sizes.y, sizes.z).toVar()
  const larger = smoothstep(-0.6, 0.6, octaves.sub(size.mul(step))).toVar()
  const sum = blankLook()
  const total = float(0).toVar()
  const turn = floor(larger).toVar()
  Loop(2, () => {
    const tile = tileOf(aim, maps.yz, maps.x.mul(exp2(size.add(turn).mul(sizes.x).negate())).toVar())
    // Bumps that are enlarged with their tile would look like hills.
    tile.tilt.mulAssign(select(size.add(turn).greaterThan(0), 0.6, 1))
    const share = abs(turn.oneMinus().sub(larger))
      .mul(exp2(tile.albedo.a.mul(4)))
      .toVar()
    addLook(sum, tile, share)
    total.addAssign(share)
    turn.addAssign(1)
    If(turn.greaterThan(ceil(larger)), () => void Break())
  })
  return meanLook(sum, total)
}

/** One texture's look. `relief` is 0 for a plain colour, and else 1. */
function lookOf(id: Float, aim: Aim, isPlain: boolean): Look & { relief: Float } {
  const row = (index: number): Vec4 => texelAt(terrainLooks, vec2(id, index))
  const base = row(0)
  const look = {
    albedo: vec4(base.rgb, 0.5).toVar(),
    tilt: vec3(0).toVar(),
    finish: vec3(base.a, 1, 0).toVar(),
  }
  if (isPlain) return { ...look, relief: float(0) }
  const maps = row(1)
  If(maps.x.notEqual(0), () => {
    const [mixing, sizes] = [row(2), row(3)]
    const octaves = log2(aim.pixel.mul(maps.x).mul(sizes.w)).toVar()
    const { albedo, tilt, finish } = blendSizes(aim, maps, sizes, octaves)
    // The grain's heights vary less than a map's, and would leave the edges of a blend soft.
    If(maps.y.equal(0), () => {
      albedo.assign(vec4(vec3(exp2(mixing.x.mul(4.5).mul(albedo.r.sub(0.5)))), albedo.a.mul(2.5).sub(0.75)))
    })
    const weathering = mix(mixing.z, mixing.w, smoothstep(-1, 1.5, octaves))
    const mottle = vec3(1.15, 1, 0.8).mul(mixing.y.mul(finish.z)).add(1)
    look.albedo.assign(vec4(base.rgb.mul(albedo.rgb).mul(mottle), albedo.a))
    look.tilt.assign(tilt.mul(maps.w))
    look.finish.assign(vec3(finish.x.mul(base.a), finish.y, weathering))
  })
  return { ...look, relief: float(maps.x.notEqual(0)) }
}

/** Blends the textures in the slots, of which one must be filled. It empties the slots. */
export function mixLooks(slots: Slots, aim: Aim, isPlain: boolean): Look {
  const total = slots.total()
  // Plain colours blend by their shares, and textures with relief by share and height.
  const [even, byHeight] = [blankLook(), blankLook()]
  const sums = vec2(0).toVar()
  const inRelief = float(0).toVar()
  Loop(() => {
    const share = slots.weights.x.div(total).toVar()
    If(share.greaterThan(0.008), () => {
      const look = lookOf(slots.ids.x, aim, isPlain)
      const lift = terrainHeightBlend.mul(7).mul(look.albedo.a.sub(0.5))
      const lifted = exp2(log2(share).add(lift).mul(terrainHeightBlend.mul(2).add(1))).toVar()
      addLook(even, look, share)
      addLook(byHeight, look, lifted)
      sums.addAssign(vec2(share, lifted))
      inRelief.addAssign(share.mul(look.relief))
    })
    slots.shift()
    If(slots.ids.x.lessThan(0), () => void Break())
  })
  const mixed = blankLook()
  addLook(mixed, even, inRelief.oneMinus().div(sums.x).toVar())
  addLook(mixed, byHeight, inRelief.div(sums.y).toVar())
  if (isPlain) return mixed
  If(mixed.finish.z.greaterThan(0), () => {
    mixed.albedo.mulAssign(vec4(weatheringAt(aim, mixed.finish.z), 1))
  })
  return mixed
}
