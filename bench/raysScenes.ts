// The large scenes of the ray and picking benchmarks. Each fills about a cube of side 100 around the origin.
import { setPickOptions } from 'pickable-scene/core'
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  Points,
  PointsMaterial,
  Raycaster,
  SphereGeometry,
  TorusKnotGeometry,
  Vector3,
} from 'three'
import { seeded } from '../test/support/random.ts'

const SIDE = 100

function scatter(seed: number): () => Vector3 {
  const random = seeded(seed)
  return () => new Vector3(random(), random(), random()).subScalar(0.5).multiplyScalar(SIDE)
}

/** Whatever their number, about 14 such boxes lie along a ray through the middle. */
function boxFor(count: number): BoxGeometry {
  const size = SIDE * Math.sqrt(14 / count)
  return new BoxGeometry(size, size, size)
}

export function instancedBoxes(count: number): InstancedMesh {
  const mesh = new InstancedMesh(boxFor(count), new MeshBasicMaterial(), count)
  const place = scatter(1)
  const matrix = new Matrix4()
  for (let instance = 0; instance < count; instance++) mesh.setMatrixAt(instance, matrix.setPosition(place()))
  return mesh
}

function separateMeshes(count: number, nextGeometry: () => BufferGeometry): Group {
  const group = new Group()
  const material = new MeshBasicMaterial()
  const place = scatter(1)
  for (let made = 0; made < count; made++) {
    const mesh = new Mesh(nextGeometry(), material)
    mesh.position.copy(place())
    group.add(mesh)
  }
  group.updateMatrixWorld()
  return group
}

export function separateBoxes(count: number, shareGeometry = true): Group {
  const shared = boxFor(count)
  return separateMeshes(count, () => (shareGeometry ? shared : boxFor(count)))
}

export function rigidBoxes(count: number): Group {
  const model = separateBoxes(count)
  setPickOptions(model, { rigid: true })
  return model
}

/** three's default sphere, as wide as the boxes. */
export function separateSpheres(count: number): Group {
  const sphere = new SphereGeometry(boxFor(count).parameters.width / 2)
  return separateMeshes(count, () => sphere)
}

/** Two million triangles. */
export function denseKnot(): Mesh {
  return new Mesh(new TorusKnotGeometry(26, 11, 4000, 250), new MeshBasicMaterial())
}

export function pointCloud(count: number): Points {
  const position = new BufferAttribute(new Float32Array(count * 3), 3)
  const place = scatter(1)
  for (let point = 0; point < count; point++) place().toArray(position.array, point * 3)
  const material = new PointsMaterial({ size: 3, sizeAttenuation: false })
  return new Points(new BufferGeometry().setAttribute('position', position), material)
}

/** From all around, towards the middle half of the scene. */
export function raysInto(count: number): Raycaster[] {
  const place = scatter(2)
  return Array.from({ length: count }, () => {
    const origin = place().setLength(1.5 * SIDE)
    return new Raycaster(origin, place().multiplyScalar(0.5).sub(origin).normalize())
  })
}
