import { TABLE_WIDTH } from '../../../rules/ruleTable.ts'

/** The twin of ground/gradient.ts. */
const gradientGlsl = /* glsl */ `
uniform vec2 terrainPerTwoCells;
uniform uint terrainZero;

// A compiler may fuse or reorder float operations, which changes their rounding, but not across this.
float rounded(float value) {
  return uintBitsToFloat(floatBitsToUint(value) ^ terrainZero);
}

// A height, and 1 if there is one.
vec2 terrainProbe(ivec3 page, ivec2 texel) {
  ivec2 inside = clamp(texel, ivec2(0), terrainLast);
  return terrainGround(page, inside) * vec2(1.0, inside == texel ? 1.0 : 0.0);
}

// The rise over two cells along a line of three, and 1 if it is known.
vec2 terrainRise(vec2 before, vec2 middle, vec2 after) {
  if (before.y + after.y == 2.0) return vec2(rounded(after.x - before.x), 1.0);
  float rise = after.y == 0.0 ? middle.x - before.x : after.x - middle.x;
  return vec2(2.0 * rounded(rise), 1.0) * (middle.y * (before.y + after.y));
}

float terrainSobel(vec2 first, vec2 second, vec2 third, float perTwoCells) {
  float sum = rounded(rounded(first.x + 2.0 * second.x) + third.x);
  float weights = first.y + 2.0 * second.y + third.y;
  float share = weights == 4.0 ? 0.25 : weights == 3.0 ? 0.33333334 : weights == 2.0 ? 0.5 : weights;
  return rounded(rounded(sum * share) * perTwoCells);
}

// c is what terrainGround gives for the texel.
vec2 terrainGradient(ivec3 page, ivec2 texel, vec2 c) {
  vec2 nw = terrainProbe(page, texel + ivec2(-1, -1));
  vec2 n = terrainProbe(page, texel + ivec2(0, -1));
  vec2 ne = terrainProbe(page, texel + ivec2(1, -1));
  vec2 w = terrainProbe(page, texel + ivec2(-1, 0));
  vec2 e = terrainProbe(page, texel + ivec2(1, 0));
  vec2 sw = terrainProbe(page, texel + ivec2(-1, 1));
  vec2 s = terrainProbe(page, texel + ivec2(0, 1));
  vec2 se = terrainProbe(page, texel + ivec2(1, 1));
  return vec2(
    terrainSobel(terrainRise(nw, n, ne), terrainRise(w, c, e), terrainRise(sw, s, se), terrainPerTwoCells.x),
    terrainSobel(terrainRise(nw, w, sw), terrainRise(n, c, s), terrainRise(ne, e, se), terrainPerTwoCells.y)
  );
}
`

/** The twin of rules/noise.ts, of `findRule` in rules/ruleTable.ts and of `ruleAt` in sample.ts. */
export const rulesGlsl = (): string => /* glsl */ `
${gradientGlsl}
uniform highp sampler2D terrainRules;
uniform int terrainBiomeCount;
uniform uint terrainNoiseSeed;
uniform int terrainNoiseFrequency;
uniform vec2 terrainJitter;
uniform ivec2 terrainFirstTexel;
uniform int terrainTexelStep;

int terrainCorner(ivec2 at, uint seed) {
  uint hash = (uint(at.x) * 0x2c1b3c6du) ^ (uint(at.y) * 0x297a2d39u) ^ seed;
  hash = (hash ^ (hash >> 15)) * 0x85ebca6bu;
  return int(((hash ^ (hash >> 13)) * 0xc2b2ae35u) >> 16);
}

int terrainBlend(int a, int b, int share) {
  return (a * (4096 - share) + b * share) >> 12;
}

int terrainOctave(ivec2 place, uint seed) {
  ivec2 at = place >> 12;
  ivec2 share = place & 4095;
  int north = terrainBlend(terrainCorner(at, seed), terrainCorner(at + ivec2(1, 0), seed), share.x);
  int south = terrainBlend(terrainCorner(at + ivec2(0, 1), seed), terrainCorner(at + 1, seed), share.x);
  return terrainBlend(north, south, share.y) - 32768;
}

float terrainNoise(ivec2 texel, uint seed) {
  ivec2 place = (terrainFirstTexel + texel * terrainTexelStep) * terrainNoiseFrequency;
  ivec2 finer = 2 * place + place.yx + ivec2(1777, 911);
  return float(2 * terrainOctave(place, seed) + terrainOctave(finer, seed ^ 0x5bd1e995u));
}

// The altitude and squared gradient that rules are compared with.
vec2 terrainMeasure(ivec2 texel, float altitude, vec2 gradient) {
  float steepness = rounded(rounded(gradient.x * gradient.x) + rounded(gradient.y * gradient.y));
  if (terrainJitter.x > 0.0) {
    altitude = rounded(altitude + rounded(terrainNoise(texel, terrainNoiseSeed) * terrainJitter.x));
  }
  if (terrainJitter.y > 0.0) {
    float factor = rounded(1.0 + rounded(terrainNoise(texel, ~terrainNoiseSeed) * terrainJitter.y));
    steepness = rounded(steepness * rounded(factor * factor));
  }
  return vec2(altitude, steepness);
}

vec4 terrainRecord(int index) {
  return texelFetch(terrainRules, ivec2(index & ${TABLE_WIDTH - 1}, index >> ${Math.log2(TABLE_WIDTH)}), 0);
}

// The winning rule's outcome record; all zeros if none holds.
vec4 terrainOutcome(int biome, vec2 measure) {
  if (biome >= terrainBiomeCount) return vec4(0.0);
  ivec4 header = ivec4(terrainRecord(biome));
  for (int rule = header.x; rule < header.x + 2 * header.y; rule += 2) {
    vec4 ranges = terrainRecord(rule);
    if (all(greaterThanEqual(measure.yx, ranges.xz)) && all(lessThanEqual(measure.yx, ranges.yw))) {
      return terrainRecord(rule + 1);
    }
  }
  vec4 outcome = vec4(0.0);
  int low = header.z;
  int high = low + header.w;
  while (low < high) {
    int middle = (low + high) >> 1;
    vec4 band = terrainRecord(middle);
    if (measure.x <= band.x) {
      outcome = band;
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return outcome;
}
`
