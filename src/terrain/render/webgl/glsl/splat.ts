// No shader here has a struct: some phones keep a struct's members in 16 bits, whatever their precision.
import { TEXTURE_SPAN } from '../../../ground/TileFrame.ts'
import { FAR_RATIO } from '../../Looks.ts'
import { weatheringGlsl } from './weathering.ts'

/** Counts the ids around a place into weights. Its twin is `blendAt` in sample.ts. */
const kernelGlsl = /* glsl */ `
uniform highp sampler2DArray terrainSplat;
uniform highp sampler2DArray terrainBorders;

// Slots for up to eight textures, in the order met; a ninth is left out. A free slot has the id -1.
vec4 terrainIds;
vec4 terrainWeights;
vec4 terrainLaterIds;
vec4 terrainLaterWeights;

void terrainClearSlots() {
  terrainIds = terrainLaterIds = vec4(-1.0);
  terrainWeights = terrainLaterWeights = vec4(0.0);
}

float terrainTotalWeight() {
  return dot(terrainWeights + terrainLaterWeights, vec4(1.0));
}

float terrainIdOf(float stored) {
  return floor(stored * 255.0 + 0.5);
}

void terrainCount(float id, float weight) {
  vec4 match = vec4(equal(terrainIds, vec4(id)));
  vec4 laterMatch = vec4(equal(terrainLaterIds, vec4(id)));
  terrainWeights += match * weight;
  terrainLaterWeights += laterMatch * weight;
  if (weight > 0.0 && match + laterMatch == vec4(0.0) && terrainLaterIds.w < 0.0) {
    terrainLaterIds = vec4(terrainIds.w, terrainLaterIds.xyz);
    terrainLaterWeights = vec4(terrainWeights.w, terrainLaterWeights.xyz);
    terrainIds = vec4(id, terrainIds.xyz);
    terrainWeights = vec4(weight, terrainWeights.xyz);
  }
}

// Fills the slots. Loops here test at their end, since software renderers pay in full for a turn that only tests.
void terrainGather(vec2 cells, float radius) {
  terrainClearSlots();
  ivec3 page = terrainPage(ivec2(cells));
  ivec2 first = ivec2(floor(cells - radius)) + 1;
  ivec2 end = first + int(ceil(2.0 * radius));
  float falloff = radius <= 0.5 ? 0.0 : 1.0 / radius;
  ivec2 at = first;
  do {
    vec2 nearness = max(1.0 - abs(vec2(at) - cells) * falloff, 0.0);
    nearness *= nearness * (3.0 - 2.0 * nearness);
    ivec3 texel = terrainIn(page, clamp(at, ivec2(0), terrainLast));
    vec2 splat = texelFetch(terrainSplat, texel, 0).rg;
    float weight = nearness.x * nearness.y * splat.g;
#ifdef TERRAIN_BORDERS
    vec4 others = texelFetch(terrainBorders, texel, 0);
    if (others.y > 0.0) {
      vec2 shares = others.yw * weight;
      terrainCount(terrainIdOf(others.x), shares.x);
      terrainCount(terrainIdOf(others.z), shares.y);
      weight -= shares.x + shares.y;
    }
#endif
    terrainCount(terrainIdOf(splat.r), weight);
    at = at.x + 1 < end.x ? ivec2(at.x + 1, at.y) : ivec2(first.x, at.y + 1);
  } while (at.y < end.y);
}
`

