import type { Plot } from './Plot.ts'
import { visitPoints, type ScatterOptions } from './scatter.ts'
import type { Area } from './sites.ts'

export interface Plant {
  x: number
  y: number
  z: number
  /** The square that it stands in. */
  column: number
  row: number
  /** Stays the same while it stands, wherever it is in the list. */
  id: number
}

/** Ids go to the GPU as floats, which are exact up to here. */
const MAX_ID = 2 ** 24

const keyOf = (column: number, row: number): number => column * 2 ** 26 + row

/** The points of a scatter as a list with no gaps, which is kept up to date an area at a time. */
export class Planting {
  readonly plants: Plant[] = []
  readonly #plot: Plot
  /** By square: the place of its plant in the list. */
  readonly #places = new Map<number, number>()
  #nextId = 0

  constructor(plot: Plot) {
    this.#plot = plot
  }

  replantAll(options: ScatterOptions): void {
    const earlier = this.plants.splice(0)
    this.#places.clear()
    for (const area of this.#plot.areas()) this.replant(area, options)
    for (const { column, row, id } of earlier) {
      const place = this.#places.get(keyOf(column, row))
      if (place !== undefined) this.plants[place].id = id
    }
  }

  /** Returns the places in the list that now hold something else. Some may lie past its end. */
  replant(area: Area, options: ScatterOptions): number[] {
    const { plants } = this
    const changed: number[] = []
    visitPoints(this.#plot, area, options, (x, y, z, column, row) => {
      const key = keyOf(column, row)
      const place = this.#places.get(key)
      if (y === (place === undefined ? null : plants[place].y)) return
      changed.push(place ?? plants.length)
      if (y === null) this.#remove(key, place!)
      else if (place !== undefined) plants[place].y = y
      else this.#places.set(key, plants.push({ x, y, z, column, row, id: this.#nextId++ % MAX_ID }) - 1)
    })
    return changed
  }

  /** The last plant fills the gap. */
  #remove(key: number, place: number): void {
    const last = this.plants.pop()!
    this.#places.delete(key)
    if (place === this.plants.length) return
    this.plants[place] = last
    this.#places.set(keyOf(last.column, last.row), place)
  }
}
