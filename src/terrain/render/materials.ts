import {
  MeshDepthMaterial,
  MeshDistanceMaterial,
  MeshStandardMaterial,
  RGBADepthPacking,
  type Material,
} from 'three'
import type { Model } from '../model.ts'
import { DEBUG_VIEWS } from '../options.ts'
import { sameContent } from '../sameContent.ts'
import { gridGlsl } from './glsl/grid.ts'
import { patchGlsl } from './glsl/patch.ts'
import { debugGlsl } from './glsl/rules.ts'
import { splatGlsl } from './glsl/splat.ts'
import type { Uniforms } from './uniforms.ts'

/** GLSL to put after each of three's chunks, by the chunk's name. */
type Additions = Record<string, string>

/** Code that a pick has no use for. */
const shaded = (glsl: string): string => `#ifndef PICK_PASS\n${glsl}\n#endif`

const shapeVertex = (): Additions => ({
  clipping_planes_pars_vertex: `${gridGlsl}${patchGlsl()}varying vec3 vTerrainPosition;`,
  begin_vertex: 'vTerrainPosition = transformed = terrainPosition(terrainVertexTexel());',
})

const shapeFragment = (): Additions => ({
  clipping_planes_pars_fragment: `${gridGlsl}varying vec3 vTerrainPosition;`,
  alphatest_fragment:
    '#ifdef TERRAIN_HOLES\nif (terrainInHole(terrainCells(vTerrainPosition))) discard;\n#endif',
})

/** Shading takes its normals from the fragment. The vertex's only serve a shadow's `normalBias`. */
const shadingVertex = (): Additions => ({
  normal_pars_vertex: shaded('uniform highp sampler2D terrainRelief;'),
  beginnormal_vertex: shaded(
    'objectNormal = terrainNormal(texelFetch(terrainRelief, terrainVertexTexel(), 0).xy);',
  ),
})

const groundGlsl = (): string => /* glsl */ `
uniform highp sampler2D terrainRelief;
uniform mat3 normalMatrix;

#ifdef TERRAIN_DEBUG
${debugGlsl()}
#else
${splatGlsl()}
uniform sampler2D terrainFar;
uniform float terrainFarStride;
#endif

// Gives the colour, and the roughness and occlusion. The normal comes in smooth and goes out bumpy.
vec3 terrainShade(vec2 cells, inout vec3 normal, out vec2 finish) {
#ifdef TERRAIN_DEBUG
  finish = vec2(1.0);
  return terrainDebugColor(cells);
#else
  vec3 position = vTerrainPosition;
  TerrainPlace place = TerrainPlace(position, dFdx(position), dFdy(position), terrainPlanes(normal));
  vec4 far = texture(terrainFar, (cells / terrainFarStride + 0.5) / vec2(textureSize(terrainFar, 0)));
  // Ids would shimmer where a pixel spans a texel. Seen at a glancing angle, some blur is traded for detail.
  vec2 spans = vec2(length(place.dx.xz / terrainCell), length(place.dy.xz / terrainCell));
  float span = max(sqrt(spans.x * spans.y), 0.4 * max(spans.x, spans.y)) / terrainFarStride;
  float near = 1.0 - smoothstep(0.4, 0.9, span);
  finish = vec2(far.a, 1.0);
  if (near == 0.0) return far.rgb;
  TerrainPaint paint = terrainMix(place, cells, terrainBlendRadius);
  normal = normalize(normal + near * (paint.tilt - normal * dot(normal, paint.tilt)));
  finish = mix(finish, paint.finish, near);
  return mix(far.rgb, paint.albedo.rgb, near);
#endif
}
`

const shadingFragment = (): Additions => ({
  clipping_planes_pars_fragment: shaded(groundGlsl()),
  map_fragment: shaded(/* glsl */ `
    vec2 groundCells = terrainCells(vTerrainPosition);
    vec3 groundSmooth = terrainNormal(texture(terrainRelief, terrainReliefUv(groundCells)).xy);
    vec3 groundNormal = groundSmooth;
    vec2 groundFinish;
    diffuseColor.rgb *= terrainShade(groundCells, groundNormal, groundFinish);`),
  roughnessmap_fragment: shaded('roughnessFactor *= groundFinish.x;'),
  normal_fragment_maps: shaded(/* glsl */ `
    #ifndef FLAT_SHADED
      float groundSide = dot(normal, vNormal) < 0.0 ? -1.0 : 1.0;
      normal = groundSide * normalize(normalMatrix * groundNormal);
      nonPerturbedNormal = groundSide * normalize(normalMatrix * groundSmooth);
    #endif`),
  aomap_fragment: shaded(/* glsl */ `
    reflectedLight.indirectDiffuse *= groundFinish.y;
    reflectedLight.indirectSpecular *= groundFinish.y;`),
})

/** Applied last to first, since each addition lands directly after its chunk. */
function extend(shader: string, sets: Additions[]): string {
  return sets.flatMap(Object.entries<string>).reduceRight((source, [chunk, glsl]) => {
    const include = `#include <${chunk}>`
    return source.replace(include, () => `${include}\n${glsl}`)
  }, shader)
}

function adapt<Kind extends Material>(material: Kind, uniforms: Uniforms, isShaded: boolean): Kind {
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms)
    shader.vertexShader = extend(shader.vertexShader, [shapeVertex(), isShaded ? shadingVertex() : {}])
    shader.fragmentShader = extend(shader.fragmentShader, [
      shapeFragment(),
      isShaded ? shadingFragment() : {},
    ])
  }
  material.customProgramCacheKey = () => 'SplatTerrain'
  return material
}

export interface Materials {
  picture: MeshStandardMaterial
  depth: MeshDepthMaterial
  distance: MeshDistanceMaterial
}

/** three's own materials, so lights, shadows, fog and environment maps work as on any mesh. */
export function createMaterials(uniforms: Uniforms): Materials {
  const picture = adapt(new MeshStandardMaterial({ name: 'SplatTerrain' }), uniforms, true)
  // No other material could place the vertices.
  picture.allowOverride = false
  return {
    picture,
    // three 0.180 keeps a shadow's depth in its colour.
    depth: adapt(new MeshDepthMaterial({ depthPacking: RGBADepthPacking }), uniforms, false),
    distance: adapt(new MeshDistanceMaterial(), uniforms, false),
  }
}

/** Switches on the code that only some terrains need. Rules never change it, so they never cause a compile. */
export function setDefines(material: Material, { field, biomes, borderRadius, options }: Model): void {
  const others = Object.entries(material.defines ?? {}).filter(([name]) => !name.startsWith('TERRAIN_'))
  const debug = material instanceof MeshStandardMaterial && options.debug
  const defines = {
    ...Object.fromEntries(others),
    ...(field.holes && { TERRAIN_HOLES: '' }),
    ...(biomes && borderRadius > 0 && { TERRAIN_BORDERS: '' }),
    ...(debug && { TERRAIN_DEBUG: DEBUG_VIEWS.indexOf(debug) }),
  }
  if (sameContent(defines, material.defines ?? {})) return
  material.defines = defines
  material.needsUpdate = true
}
