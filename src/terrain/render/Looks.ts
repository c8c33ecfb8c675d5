import { Color, DataTexture, FloatType, RGBAFormat, type Texture } from 'three'
import { isPlainColor, type FlatTexture } from '../rules/factory.ts'
import { MAX_TEXTURES, isTexture, mapSize, type MapType } from '../rules/texture.ts'
import { sameContent } from '../sameContent.ts'
import type { TerrainState } from '../TerrainState.ts'
import type { Recipe, RecipeMap } from './LayerArray.ts'
import { SharedLayers } from './SharedLayers.ts'
import { Stamp } from './Stamp.ts'
import type { TerrainBackend, TerrainDevice } from './TerrainBackend.ts'
import { replaceTable, type Uniforms } from './uniforms.ts'

/** Where no rule holds. */
const FALLBACK: FlatTexture = { name: '', color: '#808080', maps: {}, hasRule: true }

const DEFAULT_TILE_CELLS = 8
const GRAIN_LAYER = 0
const NO_LAYER = -1
const COLUMNS = MAX_TEXTURES + 1
const ROWS = 4

/** By default, each size of a texture's tile is this many times as wide as the last. */
export const FAR_RATIO = 6

/** How many sizes there are beyond a texture's `scale`, and below the default one of the grain. */
const LARGER_SIZES = 8
const SMALLER_SIZES = 4

/** The width on screen at which a tile gives way. The grain has no shapes that would look odd when enlarged. */
const LEAST_PIXELS = { maps: 80, grain: 130 }

/** A texture, and its recipe for each array, unless it has none of those maps. */
interface Look {
  texture: FlatTexture
  albedo: Recipe | undefined
  surface: Recipe | undefined
}

/** A map that has not arrived counts as missing until it does. */
function recipeOf(state: TerrainState, texture: FlatTexture, types: MapType[]): Recipe | undefined {
  const maps = types.map((type): RecipeMap | undefined => {
    const source = texture.maps[type]
    const image = source && state.imageOf(source)
    return image && mapSize(image) ? { source, image } : undefined
  })
  if (!maps.some(Boolean)) return undefined
  return { maps, directX: types.includes('normal') && texture.normalFormat === 'directx' }
}

/** The table's row 3. */
function sizesOf({ texture, albedo, surface }: Look, defaultScale: number): number[] {
  const { scale = defaultScale, farScale } = texture
  const isGrain = !albedo && !surface
  const pixels = isGrain ? LEAST_PIXELS.grain : LEAST_PIXELS.maps
  if (farScale !== undefined) return [Math.log2(farScale / scale), 0, 0, pixels]
  const smallest = isGrain && texture.scale === undefined ? -SMALLER_SIZES : 0
  return [Math.log2(FAR_RATIO), smallest, LARGER_SIZES - 1, pixels]
}

function tableOf(looks: Look[], layers: SharedLayers, defaultScale: number): Float32Array<ArrayBuffer> {
  const table = new Float32Array(COLUMNS * ROWS * 4)
  looks.forEach((look, id) => {
    const { texture, albedo, surface } = look
    const { color = 'white', scale = defaultScale, grain = 0, normalScale = 1, gloss = 0 } = texture
    const standIn = grain > 0 ? GRAIN_LAYER : NO_LAYER
    const albedoLayer = albedo ? layers.albedos.layerOf(albedo) : standIn
    const surfaceLayer = surface ? layers.surfaces.layerOf(surface) : standIn
    const isPlain = albedoLayer === NO_LAYER && surfaceLayer === NO_LAYER
    const bumps = normalScale * (surfaceLayer === GRAIN_LAYER ? grain : 1)
    table.set([...new Color(color), 1 - gloss], id * 4)
    table.set([isPlain ? 0 : 1 / scale, albedoLayer, surfaceLayer, bumps], (COLUMNS + id) * 4)
    const mottling = (albedo ? 0.08 : 0) + 0.4 * grain
    const weathering = [0, albedo ? 0.6 : 0].map((ofMap) => Math.min(ofMap + 1.5 * grain, 1))
    table.set([grain, mottling, ...weathering], (2 * COLUMNS + id) * 4)
    table.set(sizesOf(look, defaultScale), (3 * COLUMNS + id) * 4)
  })
  return table
}

