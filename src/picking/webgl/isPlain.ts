import type { InstancedMesh, Mesh, MeshStandardMaterial } from 'three'
import { hasInstances, isBatched } from '../../scene/drawn.ts'
import type { Draw } from '../candidates/Draw.ts'
import { ALWAYS, leastStrength } from '../samples/drawRules.ts'
import { hasHooks } from './renderHooks.ts'
import type { StockShaders } from './stockShaders.ts'

/** three chooses a material's shader by its `type`. */
const SURFACE = /^Mesh(Basic|Lambert|Phong|Standard|Physical|Toon|Matcap|Normal)Material$/

/** Whether the draw fills whole triangles and does nothing else, so that any such material would pick the same. */
export function isPlain(draw: Draw, shaders: StockShaders): boolean {
  const { object, geometry } = draw
  const material = draw.material as MeshStandardMaterial
  const isSolid =
    SURFACE.test(material.type) &&
    shaders.isStock(material, 'vertexShader') &&
    shaders.isStock(material, 'fragmentShader') &&
    leastStrength(draw) === ALWAYS &&
    !(material.alphaTest > 0 || material.alphaHash || material.clippingPlanes?.length) &&
    !(material.wireframe || material.displacementMap || material.stencilWrite)
  return (
    isSolid &&
    draw.pickable &&
    (object as Mesh).isMesh &&
    (object as InstancedMesh).instanceMatrix?.array !== null &&
    !(
      draw.kind.isOneUnit ||
      draw.instanceIds ||
      isBatched(object) ||
      hasInstances(geometry) ||
      hasHooks(draw)
    )
  )
}
