// Most marked objects just fill their triangles. One small material draws them all, however many materials they
// have, for far less script than a stand-in for each.
import { ShaderMaterial, type Material, type Mesh, type MeshStandardMaterial } from 'three'
import { hasInstances, isBatched, isLine } from '../../../scene/drawn.ts'
import { HIGHLIGHT_STATE } from '../../gpu/highlightState.ts'
import type { MarkedDraw } from '../../PickBackend.ts'
import { ALWAYS, blendOf, leastStrength } from '../../samples/drawRules.ts'
import type { PickUniforms } from '../pickUniforms.ts'
import { hasHooks } from '../renderHooks.ts'
import type { StockShaders } from '../stockShaders.ts'

const VERTEX = /* glsl */ `
#include <common>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
void main() {
  vec4 mvPosition = modelViewMatrix * vec4(position, 1.0);
  gl_Position = projectionMatrix * mvPosition;
  #include <logdepthbuf_vertex>
  #include <clipping_planes_vertex>
}`

const FRAGMENT = /* glsl */ `
uniform vec4 pickColor;
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
void main() {
  #include <clipping_planes_fragment>
  #include <logdepthbuf_fragment>
  gl_FragColor = pickColor;
}`

/** three chooses a material's shader by its `type`. */
const SOLID_TYPE = /^(Mesh(Basic|Lambert|Phong|Standard|Physical|Toon|Matcap|Normal)|LineBasic)Material$/

/** Whether it is a mesh or a line that is marked whole and drawn at its vertices, if its material is solid. */
export function mayBeSolid({ draw, isWhole }: MarkedDraw): boolean {
  const { object, geometry, material } = draw
  const isRigid = !('isSkinnedMesh' in object) && !geometry.morphAttributes.position
  const isSingle = !('isInstancedMesh' in object) && !isBatched(object) && !hasInstances(geometry)
  const isSimple = ((object as Mesh).isMesh || isLine(object)) && isRigid && isSingle
  return (
    isSimple && isWhole && !draw.faces && !draw.hitArea && !hasHooks(draw) && SOLID_TYPE.test(material.type)
  )
}

/** Whether the draw's material, as it is now, shows each fragment that is not clipped. */
export function isSolid({ draw }: MarkedDraw, shaders: StockShaders): boolean {
  const material = draw.material as MeshStandardMaterial
  if (material.alphaTest > 0 || material.alphaHash || material.stencilWrite) return false
  if (material.wireframe || material.displacementMap) return false
  const least = leastStrength(draw)
  if (least !== ALWAYS) {
    const hasOneAlpha = !material.map && !material.alphaMap && !material.vertexColors && !blendOf(material)
    if (!hasOneAlpha || material.opacity < least) return false
  }
  return shaders.isStock(material, 'vertexShader') && shaders.isStock(material, 'fragmentShader')
}

/** One for each program that three would make, so that none is switched between draws. */
export class SolidMaterials {
  private readonly materials = new Map<number, ShaderMaterial>()
  private readonly uniforms: Pick<PickUniforms, 'pickColor'>
  private lastPlanes: Material['clippingPlanes'] = null
  /** three reads clipping planes only when the material changes, so two take turns. */
  private twin = 0

  constructor({ pickColor }: PickUniforms) {
    this.uniforms = { pickColor }
  }

  /** One that covers the pixels that `source` does. Draw with it before the next call. */
  like(source: Material): ShaderMaterial {
    const { side, clippingPlanes, clipIntersection } = source
    let key: number = side
    if (clippingPlanes?.length) {
      if (clippingPlanes !== this.lastPlanes) this.twin = 1 - this.twin
      this.lastPlanes = clippingPlanes
      key += 4 * this.twin + 8 * Number(clipIntersection) + 16 * clippingPlanes.length
    }
    const material = this.materials.get(key) ?? this.create(key, source)
    material.clippingPlanes = clippingPlanes
    return material
  }

  dispose(): void {
    for (const material of this.materials.values()) material.dispose()
    this.materials.clear()
  }

  private create(key: number, { side, clipIntersection }: Material): ShaderMaterial {
    const shaders = { vertexShader: VERTEX, fragmentShader: FRAGMENT, uniforms: this.uniforms }
    const material = new ShaderMaterial({
      ...shaders,
      ...HIGHLIGHT_STATE,
      clipping: true,
      side,
      clipIntersection,
    })
    this.materials.set(key, material)
    return material
  }
}
