import { gridGlsl } from './grid.ts'
import { gradientGlsl, rulesGlsl } from './rules.ts'
import { splatGlsl } from './splat.ts'

/** The x and z of the ground's normal at each texel. */
export const reliefShader = (): string => /* glsl */ `
${gridGlsl}
${gradientGlsl}
out vec4 normal;

void main() {
  vec2 gradient = terrainGradient(ivec2(gl_FragCoord.xy));
  normal = vec4(-gradient * inversesqrt(1.0 + dot(gradient, gradient)), 0.0, 1.0);
}
`

/** The splat map: the id of the texture that the rules choose at each texel. */
export const splatShader = (): string => /* glsl */ `
${gridGlsl}
${rulesGlsl()}
out uvec4 id;

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  id = uvec4(uint(terrainOutcome(terrainBiome(texel), terrainMeasure(texel)).y));
}
`

/** What `findBorders` gave, with each biome replaced by the texture that its rules choose at the texel. */
export const bordersShader = (): string => /* glsl */ `
${gridGlsl}
${rulesGlsl()}
uniform highp usampler2D terrainBorderBiomes;
out uvec4 others;

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  others = texelFetch(terrainBorderBiomes, texel, 0);
  if (others.y == 0u) return;
  vec2 measure = terrainMeasure(texel);
  others.x = uint(terrainOutcome(int(others.x), measure).y);
  others.z = uint(terrainOutcome(int(others.z), measure).y);
}
`

/** Colour and roughness as seen from afar, at every `terrainFarStride`th texel. Unlike ids, they can be mipmapped. */
export const farShader = (): string => /* glsl */ `
${gridGlsl}
${splatGlsl()}
uniform sampler2D terrainRelief;
uniform float terrainFarStride;
out vec4 color;

void main() {
  ivec2 texel = min(ivec2(gl_FragCoord.xy) * int(terrainFarStride), terrainLast);
  vec3 normal = terrainNormal(texelFetch(terrainRelief, texel, 0).xy);
  vec2 run = terrainCell * terrainFarStride;
  vec2 rise = -normal.xz / normal.y * run;
  vec3 east = vec3(run.x, rise.x, 0.0);
  vec3 south = vec3(0.0, rise.y, run.y);
  TerrainPlace place = TerrainPlace(terrainPosition(texel), east, south, terrainPlanes(normal));
  TerrainPaint paint = terrainMix(place, vec2(texel), max(terrainBlendRadius, 0.5 * terrainFarStride));
  color = vec4(paint.albedo.rgb, paint.finish.x);
}
`
