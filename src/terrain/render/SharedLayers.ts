import type { TextureDatabase } from '../rules/TextureDatabase.ts'
import { LayerArray, type Recipe } from './LayerArray.ts'
import type { TerrainBackend } from './TerrainBackend.ts'

/** The layers that one terrain wants in each array. */
export interface Recipes {
  albedos: Recipe[]
  surfaces: Recipe[]
}

const byDatabase = /* @__PURE__ */ new WeakMap<TextureDatabase, Map<TerrainBackend, SharedLayers>>()

function sharesOf(database: TextureDatabase): Map<TerrainBackend, SharedLayers> {
  const shares = byDatabase.get(database) ?? new Map<TerrainBackend, SharedLayers>()
  byDatabase.set(database, shares)
  return shares
}

/** The two texture arrays of a database. All terrains that have it draw with them, and the last one frees them. */
export class SharedLayers {
  readonly albedos: LayerArray
  readonly surfaces: LayerArray
  readonly #backend: TerrainBackend
  readonly #users = new Map<object, Recipes>()
  #database: TextureDatabase | undefined

  private constructor(backend: TerrainBackend) {
    this.#backend = backend
    this.albedos = new LayerArray(backend, true)
    this.surfaces = new LayerArray(backend, false)
  }

  /**
   * Those of `database`, for a user who had `old`. New `biomes` make a new database with the same maps, so a user
   * who was alone with its arrays takes them along.
   */
  static of(
    database: TextureDatabase,
    backend: TerrainBackend,
    user: object,
    old?: SharedLayers,
  ): SharedLayers {
    const shares = sharesOf(database)
    const spare = old && old.#users.size === 1 ? old : undefined
    const layers = shares.get(backend) ?? spare ?? new SharedLayers(backend)
    if (layers !== old) old?.release(user)
    layers.#unlist()
    layers.#database = database
    shares.set(backend, layers)
    return layers
  }

  hold(user: object, recipes: Recipes, limit: number): void {
    this.#users.set(user, recipes)
    const all = [...this.#users.values()]
    this.albedos.hold(
      all.flatMap(({ albedos }) => albedos),
      limit,
    )
    this.surfaces.hold(
      all.flatMap(({ surfaces }) => surfaces),
      limit,
    )
  }

  release(user: object): void {
    this.#users.delete(user)
    if (this.#users.size > 0) return
    this.#unlist()
    this.albedos.dispose()
    this.surfaces.dispose()
  }

  #unlist(): void {
    if (this.#database) sharesOf(this.#database).delete(this.#backend)
  }
}
