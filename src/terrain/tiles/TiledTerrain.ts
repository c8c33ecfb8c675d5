import type { Group, Object3DEventMap } from 'three'
import type { TerrainSample } from '../../units/hit.ts'
import type { Heightmap } from '../heightmap/Heightmap.ts'
import type { TextureDatabase } from '../rules/TextureDatabase.ts'
import type { TerrainLook } from './options.ts'

/** One of the squares that the drawn ground is made of. They never overlap. */
export interface TerrainTile {
  /** The same for each event of this square, and for no other. */
  readonly key: string
  /** 0 for the finest tiles. Each level above is twice as wide. */
  readonly level: number
  /** Its corner of least x and z, in local units. */
  readonly x: number
  readonly z: number
  /** Its sides along x and z, in local units. */
  readonly size: readonly [x: number, z: number]
  /** A copy of its altitudes from edge to edge, with NaN in holes. */
  getHeights(): Heightmap & { data: Float32Array<ArrayBuffer> }
}

export interface TiledTerrainEventMap extends Object3DEventMap {
  /** The terrain looks different, and wants a new frame. */
  change: object
  /** A tile has become part of the drawn ground. */
  tileload: { tile: TerrainTile }
  /** A tile has left it. This comes before the `tileload` of those that take its place. */
  tileunload: { tile: TerrainTile }
  /** A tile or a texture's map has failed. Each does so once. */
  error: { error: unknown }
}

/**
 * Ground that is loaded in tiles, finest near the cameras that draw it. It is one unit to picks, and casts and
 * receives shadows unless told not to. Places are local units, with x east, y up and z south.
 */
export interface TiledTerrain extends Group<TiledTerrainEventMap> {
  /** The textures and rules in force. The terrain follows edits to it. */
  readonly database: TextureDatabase
  /** The bytes that its tiles hold, in JavaScript and on the GPU together. */
  readonly memoryUsed: number

  /** The ground at (x, z), from the finest tile in memory; null where there is none, and in a hole. */
  sample(x: number, z: number): TerrainSample | null
  /** The altitude alone, far sooner than `sample` gives it. */
  heightAt(x: number, z: number): number | null
  /** The altitude from the finest tile that can be had, in view or not; null where none can, and in a hole. */
  loadHeight(x: number, z: number): Promise<number | null>
  /** `[longitude, latitude]` on WGS 84; null for tiles from a function. */
  toLonLat(x: number, z: number): [longitude: number, latitude: number] | null
  /** `[x, z]`; null for tiles from a function. */
  fromLonLat(longitude: number, latitude: number): [x: number, z: number] | null

  /** Changes the look, and loads no tile again. An option given as `undefined` goes back to its default. */
  update(changes: TerrainLook): Promise<void>
  /** Resolves when all the tiles that the last frame's view calls for have arrived or failed. It needs no frames. */
  settled(): Promise<void>
  /** Aborts every request, frees every tile, and stops drawing. */
  dispose(): void
}
