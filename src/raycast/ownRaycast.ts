import { Matrix4, Vector3, type Material, type Mesh, type Object3D, type Raycaster, type Sprite } from 'three'
import { isDrawn } from '../scene/drawn.ts'
import { kindOf } from '../scene/kinds/kindOf.ts'
import type { Crossing, RaySearch } from './RaySearch.ts'
import { toWorldNormal } from './triangles.ts'

const matrix = /* @__PURE__ */ new Matrix4()

/** Sprites and fat lines sized in pixels have no shape without a camera, and their `raycast` would throw. */
function needsCamera(object: Object3D): boolean {
  const { isSprite, isLineSegments2, material } = object as Partial<Sprite> & {
    isLineSegments2?: boolean
    material?: { worldUnits?: boolean }
  }
  return Boolean(isSprite || (isLineSegments2 && !material?.worldUnits))
}

/** Tells the object how little is still wanted, without touching the user's raycaster. */
function narrowed({ raycaster, goal, clipping, span: { far } }: RaySearch): Raycaster {
  if (goal === 'all') return raycaster
  // `firstHitOnly` is three-mesh-bvh's flag, which terrains honour too.
  return Object.assign(Object.create(Object.getPrototypeOf(raycaster)), raycaster, {
    far,
    firstHitOnly: !clipping,
  })
}

function materialOf({ object, face }: Crossing): Material | undefined {
  const { material } = object as Partial<Mesh>
  return Array.isArray(material) ? material[face?.materialIndex ?? 0] : material
}

function addWorldNormal(hit: Crossing, search: RaySearch): Crossing {
  const { object, instanceId, batchId } = hit
  if (hit.worldNormal) return hit
  const normal = hit.normal ?? hit.face?.normal
  if (normal) {
    if (isDrawn(object)) kindOf(object).placementOf(object, instanceId ?? batchId ?? 0, matrix)
    else matrix.identity()
    hit.worldNormal = toWorldNormal(
      normal,
      matrix.premultiply(object.matrixWorld).invert().elements,
      search,
      new Vector3(),
    )
  } else if ((object as Sprite).isSprite && search.raycaster.camera) {
    hit.worldNormal = new Vector3().setFromMatrixColumn(search.raycaster.camera.matrixWorld, 2).normalize()
  }
  return hit
}

/**
 * Asks the object itself. Hits are completed in place, so that whatever else they carry stays.
 * Returns false where the object, as three allows, answers for its children too.
 */
export function castOwn(
  search: RaySearch,
  object: Object3D,
  seesHidden: boolean,
  accepts: (other: Object3D) => boolean,
): boolean {
  // R3F lets `raycast={null}` turn an object off.
  if (!object.raycast || (!search.raycaster.camera && needsCamera(object))) return true
  const hits: Crossing[] = []
  const result: unknown = object.raycast(narrowed(search), hits)
  for (const hit of hits) {
    const material = materialOf(hit)
    if ((material?.visible === false && !seesHidden) || (hit.object !== object && !accepts(hit.object)))
      continue
    if (search.offer(hit.distance, hit.point, hit.object, material, () => addWorldNormal(hit, search))) break
  }
  return result !== false
}
