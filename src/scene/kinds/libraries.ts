// Other libraries' classes, known by their fields so that none of them is imported.
import { BackSide, type Matrix4, type Mesh, type Object3D, type ShaderMaterial } from 'three'
import { hasInstances, isDrawn, type Drawn } from '../drawn.ts'
import { instancedGeometry } from './instanced.ts'
import { SINGLE_ITEM, type ObjectKind } from './ObjectKind.ts'

/** troika's text, which drei's `<Text>` is: one instance for each glyph. */
const troikaText: ObjectKind = { ...instancedGeometry, idField: undefined, isOneUnit: true, shape: 'raycast' }

/** drei's `<Splat>` sorts its instances, and keeps each one's index in the file. */
const dreiSplat: ObjectKind = { ...instancedGeometry, idAttribute: 'splatIndex' }

/**
 * Spark's renderer draws the splats of all its meshes in an order that only the GPU knows, so it is one unit. Its
 * hook would start to draw new splat data, which a pick does not let it, and then take that for done.
 */
const sparkRenderer: ObjectKind<Mesh & { lastFrame?: number }> = {
  ...instancedGeometry,
  idField: undefined,
  isOneUnit: true,
  shape: 'raycast',
  quietFields: ({ lastFrame }) => ({ autoUpdate: false, lastFrame }),
}

interface InstancedMesh2 extends Mesh {
  capacity: number
  /** Set on the meshes that draw its coarser levels of detail. */
  _parentLOD?: InstancedMesh2
  getMatrixAt(id: number, target: Matrix4): Matrix4
  getActiveAndVisibilityAt(id: number): boolean
}

/** @three.ez/instanced-mesh culls and sorts in its render hook, and keeps its matrices in a texture, by id. */
const instancedMesh2: ObjectKind<InstancedMesh2> = {
  ...SINGLE_ITEM,
  idField: 'instanceId',
  idAttribute: 'instanceIndex',
  itemsAreIds: true,
  standsFor: (mesh) => mesh._parentLOD,
  itemCount: (mesh) => (mesh._parentLOD ?? mesh).capacity,
  itemCapacity: (mesh) => (mesh._parentLOD ?? mesh).capacity,
  showsItem: (mesh, id) => mesh.getActiveAndVisibilityAt(id) === true,
  placementOf: (mesh, id, target) => (mesh._parentLOD ?? mesh).getMatrixAt(id, target),
}

/** drei's `<Outlines>` is a group within the mesh that it outlines, and holds a swollen copy of it. */
function outlinedBy(object: Drawn): Drawn | undefined {
  const { side, uniforms } = object.material as Partial<ShaderMaterial>
  const outlined = object.parent?.parent
  const isOutline = side === BackSide && uniforms?.screenspace && uniforms.thickness && uniforms.size
  return isOutline && outlined && isDrawn(outlined) ? outlined : undefined
}

/** The adapter for a library's object. `asThree` is the one that three's own flags call for. */
export function libraryKindOf(object: Drawn, asThree: ObjectKind): ObjectKind | undefined {
  const { geometry } = object
  if ('isInstancedMesh2' in object) return instancedMesh2
  if ('activeSplats' in object && 'orderingTexture' in object) return sparkRenderer
  if (hasInstances(geometry) && 'aTroikaGlyphBounds' in geometry.attributes) return troikaText
  if (hasInstances(geometry) && 'splatIndex' in geometry.attributes) return dreiSplat
  return object.material && outlinedBy(object) ? { ...asThree, standsFor: outlinedBy } : undefined
}

type ItemObjects = readonly { current: Object3D | null }[]

/** drei's `<Instances>` and `<Points>` have an object in the scene for each item, by number. */
export function itemObjectsOf(object: Object3D): ItemObjects | undefined {
  const instances = object.userData?.instances
  const isDrei = Array.isArray(instances) && instances[0]?.current?.instance?.current === object
  return isDrei ? instances : undefined
}
