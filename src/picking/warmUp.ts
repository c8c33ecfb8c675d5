import { collectDraws } from './collect.ts'
import type { Context } from './Context.ts'
import { wholeOf } from './Culler.ts'
import { canGather, hasInstances, isBatched, isInstanced, isPoints } from './kinds.ts'
import { Numbering } from './slots.ts'
import type { Steps } from './steps.ts'
import { reachOf } from './stock.ts'

const FIRST = { items: /* @__PURE__ */ Uint32Array.of(0) }

/** Compiles the programs that a pick anywhere in the scene would use. */
export function* compileAll({ scene, view, gpu }: Context): Steps<void> {
  const draws = collectDraws(
    scene,
    view,
    {
      cull(object, materials, promised) {
        const isCulled = [materials]
          .flat()
          .every((material) => !material || reachOf(material, promised) < Infinity)
        const hasItems = isInstanced(object) || (isPoints(object) && !hasInstances(object.geometry))
        return isCulled && hasItems && !isBatched(object) && canGather(object) ? FIRST : wholeOf(object)
      },
      cullPart: (mesh) => (hasInstances(mesh.geometry) ? FIRST : {}),
      isLeftOut: () => false,
      skip: (_, start) => start,
    },
    {},
  )
  if (!gpu || draws.length === 0) return
  const numbering = new Numbering(draws, false)
  yield* gpu().compile({
    numbering,
    purpose: 'deep',
    view,
    window: view.visible,
    blocking: false,
    unlinked: new Set(),
  })
}
