// The passes that fill the textures of ../../BakedTextures.ts, which says what each channel holds.
import { PAGE_APRON } from '../../Pages.ts'
import { gridGlsl, reliefGlsl } from './grid.ts'
import { rulesGlsl } from './rules.ts'
import { splatGlsl } from './splat.ts'
import { shapeGlsl } from './weathering.ts'

const tileGlsl = /* glsl */ `
uniform ivec2 terrainTileOrigin;
uniform ivec2 terrainOverviewSize;
uniform bool terrainIsPreview;
`

export const detailShader = (): string => /* glsl */ `
${gridGlsl()}
${reliefGlsl}
${rulesGlsl()}
${tileGlsl}
uniform highp usampler2D terrainTileCover;
layout(location = 0) out vec4 relief;
layout(location = 1) out vec4 splat;

#ifdef TERRAIN_BORDERS
uniform highp usampler2D terrainTileBorders;
layout(location = 2) out vec4 borders;

// The texture that another biome's rules choose here, and that biome's share.
vec2 border(uint biomeAndShare, vec2 measure) {
  return vec2(terrainOutcome(int(biomeAndShare & 0xffffu), measure).y, biomeAndShare >> 16) / 255.0;
}
#endif

#ifdef TERRAIN_DEBUG
// In the order of DEBUG_VIEWS: the biome, the texture's id, the slope, or one more than a number for the rule.
float debugNumber(int biome, float painted, vec4 outcome, vec2 gradient) {
  if (TERRAIN_DEBUG == 0) return float(biome);
  if (TERRAIN_DEBUG == 1) return painted > 0.0 ? painted : outcome.y;
  if (TERRAIN_DEBUG == 2) return floor(min(atan(length(gradient)) / 1.570796, 1.0) * 65535.0);
  return painted > 0.0 || outcome.y == 0.0 ? 0.0 : outcome.z * 2.0 + outcome.w + 1.0;
}
#endif

void main() {
  ivec2 inTile = ivec2(gl_FragCoord.xy);
  ivec2 texel = terrainTileOrigin + inTile;
  if (terrainIsPreview) texel = ivec2((vec2(texel) + 0.5) * vec2(terrainLast) / vec2(terrainOverviewSize));
  ivec3 page = terrainPage(texel);
  vec2 ground = terrainGround(page, texel);
  vec2 gradient = terrainGradient(page, texel, ground);
  relief = terrainPackRelief(-gradient * inversesqrt(1.0 + dot(gradient, gradient)));

  uint cover = texelFetch(terrainTileCover, inTile, 0).r;
  int biome = int(cover & 0xffffu);
  float painted = float(cover >> 16);
  vec2 measure = terrainMeasure(texel, ground.x, gradient);
  vec4 outcome = terrainOutcome(biome, measure);
  splat = vec4((painted > 0.0 ? painted : outcome.y) / 255.0, ground.y, 0.0, 1.0);

#ifdef TERRAIN_BORDERS
  uvec2 others = texelFetch(terrainTileBorders, inTile, 0).rg;
  borders = vec4(0.0);
  if (painted == 0.0 && others.x > 0xffffu) borders = vec4(border(others.x, measure), border(others.y, measure));
#endif
#ifdef TERRAIN_DEBUG
  float number = debugNumber(biome, painted, outcome, gradient);
  splat.rg = vec2(mod(number, 256.0), floor(number / 256.0)) / 255.0;
#endif
}
`

