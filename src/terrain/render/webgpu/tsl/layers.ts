// The twin of ../../webgl/glsl/layers.ts.
import { abs, Break, cos, dot, float, floor, Fn, fract, If, length, Loop, max, mix, mod } from 'three/tsl'
import { normalize, select, sin, smoothstep, sqrt, uint, vec2, vec3, vec4 } from 'three/tsl'
import type { Node, TextureNode } from 'three/webgpu'
import { inputs, type Float, type Vec2, type Vec4 } from './inputs.ts'
import { passNode } from './pass.ts'
import { hashOf } from './rules.ts'

type Uint = Node<'uint'>

const { layerFirst, layerSecond, layerThird, layerTurns, layerSize } = inputs

/** A place in the cells of a grid that has `period` of them across the tile. Grids are shifted, to share no corner. */
const inGrid = (uv: Vec2, period: Float): Vec2 =>
  fract(uv.add(mod(period, 8).mul(0.37)))
    .mul(period)
    .toVar()

/** From 0 to 1, in 16 bits. The last corner of a tile is the first of the next. */
function random(corner: Vec2, period: Float, seed: Uint): Float {
  const wrap = (at: Float): Uint => uint(at.mul(float(at.lessThan(period))))
  const salt = seed.mul(uint(0x9e3779b1)).add(uint(period))
  return float(hashOf(wrap(corner.x), wrap(corner.y), salt))
    .div(65536)
    .toVar()
}

/** Tileable, for the layers that stand in for missing maps and break up tiling. */
const noise = Fn(
  ([uv, period, seed]: [Vec2, Float, Uint]) => {
    const place = inGrid(uv, period)
    const f = fract(place).toVar()
    const pull = (x: number, y: number): Float => {
      const angle = random(floor(place).add(vec2(x, y)).toVar(), period, seed)
        .mul(6.2831853)
        .toVar()
      return dot(vec2(cos(angle), sin(angle)), f.sub(vec2(x, y)))
    }
    const ease = f.mul(f).mul(f.mul(-2).add(3)).toVar()
    return mix(mix(pull(0, 0), pull(1, 0), ease.x), mix(pull(0, 1), pull(1, 1), ease.x), ease.y)
  },
  { uv: 'vec2', period: 'float', seed: 'uint', return: 'float' },
)

const fractal = Fn(
  ([uv, firstPeriod, falloff, seed]: [Vec2, Float, Float, Uint]) => {
    const sum = float(0).toVar()
    const strength = float(1).toVar()
    const period = firstPeriod.toVar()
    Loop(() => {
      sum.addAssign(strength.mul(noise(uv, period, seed)))
      period.assign(period.mul(2).add(1))
      strength.mulAssign(falloff)
      If(period.greaterThanEqual(140), () => void Break())
    })
    return sum
  },
  { uv: 'vec2', firstPeriod: 'float', falloff: 'float', seed: 'uint', return: 'float' },
)

/** The highest lump's height and brightness, and how far the place is in the shade at the foot of one. */
const lumps = Fn(
  ([uv]: [Vec2]) => {
    const found = vec3(0).toVar()
    const period = float(9).toVar()
    Loop(3, () => {
      const place = inGrid(uv, period)
      const luck = fract(vec4(1, 17, 67, 251).mul(random(floor(place).toVar(), period, uint(5)))).toVar()
      const radius = smoothstep(0.3, 1, luck.x).mul(0.4).add(0.001).toVar()
      const centre = luck.yz.sub(0.5).mul(radius.mul(2.5).oneMinus()).add(0.5)
      const offset = fract(place).sub(centre).div(radius).toVar()
      // Three pairs of facets, turned at random, make it angular.
      const turns = vec3(0, luck.yz.mul(0.6).add(vec2(0.7, 1.8)))
        .add(luck.w.mul(40))
        .toVar()
      const along = cos(turns).mul(offset.x).add(sin(turns).mul(offset.y))
      const facets = abs(along.add(luck.zyw.sub(0.5).mul(0.3)))
        .mul(vec3(1.5, 1.15, 1.15))
        .toVar()
      const outward = max(max(facets.x, facets.y), max(facets.z, length(offset))).toVar()
      const height = max(outward.mul(outward).mul(outward).oneMinus(), 0).mul(radius).div(period).toVar()
      If(height.greaterThan(found.x), () => {
        found.assign(vec3(height, luck.w.sub(0.3), 0))
      }).ElseIf(found.x.equal(0), () => {
        found.z.assign(max(found.z, smoothstep(1, 1.25, outward).oneMinus()))
      })
      period.assign(period.mul(2).add(3))
    })
    return found
  },
  { uv: 'vec2', return: 'vec3' },
)

