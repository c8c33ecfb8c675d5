// All that makes the ground's surface at a pixel, in order: textures, overlays, contours and the user's shader.
import { contoursGlsl } from './contours.ts'
import { overlaysGlsl } from './overlays.ts'
import { normalGlsl, shadeGlsl } from './picture.ts'
import type { UserGlsl } from './userShader.ts'

/** A debug view has no textures, so no weights. */
const weightsGlsl = /* glsl */ `
float terrainWeightOf(float id) {
#ifdef TERRAIN_DEBUG
  return 0.0;
#else
  vec4 own = terrainWeights * vec4(equal(terrainIds, vec4(id))) + terrainLaterWeights * vec4(equal(terrainLaterIds, vec4(id)));
  return dot(own, vec4(1.0)) / max(terrainTotalWeight(), 1e-20);
#endif
}
`

const gatherAgain = /* glsl */ `
#ifndef TERRAIN_DEBUG
  terrainClearSlots();
  if (terrainIsBaked(terrainPixelCells)) terrainGatherPixel();
#endif
`

const callUser = ({ textures }: UserGlsl): string => /* glsl */ `
  ${textures.length > 0 ? gatherAgain : ''}
  vec3 position = vTerrainPosition + vec3(terrainOrigin.x, 0.0, terrainOrigin.y);
  float slope = degrees(atan(length(groundSmooth.xz), groundSmooth.y));
  terrainUserShade(position, slope, groundAlbedo, groundFinish.x, groundNormal, groundEmissive);
  groundNormal = normalize(groundNormal);
`

/** `terrainSurface` fills the variables that start with `ground`. */
export const surfaceGlsl = (user: UserGlsl | undefined): string => /* glsl */ `
#define TERRAIN_SURFACE
${normalGlsl()}
${shadeGlsl()}
uniform float terrainPixelRatio;
#ifdef TERRAIN_IMAGES
${overlaysGlsl()}
#endif
#ifdef TERRAIN_CONTOURS
${contoursGlsl}
#endif
${user ? `uniform vec2 terrainOrigin;${weightsGlsl}${user.text}` : ''}

vec3 groundAlbedo;
vec3 groundEmissive;
// With and without the textures' bumps.
vec3 groundNormal;
vec3 groundSmooth;
// Roughness and ambient occlusion.
vec2 groundFinish;

void terrainSurface() {
  groundNormal = groundSmooth = terrainSmoothNormal();
  groundAlbedo = terrainShade(groundNormal, groundFinish);
  groundEmissive = vec3(0.0);
#ifdef TERRAIN_IMAGES
  // Overlays are smooth and matt.
  vec4 drape = terrainOverlaysAt(vTerrainPosition.xz, groundSmooth);
  groundAlbedo = groundAlbedo * (1.0 - drape.a) + drape.rgb;
  groundNormal = normalize(mix(groundNormal, groundSmooth, drape.a));
  groundFinish = mix(groundFinish, vec2(1.0), drape.a);
#endif
#ifdef TERRAIN_CONTOURS
  groundAlbedo = mix(groundAlbedo, terrainContourColor, terrainContoursAt(terrainPixelCells));
#endif
  ${user ? callUser(user) : ''}
}
`
