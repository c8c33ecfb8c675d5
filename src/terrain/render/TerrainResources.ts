import { DataTexture, FloatType, RGBAFormat } from 'three'
import { perTwoCells } from '../ground/gradient.ts'
import { TABLE_WIDTH } from '../rules/ruleTable.ts'
import type { TerrainState } from '../TerrainState.ts'
import { BakedTextures } from './BakedTextures.ts'
import { HeightPages } from './HeightPages.ts'
import { Looks } from './Looks.ts'
import { OverlayTextures } from './OverlayTextures.ts'
import { MAX_PAGES, Pages } from './Pages.ts'
import { Stamp } from './Stamp.ts'
import type { TerrainBackend, TerrainDevice } from './TerrainBackend.ts'
import { TerrainBaker, type BakeFrame } from './TerrainBaker.ts'
import { replaceTable, type Uniforms } from './uniforms.ts'

/** The textures that follow the grid's size. */
interface Storage {
  pages: Pages
  heights: HeightPages
  /** Made for the first picture: shadows and picks need none of it. */
  baked?: { textures: BakedTextures; hasBorders: boolean; bakers: WeakMap<object, TerrainBaker> }
}

/** All that one terrain holds on the GPU. Textures serve every renderer, and each context has its own copy. */
export class TerrainResources {
  readonly #state: TerrainState
  readonly #backend: TerrainBackend
  readonly #uniforms: Uniforms
  readonly #looks: Looks
  readonly #overlays: OverlayTextures
  readonly #shape = new Stamp()
  readonly #rules = new Stamp()
  /** The least texture size of the devices met. */
  #limit = Infinity
  #storage: Storage | undefined

  constructor(state: TerrainState, backend: TerrainBackend, uniforms: Uniforms) {
    this.#state = state
    this.#backend = backend
    this.#uniforms = uniforms
    this.#looks = new Looks(state, backend, uniforms)
    this.#overlays = new OverlayTextures(uniforms)
  }

  /** Brings the heights up to date, and runs no pass. Returns false if the device cannot hold them. */
  upload(device: TerrainDevice): boolean {
    const { ground } = this.#state
    const { width, height, cellX, cellZ, holeCount } = ground.grids.field
    this.#limit = Math.min(this.#limit, device.maxTextureSize)
    if (this.#shape.renew(width, height, this.#limit)) this.#allocate()
    this.#uniforms.terrainLast.value.set(width - 1, height - 1)
    this.#uniforms.terrainCell.value.set(cellX, cellZ)
    this.#uniforms.terrainHasHoles.value = holeCount > 0
    this.#showTile()
    this.#storage?.heights.catchUp(device, ground)
    return this.#storage !== undefined
  }

  /** Does one frame's baking, after `upload`. Returns whether nothing is left for later frames. */
  bake(device: TerrainDevice, frame: BakeFrame): boolean {
    if (!this.#storage) return true
    const baker = this.#bakerFor(device, this.#storage)
    this.#showModel()
    this.#overlays.catchUp(device, this.#state.drape, this.#state.model.options.contours)
    try {
      baker.bake(frame, this.#looks.catchUp(device, this.#limit))
    } finally {
      device.finish()
    }
    baker.show(this.#uniforms)
    // There are many tiles, and each is seldom baked again.
    if (this.#state.model.tile) this.#storage.baked?.textures.freeScratch()
    return baker.isFinished
  }

  dispose(): void {
    this.#free()
    this.#looks.dispose()
    this.#overlays.dispose()
    this.#uniforms.terrainRules.value?.dispose()
  }

  #allocate(): void {
    this.#free()
    const pages = new Pages(this.#state.ground.grids.field, this.#limit)
    if (pages.count > MAX_PAGES) return
    const heights = new HeightPages(pages)
    this.#storage = { pages, heights }
    this.#uniforms.terrainHeights.value = heights.texture
    this.#uniforms.terrainPages.value.set(pages.across.count, pages.down.count)
    this.#uniforms.terrainPageCells.value.set(pages.across.cells, pages.down.cells)
  }

  #free(): void {
    this.#storage?.heights.texture.dispose()
    this.#storage?.baked?.textures.dispose()
    this.#storage = undefined
    // three would make a disposed texture anew if a uniform still named it.
    for (const name of [
      'terrainHeights',
      'terrainRelief',
      'terrainSplat',
      'terrainBorders',
      'terrainFar',
      'terrainFarRelief',
    ] as const) {
      this.#uniforms[name].value = null
    }
  }

  #bakerFor(device: TerrainDevice, storage: Storage): TerrainBaker {
    const hasBorders = this.#state.model.borderRadius > 0
    if (storage.baked?.hasBorders !== hasBorders) {
      storage.baked?.textures.dispose()
      const textures = new BakedTextures(
        this.#backend,
        this.#uniforms,
        storage.pages,
        this.#limit,
        hasBorders,
        device.anisotropy,
        this.#state.model.tile !== undefined,
      )
      storage.baked = { textures, hasBorders, bakers: new WeakMap() }
    }
    const { textures, bakers } = storage.baked
    const baker = bakers.get(device.context) ?? new TerrainBaker(this.#state, textures, device)
    bakers.set(device.context, baker)
    return baker
  }

  #showTile(): void {
    const { tile } = this.#state.model
    if (!tile) return
    const uniforms = this.#uniforms
    uniforms.terrainApron.value = tile.apron
    uniforms.terrainSkirts.value.copy(tile.skirts)
    uniforms.terrainOrigin.value.copy(tile.origin)
    uniforms.terrainTextureOrigin.value.copy(tile.textureOrigin)
    uniforms.terrainFirstTexel.value.copy(tile.firstTexel)
    uniforms.terrainTexelStep.value = tile.texelStep
  }

  /** Offers the model's rules and numbers to the shaders. */
  #showModel(): void {
    const uniforms = this.#uniforms
    const { cellX, cellZ } = this.#state.ground.grids.field
    const { palette, jitter, blendRadius, heightBlend } = this.#state.model
    const { records, biomeCount } = palette.rules
    if (this.#rules.renew(palette.rules)) {
      const rows = records.length / 4 / TABLE_WIDTH
      replaceTable(uniforms.terrainRules, new DataTexture(records, TABLE_WIDTH, rows, RGBAFormat, FloatType))
    }
    uniforms.terrainPerTwoCells.value.set(perTwoCells(cellX), perTwoCells(cellZ))
    uniforms.terrainBiomeCount.value = biomeCount
    uniforms.terrainNoiseSeed.value = jitter.seed
    uniforms.terrainNoiseFrequency.value = jitter.frequency
    uniforms.terrainJitter.value.set(jitter.altitude, jitter.gradient)
    uniforms.terrainBlendRadius.value = blendRadius
    uniforms.terrainHeightBlend.value = heightBlend
  }
}
