import { Fn, int, mat4, outputStruct, vec2, vec4 } from 'three/tsl'
import type { Node } from 'three/webgpu'
import { fragCoordOf } from '../threeInternals.ts'
import { followDrawnTerrain, itemOf, type Vec2, type Vec4 } from './inputs.ts'

/**
 * The fragment node of a shader that computes a texel of each of a target's `count` textures. `at` is that texel's
 * centre, with rows counted as they lie in memory.
 */
export function passNode(count: number, compute: (at: Vec2) => Vec4[]): Node {
  // A function returns one value, so the outputs are the columns of a matrix.
  const columns = Fn((builder) => {
    followDrawnTerrain()
    const [first, second = vec4(0), third = vec4(0)] = compute(vec2(fragCoordOf(builder)).toVar())
    return mat4(first, second, third, vec4(0)).toVar()
  })()
  const outputs = Array.from({ length: count }, (_, i) => itemOf<'vec4'>(columns, int(i)))
  return count === 1 ? outputs[0] : outputStruct(...outputs)
}