export const overviewShader = (): string => /* glsl */ `
${gridGlsl()}
${reliefGlsl}
${splatGlsl()}
${shapeGlsl}
${tileGlsl}
uniform sampler2D terrainTileRelief;
uniform sampler2D terrainTileSplat;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 relief;

vec2 meanRelief(vec2 cells, vec2 stride) {
  vec2 low = max(cells - 0.25 * stride, 0.0);
  vec2 high = min(cells + 0.25 * stride, vec2(terrainLast));
  return 0.25 * (terrainReliefAt(low) + terrainReliefAt(high) + terrainReliefAt(vec2(low.x, high.y)) + terrainReliefAt(vec2(high.x, low.y)));
}

// How much the normal spreads over a cell: above 0 on a ridge, and below 0 in a hollow.
float spread(vec2 cells, vec2 stride) {
  vec2 reach = max(0.5 * stride, 1.0);
  vec2 low = max(cells - reach, 0.0);
  vec2 high = min(cells + reach, vec2(terrainLast));
  vec2 before = vec2(terrainReliefAt(vec2(low.x, cells.y)).x, terrainReliefAt(vec2(cells.x, low.y)).y);
  vec2 after = vec2(terrainReliefAt(vec2(high.x, cells.y)).x, terrainReliefAt(vec2(cells.x, high.y)).y);
  return dot(after - before, 1.0 / (high - low));
}

// Whether the blend finds only one texture, wherever in this texel of the overview it is taken.
bool isUnmixed(vec2 cells, vec2 stride) {
  vec2 reach = 0.5 * stride + terrainBlendRadius;
  if (max(reach.x, reach.y) > ${PAGE_APRON - 1}.0) return false;
  ivec3 page = terrainPage(ivec2(cells));
  ivec2 first = max(ivec2(floor(cells - reach)) + 1, 0);
  ivec2 last = min(ivec2(ceil(cells + reach)) - 1, terrainLast);
  vec2 only = vec2(texelFetch(terrainSplat, terrainIn(page, first), 0).r, 1.0);
  ivec2 at = first;
  bool isSame;
  do {
    isSame = texelFetch(terrainSplat, terrainIn(page, at), 0).rg == only;
#ifdef TERRAIN_BORDERS
    isSame = isSame && texelFetch(terrainBorders, terrainIn(page, at), 0).y == 0.0;
#endif
    at = at.x < last.x ? ivec2(at.x + 1, at.y) : ivec2(first.x, at.y + 1);
  } while (isSame && at.y <= last.y);
  return isSame;
}

void main() {
  vec2 stride = vec2(terrainLast) / vec2(terrainOverviewSize);
  vec2 cells = (vec2(terrainTileOrigin) + gl_FragCoord.xy) * stride;
  vec2 across;
  float shape = 0.0;
  bool unmixed = false;
  if (terrainIsPreview) {
    vec2 splat = texelFetch(terrainTileSplat, ivec2(gl_FragCoord.xy), 0).rg;
    across = terrainUnpackRelief(texelFetch(terrainTileRelief, ivec2(gl_FragCoord.xy), 0));
    terrainClearSlots();
    terrainCount(terrainIdOf(splat.r), splat.g);
  } else {
    across = meanRelief(cells, stride);
    shape = 7.0 * spread(cells, stride);
    unmixed = isUnmixed(cells, stride);
    terrainGather(cells, unmixed ? 0.5 : clamp(max(terrainBlendRadius, 0.5 * max(stride.x, stride.y)), 1.0, 8.0));
  }
  color = vec4(0.0);
  relief = vec4(terrainPackFarRelief(across), 254.0 / 255.0, terrainPackShape(0.0));
  if (terrainTotalWeight() == 0.0) return;

  vec3 normal = terrainNormal(across);
  vec2 run = terrainCell * stride;
  vec2 rise = -normal.xz / normal.y * run;
  vec2 place = (cells - 0.5 * vec2(terrainLast)) * terrainCell;
  // A hole's stand-in height must not show, since a remote one depends on the edits that came before.
  vec2 ground = terrainGround(terrainPage(ivec2(cells)), ivec2(cells));
  terrainAim(vec3(place.x, ground.x * ground.y, place.y), vec3(run.x, rise.x, 0.0), vec3(0.0, rise.y, run.y), normal, 0.5 * max(run.x, run.y));
  mat3x4 look = terrainMix();
  color = vec4(look[LOOK_ALBEDO].rgb, 1.0);
  relief.z = (2.0 * round(127.0 * look[LOOK_FINISH].x) + float(unmixed)) / 255.0;
  relief.w = terrainPackShape(look[LOOK_FINISH].z * shape / (1.0 + abs(shape)));
}
`
