import { DataTexture, FloatType, RGBAFormat, RedFormat, RedIntegerFormat, UnsignedShortType } from 'three'
import { perTwoCells } from '../ground/gradient.ts'
import type { Model } from '../model.ts'
import { TABLE_WIDTH } from '../rules/ruleTable.ts'
import { Stamps } from './Stamps.ts'
import type { TextureUniform, Uniforms } from './uniforms.ts'

const OWNED = ['terrainHeights', 'terrainHoles', 'terrainBiomes', 'terrainRules'] as const

/** Puts `texture` in a uniform, and frees the one that was there. */
export function replaceTexture(uniforms: Uniforms, name: TextureUniform, texture: DataTexture | null): void {
  uniforms[name].value?.dispose()
  uniforms[name].value = texture
  if (texture) texture.needsUpdate = true
}

/** Offers a model's arrays and numbers to the shaders as they are. It needs no renderer: three uploads on first use. */
export class Tables {
  readonly #uniforms: Uniforms
  readonly #stamps = new Stamps()

  constructor(uniforms: Uniforms) {
    this.#uniforms = uniforms
  }

  show({ field, biomes, palette, jitter, blendRadius, heightBlend }: Model): void {
    const uniforms = this.#uniforms
    const { width, height, heights, holes, cellX, cellZ } = field
    this.#stamps.refresh('field', [field], () => {
      replaceTexture(
        uniforms,
        'terrainHeights',
        new DataTexture(heights, width, height, RedFormat, FloatType),
      )
      replaceTexture(uniforms, 'terrainHoles', holes && new DataTexture(holes, width, height, RedFormat))
    })
    this.#stamps.refresh('biomes', [biomes], () => {
      const map = biomes ?? { width: 1, height: 1, data: new Uint16Array(1) }
      const texture = new DataTexture(map.data, map.width, map.height, RedIntegerFormat, UnsignedShortType)
      replaceTexture(uniforms, 'terrainBiomes', texture)
    })
    this.#stamps.refresh('rules', [palette.rules], () => {
      const { records } = palette.rules
      const rows = records.length / 4 / TABLE_WIDTH
      replaceTexture(
        uniforms,
        'terrainRules',
        new DataTexture(records, TABLE_WIDTH, rows, RGBAFormat, FloatType),
      )
    })
    uniforms.terrainLast.value.set(width - 1, height - 1)
    uniforms.terrainCell.value.set(cellX, cellZ)
    uniforms.terrainPerTwoCells.value.set(perTwoCells(cellX), perTwoCells(cellZ))
    uniforms.terrainBiomeCount.value = palette.rules.biomeCount
    uniforms.terrainNoiseSeed.value = jitter.seed
    uniforms.terrainNoiseFrequency.value = jitter.frequency
    uniforms.terrainJitter.value.set(jitter.altitude, jitter.gradient)
    uniforms.terrainBlendRadius.value = blendRadius
    uniforms.terrainHeightBlend.value = heightBlend
  }

  dispose(): void {
    for (const name of OWNED) this.#uniforms[name].value?.dispose()
  }
}
