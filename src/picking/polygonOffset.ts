// Which way a polygon offset moves a surface.
import { REVISION, type Material } from 'three'

/** Positive values move a surface away from the camera. */
interface Offset {
  factor: number
  units: number
}

/**
 * A reversed depth buffer turns an offset round. three's WebGLState makes up for that in the factor
 * from r183, and in the units from r187.
 */
function signsFor(reversedDepth: boolean): Offset {
  const revision = Number.parseInt(REVISION, 10)
  return {
    factor: reversedDepth && revision < 183 ? -1 : 1,
    units: reversedDepth && revision < 187 ? -1 : 1,
  }
}

/** A material's offset as it acts in the picture. */
export function drawnOffset(material: Material, reversedDepth: boolean): Offset {
  if (!material.polygonOffset) return { factor: 0, units: 0 }
  const { factor, units } = signsFor(reversedDepth)
  return { factor: factor * material.polygonOffsetFactor, units: units * material.polygonOffsetUnits }
}

/** The settings that win the depth test against a surface drawn with `material`. */
export function offsetInFrontOf(material: Material, reversedDepth: boolean): Partial<Material> {
  const signs = signsFor(reversedDepth)
  const { factor, units } = drawnOffset(material, reversedDepth)
  return {
    polygonOffset: true,
    polygonOffsetFactor: signs.factor * (Math.min(0, factor) - 1),
    polygonOffsetUnits: signs.units * (Math.min(0, units) - 1),
  }
}
