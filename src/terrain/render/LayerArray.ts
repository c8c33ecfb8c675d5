import {
  LinearFilter,
  LinearMipmapLinearFilter,
  MathUtils,
  NoColorSpace,
  RepeatWrapping,
  SRGBColorSpace,
  Vector3,
  WebGLArrayRenderTarget,
} from 'three'
import type { Texture, WebGLRenderer } from 'three'
import { isTexture, mapSize } from '../rules/texture.ts'
import { grainShader, layerShader } from './glsl/layers.ts'
import { borrowMap, type LoadedMap } from './mapTexture.ts'
import { createPass, type Painter } from './Painter.ts'

/** What one layer is resampled from: albedo and height, or normal, roughness and ambient occlusion. */
export interface Recipe {
  maps: (LoadedMap | undefined)[]
  directX: boolean
}

const MIN_SIZE = 256
const MAX_SIZE = 2048

/** Texels in all layers of one array, before mipmaps: 256 MB. */
const MAX_TEXELS = 2 ** 26

const versionsOf = ({ maps }: Recipe): string => maps.map((map) => (isTexture(map) ? map.version : 0)).join()

const sameRecipe = (a: Recipe, b: Recipe): boolean =>
  a.directX === b.directX && a.maps.every((map, i) => map === b.maps[i])

function layerSize(recipes: Recipe[]): number {
  const sides = recipes.flatMap(({ maps }) =>
    maps.flatMap((map) => Object.values((map && mapSize(map)) ?? {})),
  )
  let size = MathUtils.clamp(MathUtils.ceilPowerOfTwo(Math.max(1, ...sides)), MIN_SIZE, MAX_SIZE)
  while (size * size * (recipes.length + 1) > MAX_TEXELS) size /= 2
  return size
}

/** A texture array whose first layer is the built-in grain, and whose others are resampled from maps. */
export class LayerArray {
  /** Changes when the layers have to be drawn again. */
  version = 0
  readonly #isAlbedo: boolean
  readonly #target: WebGLArrayRenderTarget
  readonly #uniforms = {
    first: { value: null as Texture | null },
    second: { value: null as Texture | null },
    third: { value: null as Texture | null },
    turns: { value: new Vector3() },
    size: { value: 0 },
    isAlbedo: { value: false },
    directX: { value: false },
  }
  readonly #grainPass = createPass(grainShader(), this.#uniforms)
  readonly #layerPass = createPass(layerShader, this.#uniforms)
  #layers: (Recipe & { versions: string })[] = []

  constructor(isAlbedo: boolean) {
    this.#isAlbedo = this.#uniforms.isAlbedo.value = isAlbedo
    this.#target = new WebGLArrayRenderTarget(1, 1, 1, {
      depthBuffer: false,
      colorSpace: isAlbedo ? SRGBColorSpace : NoColorSpace,
      magFilter: LinearFilter,
      minFilter: LinearMipmapLinearFilter,
      wrapS: RepeatWrapping,
      wrapT: RepeatWrapping,
    })
  }

  get texture(): Texture {
    return this.#target.texture
  }

  /** Makes room for `recipes`. If all have layers already nothing is redone, though some layers may lie idle. */
  hold(recipes: Recipe[]): void {
    const isCurrent = (recipe: Recipe): boolean =>
      this.#layers[this.layerOf(recipe) - 1]?.versions === versionsOf(recipe)
    if (recipes.every(isCurrent)) return
    const distinct = recipes.filter(
      (recipe, i) => recipes.findIndex((other) => sameRecipe(recipe, other)) === i,
    )
    this.#layers = distinct.map((recipe) => ({ ...recipe, versions: versionsOf(recipe) }))
    this.version++
  }

  layerOf(recipe: Recipe): number {
    return this.#layers.findIndex((layer) => sameRecipe(layer, recipe)) + 1
  }

  draw(renderer: WebGLRenderer, painter: Painter): void {
    const target = this.#target
    const uniforms = this.#uniforms
    const count = this.#layers.length
    uniforms.size.value = layerSize(this.#layers)
    target.setSize(uniforms.size.value, uniforms.size.value, count + 1)
    // three makes the mipmaps of the whole array after each draw into it, so only the last draw asks for them.
    target.texture.generateMipmaps = false
    this.#layers.forEach(({ maps, directX }, place) => {
      const borrowed = maps.map((map, i) => map && borrowMap(map, this.#isAlbedo && i === 0))
      for (const [i, name] of (['first', 'second', 'third'] as const).entries()) {
        uniforms[name].value = borrowed[i]?.texture ?? null
        uniforms.turns.value.setComponent(i, borrowed[i]?.turn ?? 0)
      }
      uniforms.directX.value = directX
      painter.draw(renderer, this.#layerPass, target, place + 1)
      for (const map of borrowed) map?.release()
    })
    uniforms.first.value = uniforms.second.value = uniforms.third.value = null
    target.texture.generateMipmaps = true
    painter.draw(renderer, this.#grainPass, target)
  }

  dispose(): void {
    this.#target.dispose()
    this.#grainPass.dispose()
    this.#layerPass.dispose()
  }
}
