// What a blend function makes of a fragment, so that a pick can tell whether it shows.
import {
  ConstantAlphaFactor,
  ConstantColorFactor,
  DstAlphaFactor,
  DstColorFactor,
  MaxEquation,
  MinEquation,
  OneFactor,
  OneMinusConstantAlphaFactor,
  OneMinusConstantColorFactor,
  OneMinusDstColorFactor,
  OneMinusSrcAlphaFactor,
  OneMinusSrcColorFactor,
  ReverseSubtractEquation,
  SrcAlphaFactor,
  SrcColorFactor,
  SubtractEquation,
} from 'three'

export const BLEND = /* glsl */ `
#ifdef PICK_BLENDED
uniform ivec3 pickBlend; // the source's factor, the destination's, and the equation
uniform vec4 pickBlendColor;

// What lies behind is taken to be opaque.
vec3 pickFactor(int factor, vec4 source, float behind) {
  if (factor == ${OneFactor} || factor == ${DstAlphaFactor}) return vec3(1.0);
  if (factor == ${SrcColorFactor}) return source.rgb;
  if (factor == ${OneMinusSrcColorFactor}) return 1.0 - source.rgb;
  if (factor == ${SrcAlphaFactor}) return source.aaa;
  if (factor == ${OneMinusSrcAlphaFactor}) return 1.0 - source.aaa;
  if (factor == ${DstColorFactor}) return vec3(behind);
  if (factor == ${OneMinusDstColorFactor}) return vec3(1.0 - behind);
  if (factor == ${ConstantColorFactor}) return pickBlendColor.rgb;
  if (factor == ${OneMinusConstantColorFactor}) return 1.0 - pickBlendColor.rgb;
  if (factor == ${ConstantAlphaFactor}) return pickBlendColor.aaa;
  if (factor == ${OneMinusConstantAlphaFactor}) return 1.0 - pickBlendColor.aaa;
  return vec3(0.0);
}

vec3 pickOver(vec4 source, float behind) {
  if (pickBlend.z == ${MinEquation}) return min(source.rgb, behind);
  if (pickBlend.z == ${MaxEquation}) return max(source.rgb, behind);
  vec3 own = source.rgb * pickFactor(pickBlend.x, source, behind);
  vec3 kept = behind * pickFactor(pickBlend.y, source, behind);
  if (pickBlend.z == ${SubtractEquation}) return own - kept;
  return pickBlend.z == ${ReverseSubtractEquation} ? kept - own : kept + own;
}

// How far the fragment changes black or white behind it, and how far it makes the two alike.
vec2 pickEffectOf(vec4 source) {
  vec3 overBlack = pickOver(source, 0.0);
  vec3 overWhite = pickOver(source, 1.0);
  vec3 change = max(abs(overBlack), abs(overWhite - 1.0));
  vec3 apart = abs(overWhite - overBlack);
  return vec2(max(change.r, max(change.g, change.b)), 1.0 - max(apart.r, max(apart.g, apart.b)));
}
#endif
`
