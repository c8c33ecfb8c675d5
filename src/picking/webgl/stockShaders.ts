// Tells three's own shaders from those that an app or a library has patched, however early that happened.
import { Material, ShaderChunk, ShaderLib, type ShaderMaterial } from 'three'
import { resolve, withoutComments } from './glsl/source.ts'

/** three chooses a material's shader by its `type`. */
const SHADER_OF_TYPE: Record<string, string> = {
  LineBasicMaterial: 'basic',
  LineDashedMaterial: 'dashed',
  MeshBasicMaterial: 'basic',
  MeshDepthMaterial: 'depth',
  MeshLambertMaterial: 'lambert',
  MeshMatcapMaterial: 'matcap',
  MeshNormalMaterial: 'normal',
  MeshPhongMaterial: 'phong',
  MeshPhysicalMaterial: 'physical',
  MeshStandardMaterial: 'physical',
  MeshToonMaterial: 'toon',
  PointsMaterial: 'points',
  ShadowMaterial: 'shadow',
  SpriteMaterial: 'sprite',
}

/** The variables that a vertex's place is computed from. */
const PLACING =
  'gl_Position|gl_PointSize|position|transformed|mvPosition|(?:aligned|rotated)Position|scale|skinned|skinVertex|' +
  'boneMat[XYZW]|morphTarget\\w+|(?:batching|instance|model|modelView|projection)Matrix'
/** Those that decide how much of a fragment shows. */
const FADING = 'gl_FragColor|diffuseColor|gl_FragDepth'

const writeTo = (names: string): string =>
  `\\b(?:${names})(?!\\.rgb\\b)(?:\\.\\w+|\\[.*?\\])* *(?:[-+*/]?=(?!=)|\\+\\+|--)`
const macroOf = (names: string): string => `^# *define\\b.*\\b(?:${names})\\b`
/** A call whose result is not used does its work through an `inout` parameter. */
const passedOn = (names: string): string => `^\\w+ *\\(.*\\b(?:${names})\\b[^=]*$`

const STATEMENTS = {
  vertexShader: [
    writeTo(PLACING),
    macroOf(PLACING),
    passedOn(PLACING),
    '\\breturn *(?:$|mat4)',
    '\\binout\\b',
  ],
  fragmentShader: [writeTo(FADING), macroOf(FADING), passedOn(FADING), '\\bdiscard\\b', '\\breturn *$'],
}
export type Stage = keyof typeof STATEMENTS

/**
 * A hash of the statements of a shader that decide which pixels it covers. Those that only light or colour it
 * are left out, so that neither a patch for shadows nor most releases of three change it.
 */
export function fingerprintOf(source: string, stage: Stage): number {
  const decides = new RegExp(STATEMENTS[stage].join('|'))
  const statements = resolve(source)
    .replace(/^[ \t]*#.*$/gm, ';$&;')
    .split(/[;{}]/)
    .map((statement) => statement.replace(/\s+/g, ' ').trim())
  const text = statements
    .filter((statement) => decides.test(statement))
    .join(';')
    .replaceAll(' ', '')
  let hash = 0
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) >>> 0
  return hash
}

/**
 * The fingerprints of three's own shaders, over all releases that the package allows. One that a later release
 * changes counts as patched, which is slower and still right; the tests then name the new number.
 */
const STOCK: Record<Stage, number[]> = {
  vertexShader: [
    398252768, 3844005845, 4277904313, 1196502828, 867786105, 2146299116, 2912294585, 1927293805, 3672723726,
    355743457, 1011521558, 275566573, 2472933451, 2667793240,
  ],
  fragmentShader: [
    378266900, 3121919180, 3079588339, 317615304, 2658973626, 817592630, 3846147794, 2821559876, 1612064258,
    2784057551,
  ],
}

let defaultHook: { hook: unknown; isEmpty: boolean } | undefined

/** Whether the material has no `onBeforeCompile`, of its own or by way of `Material.prototype`. */
function hasNoCompileHook(material: Material): boolean {
  const hook: unknown = Reflect.get(Material.prototype, 'onBeforeCompile')
  if (!defaultHook || defaultHook.hook !== hook)
    defaultHook = { hook, isEmpty: /^[^{]*\{\s*\}$/.test(withoutComments(String(hook))) }
  return material.onBeforeCompile === hook && defaultHook.isEmpty
}

/** What is known of three's shader text, for one renderer. */
export class StockShaders {
  /** Counts the changes of that text. */
  revision = 0
  private texts: { owner: object; name: string; text: unknown }[] = []
  private readonly verdicts = new Map<string, Record<Stage, boolean>>()
  /** A program outlives the patch that it was compiled with, so a shader that was once patched stays in doubt. */
  private readonly patched = new Set<string>()

  /** Call it before each query. */
  refresh(): void {
    if (
      this.texts.length > 0 &&
      this.texts.every(({ owner, name, text }) => Reflect.get(owner, name) === text)
    )
      return
    const watch = (owner: object, name: string): (typeof this.texts)[number] => ({
      owner,
      name,
      text: Reflect.get(owner, name),
    })
    if (this.texts.length > 0) this.revision++
    this.texts = [
      ...Object.keys(ShaderChunk).map((name) => watch(ShaderChunk, name)),
      ...Object.entries(ShaderLib).flatMap(([name, shader]) => [
        watch(ShaderLib, name),
        watch(shader, 'vertexShader'),
        watch(shader, 'fragmentShader'),
      ]),
    ]
    this.verdicts.clear()
  }

  /** Whether the material runs one of three's own shaders in that stage, with nothing changed that a pick would see. */
  isStock(material: Material, stage: Stage): boolean {
    const { isShaderMaterial, isNodeMaterial } = material as {
      isShaderMaterial?: true
      isNodeMaterial?: true
    }
    if (isShaderMaterial || isNodeMaterial || !hasNoCompileHook(material)) return false
    return (this.verdicts.get(material.type) ?? this.judge(material.type))[stage]
  }

  /** Whether the pixels that it covers may depend on `fwidth` and the like. */
  mayTakeDerivatives(material: Material): boolean {
    const { isShaderMaterial, fragmentShader, alphaHash, alphaToCoverage } = material as ShaderMaterial
    if (alphaHash || alphaToCoverage) return true
    if (isShaderMaterial && hasNoCompileHook(material)) return /fwidth|dFd[xy]|#include/.test(fragmentShader)
    return !this.isStock(material, 'fragmentShader')
  }

  private judge(type: string): Record<Stage, boolean> {
    const shader = ShaderLib[SHADER_OF_TYPE[type]]
    const isStock = (stage: Stage): boolean => {
      if (!shader || !STOCK[stage].includes(fingerprintOf(shader[stage], stage)))
        this.patched.add(type + stage)
      return !this.patched.has(type + stage)
    }
    const verdict = { vertexShader: isStock('vertexShader'), fragmentShader: isStock('fragmentShader') }
    this.verdicts.set(type, verdict)
    return verdict
  }
}
