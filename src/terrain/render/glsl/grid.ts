/** Shared by every terrain shader. A texel is a sample of the heightfield. */
export const gridGlsl = /* glsl */ `
uniform highp sampler2D terrainHeights;
uniform highp sampler2D terrainHoles;
uniform ivec2 terrainLast;
uniform vec2 terrainCell;

float terrainHeight(ivec2 texel) {
  return texelFetch(terrainHeights, texel, 0).r;
}

bool terrainHole(ivec2 texel) {
#ifdef TERRAIN_HOLES
  return texelFetch(terrainHoles, texel, 0).r > 0.0;
#else
  return false;
#endif
}

vec3 terrainPosition(ivec2 texel) {
  vec2 across = (vec2(texel) - 0.5 * vec2(terrainLast)) * terrainCell;
  return vec3(across.x, terrainHeight(texel), across.y);
}

vec2 terrainCells(vec3 position) {
  return clamp(position.xz / terrainCell + 0.5 * vec2(terrainLast), vec2(0.0), vec2(terrainLast));
}

// Asks the full-resolution triangle, so that holes are exact at every level of detail.
bool terrainInHole(vec2 cells) {
  ivec2 first = min(ivec2(cells), terrainLast - 1);
  vec2 within = cells - vec2(first);
  ivec2 apex = first + (within.x + within.y > 1.0 ? 1 : 0);
  return terrainHole(apex) || terrainHole(first + ivec2(1, 0)) || terrainHole(first + ivec2(0, 1));
}

vec2 terrainReliefUv(vec2 cells) {
  return (cells + 0.5) / vec2(terrainLast + 1);
}

vec3 terrainNormal(vec2 across) {
  return vec3(across.x, sqrt(max(1.0 - dot(across, across), 1e-4)), across.y);
}
`
