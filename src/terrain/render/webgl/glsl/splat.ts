// No shader here has a struct: some phones keep a struct's members in 16 bits, whatever their precision.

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
const textureGlsl = /* glsl */ `
uniform highp sampler2D terrainLooks;
uniform mediump sampler2DArray terrainAlbedos;
uniform mediump sampler2DArray terrainSurfaces;
uniform vec2 terrainTextureOrigin;

// A look is a mat3x4. Its columns: colour and height; the slope that the normal map adds, as a local vector;
// and roughness and ambient occlusion.
const int LOOK_ALBEDO = 0;
const int LOOK_TILT = 1;
const int LOOK_FINISH = 2;

// Where textures are sampled, how that changes from pixel to pixel, and the share of the projection along each axis.
vec3 terrainPlace;
vec3 terrainPlaceDx;
vec3 terrainPlaceDy;
vec3 terrainPlanes;

// Level ground and most slopes use the projection from above alone.
void terrainAim(vec3 place, vec3 dx, vec3 dy, vec3 normal) {
  vec3 planes = normal * normal;
  planes *= planes;
  planes *= planes;
  planes = max(planes / (planes.x + planes.y + planes.z) - 0.17, 0.0);
  terrainPlanes = planes / (planes.x + planes.y + planes.z);
  terrainPlace = place + vec3(terrainTextureOrigin.x, 0.0, terrainTextureOrigin.y);
  terrainPlaceDx = dx;
  terrainPlaceDy = dy;
}

mat3x4 terrainLook(int id, out float relief) {
  vec4 base = texelFetch(terrainLooks, ivec2(id, 0), 0);
  vec4 maps = texelFetch(terrainLooks, ivec2(id, 1), 0);
  relief = 0.0;
  if (maps.x == 0.0) return mat3x4(vec4(base.rgb, 0.5), vec4(0.0), vec4(base.a, 1.0, 0.0, 0.0));
  vec4 mixing = texelFetch(terrainLooks, ivec2(id, 2), 0);
  relief = 1.0;
  vec3 position = terrainPlace * maps.x;
  vec3 dx = terrainPlaceDx * maps.x;
  vec3 dy = terrainPlaceDy * maps.x;

  // Broad noise cuts the ground into winding bands, each showing the tile at another offset.
  const mat3x2 BROAD = mat3x2(0.0337, 0.0119, 0.0231, -0.0173, -0.0119, 0.0337);
  vec3 broad = textureGrad(terrainAlbedos, vec3(BROAD * position, 0.0), BROAD * dx, BROAD * dy).rgb;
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
    if (maps.y >= 0.0) color = textureGrad(terrainAlbedos, vec3(uv, maps.y), dx * frame, dy * frame);
    if (maps.z >= 0.0) surface = textureGrad(terrainSurfaces, vec3(uv, maps.z), dx * frame, dy * frame);
    // Favouring the higher sample keeps contrast where a plain mean would blur.
    float share = dot(shares, axis) * exp2(6.0 * color.a);
    vec2 across = surface.xy * 2.0 - 1.0;
    albedo += share * color;
    tilt += share * (frame * across) * inversesqrt(max(1.0 - dot(across, across), 0.1));
    finish += share * surface.zw;
    total += share;
  } while (++turns < 6 && firsts + seconds != vec3(0.0));
  albedo /= total;
  if (maps.y == 0.0) albedo.rgb = vec3(mix(1.0, 2.0 * albedo.r, mixing.x));
  vec3 mottle = 1.0 + mixing.y * (2.0 * broad.b - 1.0) * vec3(1.15, 1.0, 0.8);
  return mat3x4(
    vec4(base.rgb * albedo.rgb * mottle, albedo.a),
    vec4(tilt * (maps.w / total), 0.0),
    vec4(finish / total * vec2(base.a, 1.0), 0.0, 0.0)
  );
}
`

/** The blend of the few textures present at a place. */
export const splatGlsl = (): string => /* glsl */ `
${kernelGlsl}
${textureGlsl}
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
  return even * ((1.0 - inRelief) / sums.x) + byHeight * (inRelief / sums.y);
}
`
