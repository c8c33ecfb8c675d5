import type { Change } from '../ground/ChangeLog.ts'
import {
  coalesce,
  grow,
  lastColumn,
  lastRow,
  sizeOf,
  wholeOf,
  type TerrainRectangle,
} from '../ground/rectangle.ts'
import type { TerrainState } from '../TerrainState.ts'
import { TILE_SIDE, type BakedTextures } from './BakedTextures.ts'
import { spiralOver, type Focus, type SpiralStep } from './spiral.ts'
import { Stamp } from './Stamp.ts'
import type { TerrainDevice } from './TerrainBackend.ts'
import type { Uniforms } from './uniforms.ts'

/** Up to this many samples are baked in one frame. An SRTM tile of 1201² is just below. */
const MAX_AT_ONCE = 1_500_000

/** The work of one texel of the overview, in texels of the detail. */
const OVERVIEW_COST = 4
const OVERVIEW_TILE_SIDE = TILE_SIDE / Math.sqrt(OVERVIEW_COST)

const NOTHING: TerrainRectangle = { column: 0, row: 0, width: 0, height: 0 }

/** What a frame allows. */
export interface BakeFrame {
  /** In texels of the detail. */
  budget: number
  /** Where the camera is, which is baked first. */
  focus: Focus
}

/**
 * Knows what is stale of the baked textures in one context, and has it redone. An edit is redone at once, by its
 * rectangles. A change to all of a large terrain shows at once in the preview; then the detail is swept outwards
 * from the camera, and then the overview, within a budget a frame.
 */
export class TerrainBaker {
  readonly #state: TerrainState
  readonly #textures: BakedTextures
  readonly #device: TerrainDevice
  readonly #detailInputs = new Stamp()
  readonly #overviewInputs = new Stamp()
  /** The version of the ground that has been dealt with. */
  #version = 0
  /** Where the detail is valid. */
  #baked = NOTHING
  #detailSweep: Iterator<SpiralStep> | undefined
  #overviewSweep: Iterator<SpiralStep> | undefined
  /** Whether a new sweep of the overview is owed. One under way goes on, or a video texture would let none end. */
  #isOverviewStale = false
  #showsPreview = false

  constructor(state: TerrainState, textures: BakedTextures, device: TerrainDevice) {
    this.#state = state
    this.#textures = textures
    this.#device = device
  }

  get isFinished(): boolean {
    return !this.#detailSweep && !this.#overviewSweep && !this.#isOverviewStale
  }

  /** The heights must be uploaded. `looksVersion` changes whenever the look of a texture does. */
  bake(frame: BakeFrame, looksVersion: number): void {
    const { ground, model } = this.#state
    const { heights, biomes, paint } = ground.generations
    const { cellX, cellZ } = ground.grids.field
    const { palette, jitter, borderRadius, options } = model
    const rules = [palette.rules, palette.ids, jitter, borderRadius, options.debug ?? null]
    const isDetailStale = this.#detailInputs.renew(heights, biomes, paint, cellX, cellZ, ...rules)
    const looksChanged = this.#overviewInputs.renew(looksVersion, model.blendRadius, model.heightBlend)
    const edits =
      isDetailStale || this.#version === ground.version
        ? []
        : this.#areasOf(ground.changesSince(this.#version))
    this.#version = ground.version

    const editedTexels = edits.reduce((sum, area) => sum + sizeOf(area), 0)
    if (isDetailStale || editedTexels > MAX_AT_ONCE) return this.#startOver(frame)
    if (edits.length > 0) this.#redo(edits)
    if (looksChanged) this.#redoLooks()
    this.#sweep(frame)
  }

  /** Points the material at what this context holds. */
  show(uniforms: Uniforms): void {
    const { color, relief } = this.#showsPreview ? this.#textures.preview : this.#textures.overview
    const baked = this.#baked
    uniforms.terrainFar.value = color
    uniforms.terrainFarRelief.value = relief
    uniforms.terrainBaked.value.set(baked.column, baked.row, lastColumn(baked), lastRow(baked))
  }

  get #isSmall(): boolean {
    return sizeOf(this.#state.ground.grids.field) <= MAX_AT_ONCE
  }

  /** The texels of the detail that changes bear on: each is grown by the reach of what reads its layer. */
  #areasOf(changes: Change[]): TerrainRectangle[] {
    const { ground, model } = this.#state
    const reach = { heights: 1, biomes: model.borderRadius, paint: 0 }
    return coalesce(changes.map(({ layer, area }) => grow(area, reach[layer], ground.grids.field)))
  }

  #startOver({ focus }: BakeFrame): void {
    const { ground, model } = this.#state
    const { field } = ground.grids
    const isSmall = this.#isSmall
    this.#baked = isSmall ? wholeOf(field) : NOTHING
    this.#detailSweep = isSmall ? undefined : spiralOver(field, TILE_SIDE, focus)
    this.#overviewSweep = undefined
    this.#isOverviewStale = this.#showsPreview = !isSmall
    if (isSmall) this.#redo([wholeOf(field)])
    else this.#textures.bakePreview(this.#device, ground.grids, model)
  }

  #redo(areas: TerrainRectangle[]): void {
    const { ground, model } = this.#state
    const textures = this.#textures
    const { overview, preview } = textures
    for (const area of areas) textures.bakeDetail(this.#device, ground.grids, model, area)
    const reach = Math.max(model.blendRadius, overview.strideX / 2, overview.strideZ / 2, 1) + 1
    for (const area of coalesce(areas.map((changed) => overview.over(changed, reach)))) {
      textures.bakeOverview(this.#device, area)
    }
    if (!this.#showsPreview) return
    for (const area of areas) textures.bakePreview(this.#device, ground.grids, model, preview.over(area, 1))
  }

  /** The detail holds only ids, so it stays. Until the sweep gets there, the distance keeps its old look. */
  #redoLooks(): void {
    const { ground, model } = this.#state
    if (this.#isSmall) return this.#textures.bakeOverview(this.#device, wholeOf(this.#textures.overview))
    this.#isOverviewStale = true
    if (this.#showsPreview) this.#textures.bakePreview(this.#device, ground.grids, model)
  }

  #sweep({ budget, focus }: BakeFrame): void {
    for (let left = budget; left > 0 && !this.isFinished;) {
      left -= this.#detailSweep ? this.#stepDetail(this.#detailSweep) : this.#stepOverview(focus)
    }
  }

  /** Returns the work done. */
  #stepDetail(sweep: Iterator<SpiralStep>): number {
    const { ground, model } = this.#state
    const step = sweep.next()
    if (step.done) {
      this.#detailSweep = undefined
      return 0
    }
    this.#textures.bakeDetail(this.#device, ground.grids, model, step.value.tile)
    this.#baked = step.value.covered
    return sizeOf(step.value.tile)
  }

  /** Returns the work done. */
  #stepOverview(focus: Focus): number {
    if (!this.#overviewSweep) {
      this.#overviewSweep = spiralOver(this.#textures.overview, OVERVIEW_TILE_SIDE, focus)
      this.#isOverviewStale = false
    }
    const step = this.#overviewSweep.next()
    if (step.done) {
      this.#overviewSweep = undefined
      this.#showsPreview = false
      return 0
    }
    this.#textures.bakeOverview(this.#device, step.value.tile)
    return OVERVIEW_COST * sizeOf(step.value.tile)
  }
}