const grainHeight = (uv: Vec2): Float => fractal(uv, 3, 0.62, uint(1)).mul(0.5).add(0.5).toVar()

/** Fine brightness, smooth noise for the bands that hide tiling, broad mottling, and height. */
function grainAlbedo(uv: Vec2): Vec4 {
  const height = grainHeight(uv)
  const ofLumps = dot(lumps(uv), vec3(0, 0.3, -0.25))
  const fine = height
    .sub(0.5)
    .mul(0.45)
    .add(fractal(uv, 15, 0.95, uint(2)).mul(0.2))
    .add(ofLumps)
  const bands = noise(uv, 9, uint(3)).mul(0.6)
  const mottling = fractal(uv, 3, 0.72, uint(4)).mul(0.45)
  return vec4(vec3(fine, bands, mottling).add(0.5), height)
}

const bumpHeight = (uv: Vec2): Float => grainHeight(uv).add(lumps(uv).x.mul(9))

function grainSurface(uv: Vec2): Vec4 {
  const step = 1 / 256
  const beside = vec2(bumpHeight(uv.add(vec2(step, 0))), bumpHeight(uv.add(vec2(0, step))))
  const normal = normalize(vec3(bumpHeight(uv).sub(beside).mul(16), 1))
  return vec4(normal.xy.mul(0.5).add(0.5), 1, 1)
}

function layerPass(albedo: (uv: Vec2) => Vec4, surface: (uv: Vec2) => Vec4): Node {
  return passNode(1, (at) => {
    const uv = at.div(layerSize).toVar()
    const layer = vec4(0).toVar()
    If(inputs.layerIsAlbedo.greaterThan(0), () => {
      layer.assign(albedo(uv))
    }).Else(() => {
      layer.assign(surface(uv))
    })
    return [layer]
  })
}

/** Draws the first layer of either array. */
export const grainNode = (): Node => layerPass(grainAlbedo, grainSurface)

function read(map: TextureNode, uv: Vec2, turn: Float, fallback: Vec4): Vec4 {
  const texel = map.sample(vec2(uv.x, uv.y.sub(0.5).mul(turn).add(0.5))).toVar()
  return select(turn.equal(0), fallback, texel).toVar()
}

const meanOf = (map: TextureNode): Vec4 => map.sample(vec2(0.5)).level(float(16)).toVar()

function mapsAlbedo(uv: Vec2): Vec4 {
  const color = read(layerFirst, uv, layerTurns.x, vec4(1))
  const mean = select(layerTurns.x.equal(0), color, meanOf(layerFirst)).toVar()
  // With no height map, heights come from alpha if it is in use, and else from brightness.
  const brightness = sqrt(dot(color.rgb, vec3(0.333))).sub(sqrt(dot(mean.rgb, vec3(0.333))))
  const height = select(mean.a.lessThan(0.99), color.a, brightness.mul(1.5).add(0.5)).toVar()
  return vec4(color.rgb, read(layerSecond, uv, layerTurns.y, vec4(height)).r)
}

function mapsSurface(uv: Vec2): Vec4 {
  const normal = read(layerFirst, uv, layerTurns.x, vec4(0.5))
  const green = mix(normal.y, normal.y.oneMinus(), inputs.layerIsDirectX)
  // Roughness is read from green and occlusion from red, as three does, so one packed image can give both.
  const roughness = read(layerSecond, uv, layerTurns.y, vec4(1))
  const mean = meanOf(layerSecond)
  const isRedOnly = layerTurns.y.notEqual(0).and(mean.g.equal(0)).and(mean.b.equal(0))
  const occlusion = read(layerThird, uv, layerTurns.z, vec4(1)).r
  return vec4(normal.x, green, select(isRedOnly, roughness.r, roughness.g), occlusion)
}

/** Resamples a texture's maps into one layer: colour and height, or normal, roughness and ambient occlusion. */
export const layerNode = (): Node => layerPass(mapsAlbedo, mapsSurface)
