import { Group, type Intersection, type Raycaster } from 'three'
import type { TerrainSample } from '../../units/hit.ts'
import { checkNumber } from '../check.ts'
import type { TerrainBackend } from '../render/TerrainBackend.ts'
import type { TextureDatabase } from '../rules/TextureDatabase.ts'
import { tiledPlots } from '../scatter/tiledPlots.ts'
import { checkShaderLanguage } from '../shader.ts'
import { TerrainError } from '../TerrainError.ts'
import { Lookout } from './Lookout.ts'
import { checkTiledOptions, type TerrainLook, type TiledTerrainOptions } from './options.ts'
import { raycastTiles } from './raycastTiles.ts'
import { tiledPlot } from './tiledPlot.ts'
import type { TiledTerrain, TiledTerrainEventMap } from './TiledTerrain.ts'
import type { TileGround } from './TileGround.ts'
import { TileStream } from './TileStream.ts'

/** The `TiledTerrain` that users hold: a `TileStream` in the scene, with a mesh for each tile that is drawn. */
export class TiledTerrainObject extends Group<TiledTerrainEventMap> implements TiledTerrain {
  readonly #options: TiledTerrainOptions
  readonly #backend: TerrainBackend
  readonly #stream: TileStream
  readonly #lookout: Lookout
  #hasLogged = false

  /** It holds nothing that has to be freed until it is opened. */
  constructor(options: TiledTerrainOptions, backend: TerrainBackend) {
    super()
    checkTiledOptions(options)
    checkShaderLanguage(options.shader, backend.language)
    this.castShadow = this.receiveShadow = true
    this.#options = { ...options }
    this.#backend = backend
    const listener = {
      changed: () => this.dispatchEvent({ type: 'change' }),
      failed: (error: unknown) => this.#report(error),
    }
    this.#stream = new TileStream(this.#options, {
      ...listener,
      views: () => this.#lookout.views,
      renderer: () => this.#lookout.renderer,
      prepare: (ground) => ground.createView(this, backend, listener),
      swap: (leaving, joining) => this.#swap(leaving, joining),
    })
    this.#lookout = new Lookout(this, () => this.#stream.wake())
    this.add(this.#lookout.mesh)
    tiledPlots.set(this, (spacing) => tiledPlot(this, () => this.#stream.grounds, spacing))
  }

  /** Makes the terrain load what frames call for, also after `dispose`. */
  static open(terrain: TiledTerrainObject): void {
    terrain.#lookout.mesh.visible = true
    terrain.#stream.open()
  }

  get database(): TextureDatabase {
    return this.#stream.look.state.model.database
  }

  get memoryUsed(): number {
    return this.#stream.store.bytes
  }

  sample(x: number, z: number): TerrainSample | null {
    return this.#stream.groundAt(x, z)?.sample(x, z) ?? null
  }

  heightAt(x: number, z: number): number | null {
    return this.#stream.groundAt(x, z)?.heightAt(x, z) ?? null
  }

  async loadHeight(x: number, z: number): Promise<number | null> {
    return this.#stream.loadHeight(checkNumber("loadHeight's x", x), checkNumber("loadHeight's z", z))
  }

  toLonLat(x: number, z: number): [longitude: number, latitude: number] | null {
    return this.#stream.store.source.toLonLat(x, z)
  }

  fromLonLat(longitude: number, latitude: number): [x: number, z: number] | null {
    return this.#stream.store.source.fromLonLat(longitude, latitude)
  }

  async update(changes: TerrainLook): Promise<void> {
    if (!this.#stream.isOpen)
      throw new TerrainError('disposed', 'This terrain was disposed; create a new one.')
    checkShaderLanguage(changes?.shader, this.#backend.language)
    await this.#stream.look.update(changes)
    Object.assign(this.#options, changes)
  }

  settled(): Promise<void> {
    return this.#stream.settled()
  }

  override raycast(raycaster: Raycaster, hits: Intersection[]): void {
    raycastTiles(this, this.#stream.grounds, raycaster, hits)
  }

  /** A terrain of its own with the same options, which loads its own tiles and has to be disposed too. */
  override clone(recursive = true): this {
    const copy = createTiledTerrainOn(this.#backend, this.#options).copy(this, false)
    const own = new Set<unknown>([this.#lookout.mesh, ...this.#stream.grounds.map(({ view }) => view?.mesh)])
    if (recursive) for (const child of this.children) if (!own.has(child)) copy.add(child.clone())
    return copy as this
  }

  override toJSON(): never {
    const message =
      "A tiled terrain cannot be exported or serialized. Keep its options, or read each tile's heights."
    throw new TerrainError('not-exportable', message)
  }

  override dispose(): void {
    this.#lookout.mesh.visible = false
    this.#lookout.dispose()
    this.#stream.close()
    this.dispatchEvent({ type: 'dispose' })
  }

  #swap(leaving: TileGround[], joining: TileGround[]): void {
    for (const { view } of leaving) view?.mesh.removeFromParent()
    for (const { view } of joining) {
      if (!view) continue
      this.add(view.mesh)
      // A pick may come before the next frame.
      view.mesh.updateWorldMatrix(false, false)
    }
    for (const { description } of leaving) this.dispatchEvent({ type: 'tileunload', tile: description })
    for (const { description } of joining) this.dispatchEvent({ type: 'tileload', tile: description })
  }

  /** Only the first failure is logged: it explains a wrong URL, and a coast would fill the console. */
  #report(error: unknown): void {
    if (!this.#hasLogged) console.error(error)
    this.#hasLogged = true
    this.dispatchEvent({ type: 'error', error })
  }
}

/** An entry point's `createTiledTerrain` is this, with its back end. */
export function createTiledTerrainOn(backend: TerrainBackend, options: TiledTerrainOptions): TiledTerrain {
  const terrain = new TiledTerrainObject(options, backend)
  TiledTerrainObject.open(terrain)
  return terrain
}
