import type { TerrainRectangle } from './rectangle.ts'

/** The grids of a terrain that can be edited. Holes are part of the heights. */
export type TerrainLayer = 'heights' | 'biomes' | 'paint'

export interface Change {
  layer: TerrainLayer
  area: TerrainRectangle
}

/** A reader that is further behind than this redoes everything. */
const CAPACITY = 2048

/**
 * The latest changed rectangles. Whatever is derived from the grids remembers the `version` that it has caught up
 * with, and asks for the rest when it is next needed. So an edit costs the same however many readers there are.
 */
export class ChangeLog {
  /** How many changes there have been. */
  version = 0
  #changes: Change[] = []

  add(change: Change): void {
    if (this.#changes.length === 2 * CAPACITY) this.#changes = this.#changes.slice(CAPACITY)
    this.#changes.push(change)
    this.version++
  }

  /** Undefined if some of them have been forgotten. */
  since(version: number): Change[] | undefined {
    const first = this.#changes.length - (this.version - version)
    return first < 0 ? undefined : this.#changes.slice(first)
  }
}
