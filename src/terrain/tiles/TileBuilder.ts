import { Box3, Vector3 } from 'three'
import { SLICE_MS } from '../../tasks/steps.ts'
import type { TerrainState } from '../TerrainState.ts'
import type { View } from './Lookout.ts'
import type { Tile } from './Tile.ts'
import { TileGround } from './TileGround.ts'
import type { TileStore } from './TileStore.ts'

export interface BuilderHost {
  views(): View[]
  /** The one that last drew the terrain. */
  renderer(): object | undefined
  /** Gives a tile its mesh. */
  prepare(ground: TileGround): void
}

function isSeen({ view, frame: { origin } }: TileGround, views: View[]): boolean {
  const box = (view?.bounds.clone() ?? new Box3()).translate(new Vector3(origin.x, 0, origin.y))
  return views.some(({ frustum }) => frustum.intersectsBox(box))
}

/** Takes tiles from their data to a baked mesh in short slices of work, so that a frame has only to draw them. */
export class TileBuilder {
  readonly #store: TileStore
  readonly #look: TerrainState
  readonly #host: BuilderHost
  /** The grounds that have taken in all that has arrived. */
  #current = new WeakSet<TileGround>()
  #haveChanged = false

  constructor(store: TileStore, look: TerrainState, host: BuilderHost) {
    this.#store = store
    this.#look = look
    this.#host = host
  }

  noteArrival(): void {
    this.#current = new WeakSet()
  }

  /** Whether a tile that is drawn has changed since the last call. */
  takeChanges(): boolean {
    const haveChanged = this.#haveChanged
    this.#haveChanged = false
    return haveChanged
  }

  /** Makes it at once if need be. Some tile in the store must cover this one. */
  groundOf(tile: Tile): TileGround {
    return this.#makeGround(tile, Infinity) as TileGround
  }

  /** Does one slice of work on tiles that are to be shown. Returns whether all are ready. */
  build(tiles: Tile[]): boolean {
    const deadline = performance.now() + SLICE_MS
    const views = this.#host.views()
    const renderer = this.#host.renderer()
    for (const tile of tiles) {
      const ground = this.#makeGround(tile, deadline)
      if (!ground) return false
      const hasChanged = this.#catchUp(ground)
      const isNew = !ground.view
      if (isNew) this.#host.prepare(ground)
      const needsBaking = renderer && !ground.isBaked && isSeen(ground, views)
      if (needsBaking) ground.bake(renderer)
      if ((hasChanged || isNew || needsBaking) && performance.now() > deadline) return false
    }
    return true
  }

  /** Bakes the first of these that needs it. Returns whether there was one. */
  bakeOne(grounds: TileGround[]): boolean {
    const renderer = this.#host.renderer()
    const ground = grounds.find(({ isBaked }) => !isBaked)
    if (!renderer || !ground) return false
    ground.bake(renderer)
    return true
  }

  #makeGround(tile: Tile, deadline: number): TileGround | undefined {
    return tile.makeGround(() => TileGround.create(this.#store, tile.key, this.#look), deadline)
  }

  #catchUp(ground: TileGround): boolean {
    if (this.#current.has(ground)) return false
    this.#current.add(ground)
    const hasChanged = ground.catchUp()
    if (hasChanged && ground.view?.mesh.parent) this.#haveChanged = true
    return hasChanged
  }
}
