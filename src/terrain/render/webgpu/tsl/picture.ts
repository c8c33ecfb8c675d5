// The twin of ../../webgl/glsl/picture.ts: the ground's own colour and normal at a pixel.
import {
  abs,
  clamp,
  dFdx,
  dFdy,
  dot,
  float,
  floor,
  fract,
  If,
  inverseSqrt,
  length,
  max,
  mix,
} from 'three/tsl'
import { int, min, mod, normalize, select, smoothstep, sqrt, vec2, vec3 } from 'three/tsl'
import type { ShaderFeatures } from '../../TerrainBackend.ts'
import { aimAt } from './aim.ts'
import { cellsOf, inPage, isBaked, normalOf, pageOf, reliefAt, unpackFarRelief } from './grid.ts'
import { inputs, layerTexelAt, texelAt, type Float, type Vec2, type Vec3 } from './inputs.ts'
import { idOf, Slots } from './Slots.ts'
import { mixLooks } from './splat.ts'
import { shapeTint } from './weathering.ts'

const { terrainLast, terrainCell, terrainFarStride, terrainPixelWidth } = inputs

export interface Pixel {
  /** In local space, and its changes to the next pixels. */
  place: Vec3
  dx: Vec3
  dy: Vec3
  cells: Vec2
  /** It spans so many texels, with some blur traded for detail at a glancing angle. */
  span: Float
  /** What the overview holds there. */
  farRoughness: Float
  farShape: Float
  /** Without the textures' bumps. */
  smoothNormal: Vec3
}

/** Variables, which later steps change. */
export interface Shade {
  albedo: Vec3
  normal: Vec3
  /** Roughness and ambient occlusion. */
  finish: Vec2
}

export function pixelAt(place: Vec3): Pixel {
  const cells = cellsOf(place)
  const [dx, dy] = [dFdx(place).toVar(), dFdy(place).toVar()]
  const spans = vec2(length(dx.xz.div(terrainCell)), length(dy.xz.div(terrainCell))).toVar()
  const span = max(sqrt(spans.x.mul(spans.y)), max(spans.x, spans.y).mul(0.4)).toVar()
  const far = inputs.terrainFarRelief.sample(cells.div(terrainLast)).toVar()
  // The detail has no mipmaps, so it gives way before it would shimmer.
  const near = smoothstep(0.7, 1.4, span.mul(inverseSqrt(terrainFarStride)))
    .oneMinus()
    .toVar()
  const across = unpackFarRelief(far.xy).toVar()
  If(isBaked(cells).and(near.greaterThan(0)), () => {
    across.assign(mix(across, reliefAt(cells), near))
  })
  return { place, dx, dy, cells, span, farRoughness: far.z, farShape: far.w, smoothNormal: normalOf(across) }
}

function swatch(index: Float): Vec3 {
  const hue = clamp(
    abs(
      fract(vec3(1, 0.666667, 0.333333).add(index.mul(0.381966)))
        .mul(6)
        .sub(3),
    ).sub(1),
    0,
    1,
  ).toVar()
  return hue
    .mul(hue)
    .mul(0.8)
    .add(0.04)
    .mul(
      fract(floor(index.div(8)).mul(0.618034))
        .mul(0.6)
        .oneMinus(),
    )
}

function slopeColor(steep: Float): Vec3 {
  const ramp = vec3(steep.mul(4).sub(1), float(2).sub(abs(steep.mul(5).sub(1.75))), steep.mul(5).oneMinus())
  return clamp(ramp, 0, 1).mul(0.8).add(0.04)
}

/** What the `debug` option paints. */
function debugColor(cells: Vec2, view: NonNullable<ShaderFeatures['debug']>): Vec3 {
  const texel = floor(cells.add(0.5)).toVar()
  const bytes = layerTexelAt(inputs.terrainSplat, inPage(pageOf(texel), texel))
  const number = idOf(bytes.x).add(idOf(bytes.y).mul(256)).toVar()
  const color =
    view === 'slope' ? slopeColor(number.div(65535)) : swatch(view === 'rule' ? number.sub(1) : number)
  const isKnown =
    view === 'texture' || view === 'rule' ? isBaked(cells).and(number.notEqual(0)) : isBaked(cells)
  return select(isKnown, color, vec3(0.2))
}

/** Fills the slots for a pixel, from one texel where the overview says that all around it are the same. */
export function gatherPixel(slots: Slots, cells: Vec2, hasBorders: boolean): void {
  const size = vec2(inputs.terrainFarRelief.size(int(0)) as Vec2).toVar()
  const texel = min(floor(cells.div(terrainLast).mul(size)), size.sub(1))
  const isUnmixed = mod(idOf(texelAt(inputs.terrainFarRelief, texel).z), 2).equal(1)
  slots.gather(cells, select(isUnmixed, 0.5, inputs.terrainBlendRadius).toVar(), hasBorders)
}

export function shade(pixel: Pixel, { plain, debug, borders }: ShaderFeatures): Shade {
  const { cells, smoothNormal } = pixel
  const normal = vec3(smoothNormal.x, smoothNormal.yz).toVar()
  if (debug) return { albedo: debugColor(cells, debug).toVar(), normal, finish: vec2(1).toVar() }
  const covered = inputs.terrainFar.sample(cells.div(terrainLast)).toVar()
  const albedo = covered.rgb.div(max(covered.a, 1 / 255)).toVar()
  const finish = vec2(pixel.farRoughness, 1).toVar()
  // Ids would shimmer where a pixel spans a texel.
  const near = smoothstep(0.4, 0.9, pixel.span.div(terrainFarStride)).oneMinus().toVar()
  If(isBaked(cells).and(near.greaterThan(0)), () => {
    const slots = new Slots()
    gatherPixel(slots, cells, borders)
    If(slots.total().greaterThan(0), () => {
      const width = terrainPixelWidth.x.add(
        terrainPixelWidth.y.mul(length(pixel.place.sub(inputs.terrainEye))),
      )
      const look = mixLooks(slots, aimAt(pixel.place, pixel.dx, pixel.dy, smoothNormal, width), plain)
      const bump = look.tilt.sub(smoothNormal.mul(dot(smoothNormal, look.tilt)))
      normal.assign(normalize(smoothNormal.add(bump.mul(near))))
      finish.assign(mix(finish, look.finish.xy, near))
      albedo.assign(mix(albedo, look.albedo.rgb, near))
    })
  })
  albedo.mulAssign(shapeTint(pixel.farShape))
  return { albedo, normal, finish }
}
