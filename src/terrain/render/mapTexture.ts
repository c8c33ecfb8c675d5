import {
  LinearFilter,
  LinearMipmapLinearFilter,
  NoColorSpace,
  RepeatWrapping,
  SRGBColorSpace,
  Texture,
  UnsignedByteType,
} from 'three'
import type { LoadedMap } from '../load/maps.ts'
import { isTexture } from '../rules/texture.ts'

export interface MapTexture {
  texture: Texture
  /** -1 if its first row is the picture's top, and else 1. */
  turn: number
  release: () => void
}

/** A texture to resample a map from. A user's own is not changed, and is not left on the GPU. */
export function borrowMap(map: LoadedMap, isColor: boolean): MapTexture {
  if (isTexture(map) && map.isRenderTargetTexture) return { texture: map, turn: 1, release: () => undefined }
  const texture = isTexture(map) ? map.clone() : new Texture(map)
  const isBytes = texture.type === UnsignedByteType
  const isCompressed = 'isCompressedTexture' in texture
  if (!isColor) texture.colorSpace = NoColorSpace
  else if (isBytes && texture.colorSpace === NoColorSpace) texture.colorSpace = SRGBColorSpace
  if (isBytes && !isCompressed) {
    texture.generateMipmaps = true
    texture.minFilter = LinearMipmapLinearFilter
  }
  if (!isTexture(map)) {
    // An ImageBitmap cannot be flipped on upload, so no image is.
    texture.flipY = false
    texture.magFilter = LinearFilter
  }
  texture.wrapS = texture.wrapT = RepeatWrapping
  texture.premultiplyAlpha = false
  texture.needsUpdate = true
  return { texture, turn: isTexture(map) ? 1 : -1, release: () => texture.dispose() }
}
