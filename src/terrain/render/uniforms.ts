import { Vector2, type IUniform, type Texture } from 'three'
import { MAX_PATCHES } from '../ground/lod.ts'

const TEXTURES = [
  'terrainHeights',
  'terrainHoles',
  'terrainBiomes',
  'terrainRules',
  'terrainBorderBiomes',
  'terrainRelief',
  'terrainSplat',
  'terrainBorders',
  'terrainFar',
  'terrainPaints',
  'terrainAlbedos',
  'terrainSurfaces',
] as const

const NUMBERS = [
  'terrainZero',
  'terrainBiomeCount',
  'terrainNoiseSeed',
  'terrainNoiseFrequency',
  'terrainBlendRadius',
  'terrainHeightBlend',
  'terrainFarStride',
] as const

const PAIRS = ['terrainLast', 'terrainCell', 'terrainPerTwoCells', 'terrainJitter'] as const

export type TextureUniform = (typeof TEXTURES)[number]

/** One set serves all of a terrain's programs: the picture, shadows, picks and bakes. */
export type Uniforms = Record<TextureUniform, IUniform<Texture | null>> &
  Record<(typeof NUMBERS)[number], IUniform<number>> &
  Record<(typeof PAIRS)[number], IUniform<Vector2>> & { terrainPatches: IUniform<Int32Array> }

export function createUniforms(): Uniforms {
  return Object.fromEntries([
    ...TEXTURES.map((name) => [name, { value: null }]),
    ...NUMBERS.map((name) => [name, { value: 0 }]),
    ...PAIRS.map((name) => [name, { value: new Vector2() }]),
    ['terrainPatches', { value: new Int32Array(MAX_PATCHES) }],
  ]) as Uniforms
}