/**
 * How each texture looks: its layers in the two shared arrays, and a table with a column for each texture id.
 * The table's rows are
 *
 * 0. colour and roughness;
 * 1. tiles a unit, or 0 for a plain colour; the layer in each array, or -1; the normal's scale;
 * 2. the strength of the grain's brightness, of the broad mottling, and of weathering close up and far off;
 * 3. the octaves from one size of tile to the next; the first and the last size that give way to a larger one,
 *    where 0 is that of row 1; the width in pixels at which they do.
 */
export class Looks {
  readonly #state: TerrainState
  readonly #backend: TerrainBackend
  readonly #uniforms: Uniforms
  readonly #recipeInputs = new Stamp()
  readonly #layerInputs = new Stamp()
  readonly #tableInputs = new Stamp()
  #layers: SharedLayers | undefined
  #looks: Look[] = []
  /** Whether all of those are colours alone, so that the arrays are never read. */
  #isPlain = false
  #table: Float32Array | undefined
  /** The user's three.js textures, which can change or arrive without notice. */
  #watched: Texture[] = []
  #version = 0

  constructor(state: TerrainState, backend: TerrainBackend, uniforms: Uniforms) {
    this.#state = state
    this.#backend = backend
    this.#uniforms = uniforms
  }

  /** Returns a number that changes whenever the look of a texture does. `limit` is the largest texture size. */
  catchUp(device: TerrainDevice, limit: number): number {
    const layers = this.#findLayers(limit)
    const { albedos, surfaces } = layers
    const { cellX, cellZ } = this.#state.ground.grids.field
    if (this.#layerInputs.renew(layers, albedos.version, surfaces.version)) this.#version++
    if (this.#tableInputs.renew(this.#looks, layers, albedos.version, surfaces.version, cellX, cellZ)) {
      const finestCell = Math.sqrt(cellX * cellZ) / (this.#state.model.tile?.texelStep ?? 1)
      this.#uniforms.terrainFinestCell.value = finestCell
      this.#showTable(tableOf(this.#looks, layers, DEFAULT_TILE_CELLS * finestCell))
    }
    if (!this.#isPlain) {
      albedos.catchUp(device, this.#uniforms)
      surfaces.catchUp(device, this.#uniforms)
    }
    this.#uniforms.terrainAlbedos.value = this.#isPlain ? null : albedos.texture
    this.#uniforms.terrainSurfaces.value = this.#isPlain ? null : surfaces.texture
    this.#uniforms.terrainIsAnisotropic.value = device.anisotropy > 1
    return this.#version
  }

  dispose(): void {
    this.#layers?.release(this)
    this.#uniforms.terrainLooks.value?.dispose()
  }

  /** The database's arrays, with a layer for each map in use that has arrived. */
  #findLayers(limit: number): SharedLayers {
    const state = this.#state
    const { database, palette } = state.model
    const painted = state.ground.grids.paint?.textures
    let updates = 0
    for (const texture of this.#watched) updates += texture.version
    const isStale = this.#recipeInputs.renew(
      database,
      palette.textures,
      painted,
      state.mapsVersion,
      updates,
      limit,
    )
    if (this.#layers && !isStale) return this.#layers

    const inUse = state.texturesInUse
    this.#watched = inUse.flatMap(({ maps }) => Object.values(maps).filter(isTexture))
    this.#looks = [FALLBACK, ...palette.textures].map((texture) => ({
      texture,
      albedo: inUse.includes(texture) ? recipeOf(state, texture, ['albedo', 'height']) : undefined,
      surface: inUse.includes(texture) ? recipeOf(state, texture, ['normal', 'roughness', 'ao']) : undefined,
    }))
    this.#isPlain = palette.textures.every(isPlainColor)
    const albedos = this.#looks.flatMap(({ albedo }) => albedo ?? [])
    const surfaces = this.#looks.flatMap(({ surface }) => surface ?? [])
    this.#layers = SharedLayers.of(database, this.#backend, this, this.#layers)
    this.#layers.hold(this, { albedos, surfaces }, limit)
    return this.#layers
  }

  #showTable(table: Float32Array<ArrayBuffer>): void {
    if (sameContent(table, this.#table)) return
    this.#table = table
    this.#version++
    replaceTable(this.#uniforms.terrainLooks, new DataTexture(table, COLUMNS, ROWS, RGBAFormat, FloatType))
  }
}
