import { Group } from 'three'
import type { Box3, BufferGeometry, Camera, Intersection, MeshStandardMaterial, Raycaster } from 'three'
import type { RayHit, TerrainSample } from '../units/hit.ts'
import { setPart } from '../units/part.ts'
import { checkNumber, checkObject } from './check.ts'
import { nameFeatures } from './Draping.ts'
import type { BrushPlace } from './edit/brush.ts'
import { applyEdit, type Patch, type TerrainEdit } from './edit/Edit.ts'
import { checkRectangle, planCut, planHeights, type CutBrush, type TerrainHeights } from './edit/heights.ts'
import { planPaint, type PaintBrush } from './edit/paint.ts'
import { planSculpt, type SculptBrush } from './edit/sculpt.ts'
import { localOf, lonLatAt } from './geography.ts'
import { cellsEastOf, cellsSouthOf } from './ground/Heightfield.ts'
import { wholeOf, type TerrainRectangle } from './ground/rectangle.ts'
import { toGeometry } from './ground/toGeometry.ts'
import { heightAt, spotUnder } from './ground/triangle.ts'
import { OPTION_NAMES, type TerrainOptions } from './options.ts'
import { describePick, raycastGround } from './raycast.ts'
import { heightmapOf } from './readBack.ts'
import { notExportable } from './render/patchTemplate.ts'
import type { TerrainBackend } from './render/TerrainBackend.ts'
import { TerrainMesh } from './render/TerrainMesh.ts'
import type { TextureDatabase } from './rules/TextureDatabase.ts'
import { snapshot } from './sameContent.ts'
import { sampleAt } from './sample.ts'
import { checkShaderLanguage } from './shader.ts'
import type { Terrain, TerrainEventMap } from './Terrain.ts'
import { TerrainError } from './TerrainError.ts'
import { TerrainState } from './TerrainState.ts'

/** The `Terrain` that users hold: a `TerrainState` in the scene, drawn by a `TerrainMesh`. */
export class TerrainObject extends Group<TerrainEventMap> implements Terrain {
  readonly material: MeshStandardMaterial
  readonly #state: TerrainState
  readonly #backend: TerrainBackend
  readonly #view: TerrainMesh
  #status: 'new' | 'open' | 'disposed' = 'new'

  /** It holds nothing that has to be freed until it is opened. */
  constructor(state: TerrainState, backend: TerrainBackend) {
    super()
    checkShaderLanguage(state.model.options.shader, backend.language)
    this.castShadow = this.receiveShadow = true
    this.#state = state
    this.#backend = backend
    const view = new TerrainMesh(this, state, backend, {
      changed: () => this.dispatchEvent({ type: 'change' }),
      failed: (error) => this.#report(error),
    })
    this.#view = view
    this.material = view.mesh.material
    this.add(view.mesh)
    setPart(view.mesh, {
      whole: this,
      get version(): number {
        return state.ground.revision
      },
      cull: view.cull.bind(view),
      describe: (hit) => {
        describePick(this, state.ground, state.model, hit)
        this.#nameFeatures(hit, view.pickCamera)
      },
    })
  }

