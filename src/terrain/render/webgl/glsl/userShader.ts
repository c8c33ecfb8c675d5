// Turns the `shader` option into the GLSL function `terrainUserShade`.
import type { IUniform } from 'three'
import type { TerrainShaderGLSL } from '../../../shader.ts'

/** Goes before each of the user's global names, so that a `fogColor` or a `rand` of theirs is not three's. */
export const USER_PREFIX = 'terrainUser_'

export interface UserGlsl {
  text: string
  /** The textures whose weights it reads, in the order of `terrainUserIds`. */
  textures: string[]
  discards: boolean
}

const COMMENT = /\/\/.*|\/\*[^]*?\*\//g
const WEIGHT = /\bweights\s*(?:\.\s*(\w+)|\[\s*(?:"([^"]*)"|'([^']*)')\s*\])/g
const VARIABLE = /^\s*(?:uniform|const)\s+(?:(?:highp|mediump|lowp)\s+)?\w+\s+([^;]*);/
const FUNCTION = /^\s*(?:(?:highp|mediump|lowp)\s+)?(?!else\b)\w+[ \t]+(\w+)\s*\([^)]*\)\s*\{/

/** Its line breaks alone, so that the compiler's line numbers stay the user's. */
const blank = (text: string): string => text.replace(/[^\n]+/g, ' ')

/** Cuts GLSL after each statement, block and directive of its top level. */
function topLevelOf(source: string): string[] {
  const parts: string[] = []
  let [start, depth] = [0, 0]
  for (const { 0: token, index } of source.matchAll(/#.*|[{}();]/g)) {
    depth += Number(token === '{' || token === '(') - Number(token === '}' || token === ')')
    if (depth > 0 || token === ')') continue
    parts.push(source.slice(start, index + token.length))
    start = index + token.length
  }
  return [...parts, source.slice(start)]
}

/** The names that a part declares, if it has to stand outside a function. */
function globalsOf(part: string): string[] | undefined {
  const variables = VARIABLE.exec(part)?.[1]
  if (variables)
    return variables
      .split('=')[0]
      .split(',')
      .flatMap((variable) => /\w+/.exec(variable) ?? [])
  return FUNCTION.exec(part)?.slice(1)
}

const TYPES = {
  isVector2: 'vec2',
  isVector3: 'vec3',
  isColor: 'vec3',
  isVector4: 'vec4',
  isMatrix3: 'mat3',
  isMatrix4: 'mat4',
  isDataArrayTexture: 'highp sampler2DArray',
  isData3DTexture: 'highp sampler3D',
  isCubeTexture: 'samplerCube',
  isTexture: 'sampler2D',
}

/** Undefined where the value does not tell, so the user has to declare it. Null is a texture that is yet to load. */
function typeOf(value: unknown): string | undefined {
  if (value === null) return 'sampler2D'
  if (typeof value === 'number') return 'float'
  if (typeof value === 'boolean') return 'bool'
  if (Array.isArray(value) && typeof value[0] === 'object') {
    const item = typeOf(value[0])
    return item && `${item}[${value.length}]`
  }
  return Object.entries(TYPES).find(([flag]) => flag in Object(value))?.[1]
}

function declare([name, { value }]: [string, IUniform]): string {
  const type = typeOf(value)
  return type ? `uniform ${type} ${name};` : ''
}

export function userGlsl({ fragment, uniforms = {} }: TerrainShaderGLSL): UserGlsl {
  const textures: string[] = []
  const readWeight = (whole: string, ...names: (string | undefined)[]): string => {
    const name = names[0] ?? names[1] ?? names[2] ?? ''
    if (!textures.includes(name)) textures.push(name)
    return `terrainWeightOf(terrainUserIds[${textures.indexOf(name)}])${blank(whole)}`
  }
  const plain = fragment.replace(COMMENT, blank).replace(WEIGHT, readWeight)
  // A real discard would leave the derivatives of the pixels beside it undefined for the rest of the shader.
  const source = plain.replace(/\bdiscard\b/g, 'terrainIsCut = true')
  const parts = topLevelOf(source).map((text) => ({ text, names: globalsOf(text) }))
  const declared = parts.flatMap(({ names }) => names ?? [])
  const names = [...new Set([...declared, ...Object.keys(uniforms)])]
  // Directives go in both halves, so that each sees the macros and the conditions around it.
  const outside = parts.map(({ text, names: own }) => (own || /^\s*#/.test(text) ? text : blank(text)))
  const inside = parts.map(({ text, names: own }) => (own ? blank(text) : text))
  const macros = Array.from(source.matchAll(/#\s*define\s+(\w+)/g), ([, name]) => name)
  const undeclared = Object.entries(uniforms).filter(([name]) => !declared.includes(name))
  const text = /* glsl */ `
bool terrainIsCut = false;
uniform float terrainUserIds[${textures.length + 1}];
${names.map((name) => `#define ${name} ${USER_PREFIX}${name}`).join('\n')}
${undeclared.map(declare).join('\n')}
#line 1
${outside.join('')}
void terrainUserShade(vec3 position, float slope, inout vec3 albedo, inout float roughness, inout vec3 normal, inout vec3 emissive) {
#line 1
${inside.join('')}
}
${[...names, ...macros].map((name) => `#undef ${name}`).join('\n')}
`
  return { text, textures, discards: source !== plain }
}
