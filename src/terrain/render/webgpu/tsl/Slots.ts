// The twin of the kernel in ../../webgl/glsl/splat.ts, and so of `blendAt` in sample.ts.
import { abs, Break, ceil, clamp, dot, floor, If, Loop, max, select, vec2, vec4 } from 'three/tsl'
import { inPage, pageOf } from './grid.ts'
import { inputs, layerTexelAt, type Float, type Vec2, type Vec4 } from './inputs.ts'

export const idOf = (stored: Float): Float => floor(stored.mul(255).add(0.5)).toVar()

const matches = (ids: Vec4, id: Float): Vec4 => vec4(ids.equal(vec4(id))).toVar()

/** A shader's variables for up to eight textures, in the order met; a ninth is left out. A free slot has the id -1. */
export class Slots {
  readonly ids = vec4(-1).toVar()
  readonly weights = vec4(0).toVar()
  readonly #laterIds = vec4(-1).toVar()
  readonly #laterWeights = vec4(0).toVar()

  total(): Float {
    return dot(this.weights.add(this.#laterWeights), vec4(1)).toVar()
  }

  weightOf(id: Float): Float {
    return dot(this.weights, matches(this.ids, id)).add(dot(this.#laterWeights, matches(this.#laterIds, id)))
  }

  count(id: Float, weight: Float): void {
    const { ids, weights } = this
    const [laterIds, laterWeights] = [this.#laterIds, this.#laterWeights]
    const [match, laterMatch] = [matches(ids, id), matches(laterIds, id)]
    weights.addAssign(match.mul(weight))
    laterWeights.addAssign(laterMatch.mul(weight))
    const isNew = dot(match.add(laterMatch), vec4(1)).equal(0)
    If(weight.greaterThan(0).and(isNew).and(laterIds.w.lessThan(0)), () => {
      laterIds.assign(vec4(ids.w, laterIds.xyz))
      laterWeights.assign(vec4(weights.w, laterWeights.xyz))
      ids.assign(vec4(id, ids.xyz))
      weights.assign(vec4(weight, weights.xyz))
    })
  }

  /** Frees the first slot, and moves the others up. */
  shift(): void {
    this.ids.assign(vec4(this.ids.yzw, this.#laterIds.x))
    this.weights.assign(vec4(this.weights.yzw, this.#laterWeights.x))
    this.#laterIds.assign(vec4(this.#laterIds.yzw, -1))
    this.#laterWeights.assign(vec4(this.#laterWeights.yzw, 0))
  }

  /** Counts the ids around a place. Loops test at their end, since software renderers pay in full for a turn that only tests. */
  gather(cells: Vec2, radius: Float, hasBorders: boolean): void {
    const page = pageOf(floor(cells))
    const first = floor(cells.sub(radius)).add(1).toVar()
    const end = first.add(ceil(radius.mul(2))).toVar()
    const falloff = select(radius.lessThanEqual(0.5), 0, radius.reciprocal()).toVar()
    const at = first.add(0).toVar()
    Loop(() => {
      const linear = max(abs(at.sub(cells)).mul(falloff).oneMinus(), 0).toVar()
      const nearness = linear.mul(linear).mul(linear.mul(-2).add(3)).toVar()
      const texel = inPage(page, clamp(at, vec2(0), inputs.terrainLast))
      const splat = layerTexelAt(inputs.terrainSplat, texel)
      const weight = nearness.x.mul(nearness.y).mul(splat.y).toVar()
      if (hasBorders) {
        const others = layerTexelAt(inputs.terrainBorders, texel)
        If(others.y.greaterThan(0), () => {
          const shares = others.yw.mul(weight).toVar()
          this.count(idOf(others.x), shares.x)
          this.count(idOf(others.z), shares.y)
          weight.subAssign(shares.x.add(shares.y))
        })
      }
      this.count(idOf(splat.x), weight)
      at.assign(select(at.x.add(1).lessThan(end.x), vec2(at.x.add(1), at.y), vec2(first.x, at.y.add(1))))
      If(at.y.lessThan(end.y).not(), () => void Break())
    })
  }
}
