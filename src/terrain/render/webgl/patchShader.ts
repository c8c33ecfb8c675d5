// Turns the shaders of any material into those of the ground.
import { GLSL3, REVISION, type WebGLProgramParametersWithUniforms, type WebGLRenderer } from 'three'
import { TerrainError } from '../../TerrainError.ts'
import type { Uniforms } from '../uniforms.ts'
import { gridGlsl, reliefGlsl } from './glsl/grid.ts'
import { patchGlsl } from './glsl/patch.ts'
import { normalGlsl } from './glsl/picture.ts'
import { surfaceGlsl } from './glsl/surface.ts'
import type { UserShader } from './UserShader.ts'

export type Shader = WebGLProgramParametersWithUniforms

export interface Patching {
  uniforms: Uniforms
  user: UserShader
  failed: (error: TerrainError) => void
}

const MAIN = /\bvoid\s+main\s*\(\s*(?:void\s*)?\)/g
const ATTRIBUTE = /\b(?:attribute|in)\s+(?:(?:highp|mediump|lowp)\s+)?vec[23]\s+(?:position|normal|uv)\s*;/g

/** Code that a pick has no use for. */
const shaded = (glsl: string): string => `\n#ifndef PICK_PASS\n${glsl}\n#endif\n`

/** Code for a shadow, a pick or any other pass whose own shader does not work out the ground's surface. */
const unlessShaded = (glsl: string): string => `\n#ifndef TERRAIN_SURFACE\n${glsl}\n#endif\n`

const include = (chunk: string): string => `#include <${chunk}>`

const before = (source: string, chunk: string, glsl: string): string =>
  source.replace(include(chunk), () => `${shaded(glsl)}${include(chunk)}`)

const after = (source: string, chunk: string, glsl: string): string =>
  source.replace(include(chunk), () => `${include(chunk)}${shaded(glsl)}`)

const NORMAL_MATRIX = '\n#ifndef USE_NORMALMAP_OBJECTSPACE\nuniform mat3 normalMatrix;\n#endif\n'

/** Replaces the normal of the vertices, which follows the level of detail, with these of the pixel. */
const pixelNormals = (bumpy: string, smooth: string): string => /* glsl */ `
  #ifndef FLAT_SHADED
    #if defined(DOUBLE_SIDED)
      float groundSide = faceDirection;
    #elif defined(FLIP_SIDED)
      float groundSide = -1.0;
    #else
      float groundSide = 1.0;
    #endif
    normal = groundSide * normalize(normalMatrix * ${bumpy});
    nonPerturbedNormal = groundSide * normalize(normalMatrix * ${smooth});
    #ifdef USE_NORMALMAP_TANGENTSPACE
      tbn[2] = normal;
    #endif
  #endif`

/** Gives a material that shades with three's normals, such as `MeshNormalMaterial`, those of the full grid. */
export function addGroundNormal(shader: Shader): void {
  const glsl = `vec3 gridNormal = terrainSmoothNormal();${pixelNormals('gridNormal', 'gridNormal')}`
  if (!shader.fragmentShader.includes(include('normal_fragment_begin'))) return
  shader.fragmentShader =
    shaded(NORMAL_MATRIX + normalGlsl()) + after(shader.fragmentShader, 'normal_fragment_begin', glsl)
}

const SHADING_CHUNKS = ['map_fragment', 'metalnessmap_fragment', 'normal_fragment_begin', 'aomap_fragment']

