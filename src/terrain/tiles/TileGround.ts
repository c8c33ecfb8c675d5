import type { Camera, Object3D } from 'three'
import { runNow } from '../../tasks/steps.ts'
import type { OverlayFeature, RayHit, TerrainSample } from '../../units/hit.ts'
import { setPart } from '../../units/part.ts'
import { nameFeatures } from '../Draping.ts'
import { buildRelief, type Relief } from '../ground/buildRelief.ts'
import { Ground } from '../ground/Ground.ts'
import type { Layout } from '../ground/Heightfield.ts'
import { copyOut, sizeOf, wholeOf, type TerrainRectangle } from '../ground/rectangle.ts'
import type { TileFrame } from '../ground/TileFrame.ts'
import { heightAt, spotUnder } from '../ground/triangle.ts'
import type { Model } from '../model.ts'
import type { ImageOverlay } from '../overlay/Overlay.ts'
import { describePick } from '../raycast.ts'
import type { TerrainBackend } from '../render/TerrainBackend.ts'
import { TerrainMesh } from '../render/TerrainMesh.ts'
import { sampleAt } from '../sample.ts'
import type { StateListener, TerrainState } from '../TerrainState.ts'
import { frameOf, geoOf, imageryOf } from './placeTile.ts'
import type { TerrainTile } from './TiledTerrain.ts'
import { TileGrid, type Assembly } from './TileGrid.ts'
import type { TileStore } from './TileStore.ts'
import { idOf, squareOf, type Square, type TileKey, type Tiling } from './Tiling.ts'

/** An apron is a multiple of this, so that the first three mipmaps of neighbours line up. */
const APRON_STEP = 8

/** Bytes for each sample: heights and their quadtrees, holes and biomes; and on the GPU, heights and all that is baked. */
const SAMPLE_BYTES = { script: 9, gpu: 25 }
/** The patch template, the tables and the materials of a tile that is drawn. */
const MESH_BYTES = 160_000

/** As far as a pixel's look reads: the blend of textures, the borders of biomes, and one sample more for a slope. */
export function apronFor({ blendRadius, borderRadius }: Model, { cells }: Tiling): number {
  const reach = blendRadius + borderRadius + 2
  return Math.min(Math.ceil(reach / APRON_STEP) * APRON_STEP, cells - APRON_STEP)
}

/** What a tile holds once it is drawn, beside its data. */
export const drawnBytesOf = (side: number): number =>
  side * side * (SAMPLE_BYTES.script + SAMPLE_BYTES.gpu) + MESH_BYTES

/** An area of a `TileGrid`, in an assembly. */
const inAssembly = (area: TerrainRectangle): TerrainRectangle => ({
  ...area,
  column: area.column + 1,
  row: area.row + 1,
})

const heightsOf = ({ heights, width }: Assembly, area: TerrainRectangle): Float32Array<ArrayBuffer> =>
  copyOut(heights, width, inAssembly(area), new Float32Array(sizeOf(area)))

const biomesOf = (
  { biomes, width }: Assembly,
  area: TerrainRectangle,
): Uint16Array<ArrayBuffer> | undefined =>
  biomes && copyOut(biomes, width, inAssembly(area), new Uint16Array(sizeOf(area)))

/** One tile as a small terrain, which answers queries and can be drawn. */
export class TileGround {
  readonly square: Square
  readonly state: TerrainState
  readonly frame: TileFrame
  /** What events tell of it. */
  readonly description: TerrainTile
  /** Undefined until it is first shown. */
  view: TerrainMesh | undefined
  readonly #grid: TileGrid
  readonly #layout: Layout
  readonly #store: TileStore
  readonly #key: TileKey
  readonly #look: TerrainState
  #imagery: ImageOverlay | undefined

