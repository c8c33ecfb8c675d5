import {
  Color,
  Matrix4,
  Vector2,
  Vector3,
  Vector4,
  type DataTexture,
  type IUniform,
  type Texture,
} from 'three'
import { MAX_PATCHES } from '../ground/lod.ts'

const uniform = <Value>(value: Value): IUniform<Value> => ({ value })
const texture = (): IUniform<Texture | null> => uniform(null)

/** One set serves all of a terrain's programs: the picture, shadows, picks and bakes. */
export function createUniforms() {
  return {
    /** The last column and row of the grid. */
    terrainLast: uniform(new Vector2()),
    terrainCell: uniform(new Vector2()),
    terrainPerTwoCells: uniform(new Vector2()),
    terrainHasHoles: uniform(false),
    /** Laid out in ground/lod.ts. */
    terrainPatches: uniform(new Int32Array(MAX_PATCHES)),

    // For a tile of a tiled terrain, as in ground/TileFrame.ts. The defaults suit any other terrain.
    terrainApron: uniform(0),
    terrainSkirts: uniform(new Vector4(0, 0, 0, 0)),
    terrainOrigin: uniform(new Vector2()),
    terrainTextureOrigin: uniform(new Vector2()),
    terrainFirstTexel: uniform(new Vector2()),
    terrainTexelStep: uniform(1),

    // Texture arrays with a texel for each sample, in the pages of Pages.ts.
    terrainPages: uniform(new Vector2()),
    terrainPageCells: uniform(new Vector2()),
    /** Laid out in HeightPages.ts. */
    terrainHeights: texture(),
    // Laid out in BakedTextures.ts, as are the overview and the tile.
    terrainRelief: texture(),
    terrainSplat: texture(),
    terrainBorders: texture(),
    /** The first and last columns and rows at which those three are baked. */
    terrainBaked: uniform(new Vector4()),

    // The overview that is drawn with.
    terrainFar: texture(),
    terrainFarRelief: texture(),
    /** Cells for each texel of the full overview, and at least 1. */
    terrainFarStride: uniform(1),

    // The tile that is being baked.
    terrainTileOrigin: uniform(new Vector2()),
    terrainOverviewSize: uniform(new Vector2()),
    terrainIsPreview: uniform(false),
    terrainTileCover: texture(),
    terrainTileBorders: texture(),
    terrainTileRelief: texture(),
    terrainTileSplat: texture(),

    /** Laid out in rules/ruleTable.ts. */
    terrainRules: texture(),
    terrainBiomeCount: uniform(0),
    terrainNoiseSeed: uniform(0),
    terrainNoiseFrequency: uniform(0),
    terrainJitter: uniform(new Vector2()),
    /** Always 0, which no shader compiler can know. */
    terrainZero: uniform(0),

    /** Laid out in Looks.ts. */
    terrainLooks: texture(),
    terrainAlbedos: texture(),
    terrainSurfaces: texture(),
    terrainIsAnisotropic: uniform(false),
    terrainBlendRadius: uniform(0),
    terrainHeightBlend: uniform(0),
    /** The side of a cell, or of the finest tiles' cells. */
    terrainFinestCell: uniform(1),
    /** The camera, in local space. */
    terrainEye: uniform(new Vector3()),
    /** The width of a nominal pixel at the camera, and what each unit of distance adds to it. */
    terrainPixelWidth: uniform(new Vector2()),

    /** Laid out in overlay/Drape.ts. Null while the count is 0. */
    terrainOverlays: texture(),
    terrainOverlayCount: uniform(0),
    terrainImage0: texture(),
    terrainImage1: texture(),
    terrainImage2: texture(),
    terrainImage3: texture(),
    /** The rise from line to line, and how many lines apart the bold ones are, or 0. */
    terrainContours: uniform(new Vector2()),
    terrainContourColor: uniform(new Color()),
    terrainPixelRatio: uniform(1),
    /** From local space to the picture's pixels, before the division by w. */
    terrainToScreen: uniform(new Matrix4()),

    // The layer of a texture array that is being resampled.
    layerFirst: texture(),
    layerSecond: texture(),
    layerThird: texture(),
    /** For each of those: 0 if it is missing, -1 if it is stored upside down, and else 1. */
    layerTurns: uniform(new Vector3()),
    layerSize: uniform(0),
    layerIsAlbedo: uniform(false),
    layerIsDirectX: uniform(false),
  }
}

export type Uniforms = ReturnType<typeof createUniforms>

/** The images of overlays, by slot. */
export const IMAGE_UNIFORMS = ['terrainImage0', 'terrainImage1', 'terrainImage2', 'terrainImage3'] as const

/** Puts a table in a uniform, and frees the one that was there. three uploads it on first use. */
export function replaceTable(holder: IUniform<Texture | null>, table: DataTexture): void {
  holder.value?.dispose()
  holder.value = table
  table.needsUpdate = true
}
