import type { InstancedMesh, Mesh, MeshStandardMaterial } from 'three'
import type { Draw } from '../draw.ts'
import { hasInstances, isBatched } from '../kinds.ts'
import { isStock } from '../stock.ts'
import { ANY_ALPHA, leastAlpha } from './drawState.ts'
import { hasHooks } from './userHooks.ts'

/** three chooses a material's shader by its `type`. */
const SURFACE = /^Mesh(Basic|Lambert|Phong|Standard|Physical|Toon|Matcap|Normal)Material$/

/** Whether the draw fills whole triangles and does nothing else, so that any such material would pick the same. */
export function isPlain(draw: Draw): boolean {
  const { object, geometry } = draw
  const material = draw.material as MeshStandardMaterial
  const isSolid =
    SURFACE.test(material.type) &&
    isStock(material) &&
    leastAlpha(draw) === ANY_ALPHA &&
    !(material.alphaTest > 0 || material.alphaHash || material.clippingPlanes?.length) &&
    !(material.wireframe || material.displacementMap || material.stencilWrite)
  return (
    isSolid &&
    draw.pickable &&
    (object as Mesh).isMesh &&
    object.geometry === geometry &&
    (object as InstancedMesh).instanceMatrix?.array !== null &&
    !(draw.part || isBatched(object) || hasInstances(geometry) || hasHooks(draw))
  )
}
