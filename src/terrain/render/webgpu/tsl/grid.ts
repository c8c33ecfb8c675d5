// The twin of ../../webgl/glsl/grid.ts. A texel is a sample of the heightfield.
import {
  abs,
  all,
  bool,
  clamp,
  dot,
  float,
  floor,
  If,
  int,
  max,
  min,
  select,
  sqrt,
  vec2,
  vec3,
  vec4,
} from 'three/tsl'
import { HOLE_SCALE, LARGEST_HEIGHT } from '../../HeightPages.ts'
import { PAGE_APRON } from '../../Pages.ts'
import { inputs, layerTexelAt, type Bool, type Float, type Vec2, type Vec3, type Vec4 } from './inputs.ts'

const { terrainLast, terrainCell, terrainPages, terrainPageCells, terrainBaked } = inputs

/** The first texel and the layer of the page that holds a texel, and all within the apron's reach of it. */
export function pageOf(texel: Vec2): Vec3 {
  const page = min(floor(texel.add(0.5).div(terrainPageCells)), terrainPages.sub(1)).toVar()
  const first = max(page.mul(terrainPageCells).sub(PAGE_APRON), 0)
  return vec3(first, page.y.mul(terrainPages.x).add(page.x)).toVar()
}

export const inPage = (page: Vec3, texel: Vec2): Vec3 => vec3(texel.sub(page.xy), page.z).toVar()

/** A height, and 1 if it is ground or 0 if it stands in for a hole. */
export function groundAt(page: Vec3, texel: Vec2): Vec2 {
  const stored = layerTexelAt(inputs.terrainHeights, inPage(page, texel)).x
  const isHole = abs(stored).greaterThan(2 * LARGEST_HEIGHT)
  return select(isHole, vec2(stored.mul(1 / HOLE_SCALE), 0), vec2(stored, 1)).toVar()
}

export function positionOf(texel: Vec2): Vec3 {
  const across = texel.sub(terrainLast.mul(0.5)).mul(terrainCell).toVar()
  return vec3(across.x, groundAt(pageOf(texel), texel).x, across.y)
}

export const cellsOf = (place: Vec3): Vec2 =>
  clamp(place.xz.div(terrainCell).add(terrainLast.mul(0.5)), vec2(0), terrainLast).toVar()

/** The full-resolution triangle under a place: what `groundAt` gives for its corners, and the place in its cell. */
function triangleAt(cells: Vec2): {
  apex: Vec2
  east: Vec2
  south: Vec2
  within: Vec2
  isSouthEast: Bool
} {
  const first = min(floor(cells), terrainLast.sub(1)).toVar()
  const page = pageOf(first)
  const within = cells.sub(first).toVar()
  const isSouthEast = within.x.add(within.y).greaterThan(1).toVar()
  const apex = groundAt(page, first.add(float(isSouthEast)))
  const east = groundAt(page, first.add(vec2(1, 0)))
  const south = groundAt(page, first.add(vec2(0, 1)))
  return { apex, east, south, within, isSouthEast }
}

/** On the full-resolution triangle, so that lines stay in place when the level of detail changes. */
export function altitudeAt(cells: Vec2): Float {
  const { apex, east, south, within, isSouthEast } = triangleAt(cells)
  const shares = select(isSouthEast, within.yx.oneMinus(), within)
  return apex.x.add(dot(vec2(east.x, south.x).sub(apex.x), shares)).toVar()
}

/** Exact at every level of detail. */
export function isGroundAt(place: Vec3): Bool {
  const isGround = bool(true).toVar()
  If(inputs.terrainHasHoles.greaterThan(0), () => {
    const { apex, east, south } = triangleAt(cellsOf(place))
    isGround.assign(apex.y.add(east.y).add(south.y).equal(3))
  })
  return isGround
}

export function packRelief(across: Vec2): Vec4 {
  const steps = floor(across.mul(32767).add(32767.5)).toVar()
  const high = floor(steps.div(256)).toVar()
  return vec4(high, steps.sub(high.mul(256))).div(255)
}

export const unpackRelief = (bytes: Vec4): Vec2 =>
  bytes.xy.mul(65280).add(bytes.zw.mul(255)).div(32767).sub(1)

export const packFarRelief = (across: Vec2): Vec2 => across.mul(127).add(127).div(255)

export const unpackFarRelief = (bytes: Vec2): Vec2 => bytes.mul(255).sub(127).div(127)

export function reliefAt(cells: Vec2): Vec2 {
  const { terrainRelief } = inputs
  const page = pageOf(floor(cells))
  const uv = cells
    .sub(page.xy)
    .add(0.5)
    .div(vec2(terrainRelief.size(int(0)) as Vec2))
  return unpackRelief(terrainRelief.sample(uv).depth(int(page.z)).level(float(0)).toVar())
}

export const isBaked = (cells: Vec2): Bool =>
  all(cells.greaterThanEqual(terrainBaked.xy)).and(all(cells.lessThanEqual(terrainBaked.zw)))

export const normalOf = (across: Vec2): Vec3 =>
  vec3(across.x, sqrt(max(dot(across, across).oneMinus(), 1e-4)), across.y).toVar()

/**
 * The sharpest normal there is yet. It assigns no variable: three weighs the statements of a position node before it
 * knows that the normal is read, and would drop those.
 */
export function normalAt(cells: Vec2): Vec3 {
  const far = inputs.terrainFarRelief.sample(cells.div(terrainLast)).level(float(0))
  return normalOf(select(isBaked(cells), reliefAt(cells), unpackFarRelief(far.xy)).toVar())
}
