// The twin of ../../webgl/glsl/weathering.ts: what makes one place differ from the next, whatever its texture.
import { exp2, If, vec3, vec4 } from 'three/tsl'
import { grainAt, type Aim, type Projection } from './aim.ts'
import { inputs, type Float, type Vec3, type Vec4 } from './inputs.ts'

const REGIONS: Projection = [0.00131, 0.00047, 0.0, 0.0, -0.00047, 0.00131]
const PATCHES: Projection = [0.0113, -0.0079, 0.0051, 0.0043, 0.0079, 0.0113]
const STRATA: Projection = [0.0021, 0.0023, 0.0, 0.041, 0.0017, -0.0013]

/** Multiplies the colour: lush and dry patches over large areas, and level strata on cliffs. */
export function weatheringAt(aim: Aim, strength: Float): Vec3 {
  const perCell = inputs.terrainFinestCell.reciprocal().toVar()
  const sample = (projection: Projection): Vec4 => grainAt(aim, projection, perCell).sub(0.5).toVar()
  const [regions, patches] = [sample(REGIONS), sample(PATCHES)]
  const strata = vec4(0).toVar()
  If(aim.cliff.greaterThan(0), () => {
    strata.assign(sample(STRATA))
  })
  const dryness = regions.b.mul(1.3).add(patches.a.mul(0.9))
  const layering = aim.cliff.mul(strata.r.mul(2.6).add(strata.b.mul(1.2)))
  const brightness = regions.a.mul(0.8).add(patches.b.mul(1.1)).add(layering)
  const tint = vec3(0.8, 0.45, 0)
    .mul(dryness)
    .add(vec3(0.3, 0, -0.5).mul(aim.cliff.mul(strata.a)))
  return exp2(tint.add(brightness).mul(strength))
}

/** The overview holds the ground's own shape, from -1 in a hollow to 1 on a ridge, in a byte. */
export const packShape = (shape: Float): Float => shape.mul(127).add(127).div(255)

/** Multiplies the colour: hollows are dark and lush, and ridges pale and dry. */
export const shapeTint = (stored: Float): Vec3 =>
  exp2(vec3(0.85, 0.78, 0.72).mul(stored.mul(255).sub(127).div(127)))
