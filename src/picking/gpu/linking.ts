import type { Material, WebGLRenderer } from 'three'
import { compiledState } from '../../spatial/threeInternals.ts'
import type { Steps } from '../steps.ts'
import type { PickMaterial } from './PickMaterial.ts'
import type { StandIn } from './Stage.ts'

/** Asking blocks on the GPU process, and many materials share a program. */
const linked = /* @__PURE__ */ new WeakMap<WebGLProgram, boolean>()

/** Undefined for a material that has no program. */
export function links(renderer: WebGLRenderer, material: Material): boolean | undefined {
  const program = compiledState(renderer, material)?.currentProgram?.program
  if (!program) return undefined
  const gl = renderer.getContext()
  if (!linked.has(program)) linked.set(program, gl.getProgramParameter(program, gl.LINK_STATUS) === true)
  return linked.get(program)
}

function isKnown(renderer: WebGLRenderer, { material }: PickMaterial): boolean {
  const current = compiledState(renderer, material)?.currentProgram
  return !current?.program || linked.has(current.program) || current.isReady()
}

export function isUnchecked({ material, draw }: StandIn): boolean {
  return material.verdict?.version !== draw.material.version
}

/**
 * Finds out whether the programs that `compile` starts will link, before three tries to draw with one. A
 * program that fails gets a second try beside the scene's lights. Waits only while one is being built.
 */
export function* checkLinks(
  renderer: WebGLRenderer,
  standIns: StandIn[],
  compile: (standIns: StandIn[]) => void,
): Steps<void> {
  for (let doubtful = standIns; doubtful.length > 0;) {
    compile(doubtful)
    const materials = new Map(doubtful.map(({ material, draw }) => [material, draw.material.version]))
    const ready = (): boolean => [...materials.keys()].every((material) => isKnown(renderer, material))
    if (!ready()) yield ready
    const retry = new Set<PickMaterial>()
    for (const [material, version] of materials) {
      const verdict = links(renderer, material.material)
      if (verdict === false && !material.needsLights)
        retry.add(Object.assign(material, { needsLights: true }))
      else if (verdict !== undefined) material.verdict = { version, links: verdict }
    }
    doubtful = doubtful.filter(({ material }) => retry.has(material))
  }
}
