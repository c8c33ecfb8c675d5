// Turns a material's shaders into pick shaders: its `main` is renamed and called, and then the id is written.
import type { Purpose } from '../../gpu/drawState.ts'
import { fragmentFor, VERTEX } from './shaders.ts'
import { resolve, withoutComments } from './source.ts'
import { newerNamesIn, upgrade } from './upgrade.ts'

export type NumberType = 'float' | 'int' | 'uint'

/** What, beside the material, decides the pick program. */
export interface Variant {
  purpose: Purpose
  /** What the draw's items are, where that changes how the shader counts them. */
  items?: 'members' | 'gathered instances' | 'gathered points' | 'merged triangles'
  /** Its instances together are one unit. */
  oneUnit: boolean
  /** How much of a fragment shows depends on its colour too. */
  blended: boolean
  /** The types of the attributes `pickFeature`, `pickInstanceId` and `pickPosition`, where it has them. */
  feature?: NumberType
  instanceId?: NumberType
  position?: NumberType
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

const EXTENSION = /^[ \t]*#[ \t]*extension[^\n]*/gm
const OUTPUT =
  /(?:layout\s*\(([^)]*)\)\s*)?\bout\s+((?:(?:highp|mediump|lowp)\s+)?(\w+)\s+(\w+)\s*(\[[^\]]*\])?\s*;)/g

/** Any write of depth but three's own, for a logarithmic depth buffer. */
const OWN_DEPTH = /\bgl_FragDepth(?:EXT)?\b(?!\s*=\s*vIsPerspective\b)/
const VECTOR_OF: Record<NumberType, string> = { float: 'vec3', int: 'ivec3', uint: 'uvec3' }

/** Outputs become plain variables, and the first one becomes `PICK_COLOR`. */
function demoteOutputs(source: string): string {
  return source.replace(
    OUTPUT,
    (_, layout = '', declaration: string, type: string, name: string, size?: string) => {
      if (type !== 'vec4' || /location\s*=\s*[1-9]/.test(layout)) return declaration
      return `${declaration}\n#undef PICK_COLOR\n#define PICK_COLOR ${name}${size ? '[0]' : ''}\n`
    },
  )
}

/** The user's macros that would rewrite the variables of `tail`. */
function clashes(source: string, tail: string, defines: object = {}): string[] {
  const variables = new Set(withoutComments(tail).match(/\b(?!gl_)[a-z]\w*/g))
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

function patchVertex({ vertexShader, isRaw, defines }: Sources, variant: Variant, flags: string[]): string {
  const { items, feature, instanceId, position = 'float', oneUnit } = variant
  const head = [...flags]
  const macros: Record<string, string> = { main: 'pickUserMain' }
  if (oneUnit) head.push('#define PICK_ONE_UNIT')
  if (feature) head.push('#define PICK_FEATURE', `in highp ${feature} pickFeature;`)
  if (instanceId) head.push('#define PICK_INSTANCE_ID', `in highp ${instanceId} pickInstanceId;`)
  if (feature && feature !== 'float') head.push('#define PICK_WHOLE_FEATURE')
  if (instanceId && instanceId !== 'float') head.push('#define PICK_WHOLE_INSTANCE_ID')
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
    // Survivors were copied together, and carry their old numbers.
    head.push('in highp uint pickItem;')
    if (items === 'gathered points') head.push('#define PICK_GATHERED_POINTS')
    macros[items === 'gathered points' ? 'gl_VertexID' : 'gl_InstanceID'] = 'int(pickItem)'
  }
  // A raw shader may declare `position` with any type, or not at all.
  if (isRaw) head.push(`in highp ${VECTOR_OF[position]} pickPosition;`)
  head.push(`highp vec3 pickRestPosition() { return ${isRaw ? 'vec3(pickPosition)' : 'position'}; }`)
  return wrap(vertexShader, head, macros, VERTEX, defines)
}

function patchFragment(
  { fragmentShader, isGlsl3, defines }: Sources,
  purpose: Purpose,
  flags: string[],
): string {
  const source = fragmentShader.replace(/gl_FragData\s*\[\s*0\s*\]/g, 'gl_FragColor')
  const head = [...flags, 'highp vec4 pickFragCoord;', 'highp float pickFragDepth;']
  const macros: Record<string, string> = {
    main: 'pickUserMain',
    gl_FragCoord: 'pickFragCoord',
    gl_FragDepth: 'pickFragDepth',
  }
  if (OWN_DEPTH.test(source)) head.push('#define PICK_OWN_DEPTH')
  if (isGlsl3) head.push('#define PICK_COLOR vec4(1.0)')
  else {
    head.push('highp vec4 pc_fragColor = vec4(1.0);', '#define PICK_COLOR pc_fragColor')
    macros.gl_FragColor = 'pc_fragColor'
  }
  return wrap(demoteOutputs(source), head, macros, fragmentFor(purpose), defines)
}

interface Patched {
  /** In GLSL 3.00, with their own outputs. */
  vertexShader: string
  fragmentShader: string
  /** The user's names that had to change, each with its new one. */
  renamed: [string, string][]
}

export function patchShaders(given: Sources, variant: Variant): Patched {
  const flags = [
    `#define PICK_${variant.purpose.toUpperCase()}`,
    ...(variant.blended ? ['#define PICK_BLENDED'] : []),
  ]
  const [vertex, fragment] = [given.vertexShader, given.fragmentShader].map(resolve)
  const isOld = given.isRaw && !given.isGlsl3
  const sources = {
    ...given,
    vertexShader: isOld ? upgrade(vertex, 'vertex') : vertex,
    fragmentShader: isOld ? upgrade(fragment, 'fragment') : fragment,
  }
  return {
    vertexShader: patchVertex(sources, variant, flags),
    fragmentShader: patchFragment(sources, variant.purpose, flags),
    renamed: isOld ? newerNamesIn(`${vertex} ${fragment}`) : [],
  }
}
