// What every entry point exports of terrain, whatever its back end.
export type { BrushPlace } from './edit/brush.ts'
export type { TerrainChange, TerrainEdit } from './edit/Edit.ts'
export type { CutBrush, TerrainHeights } from './edit/heights.ts'
export type { PaintBrush } from './edit/paint.ts'
export type { SculptBrush } from './edit/sculpt.ts'
export type { TerrainBrush } from './edit/Stroke.ts'
export type { TerrainLayer } from './ground/ChangeLog.ts'
export type { BiomeMap, PaintMap } from './ground/idGrids.ts'
export type { TerrainRectangle } from './ground/rectangle.ts'
export type { BiomeImage } from './heightmap/loadBiomeMap.ts'
export type { CutHeightmap, TerrainOptions } from './options.ts'
export type { Contours, GeoJSONOverlay, ImageOverlay, Overlay } from './overlay/Overlay.ts'
export type { OverlayFeature } from '../units/hit.ts'
export type { SavedGradientRule, TextureDatabaseJSON } from './rules/json.ts'
export type { RuleNoise } from './rules/noise.ts'
export type { AltitudeRule, BiomeRules, GradientRule } from './rules/rule.ts'
export type {
  MapEntry,
  MapGroup,
  MapImage,
  MapSource,
  MapType,
  TextureDefinition,
  TextureEntry,
  TextureSettings,
} from './rules/texture.ts'
export { TextureDatabase, type RuleEntry } from './rules/TextureDatabase.ts'
export { loadTerrain, type SavedTerrain } from './save/loadTerrain.ts'
export { saveTerrain } from './save/saveTerrain.ts'
export { scatter, type ScatterOptions } from './scatter/scatter.ts'
export type { TerrainShader, TerrainShaderGLSL, TerrainShaderTSL, TerrainSurface } from './shader.ts'
export type { Terrain, TerrainEventMap } from './Terrain.ts'
export type {
  TerrainLook,
  TileContent,
  TiledTerrainOptions,
  TileFunction,
  TileRequest,
} from './tiles/options.ts'
export type { TerrainTile, TiledTerrain, TiledTerrainEventMap } from './tiles/TiledTerrain.ts'
