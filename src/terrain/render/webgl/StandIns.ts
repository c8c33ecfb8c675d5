import { Material, type WebGLRenderer } from 'three'
import { OWN_LISTENERS } from '../../../webgl/threeInternals.ts'
import { addGroundNormal, placeOnGround, type Patching, type Shader } from './patchShader.ts'

/**
 * Normal and depth passes draw the whole scene with one material, which knows nothing of patches. For each such
 * material this keeps a stand-in that reads all its settings live, and whose shaders are placed on the ground.
 */
export class StandIns {
  readonly #patching: Patching
  readonly #standIns = new Map<Material, Material>()

  constructor(patching: Patching) {
    this.#patching = patching
  }

  of(material: Material): Material {
    const standIn = this.#standIns.get(material) ?? this.#create(material)
    this.#standIns.set(material, standIn)
    return standIn
  }

  dispose(): void {
    for (const material of this.#standIns.keys()) this.#onDispose({ target: material })
  }

  #create(material: Material): Material {
    // three uploads uniforms only when a material's id differs from the last one's.
    const standIn = Object.create(material, { id: { value: new Material().id } }) as Material
    material.addEventListener('dispose', this.#onDispose)
    return Object.assign(standIn, OWN_LISTENERS, {
      precision: 'highp',
      customProgramCacheKey: () =>
        `SplatTerrain stand-in ${this.#patching.user.key} ${material.customProgramCacheKey()}`,
      onBeforeCompile: (shader: Shader, renderer: WebGLRenderer) => {
        // A ShaderMaterial's are its very own, and must not gain the terrain's.
        shader.uniforms = { ...shader.uniforms }
        material.onBeforeCompile.call(standIn, shader, renderer)
        addGroundNormal(shader)
        placeOnGround(shader, this.#patching, renderer, true)
      },
    })
  }

  readonly #onDispose = ({ target }: { target: Material }): void => {
    // Not the material's own method, which may dispose other things with it.
    Material.prototype.dispose.call(this.#standIns.get(target))
    target.removeEventListener('dispose', this.#onDispose)
    this.#standIns.delete(target)
  }
}
