// Running a material's `onBeforeCompile` for a pick program, and leaving no trace of that.
import type { IUniform, Material, WebGLProgramParametersWithUniforms, WebGLRenderer } from 'three'

export type Uniforms = Record<string, IUniform>

/** Returns a function that gives the object its present fields again. */
function remember(object: object): () => void {
  const fields = Object.getOwnPropertyDescriptors(object)
  return () => {
    for (const name of Object.keys(object)) if (!(name in fields)) Reflect.deleteProperty(object, name)
    for (const [name, field] of Object.entries(fields)) Reflect.defineProperty(object, name, field)
  }
}

/** Makes a uniform that the hook made anew read and write the one that the picture uses. */
function forward(uniform: IUniform, to: IUniform): void {
  Reflect.defineProperty(uniform, 'value', {
    get: (): unknown => to.value,
    set(value: unknown) {
      to.value = value
    },
    configurable: true,
    enumerable: true,
  })
}

/**
 * Returns the parameters as the hook leaves them. `drawn` are the uniforms of the picture's own program, if it has one.
 *
 * Apps keep the shader, its `uniforms` or one uniform from their hook, to animate later. So the hook is handed the
 * picture's own uniforms, and whatever it keeps this time still drives the picture. What it writes to those or to
 * its material is taken back.
 */
export function runCompileHook(
  renderer: WebGLRenderer,
  material: Material,
  parameters: WebGLProgramParametersWithUniforms,
  drawn: Uniforms | undefined,
): WebGLProgramParametersWithUniforms {
  const given = drawn ?? parameters.uniforms
  const shader = { ...parameters, uniforms: given }
  const kept = [material, material.userData, given, ...Object.values(drawn ?? {})]
  const restores = kept.filter((each) => typeof each === 'object' && each !== null).map(remember)
  let result: WebGLProgramParametersWithUniforms
  try {
    material.onBeforeCompile(shader, renderer)
    result = { ...shader, uniforms: { ...shader.uniforms } }
  } finally {
    for (const restore of restores) restore()
  }
  shader.uniforms = drawn ?? result.uniforms
  for (const [name, uniform] of Object.entries(result.uniforms)) {
    if (drawn?.[name] && drawn[name] !== uniform) forward(uniform, drawn[name])
  }
  return result
}
