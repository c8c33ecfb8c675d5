// The twin of the detail pass in ../../webgl/glsl/bakes.ts. ../../BakedTextures.ts says what each channel holds.
import {
  atan,
  dot,
  float,
  floor,
  If,
  inverseSqrt,
  length,
  min,
  mod,
  select,
  uint,
  vec2,
  vec4,
} from 'three/tsl'
import type { Node, TextureNode } from 'three/webgpu'
import type { ShaderFeatures } from '../../TerrainBackend.ts'
import { groundAt, packRelief, pageOf } from './grid.ts'
import { inputs, texelAt, type Float, type Vec2, type Vec4 } from './inputs.ts'
import { passNode } from './pass.ts'
import { gradientAt, measureAt, outcomeOf } from './rules.ts'

const { terrainLast, terrainTileOrigin, terrainOverviewSize, terrainIsPreview } = inputs

const wordsAt = (texture: TextureNode, at: Vec2): Node<'uvec4'> =>
  texelAt(texture, at) as Node as Node<'uvec4'>

/** The low and the high sixteen bits. */
const halvesOf = (word: Node<'uint'>): Vec2 =>
  vec2(float(word.bitAnd(uint(0xffff))), float(word.shiftRight(uint(16)))).toVar()

/** For two other biomes, the texture that their rules choose here, and their share. */
function bordersAt(inTile: Vec2, painted: Float, measure: Vec2): Vec4 {
  const words = wordsAt(inputs.terrainTileBorders, inTile)
  const [first, second] = [halvesOf(words.x), halvesOf(words.y)]
  const borders = vec4(0).toVar()
  If(painted.equal(0).and(first.y.greaterThan(0)), () => {
    borders.assign(
      vec4(outcomeOf(first.x, measure).y, first.y, outcomeOf(second.x, measure).y, second.y).div(255),
    )
  })
  return borders
}

export function detailNode({ borders, debug }: ShaderFeatures): Node {
  return passNode(borders ? 3 : 2, (at) => {
    const inTile = floor(at).toVar()
    const own = terrainTileOrigin.add(inTile).toVar()
    const previewed = floor(own.add(0.5).mul(terrainLast).div(terrainOverviewSize))
    const texel = select(terrainIsPreview.greaterThan(0), previewed, own).toVar()
    const page = pageOf(texel)
    const ground = groundAt(page, texel)
    const gradient = gradientAt(page, texel, ground)
    const relief = packRelief(gradient.negate().mul(inverseSqrt(dot(gradient, gradient).add(1))))

    const { x: biome, y: painted } = halvesOf(wordsAt(inputs.terrainTileCover, inTile).x)
    const measure = measureAt(texel, ground.x, gradient)
    const outcome = outcomeOf(biome, measure)
    const id = select(painted.greaterThan(0), painted, outcome.y).toVar()
    let splat: Vec2 = vec2(id.div(255), ground.y)
    if (debug) {
      const hasNoRule = painted.greaterThan(0).or(outcome.y.equal(0))
      const number = {
        biome,
        texture: id,
        slope: floor(min(atan(length(gradient)).div(1.570796), 1).mul(65535)),
        rule: select(hasNoRule, 0, outcome.z.mul(2).add(outcome.w).add(1)),
      }[debug].toVar()
      splat = vec2(mod(number, 256), floor(number.div(256))).div(255)
    }
    return [relief, vec4(splat, 0, 1), ...(borders ? [bordersAt(inTile, painted, measure)] : [])]
  })
}
