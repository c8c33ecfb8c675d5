import { runNow } from '../../tasks/steps.ts'
import { MAX_TEXTURES } from '../rules/texture.ts'
import { TerrainError } from '../TerrainError.ts'
import { ChangeLog, type Change, type TerrainLayer } from './ChangeLog.ts'
import { GROUND, markHoles, type Heightfield, type Layout } from './Heightfield.ts'
import { fillHoles, refillCorners, surroundingsOf } from './holes.ts'
import type { BiomeGrid, PaintGrid } from './idGrids.ts'
import { measureErrors, measureRanges, type Quadtree } from './quadtree.ts'
import {
  coalesce,
  copyIn,
  copyOut,
  sizeOf,
  wholeOf,
  type GridValues,
  type TerrainRectangle,
} from './rectangle.ts'

export interface Grids {
  field: Heightfield
  quadtree: Quadtree
  /** Null for biome 0 everywhere. */
  biomes: BiomeGrid | null
  /** Null for no paint. */
  paint: PaintGrid | null
}

/** What can be read and written by rectangle: a layer, or the heights that are buried under holes. */
export type Channel = TerrainLayer | 'buried'

export const layerOf = (channel: Channel): TerrainLayer => (channel === 'buried' ? 'heights' : channel)

function copyGrids({ field, quadtree, biomes, paint }: Grids): Grids {
  const { heights, holes, buried } = field
  return {
    field: {
      ...field,
      heights: heights.slice(),
      holes: holes && holes.slice(),
      buried: buried && buried.slice(),
    },
    quadtree: quadtree.map((level) => ({
      ...level,
      ranges: level.ranges.slice(),
      errors: level.errors.slice(),
    })),
    biomes: biomes && { ...biomes, data: biomes.data.slice() },
    paint: paint && { ...paint, data: paint.data.slice() },
  }
}

/** Altitudes, with NaN in holes. */
export function readHeights(
  { heights, holes, holeCount, width }: Heightfield,
  area: TerrainRectangle,
): Float32Array<ArrayBuffer> {
  const values = copyOut(heights, width, area, new Float32Array(sizeOf(area)))
  if (!holes || holeCount === 0) return values
  const kinds = copyOut(holes, width, area, new Uint8Array(values.length))
  for (let i = 0; i < values.length; i++) if (kinds[i] !== GROUND) values[i] = NaN
  return values
}

/** The one owner of a terrain's grids. Every write goes through it, and it tells readers which rectangles changed. */
export class Ground {
  /** By layer: how often it was replaced whole. What was derived from an earlier one, or undoes an edit to it, is void. */
  readonly generations: Record<TerrainLayer, number> = { heights: 0, biomes: 0, paint: 0 }
  /** The layers that have been written to since they were last replaced. */
  readonly edited = new Set<TerrainLayer>()
  #grids: Grids
  #log = new ChangeLog()
  #revision = 0
  /** The version of the log that the quadtree's errors have caught up with. */
  #measured = 0
  /** Whether someone else reads these very arrays, so that the next write has to copy them first. */
  #isShared = false

  constructor(grids: Grids) {
    this.#grids = grids
  }

  /** As they stand now. Read them, and do not keep them across an edit. */
  get grids(): Grids {
    return this.#grids
  }

  /** Grows with every change of any kind. */
  get revision(): number {
    return this.#revision
  }

  /** What to pass to `changesSince` later. */
  get version(): number {
    return this.#log.version
  }

