import type { Box3, BufferGeometry, Group, MeshStandardMaterial, Object3DEventMap } from 'three'
import type { TerrainSample } from '../units/hit.ts'
import type { BrushPlace } from './edit/brush.ts'
import type { TerrainChange, TerrainEdit } from './edit/Edit.ts'
import type { CutBrush, TerrainHeights } from './edit/heights.ts'
import type { PaintBrush } from './edit/paint.ts'
import type { SculptBrush } from './edit/sculpt.ts'
import type { TerrainRectangle } from './ground/rectangle.ts'
import type { Heightmap } from './heightmap/Heightmap.ts'
import type { TerrainOptions } from './options.ts'
import type { TextureDatabase } from './rules/TextureDatabase.ts'

export interface TerrainEventMap extends Object3DEventMap {
  /** The terrain looks different, and wants a new frame. */
  change: object
  /** An edit, or its undo or redo, has changed this rectangle of samples. */
  edit: TerrainChange
  /** Something failed that no call was waiting for, such as a map that was added to the database. */
  error: { error: unknown }
}

/**
 * Textured ground, centred on its origin with y up. It casts and receives shadows unless told not to.
 * Places and lengths are local units. Samples, rays and picks see an edit at once, and the next frame draws it.
 */
export interface Terrain extends Group<TerrainEventMap> {
  /** For three's own settings, such as `wireframe`, `clippingPlanes`, `map` and `onBeforeCompile`. */
  readonly material: MeshStandardMaterial
  /** The textures and rules in force. The terrain follows edits to it. */
  readonly database: TextureDatabase

  /** A new box around the ground, in local space. */
  getBounds(): Box3
  /** The ground at (x, z); null outside the terrain and in a hole. */
  sample(x: number, z: number): TerrainSample | null
  /** The altitude alone, far sooner than `sample` gives it; null outside the terrain and in a hole. */
  heightAt(x: number, z: number): number | null
  /** A copy of the altitudes of a rectangle of samples, with NaN in holes. Default: all of them. */
  getHeights(rectangle?: TerrainRectangle): Heightmap & { data: Float32Array<ArrayBuffer> }
  /**
   * Plain triangles with normals and uvs, and none in holes, for export and physics. `maxError` is how far above
   * or below the ground they may lie. Default 0: two triangles for every cell.
   */
  toGeometry(options?: { maxError?: number }): BufferGeometry
  /** `[longitude, latitude]` on WGS 84; null if the heightmap has no known georeference. */
  toLonLat(x: number, z: number): [longitude: number, latitude: number] | null
  /** `[x, z]`, which may lie off the terrain; null if the heightmap has no known georeference. */
  fromLonLat(longitude: number, latitude: number): [x: number, z: number] | null

  /** Raises, lowers, flattens or smooths the ground under a brush. */
  sculpt(brush: SculptBrush & BrushPlace): TerrainEdit
  /** Paints a texture, which wins over the rules, or a biome. */
  paint(brush: PaintBrush & BrushPlace): TerrainEdit
  /** Cuts a hole, or mends one. */
  cut(brush: CutBrush & BrushPlace): TerrainEdit
  /** Replaces the altitudes of a rectangle of samples. */
  setHeights(heights: TerrainHeights): TerrainEdit

  /**
   * Changes any of the options, and redoes only what they affect. One given as `undefined` goes back to its
   * default. If the call fails, the terrain stays as it was. Edits stay, unless `heightmap` is a new one.
   */
  update(changes: Partial<TerrainOptions>): Promise<void>
  /**
   * Resolves when the next frame will be final: the maps in use have arrived or failed, and a large terrain has
   * finished sharpening for each renderer that has drawn it. It needs no further frames to get there.
   */
  settled(): Promise<void>
  /** A terrain of its own with the same ground and database, which has to be disposed too. */
  clone(recursive?: boolean): this
  /** Frees what the terrain holds on the GPU, and stops drawing it. Updates under way reject with `'disposed'`. */
  dispose(): void
}