/** Samples one texture. The rows of `terrainLooks` are laid out in Looks.ts. */
const textureGlsl = (): string => /* glsl */ `
uniform highp sampler2D terrainLooks;
uniform mediump sampler2DArray terrainAlbedos;
uniform mediump sampler2DArray terrainSurfaces;
uniform vec2 terrainTextureOrigin;
// The side of the finest cell that the ground has.
uniform float terrainFinestCell;
uniform bool terrainIsAnisotropic;

// Only anisotropic filtering needs the gradients themselves. They make a read several times dearer than a level does.
vec4 terrainRead(mediump sampler2DArray layers, vec3 at, vec2 dx, vec2 dy) {
  if (terrainIsAnisotropic) return textureGrad(layers, at, dx, dy);
  float side = float(textureSize(layers, 0).x);
  return textureLod(layers, at, 0.5 * log2(max(side * side * max(dot(dx, dx), dot(dy, dy)), 1e-8)));
}

// A look is a mat3x4. Its columns: colour and height; the slope that the normal map adds, as a local vector;
// and roughness, ambient occlusion and the strength of weathering.
const int LOOK_ALBEDO = 0;
const int LOOK_TILT = 1;
const int LOOK_FINISH = 2;

// Where textures are sampled, how that changes from pixel to pixel, and the share of the projection along each axis.
vec3 terrainPlace;
vec3 terrainPlaceDx;
vec3 terrainPlaceDy;
vec3 terrainPlanes;
// For each axis: -1 where the pattern is mirrored, and else 1.
vec3 terrainMirror;
// From 0 on gentle ground to 1 on a cliff.
float terrainCliff;
// The width of a pixel there, across the line of sight.
float terrainPixel;

// Level ground and most slopes use the projection from above alone.
void terrainAim(vec3 place, vec3 dx, vec3 dy, vec3 normal, float pixel) {
  terrainPixel = pixel;
  terrainCliff = 1.0 - smoothstep(0.62, 0.86, normal.y);
  vec3 planes = normal * normal;
  planes *= planes;
  planes *= planes;
  planes = max(planes / (planes.x + planes.y + planes.z) - 0.17, 0.0);
  terrainPlanes = planes / (planes.x + planes.y + planes.z);
  float span = ${TEXTURE_SPAN}.0 * terrainFinestCell;
  vec2 unfolded = place.xz + terrainTextureOrigin;
  vec2 folds = floor(unfolded / span + 0.5);
  terrainMirror = vec3(1.0 - 2.0 * mod(folds, 2.0), 1.0).xzy;
  terrainPlace = vec3(unfolded - folds * span, place.y).xzy * terrainMirror;
  terrainPlaceDx = dx * terrainMirror;
  terrainPlaceDy = dy * terrainMirror;
}

// The maps at one size of tile. The finish's z is the broad mottling, from -1 to 1.
mat3x4 terrainTile(vec2 layers, float tilesPerUnit) {
  vec3 position = terrainPlace * tilesPerUnit;
  vec3 dx = terrainPlaceDx * tilesPerUnit;
  vec3 dy = terrainPlaceDy * tilesPerUnit;

  // Broad noise cuts the ground into winding bands, each showing the tile at another offset.
  const mat3x2 BROAD = mat3x2(0.0337, 0.0119, 0.0231, -0.0173, -0.0119, 0.0337);
  vec3 broad = terrainRead(terrainAlbedos, vec3(BROAD * position, 0.0), BROAD * dx, BROAD * dy).rgb;
  float band = broad.g * 12.0;
  float later = smoothstep(0.35, 0.65, fract(band));

  vec4 albedo = vec4(0.0);
  vec3 tilt = vec3(0.0);
  vec2 finish = vec2(0.0);
  float total = 0.0;
  // Three projections of two bands. Most fragments need one or two of the six.
  vec3 firsts = terrainPlanes * (1.0 - later);
  vec3 seconds = terrainPlanes * later;
  int turns = 0;
  do {
    bool second = firsts == vec3(0.0);
    vec3 shares = second ? seconds : firsts;
    vec3 axis = shares.y > 0.0 ? vec3(0.0, 1.0, 0.0) : shares.x > 0.0 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0);
    if (second) seconds *= 1.0 - axis;
    else firsts *= 1.0 - axis;
    mat2x3 frame = mat2x3(1.0 - axis.x, 0.0, -axis.x, 0.0, 1.0 - axis.y, -axis.y);
    float variant = floor(band) + (second ? 1.0 : 0.0);
    vec2 uv = position * frame + fract(variant * variant * vec2(0.7548777, 0.5698403));
    vec4 color = vec4(1.0, 1.0, 1.0, 0.5);
    vec4 surface = vec4(0.5, 0.5, 1.0, 1.0);
    if (layers.x >= 0.0) color = terrainRead(terrainAlbedos, vec3(uv, layers.x), dx * frame, dy * frame);
    if (layers.y >= 0.0) surface = terrainRead(terrainSurfaces, vec3(uv, layers.y), dx * frame, dy * frame);
    // Favouring the higher sample keeps contrast where a plain mean would blur.
    float share = dot(shares, axis) * exp2(6.0 * color.a);
    vec2 across = surface.xy * 2.0 - 1.0;
    albedo += share * color;
    tilt += share * (frame * across) * inversesqrt(max(1.0 - dot(across, across), 0.1));
    finish += share * surface.zw;
    total += share;
  } while (++turns < 6 && firsts + seconds != vec3(0.0));
  return mat3x4(albedo / total, vec4(terrainMirror * tilt / total, 0.0), vec4(finish / total, 2.0 * broad.b - 1.0, 0.0));
}

mat3x4 terrainLook(int id, out float relief) {
  vec4 base = texelFetch(terrainLooks, ivec2(id, 0), 0);
  mat3x4 colorAlone = mat3x4(vec4(base.rgb, 0.5), vec4(0.0), vec4(base.a, 1.0, 0.0, 0.0));
  relief = 0.0;
#ifdef TERRAIN_PLAIN
  return colorAlone;
#else
  vec4 maps = texelFetch(terrainLooks, ivec2(id, 1), 0);
  if (maps.x == 0.0) return colorAlone;
  vec4 mixing = texelFetch(terrainLooks, ivec2(id, 2), 0);
  vec4 sizes = texelFetch(terrainLooks, ivec2(id, 3), 0);
  relief = 1.0;

  // A tile that has become too small to see gives way to the next size. Two sizes cost twice as much, so they
  // overlap for no longer than hides the change: a little over an octave.
  const float STEP = ${Math.log2(FAR_RATIO)};
  float octaves = log2(terrainPixel * maps.x * sizes.w);
  float size = clamp(round(octaves / STEP), sizes.y, sizes.z);
  float larger = smoothstep(-0.6, 0.6, octaves - size * STEP);
  mat3x4 look = mat3x4(0.0);
  float total = 0.0;
  float turn = floor(larger);
  do {
    mat3x4 tile = terrainTile(maps.yz, maps.x * exp2(-(size + turn) * sizes.x));
    // Bumps that are enlarged with their tile would look like hills.
    if (size + turn > 0.0) tile[LOOK_TILT] *= 0.6;
    float share = abs(1.0 - turn - larger) * exp2(4.0 * tile[LOOK_ALBEDO].a);
    look += tile * share;
    total += share;
  } while (++turn <= ceil(larger));
  look /= total;

  vec4 albedo = look[LOOK_ALBEDO];
  // The grain's heights vary less than a map's, and would leave the edges of a blend soft.
  if (maps.y == 0.0) albedo = vec4(vec3(exp2(4.5 * mixing.x * (albedo.r - 0.5))), 2.5 * albedo.a - 0.75);
  float weathering = mix(mixing.z, mixing.w, smoothstep(-1.0, 1.5, octaves));
  vec3 mottle = 1.0 + mixing.y * look[LOOK_FINISH].z * vec3(1.15, 1.0, 0.8);
  return mat3x4(
    vec4(base.rgb * albedo.rgb * mottle, albedo.a),
    look[LOOK_TILT] * maps.w,
    vec4(look[LOOK_FINISH].xy * vec2(base.a, 1.0), weathering, 0.0)
  );
#endif
}
`

