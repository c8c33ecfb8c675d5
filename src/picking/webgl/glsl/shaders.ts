// The GLSL that runs after a material's own `main`.
import type { Purpose } from '../../gpu/drawState.ts'
import { SLOT_BY } from '../../gpu/slotRule.ts'
import { MARKED, MARKS_WIDTH } from '../../samples/marks.ts'
import { BLEND } from './blend.ts'

const SHARED = /* glsl */ `
precision highp float;
precision highp int;
uniform uvec4 pickDraw;   // first id, ids per item, what decides the slot, passes to exclude
uniform ivec4 pickCells;  // cell width, cell height, columns, slots
uniform mat4 pickUnproject;

uint pickHash(uint a, uint b, uint salt) {
  uint h = (a * 0x9E3779B1u) ^ (b * 0x85EBCA6Bu + salt * 0xC2B2AE35u);
  h = (h ^ (h >> 15)) * 0x2C1B3C6Du;
  h = (h ^ (h >> 12)) * 0x297A2D39u;
  return h ^ (h >> 15);
}

// The first pass keeps neighbouring ids apart. Later ones are salted, so no two units collide for long.
ivec2 pickCell(uvec2 unit, uint pass) {
  uint slots = uint(pickCells.w);
  uint feature = pickDraw.z == ${SLOT_BY.unit}u ? unit.y : 0u;
  uint mixed = pass == 0u ? unit.x + feature % slots * 769u : pickHash(unit.x, feature, pass);
  int slot = int(pickDraw.z == ${SLOT_BY.stencil}u ? slots : mixed % slots);
  return ivec2(slot % pickCells.z, slot / pickCells.z) * pickCells.xy;
}
`

export const VERTEX = /* glsl */ `${SHARED}
flat out uvec4 pickIds;   // id, feature, vertex, the cell's corner
uniform uint pickOrdinals;
#ifdef PICK_DEEP
uniform vec4 pickShift;   // the viewport's share of the widened one, and NDC per pixel of that
uniform uint pickPass;
out vec4 pickView;
out vec3 pickRest;
#endif
#if defined(PICK_MEMBERS) && !defined(GL_ANGLE_multi_draw) && !defined(gl_DrawID)
uniform int _gl_DrawID;
#define gl_DrawID _gl_DrawID
#endif

void main() {
  pickUserMain();
  uint vertex = uint(gl_VertexID);
  #if defined(PICK_MEMBERS)
  uint ordinal = uint(gl_DrawID);
  #elif defined(PICK_GATHERED_POINTS)
  uint ordinal = vertex;
  #elif defined(PICK_MERGED)
  uint ordinal = pickMerged.x;
  vertex = pickMerged.y;
  #elif defined(PICK_WHOLE_INSTANCE_ID)
  uint ordinal = uint(pickInstanceId);
  #elif defined(PICK_INSTANCE_ID)
  uint ordinal = uint(round(pickInstanceId));
  #else
  uint ordinal = uint(gl_InstanceID);
  #endif
  vec3 rest = pickRestPosition();
  #ifdef PICK_ONE_UNIT
  rest = vec3(ordinal);
  ordinal = 0u;
  #endif
  #ifndef PICK_MERGED
  // An instance that came after the ids were given out would take those of the next draw.
  if (ordinal >= pickOrdinals) gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
  #endif
  pickIds = uvec4(pickDraw.x + ordinal * pickDraw.y + vertex % pickDraw.y, 0u, vertex, 0u);

  #ifdef PICK_DEEP
  #if defined(PICK_WHOLE_FEATURE)
  pickIds.y = uint(pickFeature);
  #elif defined(PICK_FEATURE)
  pickIds.y = uint(int(round(pickFeature)));
  #endif
  pickRest = rest;
  // The fourth component is 1 but for rounding, which far from the camera would ruin the depth. Where it is
  // plainly not, the shader set its own depth, as a sky does.
  pickView = pickUnproject * gl_Position;
  float noise = 1e-6 * (abs(pickUnproject[2].w * gl_Position.z) + abs(pickUnproject[3].w * gl_Position.w));
  if (abs(pickView.w - 1.0) < noise) pickView.w = 1.0;

  // SwiftShader garbles all that it interpolates from a corner in the camera's own plane, so move that back.
  float aside = 3e-5 * length(gl_Position.xy);
  if (pickUnproject[2].w != 0.0 && abs(gl_Position.w) < min(aside, 0.1 * abs(gl_Position.z))) gl_Position.w = -aside;

  // A shift by whole pixels at an unchanged scale leaves derivatives, point sizes and fat lines as they are.
  ivec2 cell = pickCell(pickIds.xy, pickPass);
  pickIds.w = uint(cell.x) | (uint(cell.y) << 16);
  gl_Position.xy = gl_Position.xy * pickShift.xy + gl_Position.w * (pickShift.xy - 1.0 + vec2(cell) * pickShift.zw);
  #endif
}
`

