import { dot, float, floor, If, int, log2, max, mod, smoothstep, vec2, vec3, vec4 } from 'three/tsl'
import type { TextureNode } from 'three/webgpu'
import { TEXTURE_SPAN } from '../../../ground/TileFrame.ts'
import { inputs, type Float, type Vec2, type Vec3, type Vec4 } from './inputs.ts'

/** Where textures are sampled, and how that changes from pixel to pixel. */
export interface Aim {
  place: Vec3
  dx: Vec3
  dy: Vec3
  /** The share of the projection along each axis. */
  planes: Vec3
  /** For each axis: -1 where the pattern is mirrored, and else 1. */
  mirror: Vec3
  /** From 0 on gentle ground to 1 on a cliff. */
  cliff: Float
  /** The width of a pixel there, across the line of sight. */
  pixel: Float
}

export const sumOf = (parts: Vec3): Float => parts.x.add(parts.y).add(parts.z)

/** Level ground and most slopes use the projection from above alone. */
export function aimAt(place: Vec3, dx: Vec3, dy: Vec3, normal: Vec3, pixel: Float): Aim {
  const span = inputs.terrainFinestCell.mul(TEXTURE_SPAN).toVar()
  const unfolded = place.xz.add(inputs.terrainTextureOrigin).toVar()
  const folds = floor(unfolded.div(span).add(0.5)).toVar()
  const mirror = vec3(mod(folds, 2).mul(2).oneMinus(), 1).xzy.toVar()
  const planes = normal.mul(normal).toVar()
  planes.mulAssign(planes)
  planes.mulAssign(planes)
  planes.assign(max(planes.div(sumOf(planes)).sub(0.17), 0))
  planes.divAssign(sumOf(planes))
  return {
    place: vec3(unfolded.sub(folds.mul(span)), place.y)
      .xzy.mul(mirror)
      .toVar(),
    dx: dx.mul(mirror).toVar(),
    dy: dy.mul(mirror).toVar(),
    mirror,
    planes,
    cliff: smoothstep(0.62, 0.86, normal.y).oneMinus().toVar(),
    pixel: pixel.toVar(),
  }
}

/** Only anisotropic filtering needs the gradients themselves. They make a read several times dearer than a level does. */
export function readLayer(layers: TextureNode, layer: Float, uv: Vec2, dx: Vec2, dy: Vec2): Vec4 {
  const texel = vec4(0).toVar()
  If(inputs.terrainIsAnisotropic.greaterThan(0), () => {
    texel.assign(layers.sample(uv).depth(int(layer)).grad(dx, dy))
  }).Else(() => {
    const side = vec2(layers.size(int(0)) as Vec2).x.toVar()
    const squaredTexels = max(dot(dx, dx), dot(dy, dy)).mul(side).mul(side)
    const level = log2(max(squaredTexels, 1e-8)).mul(0.5)
    texel.assign(layers.sample(uv).depth(int(layer)).level(level))
  })
  return texel
}

/** The columns of a matrix that takes x, y and z to u and v. */
export type Projection = [number, number, number, number, number, number]

/** Samples the grain, which is layer 0. */
export function grainAt({ place, dx, dy }: Aim, m: Projection, perUnit: Float): Vec4 {
  const project = (v: Vec3): Vec2 =>
    vec2(dot(v, vec3(m[0], m[2], m[4])), dot(v, vec3(m[1], m[3], m[5])))
      .mul(perUnit)
      .toVar()
  return readLayer(inputs.terrainAlbedos, float(0), project(place), project(dx), project(dy))
}