  /** Some tile in the store must cover `key`. */
  constructor(store: TileStore, key: TileKey, look: TerrainState) {
    const { tiling } = store
    const { cells, sizeX, sizeZ } = tiling
    const step = 2 ** key.level
    const grid = new TileGrid(store, key, apronFor(look.model, tiling))
    const { width, height, apron } = grid
    const [cellX, cellZ] = [(sizeX * step) / cells, (sizeZ * step) / cells]
    this.#grid = grid
    this.#store = store
    this.#key = key
    this.#look = look
    this.#layout = { width, height, cellX, cellZ, heightScale: 1 }
    this.square = squareOf(tiling, key)

    grid.takeImproved()
    const assembly = grid.assemble() as Assembly
    const relief = this.#reliefOf(heightsOf(assembly, wholeOf(grid)), width)
    const biomes = biomesOf(assembly, wholeOf(grid))
    const ground = new Ground({
      ...relief,
      biomes: biomes ? { width, height, data: biomes, ids: [] } : null,
      paint: null,
    })

    this.frame = frameOf(tiling, key, apron, this.#measureDrawn(ground))
    this.state = look.forTile(ground, { geo: geoOf(store, key, apron), tile: this.frame })
    this.#imagery = imageryOf(store, key)
    this.followLook()
    this.description = {
      key: idOf(key),
      level: key.level,
      x: this.square.minX,
      z: this.square.minZ,
      size: [sizeX * step, sizeZ * step],
      getHeights: () => ({
        width: cells + 1,
        height: cells + 1,
        data: this.#readDrawn(ground),
        cellSize: [cellX, cellZ],
      }),
    }
  }

  get bytes(): number {
    return this.view ? drawnBytesOf(this.#grid.width) : sizeOf(this.#grid) * SAMPLE_BYTES.script
  }

  /** Takes in the neighbours that have arrived. Returns whether any had. */
  catchUp(): boolean {
    const areas = this.#grid.takeImproved()
    const assembly = areas.length > 0 && this.#grid.assemble()
    if (!assembly) return false
    const { ground } = this.state
    for (const area of areas) {
      const biomes = biomesOf(assembly, area)
      ground.write('heights', area, heightsOf(assembly, area))
      if (biomes) ground.write('biomes', area, biomes)
    }
    this.frame.drawn = this.#measureDrawn(ground)
    this.view?.fitBounds()
    const imagery = imageryOf(this.#store, this.#key)
    if (imagery && imagery.image !== this.#imagery?.image) {
      this.#imagery = imagery
      this.followLook()
    }
    return true
  }

  /** x and z are those of the whole terrain. */
  heightAt(x: number, z: number): number | null {
    const { origin } = this.frame
    return heightAt(this.state.ground.grids.field, x - origin.x, z - origin.y)
  }

  sample(x: number, z: number): TerrainSample | null {
    if (this.heightAt(x, z) === null) return null
    const { grids } = this.state.ground
    const { origin } = this.frame
    const [east, south] = [x - origin.x, z - origin.y]
    const sample = sampleAt(grids, this.state.model, spotUnder(grids.field, east, south))
    sample.overlayFeatures = this.#asGiven(this.state.drape?.featuresAt(east, south, sample) ?? [])
    return sample
  }

  /** Tells a hit on its mesh the features under it. */
  nameFeatures(hit: Pick<RayHit, 'point' | 'terrain'>, camera: Camera | null | undefined): void {
    const { view, state } = this
    if (!view || !state.drape?.hasShapes) return
    nameFeatures(hit, state.drape, { camera, height: view.viewHeight, toWorld: view.mesh.matrixWorld })
    if (hit.terrain) hit.terrain.overlayFeatures = this.#asGiven(hit.terrain.overlayFeatures ?? [])
  }

  followLook(): void {
    this.state.copyLook(this.#look, this.#imagery)
    this.view?.sync()
  }

  /** Gives it a mesh, which picks know as a part of `whole`. */
  createView(whole: Object3D, backend: TerrainBackend, listener: StateListener): void {
    const { state } = this
    const view = new TerrainMesh(whole, state, backend, listener)
    view.mesh.position.set(this.frame.origin.x, 0, this.frame.origin.y)
    setPart(view.mesh, {
      whole,
      get version(): number {
        return state.ground.revision
      },
      cull: view.cull.bind(view),
      describe: (hit) => {
        describePick(view.mesh, state.ground, state.model, hit)
        this.nameFeatures(hit, view.pickCamera)
      },
    })
    this.view = view
  }

  dispose(): void {
    this.view?.mesh.removeFromParent()
    this.view?.dispose()
  }

  /** The imagery is no overlay of the user's, so it must not count in their places. */
  #asGiven(features: OverlayFeature[]): OverlayFeature[] {
    return this.#imagery
      ? features.map((feature) => ({ ...feature, overlay: feature.overlay - 1 }))
      : features
  }

  #reliefOf(data: Float32Array, side: number): Relief {
    const size = { width: side, height: side }
    return runNow(buildRelief({ ...size, data }, { ...this.#layout, ...size }))
  }

  #readDrawn(ground: Ground): Float32Array<ArrayBuffer> {
    const { apron, width } = this.#grid
    const side = width - 2 * apron
    return ground.read('heights', {
      column: apron,
      row: apron,
      width: side,
      height: side,
    }) as Float32Array<ArrayBuffer>
  }

  /** Choosing patches reads the quadtree alone, so the heights are not kept twice. */
  #measureDrawn(ground: Ground): Relief {
    const { field, quadtree } = this.#reliefOf(
      this.#readDrawn(ground),
      this.#grid.width - 2 * this.#grid.apron,
    )
    return { field: { ...field, heights: new Float32Array(0), holes: null }, quadtree }
  }
}
