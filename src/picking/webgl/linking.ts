import type { Material, WebGLRenderer } from 'three'
import type { Steps } from '../../tasks/steps.ts'
import type { PickMaterial } from './PickMaterial.ts'
import type { StandIn } from './StandIn.ts'
import { compiledState } from '../../webgl/threeInternals.ts'

const LONGEST_LOG = 200

/** The compiler's complaint, or null for a program that links. Asking blocks, and many materials share a program. */
const faults = /* @__PURE__ */ new WeakMap<WebGLProgram, string | null>()

function faultOf(gl: WebGLRenderingContext | WebGL2RenderingContext, program: WebGLProgram): string | null {
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return null
  const logs = (gl.getAttachedShaders(program) ?? []).map((shader) => gl.getShaderInfoLog(shader) ?? '')
  const log = logs.find((text) => /error/i.test(text)) ?? gl.getProgramInfoLog(program) ?? ''
  return log.trim().split('\n')[0].slice(0, LONGEST_LOG)
}

/** Why the material's current program does not link: null if it does, undefined if there is none. */
export function linkFault(renderer: WebGLRenderer, material: Material): string | null | undefined {
  const program = compiledState(renderer, material).currentProgram?.program
  if (!program) return undefined
  if (!faults.has(program)) faults.set(program, faultOf(renderer.getContext(), program))
  return faults.get(program)
}

function isBuilt(renderer: WebGLRenderer, { material }: PickMaterial): boolean {
  const current = compiledState(renderer, material).currentProgram
  return !current?.program || faults.has(current.program) || current.isReady()
}

/**
 * Finds out whether the programs that `compile` starts will link, before three tries to draw with one and logs an
 * error. A program that fails gets a second try beside the scene's lights. Returns whether it had to wait.
 */
export function* checkLinks(
  renderer: WebGLRenderer,
  standIns: StandIn[],
  blocking: boolean,
  compile: (standIns: StandIn[]) => void,
): Steps<boolean> {
  let hasWaited = false
  for (let doubtful = standIns.filter(({ material }) => !material.isChecked); doubtful.length > 0;) {
    // One stand-in is enough for each material.
    const byMaterial = new Map(doubtful.map((standIn) => [standIn.material, standIn]))
    compile([...byMaterial.values()])
    const materials = [...byMaterial.keys()]
    const areBuilt = (): boolean => materials.every((material) => isBuilt(renderer, material))
    if (!blocking && !areBuilt()) {
      hasWaited = true
      yield areBuilt
    }
    const settled = new Set(
      materials.filter((material) => material.settle(linkFault(renderer, material.material))),
    )
    doubtful = doubtful.filter(({ material }) => !settled.has(material))
  }
  return hasWaited
}
