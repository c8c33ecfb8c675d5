import type { TerrainLayer } from '../ground/ChangeLog.ts'
import { layerOf, type Channel, type Ground } from '../ground/Ground.ts'
import { between, union, type GridValues, type TerrainRectangle } from '../ground/rectangle.ts'
import { TerrainError } from '../TerrainError.ts'

/** An edit that has been made. Both methods restore the exact bits, and throw if a later edit is still in the way. */
export interface TerrainEdit {
  undo(this: void): void
  redo(this: void): void
}

/** What an edit gives that changed nothing. */
export const NO_EDIT: TerrainEdit = { undo() {}, redo() {} }

/** The samples that an edit, or its undo or redo, changed. */
export interface TerrainChange extends TerrainRectangle {
  /** Holes are part of the heights. */
  layer: TerrainLayer
}

/** One area of one channel, before and after an edit. */
export interface Patch {
  channel: Channel
  area: TerrainRectangle
  before: GridValues
  after: GridValues
}

/** The smallest rectangle around the texels that a patch changes, if any. */
function changedBy({ area, before, after }: Patch): TerrainRectangle | undefined {
  let [west, north, east, south] = [Infinity, Infinity, -1, -1]
  for (let z = 0, i = 0; z < area.height; z++) {
    for (let x = 0; x < area.width; x++, i++) {
      if (Object.is(before[i], after[i])) continue
      west = Math.min(west, x)
      east = Math.max(east, x)
      north = Math.min(north, z)
      south = z
    }
  }
  if (south < 0) return undefined
  return between(area.column + west, area.row + north, area.column + east, area.row + south)
}

/** The patch's area as it is now, with the texels that the patch changes taken from one side to the other. */
function replay(ground: Ground, patch: Patch, action: 'undo' | 'redo'): GridValues {
  const [from, to] = action === 'undo' ? [patch.after, patch.before] : [patch.before, patch.after]
  const values = ground.read(patch.channel, patch.area)
  for (let i = 0; i < values.length; i++) {
    if (Object.is(from[i], to[i])) continue
    if (!Object.is(values[i], from[i]))
      throw conflict(action, 'another edit to the same ground is in the way')
    values[i] = to[i]
  }
  return values
}

const conflict = (action: 'undo' | 'redo', reason: string): TerrainError =>
  new TerrainError(
    'edit-conflict',
    `Cannot ${action} this edit: ${reason}. Undo edits last to first, and redo them first to last.`,
  )

/** Writes the patches, which are all of one layer and do not overlap. `report` gets each change, also of undo and redo. */
export function applyEdit(
  ground: Ground,
  planned: Patch[],
  report: (change: TerrainChange) => void,
): TerrainEdit {
  const areas = planned.map(changedBy)
  const patches = planned.filter((_, i) => areas[i])
  if (patches.length === 0) return NO_EDIT
  const layer = layerOf(patches[0].channel)
  const change = { layer, ...areas.filter((area) => area !== undefined).reduce(union) }
  const generation = ground.generations[layer]
  let next: 'undo' | 'redo' = 'undo'

  function write(values: GridValues[]): void {
    patches.forEach(({ channel, area }, i) => ground.write(channel, area, values[i]))
    report({ ...change })
  }

  function step(action: 'undo' | 'redo'): void {
    if (generation !== ground.generations[layer]) {
      throw new TerrainError(
        'edit-conflict',
        `Cannot ${action} this edit: an update has replaced the ${layer}.`,
      )
    }
    if (action !== next)
      throw conflict(action, action === 'undo' ? 'it is undone already' : 'it is not undone')
    // Every patch is checked before any is written.
    const values = patches.map((patch) => replay(ground, patch, action))
    next = action === 'undo' ? 'redo' : 'undo'
    write(values)
  }

  write(patches.map((patch) => patch.after))
  return { undo: () => step('undo'), redo: () => step('redo') }
}

/** All or nothing: if one edit is blocked, those before it are put back. */
function replayAll(edits: TerrainEdit[], action: keyof TerrainEdit, opposite: keyof TerrainEdit): void {
  const done: TerrainEdit[] = []
  try {
    for (const edit of edits) {
      edit[action]()
      done.push(edit)
    }
  } catch (error) {
    for (const edit of done.toReversed()) edit[opposite]()
    throw error
  }
}

/** One edit for several, given in the order in which they were made. */
export function joinEdits(edits: TerrainEdit[]): TerrainEdit {
  return {
    undo: () => replayAll(edits.toReversed(), 'undo', 'redo'),
    redo: () => replayAll(edits, 'redo', 'undo'),
  }
}
