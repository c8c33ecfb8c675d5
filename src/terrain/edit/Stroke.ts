import type { Vector3 } from 'three'
import type { Terrain } from '../Terrain.ts'
import { NO_EDIT, type TerrainEdit } from './Edit.ts'
import type { CutBrush } from './heights.ts'
import type { PaintBrush } from './paint.ts'
import type { SculptBrush } from './sculpt.ts'

/** What `sculpt`, `paint` or `cut` takes, less the place. `mode` sculpts, `texture` or `biome` paints, and the rest cuts. */
export type TerrainBrush = SculptBrush | PaintBrush | (CutBrush & { hole: boolean })

/** The distance between the dabs of a stroke, as a share of the radius. It is close enough to leave no ripples. */
const DAB_SPACING = 0.25

/** One drag of a brush. What it does depends on its way, and not on how fast or in how many steps that is gone. */
export class Stroke {
  readonly #terrain: Terrain
  readonly #brush: TerrainBrush
  readonly #edits: TerrainEdit[] = []
  /** Where the brush last touched the ground. */
  #last: Vector3 | null = null
  /** What `flatten` levels to: the ground where the stroke began. */
  #firstAltitude: number | undefined

  constructor(terrain: Terrain, brush: TerrainBrush) {
    this.#terrain = terrain
    this.#brush = brush
  }

  /** Goes on to a local point. Null lifts the brush until the next one. */
  moveTo(point: Vector3 | null): void {
    const from = this.#last
    const brush = this.#brush
    this.#firstAltitude ??= point?.y
    if (!point || !from || !('mode' in brush)) {
      this.#last = point
      if (point) this.#touch(from ?? point, point)
      return
    }
    // Sculpting piles up where sweeps would meet, so it goes by evenly spaced dabs.
    const step = point.clone().sub(from).setY(0)
    const dabs = Math.floor(step.length() / (DAB_SPACING * brush.radius))
    step.setLength(DAB_SPACING * brush.radius)
    for (let dab = 0; dab < dabs; dab++) this.#touch(from.add(step), from)
  }

  /** Those of its edits so far that changed anything. */
  get edits(): TerrainEdit[] {
    return this.#edits.filter((edit) => edit !== NO_EDIT)
  }

  #touch({ x, z }: Vector3, to: Vector3): void {
    const [terrain, brush] = [this.#terrain, this.#brush]
    const place = { x, z, to: [to.x, to.z] }
    if ('mode' in brush) {
      const altitude = brush.mode === 'flatten' ? (brush.altitude ?? this.#firstAltitude) : brush.altitude
      this.#edits.push(terrain.sculpt({ ...brush, ...place, altitude }))
    } else if ('texture' in brush || 'biome' in brush) this.#edits.push(terrain.paint({ ...brush, ...place }))
    else this.#edits.push(terrain.cut({ ...brush, ...place }))
  }
}
