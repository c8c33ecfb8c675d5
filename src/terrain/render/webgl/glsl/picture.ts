// The fragment code of the ground as it is seen.
import { reliefGlsl } from './grid.ts'
import { splatGlsl } from './splat.ts'
import { shapeGlsl } from './weathering.ts'

/** `terrainSmoothNormal` comes first in a shader, and leaves what it found for `terrainShade`. */
export const normalGlsl = (): string => /* glsl */ `
#ifndef TERRAIN_NORMAL
#define TERRAIN_NORMAL
${reliefGlsl}
uniform float terrainFarStride;

// Where the pixel is, in cells. It spans so many texels, with some blur traded for detail at a glancing angle.
vec2 terrainPixelCells;
float terrainPixelSpan;
// What the overview holds there.
float terrainFarRoughness;
float terrainFarShape;

vec3 terrainSmoothNormal() {
  vec2 cells = terrainCells(vTerrainPosition);
  vec2 spans = vec2(length(dFdx(vTerrainPosition.xz) / terrainCell), length(dFdy(vTerrainPosition.xz) / terrainCell));
  vec4 far = texture(terrainFarRelief, cells / vec2(terrainLast));
  terrainPixelCells = cells;
  terrainPixelSpan = max(sqrt(spans.x * spans.y), 0.4 * max(spans.x, spans.y));
  terrainFarRoughness = far.z;
  terrainFarShape = far.w;
  // The detail has no mipmaps, so it gives way before it would shimmer.
  float near = terrainIsBaked(cells) ? 1.0 - smoothstep(0.7, 1.4, terrainPixelSpan * inversesqrt(terrainFarStride)) : 0.0;
  vec2 across = terrainUnpackFarRelief(far.xy);
  if (near > 0.0) across = mix(across, terrainReliefAt(cells), near);
  return terrainNormal(across);
}
#endif
`

/** What the `debug` option paints. `TERRAIN_DEBUG` is the view's place in `DEBUG_VIEWS`. */
const debugGlsl = /* glsl */ `
uniform highp sampler2DArray terrainSplat;

vec3 terrainSwatch(float index) {
  vec3 hue = clamp(abs(fract(index * 0.381966 + vec3(1.0, 0.666667, 0.333333)) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
  return (0.04 + 0.8 * hue * hue) * (1.0 - 0.6 * fract(floor(index / 8.0) * 0.618034));
}

vec3 terrainShade(inout vec3 normal, out vec2 finish) {
  finish = vec2(1.0);
  ivec2 texel = ivec2(terrainPixelCells + 0.5);
  vec2 bytes = floor(texelFetch(terrainSplat, terrainIn(terrainPage(texel), texel), 0).rg * 255.0 + 0.5);
  float number = bytes.x + 256.0 * bytes.y;
  if (!terrainIsBaked(terrainPixelCells)) return vec3(0.2);
#if TERRAIN_DEBUG == 0
  return terrainSwatch(number);
#elif TERRAIN_DEBUG == 2
  float steep = number / 65535.0;
  return 0.04 + 0.8 * clamp(vec3(4.0 * steep - 1.0, 2.0 - abs(5.0 * steep - 1.75), 1.0 - 5.0 * steep), 0.0, 1.0);
#else
  return number == 0.0 ? vec3(0.2) : terrainSwatch(TERRAIN_DEBUG == 1 ? number : number - 1.0);
#endif
}
`

/** `terrainShade` gives the colour, and the roughness and occlusion. The normal comes in smooth and goes out bumpy. */
export const shadeGlsl = (): string => /* glsl */ `
#ifdef TERRAIN_DEBUG
${debugGlsl}
#else
${splatGlsl()}
${shapeGlsl}
uniform highp sampler2D terrainFar;
uniform vec3 terrainEye;
uniform vec2 terrainPixelWidth;

// Fills the slots for the pixel, from one texel where the overview says that all around it are the same.
void terrainGatherPixel() {
  ivec2 size = textureSize(terrainFarRelief, 0);
  ivec2 texel = min(ivec2(terrainPixelCells / vec2(terrainLast) * vec2(size)), size - 1);
  bool isUnmixed = (int(texelFetch(terrainFarRelief, texel, 0).z * 255.0 + 0.5) & 1) == 1;
  terrainGather(terrainPixelCells, isUnmixed ? 0.5 : terrainBlendRadius);
}

vec3 terrainShade(inout vec3 normal, out vec2 finish) {
  vec2 cells = terrainPixelCells;
  float pixel = terrainPixelWidth.x + terrainPixelWidth.y * distance(vTerrainPosition, terrainEye);
  terrainAim(vTerrainPosition, dFdx(vTerrainPosition), dFdy(vTerrainPosition), normal, pixel);
  vec3 tint = terrainShapeTint(terrainFarShape);
  vec4 covered = texture(terrainFar, cells / vec2(terrainLast));
  vec3 far = tint * covered.rgb / max(covered.a, 1.0 / 255.0);
  finish = vec2(terrainFarRoughness, 1.0);
  // Ids would shimmer where a pixel spans a texel.
  float near = terrainIsBaked(cells) ? 1.0 - smoothstep(0.4, 0.9, terrainPixelSpan / terrainFarStride) : 0.0;
  if (near == 0.0) return far;
  terrainGatherPixel();
  if (terrainTotalWeight() == 0.0) return far;
  mat3x4 look = terrainMix();
  vec3 tilt = look[LOOK_TILT].xyz;
  normal = normalize(normal + near * (tilt - normal * dot(normal, tilt)));
  finish = mix(finish, look[LOOK_FINISH].xy, near);
  return mix(far, tint * look[LOOK_ALBEDO].rgb, near);
}
#endif
`
