import { MathUtils, Vector2, Vector4, type Object3D } from 'three'
import { runNow } from '../../tasks/steps.ts'
import type { TerrainSample } from '../../units/hit.ts'
import { setPart } from '../../units/part.ts'
import { buildRelief, type Relief } from '../ground/buildRelief.ts'
import { Ground } from '../ground/Ground.ts'
import type { Layout } from '../ground/Heightfield.ts'
import { copyOut, sizeOf, wholeOf, type TerrainRectangle } from '../ground/rectangle.ts'
import type { TileFrame } from '../ground/TileFrame.ts'
import { heightAt, spotUnder } from '../ground/triangle.ts'
import type { Model } from '../model.ts'
import { describePick } from '../raycast.ts'
import type { TerrainBackend } from '../render/TerrainBackend.ts'
import { TerrainMesh } from '../render/TerrainMesh.ts'
import { sampleAt } from '../sample.ts'
import type { StateListener, TerrainState } from '../TerrainState.ts'
import type { TerrainTile } from './TiledTerrain.ts'
import { TileGrid, type Assembly } from './TileGrid.ts'
import type { TileStore } from './TileStore.ts'
import { idOf, squareOf, type Square, type TileKey, type Tiling } from './Tiling.ts'

/** Finest cells after which textures start over, so that a 32-bit float still places them to 1/500 of a cell. */
const TEXTURE_PERIOD = 2 ** 15

/** The least apron. It covers the default blend, and the first mipmaps of the far colour. */
const MIN_APRON = 8

/** Bytes for each sample: heights and their quadtrees, holes and biomes; and on the GPU, heights and all that is baked. */
const SAMPLE_BYTES = { script: 9, gpu: 25 }
/** The patch template, the tables and the materials of a tile that is drawn. */
const MESH_BYTES = 160_000

/** As far as a pixel's look reads: the blend of textures, the borders of biomes, and one sample more for a slope. */
export function apronFor({ blendRadius, borderRadius }: Model, { cells }: Tiling): number {
  return Math.min(Math.max(Math.ceil(blendRadius) + borderRadius + 2, MIN_APRON), cells - 1)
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

  /** Some tile in the store must cover `key`. */
  constructor(store: TileStore, key: TileKey, look: TerrainState) {
    const { tiling } = store
    const { cells, sizeX, sizeZ } = tiling
    const step = 2 ** key.level
    const grid = new TileGrid(store, key, apronFor(look.model, tiling))
    const { width, height, apron } = grid
    const [cellX, cellZ] = [(sizeX * step) / cells, (sizeZ * step) / cells]
    this.#grid = grid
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

    const { minX, minZ, maxX, maxZ } = this.square
    const wrapped = (tiles: number): number =>
      MathUtils.euclideanModulo((tiles + 0.5) * step * cells + TEXTURE_PERIOD / 2, TEXTURE_PERIOD) -
      TEXTURE_PERIOD / 2
    // Far from the map's corner, textures start over from the tile that holds the local origin.
    const [homeColumn, homeRow] = [tiling.x / sizeX, tiling.z / sizeZ].map(
      (tiles) => Math.round(-tiles / 16) * 16,
    )
    this.frame = {
      apron,
      drawn: this.#measureDrawn(ground),
      skirts: new Vector4(0, 0, 0, 0),
      shadowSkirts: new Vector4(0, 0, 0, 0),
      origin: new Vector2((minX + maxX) / 2, (minZ + maxZ) / 2),
      textureOrigin: new Vector2(
        (wrapped(key.column - homeColumn / step) * sizeX) / cells,
        (wrapped(key.row - homeRow / step) * sizeZ) / cells,
      ),
      // Noise is computed in 32-bit integers, which wrap alike on the CPU and the GPU.
      firstTexel: new Vector2(
        ((key.column * cells - apron) * step) | 0,
        ((key.row * cells - apron) * step) | 0,
      ),
      texelStep: step,
    }
    const geo = store.source.georeferenceOf({
      minX: minX - apron * cellX,
      minZ: minZ - apron * cellZ,
      maxX: maxX + apron * cellX,
      maxZ: maxZ + apron * cellZ,
    })
    this.state = look.forTile(ground, { geo, tile: this.frame })
    this.description = {
      key: idOf(key),
      level: key.level,
      x: minX,
      z: minZ,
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
    return sampleAt(grids, this.state.model, spotUnder(grids.field, x - origin.x, z - origin.y))
  }

  followLook(look: TerrainState): void {
    this.state.copyLook(look)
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
      describe: (hit) => describePick(view.mesh, state.ground, state.model, hit),
    })
    this.view = view
  }

  dispose(): void {
    this.view?.mesh.removeFromParent()
    this.view?.dispose()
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
