/** The depths, as powers of two, that the depth test tells apart even where the camera's range is less. */
const LEAST_DEPTH_RANGE = [-16, 32]

const exponentOf = (depth: number): number => (Number.isFinite(Math.log2(depth)) ? Math.log2(depth) : 0)

/** The powers of two that a pick's depth buffer covers. */
export function depthExponents(near: number, far: number): [lowest: number, span: number] {
  const lowest = Math.min(LEAST_DEPTH_RANGE[0], exponentOf(near))
  return [lowest, Math.max(LEAST_DEPTH_RANGE[1], exponentOf(far)) - lowest]
}
