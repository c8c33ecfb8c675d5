// Draws the table of overlay/Drape.ts, which says what each texel holds.
import { DRAPE_WIDTH, MAX_STRETCH, NODE_MARGIN, POINT_WIDTHS } from '../../../overlay/Overlay.ts'
import { IMAGE_UNIFORMS } from '../../uniforms.ts'

const forEachImage = (glsl: (name: string, slot: number) => string): string =>
  IMAGE_UNIFORMS.map((name, slot) => `#if TERRAIN_IMAGES > ${slot}\n${glsl(name, slot)}\n#endif`).join('\n')

/** `steps` are the changes of x and z from pixel to pixel, across and up. */
const imageGlsl = (): string => /* glsl */ `
${forEachImage((name) => `uniform mediump sampler2D ${name};`)}

vec4 terrainImageAt(vec2 place, mat2 steps, vec4 area, vec4 warp) {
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
  if (any(greaterThan(abs(uv - 0.5), vec2(0.50001))) || any(greaterThan(abs(knots / warp.z - 0.5), vec2(0.501)))) return vec4(0.0);
  if (warp.w > 0.0) uv.y = 1.0 - uv.y;
${forEachImage((name, slot) => `  if (warp.y == ${slot}.0) return textureGrad(${name}, uv, uvSteps[0], uvSteps[1]);`)}
  return vec4(0.0);
}
`

/** Distances are measured on the screen, so a line is as wide from any distance and at any angle. */
const shapesGlsl = (): string => /* glsl */ `
float terrainShapesAt(vec2 place, mat2 steps, vec4 area, int root, vec4 style) {
  float size = max(abs(determinant(steps)), 1e-30);
  mat2 toPixels = mat2(steps[1].y, -steps[0].y, -steps[1].x, steps[0].x) / size;
  float pixelLength = length(vec4(steps[0], steps[1]));
  pixelLength = min(pixelLength, ${MAX_STRETCH}.0 * size / pixelLength);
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
  float stroke = 0.0;
  for (int i = 0; i < ends.z; i++) {
    vec4 segment = terrainDrape(root + int(head.y) + i) - place.xyxy;
    float rise = float(segment.w > 0.0) - float(segment.y > 0.0);
    if (i < ends.x && rise * (segment.x * segment.w - segment.y * segment.z) > 0.0) winding += rise;
    vec2 start = toPixels * segment.xy;
    vec2 run = toPixels * (segment.zw - segment.xy);
    float share = clamp(-dot(start, run) / max(dot(run, run), 1e-12), 0.0, 1.0);
    float width = i < ends.y ? widths.x : ${POINT_WIDTHS}.0 * widths.x;
    float covered = min(0.5 * (width + 1.0) - length(start + share * run), min(width, 1.0));
    if (length(mix(segment.xy, segment.zw, share)) <= reach) stroke = max(stroke, covered);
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
vec4 terrainOverlaysAt(vec2 place) {
  mat2 steps = mat2(dFdx(place), dFdy(place));
  vec4 sum = vec4(0.0);
  for (int i = 0; i < 4 * terrainOverlayCount; i += 4) {
    vec4 color = terrainDrape(i);
    vec4 area = terrainDrape(i + 1);
    vec4 source = terrainDrape(i + 2);
#if TERRAIN_IMAGES > 0
    if (source.y >= 0.0) color *= terrainImageAt(place, steps, area, source);
#endif
#ifdef TERRAIN_SHAPES
    if (source.y < 0.0) color.a *= terrainShapesAt(place, steps, area, int(source.x), terrainDrape(i + 3));
#endif
    sum = mix(sum, vec4(color.rgb, 1.0), color.a);
  }
  return sum;
}
`
