// Which tiles the views call for, and which of them can be shown now.
import { Box3, MathUtils, Vector3 } from 'three'
import type { View } from './Lookout.ts'
import type { Tile } from './Tile.ts'
import type { TileStore } from './TileStore.ts'
import { childrenOf, exists, idOf, keyAt, lineageOf, squareOf, type TileKey, type Tiling } from './Tiling.ts'

/** Where even the coarsest tiles are small beside the view, so many are loaded to each side of the camera. */
const ROOT_REACH = 4

/** Ground that has not arrived may lie this far above or below what has, in local units. */
const UNKNOWN_RELIEF = 10_000

/** A tile that is split stays so until its cells are this share of the size that split it, so none flickers. */
const MERGE_SHARE = 0.8

export interface Demand {
  views: readonly View[]
  cellPixels: number
  /** How many tiles may be drawn. */
  maxTiles: number
  /** What is drawn now. */
  shown: ReadonlySet<Tile>
}

export interface Plan {
  /** All that should be in memory: the coarsest tiles, which can stand in for any, and then the nearest first. */
  wanted: Tile[]
  /** What will be shown once all have arrived. */
  leaves: Tile[]
  /** The best ground that what has arrived can make. No two overlap. */
  toShow: Tile[]
}

interface Candidate {
  tile: Tile
  /** How many times too large its cells look. */
  coarseness: number
  distance: number
  /** The distance of the tile that it helps to replace. It is shown only with its siblings, so they load together. */
  rank: number
  children?: Candidate[]
}

const byUrgency = (a: Candidate, b: Candidate): number =>
  a.rank - b.rank || b.tile.key.level - a.tile.key.level || a.distance - b.distance

function boxOf(tiling: Tiling, key: TileKey, low: number, high: number): Box3 {
  const { minX, minZ, maxX, maxZ } = squareOf(tiling, key)
  return new Box3(new Vector3(minX, low, minZ), new Vector3(maxX, high, maxZ))
}

/** An endless world has no one root. These are the few tiles, wider than the views, that hold all they see. */
function rootsOf({ tiling, altitudes }: TileStore, views: readonly View[]): TileKey[] {
  const footprints = views.map((view) =>
    view.footprint(altitudes.min - Math.abs(view.eye.y - altitudes.min) / 4),
  )
  const span = Math.max(...footprints.map(({ min, max }) => Math.max(max.x - min.x, max.z - min.z)))
  const level = Math.min(Math.max(Math.ceil(Math.log2(span / tiling.sizeX)), 1), tiling.coarsestLevel)
  const roots = new Map<string, TileKey>()
  views.forEach(({ eye, frustum }, i) => {
    const [first, last, own] = [footprints[i].min, footprints[i].max, eye].map(({ x, z }) =>
      keyAt(tiling, level, x, z),
    )
    const rangeOf = (axis: 'column' | 'row'): number[] => {
      const middle = MathUtils.clamp(own[axis], first[axis], last[axis])
      const from = Math.max(first[axis], middle - ROOT_REACH)
      return Array.from({ length: Math.min(last[axis], middle + ROOT_REACH) - from + 1 }, (_, n) => from + n)
    }
    for (const key of rangeOf('row').flatMap((row) =>
      rangeOf('column').map((column) => ({ level, column, row })),
    )) {
      const box = boxOf(tiling, key, altitudes.min - UNKNOWN_RELIEF, altitudes.max + UNKNOWN_RELIEF)
      if (exists(tiling, key) && frustum.intersectsBox(box)) roots.set(idOf(key), key)
    }
  })
  return [...roots.values()]
}

class Planner {
  readonly #store: TileStore
  readonly #demand: Demand
  /** By id: the tiles that are drawn within each larger one. */
  readonly #shownWithin = new Map<string, Tile[]>()

