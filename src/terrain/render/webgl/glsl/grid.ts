import { HOLE_SCALE, LARGEST_HEIGHT } from '../../HeightPages.ts'
import { PAGE_APRON } from '../../Pages.ts'

/** Shared by every terrain shader. A texel is a sample of the heightfield. */
export const gridGlsl = (): string => /* glsl */ `
uniform highp sampler2DArray terrainHeights;
uniform ivec2 terrainLast;
uniform vec2 terrainCell;
uniform ivec2 terrainPages;
uniform ivec2 terrainPageCells;
uniform bool terrainHasHoles;

// The first texel and the layer of the page that holds a texel, and all within the apron's reach of it.
ivec3 terrainPage(ivec2 texel) {
  ivec2 page = min(ivec2((vec2(texel) + 0.5) / vec2(terrainPageCells)), terrainPages - 1);
  return ivec3(max(page * terrainPageCells - ${PAGE_APRON}, 0), page.y * terrainPages.x + page.x);
}

ivec3 terrainIn(ivec3 page, ivec2 texel) {
  return ivec3(texel - page.xy, page.z);
}

// A height, and 1 if it is ground or 0 if it stands in for a hole.
vec2 terrainGround(ivec3 page, ivec2 texel) {
  float stored = texelFetch(terrainHeights, terrainIn(page, texel), 0).r;
  return abs(stored) > ${(2 * LARGEST_HEIGHT).toExponential()} ? vec2(stored * ${(1 / HOLE_SCALE).toExponential()}, 0.0) : vec2(stored, 1.0);
}

vec3 terrainPosition(ivec2 texel) {
  vec2 across = (vec2(texel) - 0.5 * vec2(terrainLast)) * terrainCell;
  return vec3(across.x, terrainGround(terrainPage(texel), texel).x, across.y);
}

vec2 terrainCells(vec3 place) {
  return clamp(place.xz / terrainCell + 0.5 * vec2(terrainLast), vec2(0.0), vec2(terrainLast));
}

// On the full-resolution triangle, so that lines stay in place when the level of detail changes.
float terrainAltitudeAt(vec2 cells) {
  ivec2 first = min(ivec2(cells), terrainLast - 1);
  ivec3 page = terrainPage(first);
  vec2 within = cells - vec2(first);
  bool isSouthEast = within.x + within.y > 1.0;
  float apex = terrainGround(page, first + int(isSouthEast)).x;
  vec2 others = vec2(terrainGround(page, first + ivec2(1, 0)).x, terrainGround(page, first + ivec2(0, 1)).x);
  return apex + dot(others - apex, isSouthEast ? 1.0 - within.yx : within);
}

// Asks the full-resolution triangle, so that holes are exact at every level of detail.
bool terrainInHole(vec2 cells) {
  ivec2 first = min(ivec2(cells), terrainLast - 1);
  ivec3 page = terrainPage(first);
  vec2 within = cells - vec2(first);
  ivec2 apex = first + (within.x + within.y > 1.0 ? 1 : 0);
  float corners = terrainGround(page, apex).y + terrainGround(page, first + ivec2(1, 0)).y + terrainGround(page, first + ivec2(0, 1)).y;
  return corners < 3.0;
}
`

/** Reads and writes the baked normals, of which only x and z are stored. Level ground is exact in both forms. */
export const reliefGlsl = /* glsl */ `
uniform highp sampler2DArray terrainRelief;
uniform highp sampler2D terrainFarRelief;
uniform vec4 terrainBaked;

vec4 terrainPackRelief(vec2 across) {
  vec2 steps = floor(across * 32767.0 + 32767.5);
  vec2 high = floor(steps / 256.0);
  return vec4(high, steps - 256.0 * high) / 255.0;
}

// It is linear, so it may follow filtering.
vec2 terrainUnpackRelief(vec4 bytes) {
  return (bytes.xy * 65280.0 + bytes.zw * 255.0) / 32767.0 - 1.0;
}

vec2 terrainPackFarRelief(vec2 across) {
  return (across * 127.0 + 127.0) / 255.0;
}

vec2 terrainUnpackFarRelief(vec2 bytes) {
  return (bytes * 255.0 - 127.0) / 127.0;
}

vec2 terrainReliefAt(vec2 cells) {
  ivec3 page = terrainPage(ivec2(cells));
  vec2 inPage = (cells - vec2(page.xy) + 0.5) / vec2(textureSize(terrainRelief, 0).xy);
  return terrainUnpackRelief(textureLod(terrainRelief, vec3(inPage, page.z), 0.0));
}

bool terrainIsBaked(vec2 cells) {
  return all(greaterThanEqual(cells, terrainBaked.xy)) && all(lessThanEqual(cells, terrainBaked.zw));
}

vec3 terrainNormal(vec2 across) {
  return vec3(across.x, sqrt(max(1.0 - dot(across, across), 1e-4)), across.y);
}

// The sharpest normal there is yet.
vec3 terrainNormalAt(vec2 cells) {
  if (terrainIsBaked(cells)) return terrainNormal(terrainReliefAt(cells));
  return terrainNormal(terrainUnpackFarRelief(textureLod(terrainFarRelief, cells / vec2(terrainLast), 0.0).xy));
}
`
