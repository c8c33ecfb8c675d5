/** What makes one place differ from the next, whatever its texture. It reads the grain, which is layer 0. */
export const weatheringGlsl = /* glsl */ `
vec4 terrainGrain(mat3x2 projection) {
  mat3x2 perUnit = projection / terrainFinestCell;
  return terrainRead(terrainAlbedos, vec3(perUnit * terrainPlace, 0.0), perUnit * terrainPlaceDx, perUnit * terrainPlaceDy);
}

// Multiplies the colour: lush and dry patches over large areas, and level strata on cliffs.
vec3 terrainWeathering(float strength) {
  const mat3x2 REGIONS = mat3x2(0.00131, 0.00047, 0.0, 0.0, -0.00047, 0.00131);
  const mat3x2 PATCHES = mat3x2(0.0113, -0.0079, 0.0051, 0.0043, 0.0079, 0.0113);
  const mat3x2 STRATA = mat3x2(0.0021, 0.0023, 0.0, 0.041, 0.0017, -0.0013);
  vec4 regions = terrainGrain(REGIONS) - 0.5;
  vec4 patches = terrainGrain(PATCHES) - 0.5;
  vec4 strata = vec4(0.0);
  if (terrainCliff > 0.0) strata = terrainGrain(STRATA) - 0.5;
  float dryness = 1.3 * regions.b + 0.9 * patches.a;
  float brightness = 0.8 * regions.a + 1.1 * patches.b + terrainCliff * (2.6 * strata.r + 1.2 * strata.b);
  vec3 tint = dryness * vec3(0.8, 0.45, 0.0) + terrainCliff * strata.a * vec3(0.3, 0.0, -0.5);
  return exp2(strength * (brightness + tint));
}
`

/** Shading by the ground's own shape. The overview holds it, from -1 in a hollow to 1 on a ridge, in a byte. */
export const shapeGlsl = /* glsl */ `
float terrainPackShape(float shape) {
  return (shape * 127.0 + 127.0) / 255.0;
}

// Multiplies the colour: hollows are dark and lush, and ridges pale and dry.
vec3 terrainShapeTint(float stored) {
  return exp2((stored * 255.0 - 127.0) / 127.0 * vec3(0.85, 0.78, 0.72));
}
`
