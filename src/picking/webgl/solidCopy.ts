import { GLSL3, ShaderMaterial, type Material } from 'three'

/** A ShaderMaterial with the same vertices and uniforms that discards nothing. Undefined for other materials. */
export function solidCopyOf(material: Material): Material | undefined {
  if (!('isShaderMaterial' in material) || 'isRawShaderMaterial' in material) return undefined
  const { vertexShader, uniforms, defines, glslVersion, side, lights, fog, clipping, clippingPlanes } =
    material as ShaderMaterial
  const output = glslVersion === GLSL3 ? 'out vec4 solid;' : '#define solid gl_FragColor'
  const fragmentShader = `${output}\nvoid main() { solid = vec4(1.0); }`
  const shared = { vertexShader, uniforms, defines, glslVersion, side, lights, fog, clipping, clippingPlanes }
  return Object.assign(new ShaderMaterial(), shared, { fragmentShader })
}
