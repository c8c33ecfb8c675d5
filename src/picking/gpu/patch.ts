// Turns a material's shaders into pick shaders: its `main` is renamed and called, and then the id is written.
import { fragmentFor, VERTEX, type Purpose } from './shaders.ts'

/** What, beside the material, decides the pick program. */
export interface Variant {
  purpose: Purpose
  /** What the draw's items are, where that changes how the shader counts them. */
  items?: 'members' | 'gathered instances' | 'gathered points' | 'merged triangles'
  /** Its instances together are one unit. */
  oneUnit: boolean
  /** The GLSL type of the attribute `pickFeature`. */
  feature?: 'float' | 'int' | 'uint'
}

export interface Sources {
  vertexShader: string
  fragmentShader: string
  /** Whether three adds no prefix. */
  isRaw: boolean
  /** Whether the shaders declare their own outputs. */
  isGlsl3: boolean
  /** The macros that three declares for the material. */
  defines?: object
}

const COMMENT = /\/\*[^]*?\*\/|\/\/[^\n]*/g
const EXTENSION = /^[ \t]*#[ \t]*extension[^\n]*/gm
const OUTPUT =
  /(?:layout\s*\(([^)]*)\)\s*)?\bout\s+((?:(?:highp|mediump|lowp)\s+)?(\w+)\s+(\w+)\s*(\[[^\]]*\])?\s*;)/g

/** What three's prefix does for other materials. */
const upgrade = (stage: 'vertex' | 'fragment'): string[] => [
  stage === 'vertex' ? '#define attribute in\n#define varying out' : '#define varying in',
  ...['2D', 'Cube'].flatMap((kind) => [
    `#define texture${kind} texture`,
    `#define texture${kind}Lod textureLod`,
  ]),
  '#define texture2DProj textureProj',
]

/** Outputs become plain variables, and the alpha of the first one becomes `PICK_ALPHA`. */
function demoteOutputs(source: string): string {
  return source.replace(
    OUTPUT,
    (_, layout = '', declaration: string, type: string, name: string, size?: string) => {
      if (type !== 'vec4' || /location\s*=\s*[1-9]/.test(layout)) return declaration
      return `${declaration}\n#undef PICK_ALPHA\n#define PICK_ALPHA ${name}${size ? '[0]' : ''}.a\n`
    },
  )
}

/** The user's macros that would rewrite the variables of `tail`. */
function clashes(source: string, tail: string, defines: object = {}): string[] {
  const variables = new Set(tail.replace(COMMENT, ' ').match(/\b(?!gl_)[a-z]\w*/g))
  const declared = Array.from(source.matchAll(/#\s*define\s+(\w+)/g), ([, name]) => name)
  return [...Object.keys(defines), ...declared].filter((name) => variables.has(name))
}

/** `macros` hold within the user's code alone. */
function wrap(
  source: string,
  head: string[],
  macros: Record<string, string>,
  tail: string,
  defines?: object,
): string {
  const names = Object.keys(macros)
  return [
    // These must come before any declaration.
    ...(source.match(EXTENSION) ?? []),
    '#define PICK_PASS',
    ...head,
    ...names.map((name) => `#define ${name} ${macros[name]}`),
    source.replace(EXTENSION, ''),
    ...[...names, ...clashes(source, tail, defines)].map((name) => `#undef ${name}`),
    tail,
  ].join('\n')
}

function patchVertex(
  { vertexShader, isRaw, isGlsl3, defines }: Sources,
  variant: Variant,
  flags: string[],
): string {
  const { items, feature, oneUnit } = variant
  const head = [...flags, ...(isRaw && !isGlsl3 ? upgrade('vertex') : [])]
  const macros: Record<string, string> = { main: 'pickUserMain' }
  if (oneUnit) head.push('#define PICK_ONE_UNIT')
  if (feature) head.push('#define PICK_FEATURE', `in highp ${feature} pickFeature;`)
  if (items === 'members') head.push('#define PICK_MEMBERS')
  else if (items === 'merged triangles') {
    head.push(
      '#define PICK_MERGED',
      'in highp mat4 pickModelView, pickPlacement;',
      'in highp uvec2 pickMerged;',
    )
    Object.assign(macros, {
      USE_INSTANCING: '',
      instanceMatrix: 'pickPlacement',
      modelViewMatrix: 'pickModelView',
    })
  } else if (items) {
    // WebGL2 has no base instance, so survivors are copied together and carry their old numbers.
    head.push('in highp uint pickItem;')
    if (items === 'gathered points') head.push('#define PICK_GATHERED_POINTS')
    macros[items === 'gathered points' ? 'gl_VertexID' : 'gl_InstanceID'] = 'int(pickItem)'
  }
  // A raw shader may declare `position` with any type, or not at all.
  if (isRaw) head.push('in highp vec3 pickPosition;')
  head.push(`highp vec3 pickRestPosition() { return ${isRaw ? 'pickPosition' : 'position'}; }`)
  return wrap(vertexShader.replace(COMMENT, ' '), head, macros, VERTEX, defines)
}

function patchFragment(
  { fragmentShader, isRaw, isGlsl3, defines }: Sources,
  purpose: Purpose,
  flags: string[],
): string {
  const source = fragmentShader.replace(COMMENT, ' ').replace(/gl_FragData\s*\[\s*0\s*\]/g, 'gl_FragColor')
  const head = [...flags, 'highp vec4 pickFragCoord;', 'highp float pickFragDepth;']
  const macros: Record<string, string> = {
    main: 'pickUserMain',
    gl_FragCoord: 'pickFragCoord',
    gl_FragDepth: 'pickFragDepth',
  }
  if (/\bgl_FragDepth/.test(source)) head.push('#define PICK_OWN_DEPTH')
  if (isGlsl3) head.push('#define PICK_ALPHA 1.0')
  else {
    head.push('highp vec4 pc_fragColor = vec4(1.0);', '#define PICK_ALPHA pc_fragColor.a')
    macros.gl_FragColor = 'pc_fragColor'
    if (isRaw) head.push(...upgrade('fragment'))
  }
  return wrap(demoteOutputs(source), head, macros, fragmentFor(purpose), defines)
}

/** The result is GLSL 3, and declares its own outputs. */
export function patchShaders(
  sources: Sources,
  variant: Variant,
): { vertexShader: string; fragmentShader: string } {
  const flags = [`#define PICK_${variant.purpose.toUpperCase()}`]
  return {
    vertexShader: patchVertex(sources, variant, flags),
    fragmentShader: patchFragment(sources, variant.purpose, flags),
  }
}
