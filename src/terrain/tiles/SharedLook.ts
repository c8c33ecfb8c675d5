import { checkObject } from '../check.ts'
import type { Georeference } from '../geo/Georeference.ts'
import type { Drape } from '../overlay/Drape.ts'
import { checkOverlays, isImageOverlay, MAX_IMAGES } from '../overlay/Overlay.ts'
import { hasBuiltInRules } from '../rules/fromOptions.ts'
import { snapshot } from '../sameContent.ts'
import { TerrainError } from '../TerrainError.ts'
import { TerrainState } from '../TerrainState.ts'
import { lookNames, type TerrainLook, type TiledTerrainOptions } from './options.ts'
import type { Tile } from './Tile.ts'
import type { TileData, TileSource } from './TileSource.ts'
import type { TileStore } from './TileStore.ts'
import { keyAt } from './Tiling.ts'

/** The built-in rules are fitted to the tile of this level that holds the origin: 16 of the finest across. */
const SURVEY_LEVEL = 4

/**
 * The textures, rules and blending of all tiles. They are those of a terrain that is never drawn, whose heightmap
 * is what the built-in rules are fitted to. So there is one snow line, wherever the camera starts.
 */
export class SharedLook {
  readonly state: TerrainState
  readonly #hasImagery: boolean
  /** Its place does not matter, only that overlays are read in the tiles' coordinates. */
  readonly #geo: Georeference | undefined
  readonly #biomes = new Set<number>()
  #fit: 'waiting' | 'fitting' | 'done' = 'waiting'

  constructor(options: TiledTerrainOptions, source: TileSource) {
    this.#hasImagery = options.imagery !== undefined
    this.#geo = source.georeferenceOf({ minX: -1, minZ: -1, maxX: 1, maxZ: 1 })
    this.state = TerrainState.now({
      ...snapshot(Object.fromEntries(lookNames().map((name) => [name, options[name]]))),
      heightmap: { width: 2, height: 2, data: [0, 0, 0, 0], geo: this.#geo },
      // Tiles may bring biomes, so rules need not name biome 0.
      biomeMap: typeof options.tiles === 'function' ? { width: 1, height: 1, data: [0] } : undefined,
    })
    this.#checkImages(options)
  }

  /** Whether the rules are final. */
  get isReady(): boolean {
    return this.#fit === 'done' || !hasBuiltInRules(this.state.model.options)
  }

  async update(changes: TerrainLook): Promise<void> {
    checkObject("A tiled terrain's update", changes, lookNames())
    this.#checkImages(changes)
    await this.state.update(snapshot(changes))
  }

  /** Placing the overlays here reports one that cannot be placed, once for all tiles, which keep silent. */
  placeOverlays(): Drape | undefined {
    return this.state.drape
  }

  /** Gives the built-in rules, if they are in force, to every biome so far. Returns whether any of `ids` is new. */
  admitBiomes(ids: readonly number[] = []): boolean {
    const known = this.#biomes.size
    for (const id of ids) this.#biomes.add(id)
    for (const id of this.#biomes) this.state.extendRules(id)
    return this.#biomes.size > known
  }

  /** Fits the built-in rules as soon as it can, and then calls back. Returns the tile that it waits for, if any. */
  survey(store: TileStore, onFitted: () => void): Tile | undefined {
    if (this.isReady || this.#fit === 'fitting') return undefined
    const tile = store.use(keyAt(store.tiling, Math.min(SURVEY_LEVEL, store.tiling.coarsestLevel), 0, 0))
    const sample = tile.heights.hasFailed ? [...store.all()].find(({ data }) => data) : tile
    if (!sample?.data) return tile
    void this.#fitTo(sample.data, store.tiling.sizeX * 2 ** sample.key.level).then(onFitted)
    return undefined
  }

  #checkImages({ overlays }: TerrainLook): void {
    if (overlays) checkOverlays(overlays)
    const images = overlays?.filter(isImageOverlay) ?? []
    if (images.some(({ bounds }) => !bounds))
      throw new TerrainError(
        'invalid-option',
        'A tiled terrain has no edges, so an image overlay needs bounds.',
      )
    if (this.#hasImagery && images.length >= MAX_IMAGES)
      throw new TerrainError('too-large', `With imagery, up to ${MAX_IMAGES - 1} overlays may be images.`)
  }

  async #fitTo({ side, heights }: TileData, size: number): Promise<void> {
    this.#fit = 'fitting'
    // It fails only if the terrain is disposed meanwhile.
    this.#fit = await this.state
      .update({ heightmap: { width: side, height: side, data: heights, geo: this.#geo }, size: [size, size] })
      .then(
        () => 'done' as const,
        () => 'waiting' as const,
      )
  }
}
