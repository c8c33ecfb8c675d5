import { Group } from 'three'
import type { Box3, Intersection, MeshStandardMaterial, Object3DEventMap, Raycaster } from 'three'
import type { TerrainSample } from '../units/hit.ts'
import { setPart } from '../units/part.ts'
import { checkObject } from './check.ts'
import { coarseBlocks } from './ground/quadtree.ts'
import { ON_GRID, inHole, spotAt } from './ground/triangle.ts'
import { loadModel, paletteOf, type Model } from './model.ts'
import { OPTION_NAMES, mergeOptions, snapshot, type TerrainOptions } from './options.ts'
import { describePick, raycastGround } from './raycast.ts'
import { Surface } from './render/Surface.ts'
import type { TextureDatabase } from './rules/TextureDatabase.ts'
import { sampleAt } from './sample.ts'
import { TerrainError } from './TerrainError.ts'
import { UpdateQueue } from './UpdateQueue.ts'

export interface TerrainEventMap extends Object3DEventMap {
  /** The terrain looks different, and wants a new frame. */
  change: object
  /** Something failed that no call was waiting for: a map added to the database, or the device's size limit. */
  error: { error: unknown }
}

/** Textured ground, centred on its origin with y up. It casts and receives shadows unless told not to. */
export class Terrain extends Group<TerrainEventMap> {
  /** For three's own settings, such as `wireframe`, `clippingPlanes` and `envMapIntensity`. */
  readonly material: MeshStandardMaterial
  readonly #surface: Surface
  readonly #updates = new UpdateQueue((changes, signal) => this.#apply(changes, signal))
  #model: Model
  /** Whether the database may have been edited since the model's palette was made. */
  #edited = false
  #catchingUp = false
  #disposed = false
  #unsubscribe?: () => void

  constructor(model: Model) {
    super()
    this.castShadow = this.receiveShadow = true
    this.#model = model
    const surface = new Surface(
      this,
      () => this.#current(),
      (error) => this.#report(error),
    )
    this.#surface = surface
    this.material = surface.mesh.material
    this.add(surface.mesh)
    setPart(surface.mesh, {
      whole: this,
      cull: (touches, camera, height) => surface.cull(touches, camera, height),
      describe: (hit) => describePick(this, this.#current(), hit),
    })
  }

  /** The textures and rules in force. The terrain follows edits to it. */
  get database(): TextureDatabase {
    return this.#model.database
  }

  /** A new box around the ground, in local space. */
  getBounds(): Box3 {
    return this.#surface.bounds.clone()
  }

  /** The ground at local (x, z); null outside the terrain and in a hole. */
  sample(x: number, z: number): TerrainSample | null {
    const model = this.#current()
    const { field } = model
    const east = x / field.cellX + (field.width - 1) / 2
    const south = z / field.cellZ + (field.height - 1) / 2
    const spot = spotAt(field, east, south)
    const inside = Math.abs(spot.x - east) <= ON_GRID && Math.abs(spot.z - south) <= ON_GRID
    return inside && !inHole(field, spot) ? sampleAt(model, spot) : null
  }

  /**
   * Changes any of the options, and redoes only what they affect. One given as `undefined` goes back to its
   * default. If the call fails, the terrain stays as it was.
   */
  async update(changes: Partial<TerrainOptions>): Promise<void> {
    if (this.#disposed) throw new TerrainError('disposed', 'This terrain was disposed; create a new one.')
    checkObject('A terrain update', changes, OPTION_NAMES)
    await this.#updates.push(snapshot(changes))
  }

  override raycast(raycaster: Raycaster, hits: Intersection[]): void {
    if (!this.#disposed) raycastGround(this, this.#current(), this.material.side, raycaster, hits)
  }

  /** A terrain of its own on the same heights and database, which has to be disposed too. */
  override clone(recursive = true): this {
    const copy = new Terrain(this.#current()).copy(this, false)
    if (recursive)
      for (const child of this.children) if (child !== this.#surface.mesh) copy.add(child.clone())
    Terrain.open(copy)
    return copy as this
  }

  /** Frees what the terrain holds on the GPU, and stops drawing it. Updates under way reject with `'disposed'`. */
  override dispose(): void {
    this.#disposed = true
    this.#unsubscribe?.()
    this.#unsubscribe = undefined
    this.#updates.cancel(new TerrainError('disposed', 'The terrain was disposed during this update.'))
    this.#surface.mesh.visible = false
    this.#surface.dispose()
    this.dispatchEvent({ type: 'dispose' })
  }

  #current(): Model {
    if (this.#edited) {
      this.#edited = false
      this.#model = { ...this.#model, palette: paletteOf(this.database, this.#model.palette) }
    }
    return this.#model
  }

  async #apply(changes: Partial<TerrainOptions>, signal: AbortSignal): Promise<void> {
    const before = this.#current()
    const model = await loadModel(mergeOptions(before.options, changes), signal, {
      model: before,
      given: changes,
    })
    if (signal.aborted)
      throw new TerrainError(this.#disposed ? 'disposed' : 'aborted', 'The update was cancelled.')
    const editedMeanwhile = this.#model.options !== before.options && model.database === this.database
    this.#model = model
    if (editedMeanwhile) this.#adoptDatabase()
    this.#follow()
    this.#surface.sync()
    this.dispatchEvent({ type: 'change' })
  }

  #follow(): void {
    this.#unsubscribe?.()
    this.#unsubscribe = this.database.subscribe(() => this.#onEdit())
    this.#edited = true
  }

  /** Once edited, the database says more than the `textures` and `biomes` it was made from. */
  #adoptDatabase(): void {
    this.#model = { ...this.#model, options: mergeOptions(this.#model.options, { database: this.database }) }
  }

  /** Rules take effect at once. Maps that they newly call for are loaded after the last edit of a batch. */
  #onEdit(): void {
    this.#edited = true
    this.#adoptDatabase()
    if (this.#catchingUp) return
    this.#catchingUp = true
    queueMicrotask(() => {
      this.#catchingUp = false
      this.dispatchEvent({ type: 'change' })
      this.update({}).catch((error: unknown) => this.#report(error))
    })
  }

  #report(error: unknown): void {
    if (error instanceof TerrainError && error.code === 'disposed') return
    console.error(error)
    this.dispatchEvent({ type: 'error', error })
  }

  /**
   * Makes the terrain follow its database, also after `dispose`. One that was only constructed holds nothing
   * that has to be freed, as React requires of what a render makes.
   */
  static open(terrain: Terrain): void {
    terrain.#disposed = false
    terrain.#surface.mesh.visible = true
    terrain.#follow()
  }

  /** Local boxes that hold the ground more tightly than its bounds, which a lone peak or holes leave mostly empty. */
  static blocks(terrain: Terrain): Box3[] {
    const blocks = coarseBlocks(terrain.#model.field, terrain.#model.quadtree)
    return blocks.length > 0 ? blocks : [terrain.getBounds()]
  }
}

/** Loads what the options name, and resolves to a terrain that is ready to add to a scene. It needs no renderer. */
export async function createTerrain(options: TerrainOptions): Promise<Terrain> {
  checkObject("createTerrain's options", options, OPTION_NAMES)
  const terrain = new Terrain(await loadModel(snapshot(options), new AbortController().signal))
  Terrain.open(terrain)
  return terrain
}