const FRAGMENT_HEAD = /* glsl */ `${SHARED}
flat in uvec4 pickIds;
uniform ivec4 pickWindow; // the window's corner on the canvas, and the tile's size
uniform vec4 pickLimits;  // the least strength that counts, the least opacity that covers, 1 if on top, log2(far + 1) or 0
uniform highp usampler2D pickFound;
${BLEND}
// Runs the user's shader. Returns how far the fragment hides what lies behind it.
float pickShade(ivec2 corner) {
  pickFragCoord = gl_FragCoord + vec4(pickWindow.xy - corner, 0.0, 0.0);
  pickFragDepth = gl_FragCoord.z;
  pickUserMain();
  #ifdef PICK_BLENDED
  vec2 effect = pickEffectOf(clamp(PICK_COLOR, 0.0, 1.0));
  #else
  vec2 effect = vec2(min(PICK_COLOR.a, 1.0));
  #endif
  if (effect.x < pickLimits.x) discard;
  return effect.y;
}
`

const DEEP = /* glsl */ `${FRAGMENT_HEAD}
in vec4 pickView;
in vec3 pickRest;
uniform vec2 pickDepthRange; // log2 of the least depth, and of the greatest over that
layout(location = 0) out uvec4 pickWho;
layout(location = 1) out uvec4 pickWhere;

vec2 pickOctahedral(vec3 n) {
  n /= abs(n.x) + abs(n.y) + abs(n.z);
  return n.z >= 0.0 ? n.xy : (1.0 - abs(n.yx)) * (step(0.0, n.xy) * 2.0 - 1.0);
}

void main() {
  ivec2 corner = ivec2(pickIds.w & 0xFFFFu, pickIds.w >> 16);
  ivec2 pixel = ivec2(gl_FragCoord.xy) - corner;
  // Whole quads leave first. A quad that lost only some pixels would have no derivatives for its textures.
  ivec2 quad = pixel - (ivec2(gl_FragCoord.xy) & 1);
  if (any(lessThan(quad, ivec2(-1))) || any(greaterThanEqual(quad, pickCells.xy))) discard;
  vec3 view = pickView.xyz / max(pickView.w, 1e-20);
  vec3 normal = cross(normalize(dFdx(view)), normalize(dFdy(view)));
  pickShade(corner);
  if (any(lessThan(pixel, ivec2(0))) || any(greaterThanEqual(pixel, pickCells.xy))) discard;

  for (uint pass = 0u; pass < pickDraw.w; pass++) {
    ivec2 at = pickCell(pickIds.xy, pass) + pixel + ivec2(0, int(pass) * pickWindow.w);
    if (texelFetch(pickFound, at, 0).xy == pickIds.xy) discard;
  }

  bool perspective = pickUnproject[2].w != 0.0;
  float depth = -view.z;
  #ifdef PICK_OWN_DEPTH
  if (pickFragDepth != gl_FragCoord.z) {
    vec4 point = pickUnproject * vec4(0.0, 0.0, pickReversed ? pickFragDepth : pickFragDepth * 2.0 - 1.0, 1.0);
    depth = perspective && pickLimits.w > 0.0 ? exp2(pickFragDepth * pickLimits.w) - 1.0 : -point.z / point.w;
  }
  float flatDepth = pickFragDepth;
  #else
  float flatDepth = gl_FragCoord.z;
  #endif

  // The depth test must order units as the final sort does: what is on top, then the nearest.
  float key = perspective ? (log2(max(depth, 1e-20)) - pickDepthRange.x) / pickDepthRange.y : (pickReversed ? 1.0 - flatDepth : flatDepth);
  key = (clamp(key, 0.0, 1.0) + 1.0 - pickLimits.z) * 0.499;
  gl_FragDepth = pickReversed ? 1.0 - key : key;
  pickWho = uvec4(pickIds.xy, floatBitsToUint(depth), pickIds.z);
  pickWhere = uvec4(floatBitsToUint(pickRest), packSnorm2x16(pickOctahedral(normal)));
}
`

const BY_MARKS = /* glsl */ `${FRAGMENT_HEAD}
uniform vec4 pickColor;
layout(location = 0) out vec4 pickOut;

void main() {
  float opacity = pickShade(ivec2(0));
  uint id = pickIds.x;
  uint word = id >> 4;
  ivec2 at = ivec2(word % ${MARKS_WIDTH}u, word / ${MARKS_WIDTH}u);
  uint mark = pickDraw.w > 0u ? (texelFetch(pickFound, at, 0).x >> ((id & 15u) * 2u)) & 3u : 0u;

  #ifdef PICK_HIGHLIGHT
  if (pickDraw.w > 0u && mark != ${MARKED}u) discard;
  pickOut = pickColor;
  #else
  // What was found makes way for what lies behind, unless it covers that. What was refused always does.
  if (mark != 0u && (mark != ${MARKED}u || opacity < pickLimits.y)) discard;
  pickOut = vec4((uvec4(id) >> uvec4(0u, 8u, 16u, 24u)) & 255u) / 255.0;
  #endif

  #if defined(PICK_THROUGH)
  // A stack of any height is then found in one pass, given as many pixels.
  gl_FragDepth = float(pickHash(id, uint(gl_FragCoord.x), uint(gl_FragCoord.y)) >> 10) / 8388608.0 + 0.25;
  #elif defined(PICK_OWN_DEPTH) || defined(USE_LOGARITHMIC_DEPTH_BUFFER)
  gl_FragDepth = pickFragDepth;
  #endif
}
`

export function fragmentFor(purpose: Purpose): string {
  return purpose === 'deep' ? `uniform bool pickReversed;${DEEP}` : BY_MARKS
}
