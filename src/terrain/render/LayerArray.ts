import {
  LinearFilter,
  LinearMipmapLinearFilter,
  MathUtils,
  NoColorSpace,
  RepeatWrapping,
  SRGBColorSpace,
} from 'three'
import type { RenderTarget, Texture } from 'three'
import type { LoadedMap } from '../load/maps.ts'
import { isTexture, mapSize, type MapEntry } from '../rules/texture.ts'
import { borrowMap } from './mapTexture.ts'
import type { TerrainBackend, TerrainDevice } from './TerrainBackend.ts'
import type { Uniforms } from './uniforms.ts'

/** A map as the database names it, and as it was loaded. Terrains that load one URL have an image each. */
export interface RecipeMap {
  source: MapEntry['source']
  image: LoadedMap
}

/** What one layer is resampled from: albedo and height, or normal, roughness and ambient occlusion. */
export interface Recipe {
  maps: (RecipeMap | undefined)[]
  directX: boolean
}

const MIN_SIZE = 256
const MAX_SIZE = 2048

/** Texels in all layers of one array, before mipmaps: 256 MB. */
const MAX_TEXELS = 2 ** 26

const versionsOf = ({ maps }: Recipe): string =>
  maps.map((map) => (isTexture(map?.image) ? map.image.version : 0)).join()

const sameRecipe = (a: Recipe, b: Recipe): boolean =>
  a.directX === b.directX && a.maps.every((map, i) => map?.source === b.maps[i]?.source)

function layerSize(recipes: Recipe[], limit: number): number {
  const sides = recipes.flatMap(({ maps }) =>
    maps.flatMap((map) => Object.values((map && mapSize(map.image)) ?? {})),
  )
  let size = MathUtils.clamp(MathUtils.ceilPowerOfTwo(Math.max(1, ...sides)), MIN_SIZE, MAX_SIZE)
  while (size > limit || size * size * (recipes.length + 1) > MAX_TEXELS) size /= 2
  return size
}

/** A texture array whose first layer is the built-in grain, and whose others are resampled from maps. */
export class LayerArray {
  /** Changes when the layers do. */
  version = 0
  readonly #isAlbedo: boolean
  readonly #target: RenderTarget
  /** By context: the version that it holds. */
  readonly #drawn = new WeakMap<object, number>()
  #layers: (Recipe & { versions: string })[] = []
  #size = 0

  constructor(backend: TerrainBackend, isAlbedo: boolean) {
    this.#isAlbedo = isAlbedo
    this.#target = backend.createArrayTarget({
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

  /** Makes room for `recipes`. If all have layers of the size that they call for, others may stay and lie idle. */
  hold(recipes: Recipe[], limit: number): void {
    const distinct = recipes.filter(
      (recipe, i) => recipes.findIndex((other) => sameRecipe(recipe, other)) === i,
    )
    const size = layerSize(distinct, limit)
    const isCurrent = (recipe: Recipe): boolean =>
      this.#layers[this.layerOf(recipe) - 1]?.versions === versionsOf(recipe)
    if (size === this.#size && distinct.every(isCurrent)) return
    this.#layers = distinct.map((recipe) => ({ ...recipe, versions: versionsOf(recipe) }))
    this.#size = size
    this.version++
  }

  layerOf(recipe: Recipe): number {
    return this.#layers.findIndex((layer) => sameRecipe(layer, recipe)) + 1
  }

  /** Draws the layers, unless the device has them. `uniforms` are those that its passes read. */
  catchUp(device: TerrainDevice, uniforms: Uniforms): void {
    if (this.#drawn.get(device.context) === this.version) return
    this.#drawn.set(device.context, this.version)
    const target = this.#target
    target.setSize(this.#size, this.#size, this.#layers.length + 1)
    target.texture.anisotropy = device.anisotropy
    uniforms.layerSize.value = this.#size
    uniforms.layerIsAlbedo.value = this.#isAlbedo
    // three makes the mipmaps of the whole array after each draw into it, so only the last draw asks for them.
    target.texture.generateMipmaps = false
    this.#layers.forEach((recipe, place) => this.#resample(device, uniforms, recipe, place + 1))
    // This links the pass now, and not in the middle of the stroke that first paints a texture with maps.
    if (this.#layers.length === 0) device.draw('layer', target, { width: 0, height: 0 })
    target.texture.generateMipmaps = true
    device.draw('grain', target, target)
  }

  dispose(): void {
    this.#target.dispose()
  }

  #resample(device: TerrainDevice, uniforms: Uniforms, { maps, directX }: Recipe, layer: number): void {
    const inputs = [uniforms.layerFirst, uniforms.layerSecond, uniforms.layerThird]
    const borrowed = maps.map((map, i) => map && borrowMap(map.image, this.#isAlbedo && i === 0))
    inputs.forEach((input, i) => {
      input.value = borrowed[i]?.texture ?? null
      uniforms.layerTurns.value.setComponent(i, borrowed[i]?.turn ?? 0)
    })
    uniforms.layerIsDirectX.value = directX
    device.draw('layer', this.#target, this.#target, layer)
    for (const input of inputs) input.value = null
    for (const map of borrowed) map?.release()
  }
}
