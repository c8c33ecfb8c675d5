import type { Steps } from '../../tasks/steps.ts'
import { buildRelief, rescaleRelief, type Relief } from '../ground/buildRelief.ts'
import type { TerrainLayer } from '../ground/ChangeLog.ts'
import type { Grids, Ground } from '../ground/Ground.ts'
import { checkGrid, layOut, type Heightfield, type Layout } from '../ground/Heightfield.ts'
import { resampleBiomes, resamplePaint, type BiomeMap } from '../ground/idGrids.ts'
import { checkScale } from '../heightmap/checkScale.ts'
import type { CutHeightmap, TerrainOptions } from '../options.ts'
import { fitRules } from '../rules/defaults.ts'
import { hasBuiltInRules } from '../rules/fromOptions.ts'
import type { BiomeRules } from '../rules/rule.ts'
import { fingerprintOf } from './fingerprint.ts'
import { biomeRequestOf, heightmapRequestOf } from './gridFiles.ts'
import type { GridInputs } from './Sources.ts'

/** The grid that a layer was read from, and what it held then. */
interface Origin {
  data: ArrayLike<number>
  content: string
}

/** What the ground was made from. */
export interface Basis {
  heightmap: CutHeightmap
  origins: Partial<Record<TerrainLayer, Origin>>
  /** The built-in rules, as fitted to the heights before any edit. Undefined until they are first wanted. */
  fittedRules: BiomeRules | undefined
}

/** What has to change in the ground for some options. Making it changes nothing, so it can be given up. */
export interface GridPlan {
  replaced: Partial<Grids>
  layout: Layout
  basis: Basis
  /** If it was worked out from the edited heights: the ground's revision then. A later edit makes it stale. */
  readAt?: number
}

/** A terrain that exists, and the options that are given to it anew, whose data may have been edited in place. */
export interface Precedent {
  ground: Ground
  basis: Basis
  given: Partial<TerrainOptions>
}

const OPTION_OF = { heights: 'heightmap', biomes: 'biomeMap', paint: 'paint' } as const

export function layoutOf(heightmap: CutHeightmap, options: TerrainOptions): Layout {
  checkScale(heightmap, options)
  const layout = layOut(heightmap, options.size, options.heightScale)
  if (heightmap.buried) checkGrid("heightmap's buried grid", { ...layout, data: heightmap.buried }, 2)
  return layout
}

/** A grid is new if its content is, or if it is another array and there are edits for it to replace. */
function* compare(
  layer: TerrainLayer,
  grid: (BiomeMap & { textures?: readonly string[] }) | undefined,
  isFile: boolean,
  precedent?: Precedent,
): Steps<{ origin: Origin | undefined; isNew: boolean }> {
  const old = precedent?.basis.origins[layer]
  if (!grid) return { origin: undefined, isNew: old !== undefined }
  const { width, height, data, textures } = grid
  const isSameArray = old?.data === data
  // Nobody else holds the grid of a file, so nobody has edited it.
  if (precedent && isSameArray && (isFile || !(OPTION_OF[layer] in precedent.given)))
    return { origin: old, isNew: false }
  const content = JSON.stringify([width, height, textures, isFile || (yield* fingerprintOf(data))])
  const replacesEdits = !isSameArray && precedent?.ground.edited.has(layer) === true
  return { origin: { data, content }, isNew: isFile || content !== old?.content || replacesEdits }
}

/** Built-in rules follow the heightmap as it was given, so that no edit moves the snow line. */
function* fit(heightmap: CutHeightmap, layout: Layout, unedited?: Heightfield): Steps<BiomeRules> {
  const field = unedited ? { ...unedited, ...layout } : (yield* buildRelief(heightmap, layout)).field
  return fitRules(field, heightmap.normalized)
}

/** `inputs` must be ready. */
export function* planGrids(
  options: TerrainOptions,
  inputs: GridInputs,
  precedent?: Precedent,
): Steps<GridPlan> {
  const { biomeMap } = inputs
  const heightmap = inputs.heightmap as CutHeightmap
  const layout = layoutOf(heightmap, options)
  const heights = yield* compare('heights', heightmap, heightmapRequestOf(options) !== undefined, precedent)
  const biomes = yield* compare('biomes', biomeMap, biomeRequestOf(options) !== undefined, precedent)
  const paint = yield* compare('paint', options.paint, false, precedent)

  // New heights replace every edit, so the other layers start afresh with them.
  const kept = heights.isNew ? undefined : precedent
  const old = kept?.ground.grids.field
  const isEdited = kept?.ground.edited.has('heights') === true
  const isRescaled = old !== undefined && old.heightScale !== layout.heightScale
  const readAt = isRescaled ? kept?.ground.revision : undefined
  let relief: Relief | undefined
  if (!old) relief = yield* buildRelief(heightmap, layout)
  else if (isRescaled) relief = yield* rescaleRelief(old, heightmap, layout)
  const replaced: Partial<Grids> = { ...relief }
  if (!kept || biomes.isNew) replaced.biomes = biomeMap ? yield* resampleBiomes(biomeMap, layout) : null
  if (!kept || paint.isNew)
    replaced.paint = options.paint ? yield* resamplePaint(options.paint, layout) : null

  const isSameShape = !relief && old?.cellX === layout.cellX && old.cellZ === layout.cellZ
  let fittedRules = isSameShape ? kept?.basis.fittedRules : undefined
  if (hasBuiltInRules(options)) {
    fittedRules ??= yield* fit(heightmap, layout, isEdited ? undefined : (relief?.field ?? old))
  }
  const origins = { heights: heights.origin, biomes: biomes.origin, paint: paint.origin }
  return { replaced, layout, readAt, basis: { heightmap, origins, fittedRules } }
}
