import {
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  MeshStandardMaterial,
  RepeatWrapping,
  SRGBColorSpace,
} from 'three'

export interface Maps {
  albedo: ImageData
  normal: ImageData
}

function textureOf(bytes: ArrayLike<number>): DataTexture {
  const side = Math.sqrt(bytes.length / 4)
  const texture = new DataTexture(Uint8Array.from(bytes), side, side)
  texture.wrapS = texture.wrapT = RepeatWrapping
  texture.magFilter = LinearFilter
  texture.minFilter = LinearMipmapLinearFilter
  texture.generateMipmaps = texture.needsUpdate = true
  return texture
}

/**
 * The splat material that one would write by hand: four weights in the channels of one map, and each texture's
 * albedo and normal sampled once at every pixel. It has no triplanar projection and does nothing against tiling.
 */
export function channelSplat(maps: Maps[], ids: Uint8Array, tiles: number): MeshStandardMaterial {
  const weights = new Uint8Array(ids.length * 4)
  ids.forEach((id, texel) => (weights[texel * 4 + id] = 255))
  const uniforms = {
    weights: { value: textureOf(weights) },
    albedos: {
      value: maps.map(({ albedo }) => Object.assign(textureOf(albedo.data), { colorSpace: SRGBColorSpace })),
    },
    normals: { value: maps.map(({ normal }) => textureOf(normal.data)) },
  }
  const blend = (name: string): string =>
    maps.map((_, i) => `shares[${i}] * texture(${name}[${i}], vUv * ${tiles.toFixed(1)}).rgb`).join(' + ')
  const shading = /* glsl */ `
    vec4 shares = texture(weights, vUv);
    diffuseColor.rgb = ${blend('albedos')};
    vec3 tilt = 2.0 * (${blend('normals')}) - 1.0;
    normal = normalize(normal + mat3(viewMatrix) * vec3(tilt.x, 0.0, -tilt.y));`
  const material = new MeshStandardMaterial()
  material.defines = { STANDARD: '', USE_UV: '' }
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms)
    const body = shader.fragmentShader.replace('#include <normal_fragment_maps>', shading)
    shader.fragmentShader = `uniform sampler2D weights, albedos[4], normals[4];\n${body}`
  }
  return material
}