  /** The rectangles written since. A reader that is far behind is told that everything was. */
  changesSince(version: number): Change[] {
    const area = wholeOf(this.#grids.field)
    return (
      this.#log.since(version) ?? (['heights', 'biomes', 'paint'] as const).map((layer) => ({ layer, area }))
    )
  }

  /** The rectangles whose heights or holes were written since, merged where that saves work. */
  heightChangesSince(version: number): TerrainRectangle[] {
    const changes = this.changesSince(version).filter(({ layer }) => layer === 'heights')
    return coalesce(changes.map(({ area }) => area))
  }

  /** Brings the quadtree's errors up to date. Only drawing needs them, so edits leave them for then. */
  measure(): void {
    if (this.#measured === this.version) return
    const { field, quadtree } = this.#grids
    for (const area of this.heightChangesSince(this.#measured)) runNow(measureErrors(field, quadtree, area))
    this.#measured = this.version
  }

  /** Grids that no later edit will touch. They cost nothing until that edit, which copies them all. */
  freeze(): Grids {
    this.measure()
    this.#isShared = true
    return this.#grids
  }

  clone(): Ground {
    const copy = new Ground(this.freeze())
    copy.#isShared = true
    for (const layer of this.edited) copy.edited.add(layer)
    return copy
  }

  /** Puts whole new grids in place. A new field comes with its quadtree. */
  replace(grids: Partial<Grids>): void {
    const replaced = { heights: grids.field, biomes: grids.biomes, paint: grids.paint }
    for (const layer of ['heights', 'biomes', 'paint'] as const) {
      if (replaced[layer] === undefined) continue
      this.generations[layer]++
      this.edited.delete(layer)
      this.#revision++
    }
    if (grids.field) this.#measured = this.version
    this.#grids = { ...this.#grids, ...grids }
  }

  /** Stretches the ground. Its samples, and so its edits, stay as they are. */
  resize({ cellX, cellZ }: Layout): void {
    const { field } = this.#grids
    if (cellX === field.cellX && cellZ === field.cellZ) return
    this.#grids = { ...this.#grids, field: { ...field, cellX, cellZ } }
    this.#revision++
  }

  /** A copy of an area. Among heights, and buried heights, NaN stands for none. */
  read(channel: Channel, area: TerrainRectangle): GridValues {
    const { field, biomes, paint } = this.#grids
    const count = sizeOf(area)
    const from = (grid: GridValues | null | undefined, blank: GridValues): GridValues =>
      grid ? copyOut(grid, field.width, area, blank) : blank
    if (channel === 'heights') return readHeights(field, area)
    if (channel === 'buried') return from(field.buried, new Float32Array(count).fill(NaN))
    return channel === 'biomes'
      ? from(biomes?.data, new Uint16Array(count))
      : from(paint?.data, new Uint8Array(count))
  }

  /** Takes what `read` gives. Samples and rays see it at once. */
  write(channel: Channel, area: TerrainRectangle, values: GridValues): void {
    if (this.#isShared) this.#grids = copyGrids(this.#grids)
    this.#isShared = false
    const { field } = this.#grids
    if (channel === 'heights') this.#writeHeights(area, values)
    else if (channel === 'buried') {
      field.buried ??= new Float32Array(sizeOf(field)).fill(NaN)
      copyIn(field.buried, field.width, area, values)
    } else {
      copyIn((channel === 'biomes' ? this.#biomes() : this.#paint()).data, field.width, area, values)
      this.#log.add({ layer: channel, area })
    }
    this.edited.add(layerOf(channel))
    this.#revision++
  }

  /** Readies the biome grid for an id. */
  admitBiome(id: number): void {
    const biomes = this.#biomes()
    if (!biomes.ids.includes(id))
      this.#grids = { ...this.#grids, biomes: { ...biomes, ids: [...biomes.ids, id] } }
  }

  /** The number that stands for a texture in the paint. */
  admitTexture(name: string): number {
    const paint = this.#paint()
    if (paint.textures.includes(name)) return paint.textures.indexOf(name) + 1
    if (paint.textures.length === MAX_TEXTURES) {
      throw new TerrainError('too-large', `A terrain's paint can name up to ${MAX_TEXTURES} textures.`)
    }
    this.#grids = { ...this.#grids, paint: { ...paint, textures: [...paint.textures, name] } }
    return paint.textures.length + 1
  }

  #writeHeights(area: TerrainRectangle, values: GridValues): void {
    const { field, quadtree } = this.#grids
    copyIn(field.heights, field.width, area, values)
    markHoles(field, area)
    runNow(measureRanges(field, quadtree, area))
    if (field.holeCount === 0) return this.#log.add({ layer: 'heights', area })
    const surroundings = surroundingsOf(field, quadtree, area)
    runNow(fillHoles(field, quadtree, surroundings))
    for (const changed of [surroundings, ...refillCorners(field, quadtree, area)]) {
      this.#log.add({ layer: 'heights', area: changed })
    }
  }

  #biomes(): BiomeGrid {
    const { width, height } = this.#grids.field
    const biomes = this.#grids.biomes ?? { width, height, data: new Uint16Array(width * height), ids: [0] }
    this.#grids = { ...this.#grids, biomes }
    return biomes
  }

  #paint(): PaintGrid {
    const { width, height } = this.#grids.field
    const paint = this.#grids.paint ?? { width, height, data: new Uint8Array(width * height), textures: [] }
    this.#grids = { ...this.#grids, paint }
    return paint
  }
}
