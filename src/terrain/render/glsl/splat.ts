/** Counts the ids around a place into weights. Its twin is `blendAt` in sample.ts. */
const kernelGlsl = /* glsl */ `
uniform highp usampler2D terrainSplat;
uniform highp usampler2D terrainBorders;

// Up to eight textures, in the order met; a ninth is left out. A free slot has the id -1.
struct TerrainSlots {
  vec4 ids;
  vec4 weights;
  vec4 laterIds;
  vec4 laterWeights;
};

void terrainCount(inout TerrainSlots slots, float id, float weight) {
  vec4 match = vec4(equal(slots.ids, vec4(id)));
  vec4 laterMatch = vec4(equal(slots.laterIds, vec4(id)));
  slots.weights += match * weight;
  slots.laterWeights += laterMatch * weight;
  if (weight > 0.0 && match + laterMatch == vec4(0.0) && slots.laterIds.w < 0.0) {
    slots.laterIds = vec4(slots.ids.w, slots.laterIds.xyz);
    slots.laterWeights = vec4(slots.weights.w, slots.laterWeights.xyz);
    slots.ids = vec4(id, slots.ids.xyz);
    slots.weights = vec4(weight, slots.weights.xyz);
  }
}

// Loops here test at their end, since software renderers pay in full for a turn that only tests.
TerrainSlots terrainGather(vec2 cells, float radius) {
  TerrainSlots slots = TerrainSlots(vec4(-1.0), vec4(0.0), vec4(-1.0), vec4(0.0));
  ivec2 first = ivec2(floor(cells - radius)) + 1;
  ivec2 end = first + int(ceil(2.0 * radius));
  float falloff = radius <= 0.5 ? 0.0 : 1.0 / radius;
  ivec2 at = first;
  do {
    vec2 nearness = max(1.0 - abs(vec2(at) - cells) * falloff, 0.0);
    nearness *= nearness * (3.0 - 2.0 * nearness);
    float weight = nearness.x * nearness.y;
    ivec2 texel = clamp(at, ivec2(0), terrainLast);
#ifdef TERRAIN_BORDERS
    vec4 others = vec4(texelFetch(terrainBorders, texel, 0));
    if (others.y > 0.0) {
      vec2 shares = others.yw * (weight / 255.0);
      terrainCount(slots, others.x, shares.x);
      terrainCount(slots, others.z, shares.y);
      weight -= shares.x + shares.y;
    }
#endif
    terrainCount(slots, float(texelFetch(terrainSplat, texel, 0).r), weight);
    at = at.x + 1 < end.x ? ivec2(at.x + 1, at.y) : ivec2(first.x, at.y + 1);
  } while (at.y < end.y);
  return slots;
}
`

/** Samples one texture. The rows of `terrainPaints` are laid out in Layers.ts. */
const textureGlsl = /* glsl */ `
uniform highp sampler2D terrainPaints;
uniform mediump sampler2DArray terrainAlbedos;
uniform mediump sampler2DArray terrainSurfaces;

struct TerrainPaint {
  // Colour and height.
  vec4 albedo;
  // The slope that the normal map adds, as a local vector.
  vec3 tilt;
  // Roughness and ambient occlusion.
  vec2 finish;
};

// Where a fragment is, how that changes from pixel to pixel, and the share of the projection along each axis.
struct TerrainPlace {
  vec3 position;
  vec3 dx;
  vec3 dy;
  vec3 planes;
};

TerrainPaint terrainPaint(int id, TerrainPlace place, out float relief) {
  vec4 base = texelFetch(terrainPaints, ivec2(id, 0), 0);
  vec4 maps = texelFetch(terrainPaints, ivec2(id, 1), 0);
  relief = 0.0;
  if (maps.x == 0.0) return TerrainPaint(vec4(base.rgb, 0.5), vec3(0.0), vec2(base.a, 1.0));
  vec4 mixing = texelFetch(terrainPaints, ivec2(id, 2), 0);
  relief = 1.0;
  vec3 position = place.position * maps.x;
  vec3 dx = place.dx * maps.x;
  vec3 dy = place.dy * maps.x;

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
  vec3 firsts = place.planes * (1.0 - later);
  vec3 seconds = place.planes * later;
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
  return TerrainPaint(vec4(base.rgb * albedo.rgb * mottle, albedo.a), tilt * (maps.w / total), finish / total * vec2(base.a, 1.0));
}
`

/** The blend of the few textures present at a place. */
export const splatGlsl = (): string => /* glsl */ `
${kernelGlsl}
${textureGlsl}
uniform float terrainBlendRadius;
uniform float terrainHeightBlend;

// Level ground and most slopes use the projection from above alone.
vec3 terrainPlanes(vec3 normal) {
  vec3 planes = normal * normal;
  planes *= planes;
  planes *= planes;
  planes = max(planes / (planes.x + planes.y + planes.z) - 0.17, 0.0);
  return planes / (planes.x + planes.y + planes.z);
}

void terrainAdd(inout TerrainPaint sum, TerrainPaint paint, float weight) {
  sum.albedo += weight * vec4(paint.albedo.rgb, 1.0);
  sum.tilt += weight * paint.tilt;
  sum.finish += weight * paint.finish;
}

TerrainPaint terrainMix(TerrainPlace place, vec2 cells, float radius) {
  TerrainSlots slots = terrainGather(cells, radius);
  float total = dot(slots.weights + slots.laterWeights, vec4(1.0));
  // Plain colours blend by their shares, and textures with relief by share and height.
  TerrainPaint even = TerrainPaint(vec4(0.0), vec3(0.0), vec2(0.0));
  TerrainPaint byHeight = even;
  float inRelief = 0.0;
  do {
    float share = slots.weights.x / total;
    if (share > 0.008) {
      float relief;
      TerrainPaint paint = terrainPaint(int(slots.ids.x), place, relief);
      float lift = 7.0 * terrainHeightBlend * (paint.albedo.a - 0.5);
      terrainAdd(even, paint, share);
      terrainAdd(byHeight, paint, exp2((log2(share) + lift) * (1.0 + 2.0 * terrainHeightBlend)));
      inRelief += share * relief;
    }
    slots.ids = vec4(slots.ids.yzw, slots.laterIds.x);
    slots.weights = vec4(slots.weights.yzw, slots.laterWeights.x);
    slots.laterIds = vec4(slots.laterIds.yzw, -1.0);
    slots.laterWeights = vec4(slots.laterWeights.yzw, 0.0);
  } while (slots.ids.x >= 0.0);
  TerrainPaint paint = TerrainPaint(vec4(0.0), vec3(0.0), vec2(0.0));
  terrainAdd(paint, even, (1.0 - inRelief) / even.albedo.a);
  terrainAdd(paint, byHeight, inRelief / byHeight.albedo.a);
  return paint;
}
`
