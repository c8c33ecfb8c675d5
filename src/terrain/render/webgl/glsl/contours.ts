/** `terrainContoursAt` gives the share of a pixel that contour lines cover. */
export const contoursGlsl = /* glsl */ `
uniform vec2 terrainContours;
uniform vec3 terrainContourColor;

// Lines fade where they crowd together, since they would shimmer.
float terrainLevelLines(float altitude, float risePerPixel, float interval, float width) {
  float spacing = interval / risePerPixel;
  float pixels = abs(altitude - interval * round(altitude / interval)) / risePerPixel;
  return clamp(0.5 * (width + 1.0) - pixels, 0.0, 1.0) * smoothstep(1.5, 4.0, spacing / width);
}

float terrainContoursAt(vec2 cells) {
  float altitude = terrainAltitudeAt(cells);
  float risePerPixel = length(vec2(dFdx(altitude), dFdy(altitude)));
  // A lake at the very height of a line is not filled by it.
  if (risePerPixel == 0.0) return 0.0;
  float covered = 0.75 * terrainLevelLines(altitude, risePerPixel, terrainContours.x, terrainPixelRatio);
  if (terrainContours.y == 0.0) return covered;
  float major = terrainContours.x * terrainContours.y;
  return max(covered, terrainLevelLines(altitude, risePerPixel, major, 2.0 * terrainPixelRatio));
}
`
