import { Color, DataTexture, FloatType, RGBAFormat, type Texture, type WebGLRenderer } from 'three'
import type { Images } from '../files.ts'
import type { Model } from '../model.ts'
import type { FlatTexture } from '../rules/factory.ts'
import { MAX_TEXTURES, isTexture, mapSize, type MapType } from '../rules/texture.ts'
import { LayerArray, type Recipe } from './LayerArray.ts'
import type { Painter } from './Painter.ts'
import type { Stamps } from './Stamps.ts'
import { replaceTexture } from './Tables.ts'
import type { Uniforms } from './uniforms.ts'

/** Where no rule holds. */
const FALLBACK: FlatTexture = { name: '', color: '#808080', maps: {}, used: true }

const DEFAULT_TILE_CELLS = 8
const GRAIN_LAYER = 0
const NO_LAYER = -1

/** Null if none of the maps is there. One that has not arrived yet counts as missing until it does. */
function recipeOf(texture: FlatTexture, types: MapType[], images: Images): Recipe | null {
  const maps = types.map((type) => {
    const source = texture.used ? texture.maps[type] : undefined
    const map = typeof source === 'string' ? images.get(source) : source
    return map && mapSize(map) && map
  })
  return maps.some(Boolean)
    ? { maps, directX: types.includes('normal') && texture.normalFormat === 'directx' }
    : null
}

/**
 * The textures on the GPU: two arrays, and a table with a column for each texture id. Its rows are
 *
 * 0. colour and roughness;
 * 1. tiles a unit, or 0 for a plain colour; the layer in each array, or -1; the normal's scale;
 * 2. the strength of the grain's brightness, and of the broad mottling.
 */
export class Layers {
  readonly #uniforms: Uniforms
  readonly #albedos = new LayerArray(true)
  readonly #surfaces = new LayerArray(false)
  /** The user's three.js textures, which can change or arrive without notice. */
  #watched: Texture[] = []

  constructor(uniforms: Uniforms) {
    this.#uniforms = uniforms
    uniforms.terrainAlbedos.value = this.#albedos.texture
    uniforms.terrainSurfaces.value = this.#surfaces.texture
  }

  /** Grows whenever one of the user's three.js textures is updated. */
  get revision(): number {
    let sum = 0
    for (const texture of this.#watched) sum += texture.version
    return sum
  }

  /** Returns what changes whenever the look of a texture does. */
  bake(
    renderer: WebGLRenderer,
    painter: Painter,
    stamps: Stamps,
    { palette, images, field }: Model,
  ): unknown[] {
    const textures = [FALLBACK, ...palette.textures]
    this.#watched = textures.flatMap(({ maps, used }) => (used ? Object.values(maps).filter(isTexture) : []))
    const albedos = textures.map((texture) => recipeOf(texture, ['albedo', 'height'], images))
    const surfaces = textures.map((texture) => recipeOf(texture, ['normal', 'roughness', 'ao'], images))
    const fill = (name: string, array: LayerArray, recipes: (Recipe | null)[]): number => {
      array.hold(recipes.filter((recipe) => recipe !== null))
      return stamps.refresh(name, [array.version], () => array.draw(renderer, painter))
    }
    const inputs = [
      palette.textures,
      field,
      fill('albedos', this.#albedos, albedos),
      fill('surfaces', this.#surfaces, surfaces),
    ]

    const columns = MAX_TEXTURES + 1
    const table = new Float32Array(columns * 3 * 4)
    const tile = DEFAULT_TILE_CELLS * Math.sqrt(field.cellX * field.cellZ)
    textures.forEach(({ color = 'white', scale = tile, grain = 0, normalScale = 1, gloss = 0 }, id) => {
      const standIn = grain > 0 ? GRAIN_LAYER : NO_LAYER
      const albedo = albedos[id] ? this.#albedos.layerOf(albedos[id]) : standIn
      const surface = surfaces[id] ? this.#surfaces.layerOf(surfaces[id]) : standIn
      const isPlain = albedo === NO_LAYER && surface === NO_LAYER
      const bumps = normalScale * (surface === GRAIN_LAYER ? grain : 1)
      table.set([...new Color(color), 1 - gloss], id * 4)
      table.set([isPlain ? 0 : 1 / scale, albedo, surface, bumps], (columns + id) * 4)
      table.set([grain, (albedos[id] ? 0.08 : 0) + 0.7 * grain], (2 * columns + id) * 4)
    })
    replaceTexture(this.#uniforms, 'terrainPaints', new DataTexture(table, columns, 3, RGBAFormat, FloatType))
    return inputs
  }

  dispose(): void {
    this.#albedos.dispose()
    this.#surfaces.dispose()
    this.#uniforms.terrainPaints.value?.dispose()
  }
}