  /** For this library's own use, as in saving or framing a terrain. */
  static stateOf(terrain: Terrain): TerrainState {
    // A ref that is still empty is the usual mistake.
    if (terrain && #state in terrain) return terrain.#state
    throw new TerrainError('invalid-option', 'This needs a terrain from createTerrain() or <SplatTerrain>.')
  }

  /** Makes the terrain follow its database and load its maps, also after `dispose`. */
  static open(terrain: TerrainObject): void {
    if (terrain.#status === 'open') return
    terrain.#status = 'open'
    terrain.#view.mesh.visible = true
    terrain.#state.open({ changed: () => terrain.#changed(), failed: (error) => terrain.#report(error) })
  }

  get database(): TextureDatabase {
    return this.#state.model.database
  }

  getBounds(): Box3 {
    return this.#view.bounds.clone()
  }

  sample(x: number, z: number): TerrainSample | null {
    const { grids } = this.#state.ground
    if (heightAt(grids.field, x, z) === null) return null
    const sample = sampleAt(grids, this.#state.model, spotUnder(grids.field, x, z))
    sample.overlayFeatures = this.#state.drape?.featuresAt(x, z, sample) ?? []
    return sample
  }

  heightAt(x: number, z: number): number | null {
    return heightAt(this.#state.ground.grids.field, x, z)
  }

  getHeights(rectangle?: TerrainRectangle): ReturnType<Terrain['getHeights']> {
    const { field } = this.#state.ground.grids
    return heightmapOf(
      this.#state,
      rectangle === undefined ? wholeOf(field) : checkRectangle('getHeights', rectangle, field),
    )
  }

  toGeometry(options: { maxError?: number } = {}): BufferGeometry {
    checkObject("toGeometry's options", options, ['maxError'])
    const maxError = checkNumber("toGeometry's maxError", options.maxError ?? 0, { min: 0 })
    return toGeometry(this.#state.ground.grids.field, maxError)
  }

  toLonLat(x: number, z: number): [longitude: number, latitude: number] | null {
    const { field } = this.#state.ground.grids
    return lonLatAt(this.#state.model.geo, field, cellsEastOf(field, x), cellsSouthOf(field, z))
  }

  fromLonLat(longitude: number, latitude: number): [x: number, z: number] | null {
    return localOf(this.#state.model.geo, this.#state.ground.grids.field, longitude, latitude)
  }

  sculpt(brush: SculptBrush & BrushPlace): TerrainEdit {
    return this.#edit(() => planSculpt(this.#state.ground, brush))
  }

  paint(brush: PaintBrush & BrushPlace): TerrainEdit {
    const state = this.#state
    return this.#edit(() => {
      const named = state.ground.grids.paint?.textures
      const patches = planPaint(state.ground, this.database, brush)
      if (brush.biome !== undefined) state.extendRules(brush.biome)
      if (named !== state.ground.grids.paint?.textures) state.followMaps()
      return patches
    })
  }

  cut(brush: CutBrush & BrushPlace): TerrainEdit {
    return this.#edit(() => planCut(this.#state.ground, brush))
  }

  setHeights(heights: TerrainHeights): TerrainEdit {
    return this.#edit(() => planHeights(this.#state.ground, heights))
  }

  async update(changes: Partial<TerrainOptions>): Promise<void> {
    this.#refuseIfDisposed()
    checkObject('A terrain update', changes, OPTION_NAMES)
    checkShaderLanguage(changes.shader, this.#backend.language)
    await this.#state.update(snapshot(changes))
  }

  async settled(): Promise<void> {
    do {
      await Promise.all(this.#state.loadingMaps().map((source) => source.settled))
      await this.#view.finishBaking()
    } while (this.#state.loadingMaps().length > 0)
  }

  override raycast(raycaster: Raycaster, hits: Intersection[]): void {
    if (this.#status === 'disposed') return
    const first = hits.length
    raycastGround(this, this.#state.ground, this.#state.model, this.material.side, raycaster, hits)
    for (let i = first; i < hits.length; i++) this.#nameFeatures(hits[i], raycaster.camera)
  }

  override clone(recursive = true): this {
    const copy = new TerrainObject(this.#state.clone(), this.#backend).copy(this, false)
    if (recursive) for (const child of this.children) if (child !== this.#view.mesh) copy.add(child.clone())
    TerrainObject.open(copy)
    return copy as this
  }

  override toJSON(): never {
    throw notExportable()
  }

  override dispose(): void {
    this.#status = 'disposed'
    this.#state.close()
    this.#view.mesh.visible = false
    this.#view.dispose()
    this.dispatchEvent({ type: 'dispose' })
  }

  #nameFeatures(hit: Pick<RayHit, 'point' | 'terrain'>, camera: Camera | null | undefined): void {
    nameFeatures(hit, this.#state.drape, { camera, height: this.#view.viewHeight, toWorld: this.matrixWorld })
  }

  #edit(plan: () => Patch[]): TerrainEdit {
    this.#refuseIfDisposed()
    return applyEdit(this.#state.ground, plan(), (change) => {
      this.#view.fitBounds()
      this.dispatchEvent({ type: 'edit', ...change })
      this.dispatchEvent({ type: 'change' })
    })
  }

  #changed(): void {
    this.#view.sync()
    this.dispatchEvent({ type: 'change' })
  }

  #report(error: unknown): void {
    console.error(error)
    this.dispatchEvent({ type: 'error', error })
  }

  #refuseIfDisposed(): void {
    if (this.#status === 'disposed')
      throw new TerrainError('disposed', 'This terrain was disposed; create a new one.')
  }
}

/** An entry point's `createTerrain` is this, with its back end. */
export async function createTerrainOn(backend: TerrainBackend, options: TerrainOptions): Promise<Terrain> {
  checkObject("createTerrain's options", options, OPTION_NAMES)
  const terrain = new TerrainObject(await TerrainState.load(snapshot(options)), backend)
  TerrainObject.open(terrain)
  return terrain
}
