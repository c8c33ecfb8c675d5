// A shader may leave a pixel empty by discarding it, or by moving the surface away. A copy that discards nothing
// tells which.
import { GLSL3, ShaderMaterial, type Material } from 'three'

export function canCopySolid(material: Material | Material[]): material is ShaderMaterial {
  return 'isShaderMaterial' in material && !('isRawShaderMaterial' in material)
}

/** It shares the material's uniforms. Dispose of it after use. */
export function createSolidCopy(material: ShaderMaterial): ShaderMaterial {
  const { vertexShader, uniforms, defines, glslVersion, side, lights, fog, clipping, clippingPlanes } =
    material
  const output = glslVersion === GLSL3 ? 'out vec4 solid;' : '#define solid gl_FragColor'
  const fragmentShader = `${output}\nvoid main() { solid = vec4(1.0); }`
  const shared = { vertexShader, uniforms, defines, glslVersion, side, lights, fog, clipping, clippingPlanes }
  return Object.assign(new ShaderMaterial(), shared, { fragmentShader })
}
