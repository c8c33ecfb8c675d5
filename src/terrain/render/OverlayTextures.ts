import { DataTexture, FloatType, RGBAFormat, SRGBColorSpace, Texture } from 'three'
import type { LoadedMap } from '../load/maps.ts'
import type { Drape } from '../overlay/Drape.ts'
import type { Contours } from '../overlay/Overlay.ts'
import { isTexture } from '../rules/texture.ts'
import { Stamp } from './Stamp.ts'
import type { TerrainDevice } from './TerrainBackend.ts'
import { IMAGE_UNIFORMS, replaceTable, type Uniforms } from './uniforms.ts'

/** An image has one texture, however many terrains it is draped on. */
const shared = /* @__PURE__ */ new WeakMap<object, { texture: Texture; users: number }>()

/** A user's own texture is drawn as it is, so it stays live, and stays theirs to dispose. */
function holdTexture(image: LoadedMap, anisotropy: number): Texture {
  if (isTexture(image)) return image
  let entry = shared.get(image)
  if (!entry) {
    // An ImageBitmap cannot be flipped on upload, so no image is.
    const settings = { flipY: false, colorSpace: SRGBColorSpace, anisotropy, needsUpdate: true }
    entry = { texture: Object.assign(new Texture(image), settings), users: 0 }
    shared.set(image, entry)
  }
  entry.users++
  return entry.texture
}

function releaseTexture(image: LoadedMap): void {
  const entry = shared.get(image)
  if (!entry || --entry.users > 0) return
  entry.texture.dispose()
  shared.delete(image)
}

/** Offers a terrain's overlays and contours to its shaders. */
export class OverlayTextures {
  readonly #uniforms: Uniforms
  readonly #contours = new Stamp()
  #drape: Drape | undefined

  constructor(uniforms: Uniforms) {
    this.#uniforms = uniforms
  }

  catchUp(device: TerrainDevice, drape: Drape | undefined, contours: Contours | null | undefined): void {
    const uniforms = this.#uniforms
    uniforms.terrainPixelRatio.value = device.pixelRatio
    if (drape !== this.#drape) this.#show(drape, device.anisotropy)
    if (contours && this.#contours.renew(contours)) {
      uniforms.terrainContourColor.value.set(contours.color ?? '#4a3520')
      uniforms.terrainContours.value.set(contours.interval, contours.majorEvery ?? 5)
    }
  }

  dispose(): void {
    this.#show(undefined, 1)
  }

  #show(drape: Drape | undefined, anisotropy: number): void {
    const uniforms = this.#uniforms
    const textures = drape?.images.map((image) => holdTexture(image, anisotropy)) ?? []
    this.#drape?.images.forEach(releaseTexture)
    this.#drape = drape
    IMAGE_UNIFORMS.forEach((name, slot) => (uniforms[name].value = textures[slot] ?? null))
    uniforms.terrainOverlayCount.value = drape?.count ?? 0
    uniforms.terrainOverlays.value?.dispose()
    uniforms.terrainOverlays.value = null
    if (!drape?.count) return
    const { values, width, height } = drape.table()
    replaceTable(uniforms.terrainOverlays, new DataTexture(values, width, height, RGBAFormat, FloatType))
  }
}