/** Gives three's standard material the ground's colour, roughness, normal and occlusion. Its own maps multiply them. */
export function addGroundShading(shader: Shader, { failed, user }: Patching, renderer: WebGLRenderer): void {
  let source = shader.fragmentShader
  const missing = SHADING_CHUNKS.find((chunk) => !source.includes(include(chunk)))
  if (missing) {
    const problem = `The standard material of three r${REVISION} has no ${include(missing)}, which a terrain's shading needs.`
    return failed(
      new TerrainError(
        'shader-failed',
        `${problem} Update pickable-scene, or undo what changed that shader.`,
      ),
    )
  }
  const color = /* glsl */ `
    terrainSurface();
    diffuseColor.rgb *= groundAlbedo;
    totalEmissiveRadiance += groundEmissive;`
  source = before(source, 'map_fragment', color)
  source = before(source, 'metalnessmap_fragment', 'roughnessFactor *= groundFinish.x;')
  source = after(source, 'normal_fragment_begin', pixelNormals('groundNormal', 'groundSmooth'))
  source = after(
    source,
    'aomap_fragment',
    'reflectedLight.indirectDiffuse *= groundFinish.y;\nreflectedLight.indirectSpecular *= groundFinish.y;',
  )
  shader.fragmentShader = shaded(NORMAL_MATRIX + surfaceGlsl(user.addTo(shader.uniforms, renderer))) + source
}

/** Does what three's prefix does for other materials, as far as the ground's code needs it. */
function prefixRaw(shader: Shader): { vertex: string; fragment: string } {
  const precision = 'precision highp float;\nprecision highp int;\n'
  const aliases = '#define texture2D texture\n#define textureCube texture\n'
  const output =
    shader.glslVersion === GLSL3 ? '' : 'out vec4 terrainColor;\n#define gl_FragColor terrainColor\n'
  shader.glslVersion = GLSL3
  shader.vertexShader = shader.vertexShader.replace(ATTRIBUTE, '')
  return {
    vertex: `${precision}${aliases}#define attribute in\n#define varying out\nin vec3 position;\n`,
    fragment: `${precision}${aliases}#define varying in\n${output}`,
  }
}

/**
 * Makes `position`, `normal` and `uv` those of the ground, as if it were a plain mesh, and discards its holes and what
 * the user's shader discards. It goes around the shaders' own `main`, so it needs none of three's chunks. Without `hasNormals` it reads no bake.
 */
export function placeOnGround(
  shader: Shader,
  { uniforms, user }: Patching,
  renderer: WebGLRenderer,
  hasNormals: boolean,
): void {
  const prefix = shader.isRawShaderMaterial ? prefixRaw(shader) : { vertex: '', fragment: '' }
  const renamed = (source: string): string => source.replace(MAIN, 'void terrainInnerMain()')
  Object.assign(shader.uniforms, uniforms)
  shader.vertexShader = /* glsl */ `${prefix.vertex}
${gridGlsl()}
${patchGlsl()}
${hasNormals ? shaded(reliefGlsl) : ''}
varying vec3 vTerrainPosition;
vec3 terrainVertexPosition;
vec3 terrainVertexNormal;
vec2 terrainVertexUv;
#define position terrainVertexPosition
#define normal terrainVertexNormal
#define uv terrainVertexUv
${renamed(shader.vertexShader)}
#undef position
#undef normal
#undef uv

void main() {
  ivec2 texel = terrainVertexTexel();
  vTerrainPosition = terrainVertexPosition = terrainPosition(texel) - vec3(0.0, terrainSkirtDrop(texel), 0.0);
  terrainVertexUv = vec2(texel.x, terrainLast.y - texel.y) / vec2(terrainLast);
  terrainVertexNormal = vec3(0.0, 1.0, 0.0);
  ${hasNormals ? shaded('terrainVertexNormal = terrainNormalAt(vec2(texel));') : ''}
  terrainInnerMain();
}
`
  const cutting = user.discards ? user.addTo(shader.uniforms, renderer) : undefined
  // The discard comes last, since it leaves the derivatives of the pixels beside it undefined.
  shader.fragmentShader = /* glsl */ `${prefix.fragment}
${gridGlsl()}
varying vec3 vTerrainPosition;
${renamed(shader.fragmentShader)}
${cutting ? unlessShaded(`#define TERRAIN_CUTS_ONLY\n${surfaceGlsl(cutting)}`) : ''}

void main() {
  terrainInnerMain();
#ifdef TERRAIN_CUTS_ONLY
  terrainSurface();
#endif
  ${cutting ? 'if (terrainIsCut) discard;' : ''}
  if (terrainHasHoles) {
    if (terrainInHole(terrainCells(vTerrainPosition))) discard;
  }
}
`
}
