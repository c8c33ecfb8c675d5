import {
  DataTexture,
  HalfFloatType,
  LinearMipmapLinearFilter,
  NearestFilter,
  RGBAIntegerFormat,
  RGFormat,
  RedIntegerFormat,
  SRGBColorSpace,
  UnsignedShortType,
  WebGLRenderTarget,
} from 'three'
import type { RawShaderMaterial, RenderTargetOptions, Texture, WebGLRenderer } from 'three'
import type { Model } from '../model.ts'
import { findBorders } from '../rules/borders.ts'
import { runNow } from '../steps.ts'
import { bordersShader, farShader, reliefShader, splatShader } from './glsl/bakes.ts'
import { Layers } from './Layers.ts'
import { setDefines } from './materials.ts'
import { Painter, createPass } from './Painter.ts'
import { Stamps } from './Stamps.ts'
import type { TextureUniform, Uniforms } from './uniforms.ts'

/** The most cells a side that the far colour resolves. */
const FAR_CELLS = 2048

const IDS = { minFilter: NearestFilter, magFilter: NearestFilter } as const
const MIPMAPPED = { minFilter: LinearMipmapLinearFilter, generateMipmaps: true } as const

type BakeName = 'relief' | 'splat' | 'borders' | 'far'

/** A texture and the pass that computes it. */
interface Bake {
  pass: RawShaderMaterial
  target: WebGLRenderTarget
}

/** What one WebGL context holds. */
interface Shelf {
  stamps: Stamps
  borderBiomes: Texture | null
  model?: Model
  revision?: number
}

/** Computes on the GPU the textures that the material reads, and each again only when its inputs change. */
export class Bakery {
  readonly #uniforms: Uniforms
  readonly #painter = new Painter()
  readonly #layers: Layers
  readonly #bakes: Record<BakeName, Bake>
  readonly #borderBiomes = new Set<Texture>()
  /** By `renderer.capabilities`, which three makes anew when a lost context is restored. */
  #shelves = new WeakMap<object, Shelf>()

  constructor(uniforms: Uniforms) {
    this.#uniforms = uniforms
    this.#layers = new Layers(uniforms)
    const create = (name: TextureUniform, shader: string, options: RenderTargetOptions): Bake => {
      const target = new WebGLRenderTarget(1, 1, { depthBuffer: false, ...options })
      uniforms[name].value = target.texture
      return { pass: createPass(shader, uniforms), target }
    }
    this.#bakes = {
      relief: create('terrainRelief', reliefShader(), {
        ...MIPMAPPED,
        format: RGFormat,
        type: HalfFloatType,
      }),
      splat: create('terrainSplat', splatShader(), { ...IDS, format: RedIntegerFormat }),
      borders: create('terrainBorders', bordersShader(), { ...IDS, format: RGBAIntegerFormat }),
      far: create('terrainFar', farShader(), { ...MIPMAPPED, colorSpace: SRGBColorSpace }),
    }
  }

  bake(renderer: WebGLRenderer, model: Model): void {
    const shelf = this.#shelves.get(renderer.capabilities) ?? { stamps: new Stamps(), borderBiomes: null }
    if (shelf.model === model && shelf.revision === this.#layers.revision) return
    const { stamps } = shelf
    const { field, biomes, palette, jitter, borderRadius, blendRadius, heightBlend } = model
    const draw = (name: BakeName, inputs: unknown[], stride = 1): number =>
      stamps.refresh(name, inputs, () => {
        const { pass, target } = this.#bakes[name]
        setDefines(pass, model)
        target.setSize(Math.ceil((field.width - 1) / stride) + 1, Math.ceil((field.height - 1) / stride) + 1)
        this.#painter.draw(renderer, pass, target)
      })

    draw('relief', [field])
    const splat = draw('splat', [field, biomes, palette.rules, jitter])
    const borderBiomes = stamps.refresh('borderBiomes', [biomes, borderRadius], () => {
      shelf.borderBiomes = this.#uploadBorders(renderer, model, shelf.borderBiomes)
    })
    this.#uniforms.terrainBorderBiomes.value = shelf.borderBiomes
    if (biomes && borderRadius > 0) draw('borders', [splat, borderBiomes])
    const looks = this.#layers.bake(renderer, this.#painter, stamps, model)
    const stride = Math.ceil((Math.max(field.width, field.height) - 1) / FAR_CELLS)
    this.#uniforms.terrainFarStride.value = stride
    draw('far', [splat, borderBiomes, blendRadius, heightBlend, ...looks], stride)
    this.#shelves.set(renderer.capabilities, { ...shelf, model, revision: this.#layers.revision })
  }

  dispose(): void {
    for (const { pass, target } of Object.values(this.#bakes)) {
      pass.dispose()
      target.dispose()
    }
    for (const texture of this.#borderBiomes) texture.dispose()
    this.#borderBiomes.clear()
    this.#layers.dispose()
    this.#painter.dispose()
    this.#shelves = new WeakMap()
  }

  /** At 8 bytes a texel this would outweigh the heights, so only the GPU keeps it, once for each context. */
  #uploadBorders(
    renderer: WebGLRenderer,
    { biomes, borderRadius }: Model,
    old: Texture | null,
  ): Texture | null {
    if (old && this.#borderBiomes.delete(old)) old.dispose()
    if (!biomes || borderRadius === 0) {
      this.#bakes.borders.target.dispose()
      return null
    }
    const { width, height } = biomes
    const borders = runNow(findBorders(biomes, borderRadius))
    const texture = new DataTexture(borders, width, height, RGBAIntegerFormat, UnsignedShortType)
    texture.needsUpdate = true
    renderer.initTexture(texture)
    texture.image.data = null
    this.#borderBiomes.add(texture)
    return texture
  }
}
