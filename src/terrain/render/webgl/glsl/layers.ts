/** Tileable noise, for the layers that stand in for missing maps and break up tiling. */
const grainGlsl = /* glsl */ `
// From 0 to 1, in 16 bits. The last corner of a tile is the first of the next.
float random(ivec2 corner, int period, uint seed) {
  uvec2 wrapped = uvec2(corner) * uvec2(lessThan(corner, ivec2(period)));
  uint hash = (wrapped.x * 0x2c1b3c6du) ^ (wrapped.y * 0x297a2d39u) ^ (seed * 0x9e3779b1u + uint(period));
  hash = (hash ^ (hash >> 15)) * 0x85ebca6bu;
  return float(((hash ^ (hash >> 13)) * 0xc2b2ae35u) >> 16) / 65536.0;
}

vec2 direction(ivec2 corner, int period, uint seed) {
  float angle = random(corner, period, seed) * 6.2831853;
  return vec2(cos(angle), sin(angle));
}

float noise(vec2 uv, int period, uint seed) {
  vec2 place = fract(uv + 0.37 * float(period & 7)) * float(period);
  ivec2 corner = ivec2(place);
  vec2 f = fract(place);
  vec2 ease = f * f * (3.0 - 2.0 * f);
  vec4 pulls = vec4(
    dot(direction(corner, period, seed), f),
    dot(direction(corner + ivec2(1, 0), period, seed), f - vec2(1.0, 0.0)),
    dot(direction(corner + ivec2(0, 1), period, seed), f - vec2(0.0, 1.0)),
    dot(direction(corner + 1, period, seed), f - 1.0)
  );
  return mix(mix(pulls.x, pulls.y, ease.x), mix(pulls.z, pulls.w, ease.x), ease.y);
}

float fractal(vec2 uv, int period, float falloff, uint seed) {
  float sum = 0.0;
  for (float strength = 1.0; period < 140; period = period * 2 + 1, strength *= falloff) {
    sum += strength * noise(uv, period, seed);
  }
  return sum;
}

// Lumps of three sizes, which read as stones, tussocks or crowns by their colour. Each lies within a cell of a grid.
// It gives the highest one's height and brightness, and how far the place is in the shade at the foot of one.
vec3 lumps(vec2 uv) {
  vec3 found = vec3(0.0);
  for (int period = 9; period < 50; period = period * 2 + 3) {
    vec2 place = fract(uv + 0.37 * float(period & 7)) * float(period);
    vec4 luck = fract(random(ivec2(place), period, 5u) * vec4(1.0, 17.0, 67.0, 251.0));
    float radius = 0.4 * smoothstep(0.3, 1.0, luck.x) + 0.001;
    vec2 offset = (fract(place) - 0.5 - (luck.yz - 0.5) * (1.0 - 2.5 * radius)) / radius;
    // Three pairs of facets, turned at random, make it angular.
    vec3 turns = luck.w * 40.0 + vec3(0.0, 0.7 + 0.6 * luck.y, 1.8 + 0.6 * luck.z);
    vec3 facets = abs(offset.x * cos(turns) + offset.y * sin(turns) + 0.3 * (luck.zyw - 0.5)) * vec3(1.5, 1.15, 1.15);
    float outward = max(max(facets.x, facets.y), max(facets.z, length(offset)));
    float height = max(1.0 - outward * outward * outward, 0.0) * radius / float(period);
    if (height > found.x) found = vec3(height, luck.w - 0.3, 0.0);
    else if (found.x == 0.0) found.z = max(found.z, 1.0 - smoothstep(1.0, 1.25, outward));
  }
  return found;
}

float grainHeight(vec2 uv) {
  return 0.5 + 0.5 * fractal(uv, 3, 0.62, 1u);
}

// Fine brightness, smooth noise for the bands that hide tiling, broad mottling, and height.
vec4 grainAlbedo(vec2 uv) {
  float height = grainHeight(uv);
  vec3 lump = lumps(uv);
  float fine = 0.5 + 0.45 * (height - 0.5) + 0.2 * fractal(uv, 15, 0.95, 2u) + 0.3 * lump.y - 0.25 * lump.z;
  return vec4(fine, 0.5 + 0.6 * noise(uv, 9, 3u), 0.5 + 0.45 * fractal(uv, 3, 0.72, 4u), height);
}

float bumpHeight(vec2 uv) {
  return grainHeight(uv) + 9.0 * lumps(uv).x;
}

vec4 grainSurface(vec2 uv) {
  const vec2 STEP = vec2(1.0 / 256.0, 0.0);
  vec2 fall = bumpHeight(uv) - vec2(bumpHeight(uv + STEP), bumpHeight(uv + STEP.yx));
  return vec4(0.5 + 0.5 * normalize(vec3(fall * 16.0, 1.0)).xy, 1.0, 1.0);
}
`

/** Draws the first layer of either array. */
export const grainShader = (): string => /* glsl */ `
${grainGlsl}
uniform float layerSize;
uniform bool layerIsAlbedo;
out vec4 layer;

void main() {
  if (layerIsAlbedo) layer = grainAlbedo(gl_FragCoord.xy / layerSize);
  else layer = grainSurface(gl_FragCoord.xy / layerSize);
}
`

/**
 * Resamples a texture's maps into one layer: colour and height, or normal, roughness and ambient occlusion.
 */
export const layerShader = /* glsl */ `
uniform sampler2D layerFirst;
uniform sampler2D layerSecond;
uniform sampler2D layerThird;
uniform vec3 layerTurns;
uniform float layerSize;
uniform bool layerIsAlbedo;
uniform bool layerIsDirectX;
out vec4 layer;

vec4 read(sampler2D map, float turn, vec4 fallback) {
  vec2 uv = gl_FragCoord.xy / layerSize;
  return turn == 0.0 ? fallback : texture(map, vec2(uv.x, 0.5 + turn * (uv.y - 0.5)));
}

vec4 albedo() {
  vec4 color = read(layerFirst, layerTurns.x, vec4(1.0));
  vec4 mean = layerTurns.x == 0.0 ? color : textureLod(layerFirst, vec2(0.5), 16.0);
  // With no height map, heights come from alpha if it is in use, and else from brightness.
  float brightness = sqrt(dot(color.rgb, vec3(0.333))) - sqrt(dot(mean.rgb, vec3(0.333)));
  float height = mean.a < 0.99 ? color.a : 0.5 + 1.5 * brightness;
  return vec4(color.rgb, read(layerSecond, layerTurns.y, vec4(height)).r);
}

vec4 surface() {
  vec2 normal = read(layerFirst, layerTurns.x, vec4(0.5)).xy;
  if (layerIsDirectX) normal.y = 1.0 - normal.y;
  // Roughness is read from green and occlusion from red, as three does, so one packed image can give both.
  vec4 roughness = read(layerSecond, layerTurns.y, vec4(1.0));
  bool redOnly = layerTurns.y != 0.0 && textureLod(layerSecond, vec2(0.5), 16.0).gb == vec2(0.0);
  return vec4(normal, redOnly ? roughness.r : roughness.g, read(layerThird, layerTurns.z, vec4(1.0)).r);
}

void main() {
  layer = layerIsAlbedo ? albedo() : surface();
}
`
