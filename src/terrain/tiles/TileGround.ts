import type { Camera, Object3D } from 'three'
import type { Steps } from '../../tasks/steps.ts'
import type { OverlayFeature, RayHit, TerrainSample } from '../../units/hit.ts'
import { setPart } from '../../units/part.ts'
import { nameFeatures } from '../Draping.ts'
import { buildRelief } from '../ground/buildRelief.ts'
import { Ground, readHeights } from '../ground/Ground.ts'
import { copyOut, intersection, sizeOf, wholeOf, type TerrainRectangle } from '../ground/rectangle.ts'
import type { TileFrame } from '../ground/TileFrame.ts'
import { heightAt, spotUnder } from '../ground/triangle.ts'
import type { Model } from '../model.ts'
import type { TileImagery } from '../overlay/Overlay.ts'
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

/** Bytes for each sample: heights and their quadtrees twice, holes and biomes; and on the GPU, heights and all that is baked. */
const SAMPLE_BYTES = { script: 13, gpu: 25 }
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

/** The part of a grid that is the tile's own. */
const withinApron = ({ apron, width }: TileGrid): TerrainRectangle => ({
  column: apron,
  row: apron,
  width: width - 2 * apron,
  height: width - 2 * apron,
})

/** A tile's grid, with and without its apron. Patches are chosen from the second. */
interface Grounds {
  whole: Ground
  drawn: Ground
}

/** One tile as a small terrain, which answers queries and can be drawn. */
export class TileGround {
  readonly square: Square
  readonly state: TerrainState
  readonly frame: TileFrame
  /** What events tell of it. */
  readonly description: TerrainTile
  /** Undefined until it is first shown. */
  view: TerrainMesh | undefined
  /** Whether `bake` has been called since it last changed. */
  isBaked = false
  readonly #grid: TileGrid
  readonly #drawn: Ground
  readonly #store: TileStore
  readonly #key: TileKey
  readonly #look: TerrainState
  #imagery: TileImagery | undefined

  /** Some tile in the store must cover `key`. */
  static *create(store: TileStore, key: TileKey, look: TerrainState): Steps<TileGround> {
    const { cells, sizeX, sizeZ } = store.tiling
    const [cellX, cellZ] = [sizeX, sizeZ].map((size) => (size * 2 ** key.level) / cells)
    const grid = new TileGrid(store, key, apronFor(look.model, store.tiling))
    grid.takeImproved()
    const assembly = grid.assemble() as Assembly

    function* groundOf(area: TerrainRectangle, biomes?: Uint16Array<ArrayBuffer>): Steps<Ground> {
      const size = { width: area.width, height: area.height }
      const layout = { ...size, cellX, cellZ, heightScale: 1 }
      const relief = yield* buildRelief({ ...size, data: heightsOf(assembly, area) }, layout)
      return new Ground({
        ...relief,
        biomes: biomes ? { ...size, data: biomes, ids: [] } : null,
        paint: null,
      })
    }

    const whole = yield* groundOf(wholeOf(grid), biomesOf(assembly, wholeOf(grid)))
    const drawn = yield* groundOf(withinApron(grid))
    return new TileGround(store, key, look, grid, { whole, drawn })
  }

  private constructor(store: TileStore, key: TileKey, look: TerrainState, grid: TileGrid, grounds: Grounds) {
    const { tiling } = store
    const { whole, drawn } = grounds
    const { width, height, cellX, cellZ } = drawn.grids.field
    this.#grid = grid
    this.#drawn = drawn
    this.#store = store
    this.#key = key
    this.#look = look
    this.square = squareOf(tiling, key)
    this.frame = frameOf(tiling, key, grid.apron, drawn.grids)
    this.state = look.forTile(whole, { geo: geoOf(store, key, grid.apron), tile: this.frame })
    this.#imagery = imageryOf(store, key, this.frame)
    this.followLook()
    this.description = {
      key: idOf(key),
      level: key.level,
      x: this.square.minX,
      z: this.square.minZ,
      size: [tiling.sizeX * 2 ** key.level, tiling.sizeZ * 2 ** key.level],
      getHeights: () => ({
        width,
        height,
        data: readHeights(drawn.grids.field, wholeOf({ width, height })),
        cellSize: [cellX, cellZ],
      }),
    }
  }

  get bytes(): number {
    return this.view ? drawnBytesOf(this.#grid.width) : sizeOf(this.#grid) * SAMPLE_BYTES.script
  }

  /** Takes in the neighbours and the imagery that have arrived. Returns whether any had. */
  catchUp(): boolean {
    const hasNewHeights = this.#takeNeighbours()
    const imagery = imageryOf(this.#store, this.#key, this.frame)
    if (!imagery || imagery.image === this.#imagery?.image) return hasNewHeights
    this.#imagery = imagery
    this.followLook()
    return true
  }

  /** Does between frames what its next picture would have to do first. */
  bake(renderer: object): void {
    this.isBaked = true
    this.view?.bakeAhead(renderer)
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
    this.isBaked = false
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

  #takeNeighbours(): boolean {
    const areas = this.#grid.takeImproved()
    const assembly = areas.length > 0 && this.#grid.assemble()
    if (!assembly) return false
    const { ground } = this.state
    const own = withinApron(this.#grid)
    for (const area of areas) {
      const biomes = biomesOf(assembly, area)
      ground.write('heights', area, heightsOf(assembly, area))
      if (biomes) ground.write('biomes', area, biomes)
      const drawn = intersection(area, own)
      const inDrawn = { ...drawn, column: drawn.column - own.column, row: drawn.row - own.row }
      if (sizeOf(drawn) > 0) this.#drawn.write('heights', inDrawn, heightsOf(assembly, drawn))
    }
    this.#drawn.measure()
    this.view?.fitBounds()
    this.isBaked = false
    return true
  }
}
