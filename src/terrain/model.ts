import { checkNumber } from './check.ts'
import { filesWanted, loadFiles, loadImages, type Files, type Images } from './files.ts'
import { resampleBiomes, type BiomeMap } from './ground/biomeGrid.ts'
import { buildHeightfield, holds, layOut, type Heightfield } from './ground/Heightfield.ts'
import { buildQuadtree, type Quadtree } from './ground/quadtree.ts'
import type { Heightmap } from './heightmap/Heightmap.ts'
import { checkOptions, type TerrainOptions } from './options.ts'
import { DEFAULT_TEXTURES, fitRules } from './rules/defaults.ts'
import { flattenDatabase, type Palette } from './rules/factory.ts'
import type { IdMap } from './rules/histogramFilter.ts'
import { jitterOf, type Jitter } from './rules/noise.ts'
import { TextureDatabase } from './rules/TextureDatabase.ts'
import { sameContent } from './sameContent.ts'
import { runInSlices, untilAborted, type Steps } from './steps.ts'

/**
 * All that a terrain is at one moment, with nothing on the GPU. It is never edited. A later model shares each
 * part that its changes leave alone, so identity tells what has to be redone.
 */
export interface Model extends Blending {
  options: TerrainOptions
  files: Files
  images: Images
  field: Heightfield
  quadtree: Quadtree
  /** At the field's texels; null for biome 0 everywhere. */
  biomes: IdMap | null
  database: TextureDatabase
  palette: Palette
}

interface Blending {
  /** Texels, from 0.5, which is the nearest texel alone. */
  blendRadius: number
  /** Texels to each side of a biome border. */
  borderRadius: number
  heightBlend: number
  jitter: Jitter
}

/** An earlier model to take parts from, and the options given since, whose data may have been edited in place. */
export interface Precedent {
  model: Model
  given: Partial<TerrainOptions>
}

const keep = <Value>(next: Value, old?: Value): Value =>
  old !== undefined && sameContent(next, old) ? old : next

function blendingOf(options: TerrainOptions, old?: Model): Blending {
  const { blendRadius = 2, biomeBlend = 0, heightBlend = 0.6, noise } = options
  return {
    blendRadius: Math.max(checkNumber('blendRadius', blendRadius, { min: 0, max: 8 }), 0.5),
    borderRadius: Math.ceil(checkNumber('biomeBlend', biomeBlend, { min: 0, max: 512 }) / 2),
    heightBlend: checkNumber('heightBlend', heightBlend, { min: 0, max: 1 }),
    jitter: keep(jitterOf(noise ?? undefined), old?.jitter),
  }
}

/** The database as it stands now, sharing what it can with `old`. */
export function paletteOf(database: TextureDatabase, old?: Palette): Palette {
  const { textures, rules } = flattenDatabase(database)
  return { textures: keep(textures, old?.textures), rules: keep(rules, old?.rules) }
}

/** A map tile gives heights in metres but not its width, and at one unit a cell it is a spike. */
function warnOfSpike({ width, height, min, max }: Heightfield): void {
  if (max - min <= Math.max(width, height)) return
  console.warn(
    `pickable-scene: The heightmap gives no cell size, so the terrain is ${width - 1} units wide and ` +
      `${Math.round(max - min)} high. Give it a size in the units of its heights.`,
  )
}

function* groundOf(
  heightmap: Heightmap,
  options: TerrainOptions,
  precedent?: Precedent,
): Steps<Pick<Model, 'field' | 'quadtree'>> {
  const layout = layOut(heightmap, options.size, options.heightScale)
  if (precedent) {
    const { model, given } = precedent
    const fromFile = heightmap === model.files.heightmap?.grid
    const unread = 'heightmap' in given && !fromFile
    if (holds(model.field, layout, unread ? heightmap.data : undefined)) return model
  }
  const field = yield* buildHeightfield(heightmap.data, layout)
  // Only a loaded file says that it is not normalized.
  if (heightmap.normalized === false && !heightmap.cellSize && !options.size) warnOfSpike(field)
  return { field, quadtree: yield* buildQuadtree(field) }
}

function* biomesOf(
  map: BiomeMap | undefined,
  field: Heightfield,
  precedent?: Precedent,
): Steps<IdMap | null> {
  if (!map) return null
  const old = precedent?.model.biomes ?? undefined
  const fits = old?.width === field.width && old.height === field.height
  if (precedent && fits && !('biomeMap' in precedent.given)) return old
  return keep(yield* resampleBiomes(map, field), old)
}

function idsIn({ data }: IdMap): number[] {
  const seen = new Uint8Array(65536)
  for (let i = 0; i < data.length; i++) seen[data[i]] = 1
  return [...seen.keys()].filter((id) => seen[id])
}

function givenDatabase({
  database,
  textures = DEFAULT_TEXTURES,
  biomes,
}: TerrainOptions): TextureDatabase | undefined {
  return database ?? (biomes && TextureDatabase.from({ textures, biomes }))
}

function fittedDatabase(
  options: TerrainOptions,
  heightmap: Heightmap,
  field: Heightfield,
  biomes: IdMap | null,
): TextureDatabase {
  const rules = fitRules(field, heightmap.normalized)
  return TextureDatabase.from({
    textures: { ...DEFAULT_TEXTURES, ...options.textures },
    biomes: Object.fromEntries((biomes ? idsIn(biomes) : [0]).map((id) => [id, rules])),
  })
}

/** Does all that needs no waiting. `files` must hold what `options` ask for. */
export function* buildModel(options: TerrainOptions, files: Files, precedent?: Precedent): Steps<Model> {
  checkOptions(options)
  const old = precedent?.model
  const blending = blendingOf(options, old)
  const heightmap = files.heightmap?.grid ?? (options.heightmap as Heightmap)
  const { field, quadtree } = yield* groundOf(heightmap, options, precedent)
  const biomes = yield* biomesOf(files.biomeMap?.grid ?? (options.biomeMap as BiomeMap), field, precedent)
  const refitted = !options.biomes && (field !== old?.field || biomes !== old.biomes)
  const redefined = ['database', 'textures', 'biomes'].some((key) => key in (precedent?.given ?? {}))
  const database =
    old && !refitted && !redefined && !options.database
      ? old.database
      : (givenDatabase(options) ?? fittedDatabase(options, heightmap, field, biomes))
  const palette = paletteOf(database, old?.palette)
  return {
    options,
    files,
    images: old?.images ?? new Map(),
    field,
    quadtree,
    biomes,
    database,
    palette,
    ...blending,
  }
}

export async function loadModel(
  options: TerrainOptions,
  stop: AbortSignal,
  precedent?: Precedent,
): Promise<Model> {
  // Mistakes are refused before any download.
  checkOptions(options)
  blendingOf(options)
  if (!precedent) givenDatabase(options)
  const failed = new AbortController()
  const signal = AbortSignal.any([stop, failed.signal, ...(options.signal ? [options.signal] : [])])
  const load = async (): Promise<Model> => {
    signal.throwIfAborted()
    const files = await loadFiles(filesWanted(options), options, signal, precedent?.model.files)
    const model = await runInSlices(buildModel(options, files, precedent), signal)
    return { ...model, images: await loadImages(model.palette, model.images, signal) }
  }
  try {
    return await untilAborted(load(), signal)
  } catch (error) {
    failed.abort()
    throw error
  }
}