  constructor(store: TileStore, demand: Demand) {
    this.#store = store
    this.#demand = demand
    for (const tile of demand.shown) {
      for (const id of [...lineageOf(store.tiling, tile.key)].slice(1).map(idOf)) {
        if (this.#shownWithin.get(id)?.push(tile) === undefined) this.#shownWithin.set(id, [tile])
      }
    }
  }

  /** Splits the coarsest-looking tile first, so that a tight memory limit blurs all the view alike. */
  plan(): Plan {
    const { views, maxTiles } = this.#demand
    const roots = rootsOf(this.#store, views)
      .map((key) => this.#rate(key, 0))
      .toSorted((a, b) => a.distance - b.distance)
      .slice(0, maxTiles)
    const finer: Candidate[] = []
    const open = roots.filter((root) => this.#needsSplit(root))
    for (let leaves = roots.length; open.length > 0 && leaves + 3 <= maxTiles; leaves += 3) {
      const worst = open.reduce((a, b) => (b.coarseness > a.coarseness ? b : a))
      open.splice(open.indexOf(worst), 1)
      // Children out of view are loaded too: they cast shadows, and the camera may turn.
      worst.children = childrenOf(worst.tile.key).map((key) =>
        this.#rate(key, Math.max(worst.rank, worst.distance)),
      )
      finer.push(...worst.children)
      open.push(...worst.children.filter((child) => this.#needsSplit(child)))
    }
    const all = [...roots, ...finer.toSorted(byUrgency)]
    return {
      wanted: all.map(({ tile }) => tile),
      leaves: all.filter(({ children }) => !children).map(({ tile }) => tile),
      toShow: roots.flatMap((root) => this.#cover(root)),
    }
  }

  #rate(key: TileKey, rank: number): Candidate {
    const { tiling, altitudes } = this.#store
    const { min, max } = this.#store.coverOf(key)?.data ?? altitudes
    // Finer tiles hold peaks that fell between this one's samples.
    const cell = this.#cellOf(key)
    const box = boxOf(tiling, key, min - cell, max + cell)
    return {
      tile: this.#store.use(key),
      rank,
      coarseness: this.#coarsenessOf(key, box),
      distance: Math.min(...this.#demand.views.map(({ eye }) => box.distanceToPoint(eye))),
    }
  }

  #cellOf({ level }: TileKey): number {
    const { sizeX, cells } = this.#store.tiling
    return (sizeX * 2 ** level) / cells
  }

  #coarsenessOf(key: TileKey, box: Box3): number {
    const { views, cellPixels } = this.#demand
    return (this.#cellOf(key) * Math.max(...views.map((view) => view.pixelsPerUnit(box)))) / cellPixels
  }

  #needsSplit({ tile, coarseness }: Candidate): boolean {
    const { key, heights } = tile
    if (key.level === 0) return false
    if (this.#shownWithin.has(tile.id) && coarseness > MERGE_SHARE) return true
    if (tile.data) return coarseness > 1
    const cover = this.#store.coverOf(key)?.data
    // With nothing to stand in for it, a server may yet have the finer zooms.
    if (!cover) return heights.hasFailed && coarseness > 1 / 4
    // If it is too coarse whether its ground lies low or high, its children need not wait for it to arrive.
    const isTooCoarseAt = (altitude: number): boolean =>
      this.#coarsenessOf(key, boxOf(this.#store.tiling, key, altitude, altitude)) > 1
    return heights.failures === 0 && isTooCoarseAt(cover.min) && isTooCoarseAt(cover.max)
  }

  /** Ground waits for its imagery only while there is none to stand in. */
  #canShow({ key, imagery }: Tile): boolean {
    const awaitsImagery = imagery && !imagery.isSettled && !this.#store.imageryCoverOf(key)
    return !awaitsImagery && this.#store.coverOf(key) !== undefined
  }

  #cover({ tile, children }: Candidate): Tile[] {
    const shownWithin = this.#shownWithin.get(tile.id)
    const isCovered = this.#canShow(tile)
    if (!children) {
      if (shownWithin && !(tile.heights.isSettled && isCovered)) return shownWithin
      return isCovered ? [tile] : []
    }
    // A child that has failed is made from this tile's own ground, so that it holds up none of the others.
    const haveArrived =
      children.every((child) => child.tile.heights.isSettled && this.#canShow(child.tile)) &&
      children.some((child) => child.tile.data)
    return haveArrived || shownWithin || !isCovered ? children.flatMap((child) => this.#cover(child)) : [tile]
  }
}

export function planTiles(store: TileStore, demand: Demand): Plan {
  return demand.views.length === 0
    ? { wanted: [], leaves: [], toShow: [] }
    : new Planner(store, demand).plan()
}
