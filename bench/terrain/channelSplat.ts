import {
  DataArrayTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  MeshStandardMaterial,
  RepeatWrapping,
} from 'three'

function arrayOf(layers: ArrayLike<number>[], side: number): DataArrayTexture {
  const data = new Uint8Array(side * side * 4 * layers.length)
  layers.forEach((layer, i) => data.set(layer, i * side * side * 4))
  const texture = new DataArrayTexture(data, side, side, layers.length)
  texture.wrapS = texture.wrapT = RepeatWrapping
  texture.magFilter = LinearFilter
  texture.minFilter = LinearMipmapLinearFilter
  texture.generateMipmaps = texture.needsUpdate = true
  return texture
}

function weightMaps(ids: Uint8Array, count: number): DataArrayTexture {
  const weights = Array.from({ length: count / 4 }, () => new Uint8Array(ids.length * 4))
  ids.forEach((id, texel) => (weights[id >> 2][texel * 4 + (id & 3)] = 255))
  return arrayOf(weights, Math.sqrt(ids.length))
}

/** Makes a terrain's own material sample every texture, each as before, and blend them by channel weights. */
export function sampleAll(material: MeshStandardMaterial, ids: Uint8Array, count: number): void {
  const extend = material.onBeforeCompile.bind(material)
  material.customProgramCacheKey = () => 'all textures'
  material.onBeforeCompile = (shader, renderer) => {
    extend(shader, renderer)
    shader.uniforms.weights = { value: weightMaps(ids, count) }
    const blend = /terrainGather\(cells, terrainBlendRadius\);[^]*?mat3x4 look = terrainMix\(\);/
    if (!blend.test(shader.fragmentShader)) throw new Error("The terrain's shader has changed.")
    shader.fragmentShader = `uniform sampler2DArray weights;\n${shader.fragmentShader}`.replace(
      blend,
      /* glsl */ `
      mat3x4 look = mat3x4(0.0);
      vec2 uv = (cells + 0.5) / vec2(terrainLast + 1);
      for (int map = 0; map < ${count / 4}; map++) {
        vec4 shares = textureLod(weights, vec3(uv.x, 1.0 - uv.y, map), 0.0);
        for (int channel = 0; channel < 4; channel++) {
          float relief;
          look += terrainLook(1 + map * 4 + channel, relief) * shares[channel];
        }
      }`,
    )
  }
}

/**
 * The simplest splat material: a weight for each texture in the channels of RGBA maps, and every texture's albedo
 * and normal sampled once at every pixel. It has no triplanar projection and does nothing against tiling.
 */
export function channelSplat(
  maps: { albedo: ImageData; normal: ImageData }[],
  ids: Uint8Array,
  tiles: number,
): MeshStandardMaterial {
  const side = maps[0].albedo.width
  const uniforms = {
    weights: { value: weightMaps(ids, maps.length) },
    albedos: {
      value: arrayOf(
        maps.map((map) => map.albedo.data),
        side,
      ),
    },
    normals: {
      value: arrayOf(
        maps.map((map) => map.normal.data),
        side,
      ),
    },
  }
  const material = new MeshStandardMaterial()
  material.defines = { STANDARD: '', USE_UV: '' }
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms)
    shader.fragmentShader =
      `uniform sampler2DArray weights, albedos, normals;\n${shader.fragmentShader}`.replace(
        '#include <normal_fragment_maps>',
        /* glsl */ `
      vec3 albedo = vec3(0.0);
      vec2 tilt = vec2(0.0);
      for (int map = 0; map < ${maps.length / 4}; map++) {
        vec4 shares = texture(weights, vec3(vUv, map));
        for (int channel = 0; channel < 4; channel++) {
          vec3 place = vec3(vUv * ${tiles.toFixed(1)}, map * 4 + channel);
          albedo += shares[channel] * texture(albedos, place).rgb;
          tilt += shares[channel] * (texture(normals, place).xy * 2.0 - 1.0);
        }
      }
      diffuseColor.rgb = albedo;
      normal = normalize(normal + mat3(viewMatrix) * vec3(tilt.x, 0.0, -tilt.y));`,
      )
  }
  return material
}
