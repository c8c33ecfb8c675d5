// Draws the table of overlay/Drape.ts, which says what each texel holds.
import {
  DRAPE_WIDTH,
  LEAST_FORESHORTENING,
  MAX_STRETCH,
  NODE_MARGIN,
  POINT_WIDTHS,
} from '../../../overlay/Overlay.ts'
import { IMAGE_UNIFORMS } from '../../uniforms.ts'

const forEachImage = (glsl: (name: string, slot: number) => string): string =>
  IMAGE_UNIFORMS.map((name, slot) => `#if TERRAIN_IMAGES > ${slot}\n${glsl(name, slot)}\n#endif`).join('\n')

/** `steps` are the changes of x and z from pixel to pixel, across and up. */
const imageGlsl = (): string => /* glsl */ `
${forEachImage((name) => `uniform mediump sampler2D ${name};`)}

vec4 terrainImageAt(vec2 place, mat2 steps, vec4 area, vec4 warp, float overhang) {
  vec2 perUnit = warp.z / area.zw;
  vec2 knots = (place - area.xy) * perUnit;
  vec2 first = clamp(floor(knots), 0.0, warp.z - 1.0);
  vec2 within = knots - first;
  int row = int(warp.z) + 1;
  int at = int(warp.x) + int(first.y) * row + int(first.x);
  vec2 nw = terrainDrape(at).xy;
  vec2 sw = terrainDrape(at + row).xy;
  vec2 north = terrainDrape(at + 1).xy - nw;
  vec2 south = terrainDrape(at + row + 1).xy - sw;
  vec2 down = sw - nw + (south - north) * within.x;
  vec2 uv = nw + north * within.x + down * within.y;
  mat2 uvSteps = mat2(north * perUnit.x, down * perUnit.y) * steps;
  if (any(greaterThan(abs(uv - 0.5), vec2(0.50001 + overhang))) || any(greaterThan(abs(knots / warp.z - 0.5), vec2(0.501)))) return vec4(0.0);
  if (warp.w > 0.0) uv.y = 1.0 - uv.y;
${forEachImage((name, slot) => `  if (warp.y == ${slot}.0) return textureGrad(${name}, uv, uvSteps[0], uvSteps[1]);`)}
  return vec4(0.0);
}
`

/** Where the ground near a pixel shows on the screen, in pixels from it. */
const screenGlsl = /* glsl */ `
uniform mat4 terrainToScreen;

// clip is the pixel's own.
vec2 terrainOnScreen(vec4 clip, vec3 offset) {
  vec4 change = terrainToScreen * vec4(offset, 0.0);
  return (change.xy - clip.xy / clip.w * change.w) / max(clip.w + change.w, 0.01 * clip.w);
}

// The same for small steps on a plane that rises so much for a unit of x and of z.
mat2 terrainPlaneToScreen(vec4 clip, vec2 rise) {
  vec4 east = terrainToScreen[0] + terrainToScreen[1] * rise.x;
  vec4 south = terrainToScreen[2] + terrainToScreen[1] * rise.y;
  return mat2(east.xy - clip.xy / clip.w * east.w, south.xy - clip.xy / clip.w * south.w) / clip.w;
}

// The share of a run from start at which it comes nearest to 0.
float terrainNearestShare(vec4 start, vec4 run) {
  return clamp(-dot(start, run) / max(dot(run, run), 1e-12), 0.0, 1.0);
}
`

/**
 * Distances are measured on the screen, so a line is as wide from any distance and at any angle. The nearest piece
 * of line is found as if the ground were a plane, and then measured where it truly lies. A plane alone would
 * spatter ink over rough ground.
 */
