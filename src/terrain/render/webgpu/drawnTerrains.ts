// How nodes, which all terrains share, reach the terrain that they are drawing.
import type { Object3D } from 'three'
import type { Renderer } from 'three/webgpu'
import type { TerrainShaderTSL } from '../../shader.ts'

export interface DrawnTerrain {
  readonly textureIds?: ReadonlyMap<string, number>
  /** Called last before any draw, also of a pick or a highlight. It must not draw. */
  beforeDraw(renderer: Renderer | null): void
}

/** By mesh. */
export const drawnTerrains = new WeakMap<Object3D, DrawnTerrain>()

export const drawnTerrain = (mesh: Object3D | null): DrawnTerrain | undefined =>
  mesh ? drawnTerrains.get(mesh) : undefined

/** Why a user's shader cannot be drawn. three builds it once for all terrains that have it. */
export const shaderFaults = new WeakMap<TerrainShaderTSL, string>()