/** The blend of the few textures present at a place. */
export const splatGlsl = (): string => /* glsl */ `
${kernelGlsl}
${textureGlsl()}
${weatheringGlsl}
uniform float terrainBlendRadius;
uniform float terrainHeightBlend;

// Blends the textures in the slots, of which one must be filled, where terrainAim said. It empties the slots.
mat3x4 terrainMix() {
  float total = terrainTotalWeight();
  // Plain colours blend by their shares, and textures with relief by share and height.
  mat3x4 even = mat3x4(0.0);
  mat3x4 byHeight = mat3x4(0.0);
  vec2 sums = vec2(0.0);
  float inRelief = 0.0;
  do {
    float share = terrainWeights.x / total;
    if (share > 0.008) {
      float relief;
      mat3x4 look = terrainLook(int(terrainIds.x), relief);
      float lift = 7.0 * terrainHeightBlend * (look[LOOK_ALBEDO].a - 0.5);
      float lifted = exp2((log2(share) + lift) * (1.0 + 2.0 * terrainHeightBlend));
      even += look * share;
      byHeight += look * lifted;
      sums += vec2(share, lifted);
      inRelief += share * relief;
    }
    terrainIds = vec4(terrainIds.yzw, terrainLaterIds.x);
    terrainWeights = vec4(terrainWeights.yzw, terrainLaterWeights.x);
    terrainLaterIds = vec4(terrainLaterIds.yzw, -1.0);
    terrainLaterWeights = vec4(terrainLaterWeights.yzw, 0.0);
  } while (terrainIds.x >= 0.0);
  mat3x4 blend = even * ((1.0 - inRelief) / sums.x) + byHeight * (inRelief / sums.y);
#ifndef TERRAIN_PLAIN
  if (blend[LOOK_FINISH].z > 0.0) blend[LOOK_ALBEDO].rgb *= terrainWeathering(blend[LOOK_FINISH].z);
#endif
  return blend;
}
`