const shapesGlsl = (): string => /* glsl */ `
${screenGlsl}
float terrainShapesAt(vec2 place, mat2 steps, vec3 normal, vec4 area, int root, vec4 style) {
  vec4 clip = terrainToScreen * vec4(vTerrainPosition, 1.0);
  mat2 toPixels = terrainPlaneToScreen(clip, -normal.xz / normal.y);
  mat2 level = terrainPlaneToScreen(clip, vec2(0.0));
  float magnification = length(vec4(level[0], level[1]));
  float pixelLength = max(length(vec4(steps[0], steps[1])), magnification / max(abs(determinant(level)), 1e-30));
  pixelLength = min(pixelLength, ${MAX_STRETCH}.0 / magnification);
  float leastScale = ${LEAST_FORESHORTENING} * magnification;
  vec2 widths = style.xy * terrainPixelRatio;
  float reach = min(0.5 * (widths.y + 1.0) * pixelLength, ${0.99 * NODE_MARGIN} * area.z);

  // Down to the smallest node that holds all within reach.
  int node = root;
  vec4 head = terrainDrape(node);
  vec2 within = clamp((place - area.xy) / area.z, 0.0, 0.999999);
  for (float margin = ${0.99 * NODE_MARGIN * 0.5} * area.z; head.x > 0.0 && margin >= reach; margin *= 0.5) {
    ivec2 quarter = ivec2(2.0 * within);
    within = 2.0 * within - vec2(quarter);
    node = root + int(head.x) + 2 * quarter.x + 4 * quarter.y;
    head = terrainDrape(node);
  }

  ivec3 ends = ivec3(terrainDrape(node + 1));
  float winding = head.z;
  // The nearest piece, the width of its line, and how far the pixel is from that line's edge.
  vec4 piece = vec4(0.0);
  float pieceWidth = 0.0;
  float leastGap = 1e30;
  for (int i = 0; i < ends.z; i++) {
    vec4 segment = terrainDrape(root + int(head.y) + i) - place.xyxy;
    float rise = float(segment.w > 0.0) - float(segment.y > 0.0);
    if (i < ends.x && rise * (segment.x * segment.w - segment.y * segment.z) > 0.0) winding += rise;
    vec4 start = vec4(toPixels * segment.xy, leastScale * segment.xy);
    vec4 run = vec4(toPixels * segment.zw, leastScale * segment.zw) - start;
    float share = terrainNearestShare(start, run);
    float width = i < ends.y ? widths.x : ${POINT_WIDTHS}.0 * widths.x;
    float gap = length(start + share * run) - 0.5 * width;
    if (gap < leastGap && length(mix(segment.xy, segment.zw, share)) <= reach) {
      vec2 shares = clamp(share + vec2(-0.5, 0.5) * (width + 2.0) / max(length(run), 1e-6), 0.0, 1.0);
      piece = mix(segment.xyxy, segment.zwzw, shares.xxyy);
      pieceWidth = width;
      leastGap = gap;
    }
  }

  float stroke = 0.0;
  if (pieceWidth > 0.0) {
    vec4 tips = place.xyxy + piece;
    vec2 rises = vec2(terrainAltitudeAt(terrainCells(tips.xxy)), terrainAltitudeAt(terrainCells(tips.zzw)));
    rises -= terrainAltitudeAt(terrainPixelCells);
    vec4 start = vec4(terrainOnScreen(clip, vec3(piece.x, rises.x, piece.y)), 0.0, 0.0);
    vec4 run = vec4(terrainOnScreen(clip, vec3(piece.z, rises.y, piece.w)), 0.0, 0.0) - start;
    float away = length(start + terrainNearestShare(start, run) * run);
    stroke = clamp(0.5 * (pieceWidth + 1.0) - away, 0.0, min(pieceWidth, 1.0));
  }
  return mix(winding == 0.0 ? 0.0 : style.z, 1.0, stroke);
}
`

/** `terrainOverlaysAt` gives all overlays as one colour, multiplied by its opacity. */
export const overlaysGlsl = (): string => /* glsl */ `
uniform highp sampler2D terrainOverlays;
uniform int terrainOverlayCount;

vec4 terrainDrape(int index) {
  return texelFetch(terrainOverlays, ivec2(index & ${DRAPE_WIDTH - 1}, index >> ${Math.log2(DRAPE_WIDTH)}), 0);
}
${imageGlsl()}
${shapesGlsl()}
vec4 terrainOverlaysAt(vec2 place, vec3 normal) {
  mat2 steps = mat2(dFdx(place), dFdy(place));
  vec4 sum = vec4(0.0);
  for (int i = 0; i < 4 * terrainOverlayCount; i += 4) {
    vec4 color = terrainDrape(i);
    vec4 area = terrainDrape(i + 1);
    vec4 source = terrainDrape(i + 2);
#if TERRAIN_IMAGES > 0
    if (source.y >= 0.0) color *= terrainImageAt(place, steps, area, source, terrainDrape(i + 3).x);
#endif
#ifdef TERRAIN_SHAPES
    if (source.y < 0.0) color.a *= terrainShapesAt(place, steps, normal, area, int(source.x), terrainDrape(i + 3));
#endif
    sum = mix(sum, vec4(color.rgb, 1.0), color.a);
  }
  return sum;
}
`
