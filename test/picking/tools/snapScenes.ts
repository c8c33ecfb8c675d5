import * as THREE from 'three'
import { seeded } from '../../support/random.ts'
import { range } from '../../support/rig.ts'
import { onScreen } from './cpuRig.ts'

function posedSkin(material) {
  const geometry = new THREE.BoxGeometry(0.8, 2.4, 0.8, 1, 4, 1)
  const shares = range(geometry.attributes.position.count).map((at) =>
    THREE.MathUtils.clamp(geometry.attributes.position.getY(at) + 0.5, 0, 1),
  )
  geometry.setAttribute(
    'skinIndex',
    new THREE.Uint16BufferAttribute(
      shares.flatMap(() => [0, 1, 0, 0]),
      4,
    ),
  )
  geometry.setAttribute(
    'skinWeight',
    new THREE.Float32BufferAttribute(
      shares.flatMap((share) => [1 - share, share, 0, 0]),
      4,
    ),
  )
  const bones = [new THREE.Bone(), new THREE.Bone()]
  const mesh = new THREE.SkinnedMesh(geometry, material).add(bones[0].add(bones[1]))
  mesh.bind(new THREE.Skeleton(bones))
  bones[1].rotation.z = 0.7
  return mesh
}

export function cameraFor(seed) {
  const camera =
    seed % 2
      ? new THREE.OrthographicCamera(-5, 5, 3.75, -3.75, -5, 50)
      : new THREE.PerspectiveCamera(40, 4 / 3, 0.5, 50)
  camera.position.set(2, 3, 10)
  camera.lookAt(0, 0, 0)
  return camera
}

/** Every kind of object, overlapping at random. Seeds 2, 3, 6, 7 and so on have a section plane. */
export function fillScene(rig, seed) {
  const random = seeded(seed)
  const spread = (size) =>
    new THREE.Vector3(random() - 0.5, random() - 0.5, random() - 0.5).multiplyScalar(size)
  const place = (object = new THREE.Object3D()) => {
    object.position.copy(spread(4.5))
    object.rotation.setFromVector3(spread(6))
    object.scale.copy(spread(0.8)).addScalar(1)
    object.updateMatrix()
    return object
  }
  const material = () =>
    new THREE.MeshBasicMaterial({ side: random() < 0.5 ? THREE.DoubleSide : THREE.FrontSide })
  const scattered = (count, size) =>
    new THREE.BufferGeometry().setFromPoints(range(count).map(() => spread(size)))

  const instances = new THREE.InstancedMesh(new THREE.BoxGeometry(), material(), 3)
  const batch = new THREE.BatchedMesh(3, 500, 500, material())
  const shapes = [new THREE.ConeGeometry(0.7, 1.2, 5), new THREE.BoxGeometry(1, 1, 1, 2)].map((shape) =>
    batch.addGeometry(shape),
  )
  for (const id of range(3)) {
    instances.setMatrixAt(id, place().matrix)
    batch.setMatrixAt(batch.addInstance(shapes[id % 2]), place().matrix)
  }
  if (seed & 2)
    rig.renderer.clippingPlanes = [new THREE.Plane(new THREE.Vector3(0.3, -0.4, -1).normalize(), 0.5)]
  rig.add(
    instances,
    batch,
    place(new THREE.Mesh(new THREE.BoxGeometry(3, 1.5, 1.5, 7, 5, 5).toNonIndexed(), material())),
    place(new THREE.Mesh(new THREE.CylinderGeometry(0.7, 0.7, 2, 16), material())),
    place(new THREE.Mesh(new THREE.SphereGeometry(0.8, 20, 12), material())),
    place(new THREE.Mesh(new THREE.PlaneGeometry(2, 2, 3, 3), material())),
    place(posedSkin(material())),
    new THREE.Line(scattered(4, 5)),
    new THREE.LineSegments(scattered(4, 5)),
    new THREE.Points(scattered(10, 5), new THREE.PointsMaterial({ size: 1, sizeAttenuation: false })),
  )
}

/** Places of the pointer near the reference's corners and edges, seen or covered. */
export function placesNear(rig, { edges, vertices }, seed, count) {
  const random = seeded(seed + 1000)
  const any = (list) => list[Math.floor(random() * list.length)]
  const onEdge = ({ a, b }) => a.clone().lerp(b, random())
  return range(count * 3)
    .map((at) =>
      onScreen(rig, at % 2 ? any(vertices) : onEdge(any(edges)), random() * 16 - 8, random() * 16 - 8),
    )
    .filter(({ x, y }) => x > 13 && y > 13 && x < rig.width - 13 && y < rig.height - 13)
    .slice(0, count)
}

/** A square whose lower half has two more corners on the line between the halves, which slivers join to the upper. */
export function stitchedSquare() {
  const corners = [
    [-2, 0],
    [2, 0],
    [2, 2],
    [-2, 2],
    [-2, -2],
    [2, -2],
    [0.5, 0],
    [1, 0],
  ]
  const geometry = new THREE.BufferGeometry().setFromPoints(
    corners.map(([x, y]) => new THREE.Vector3(x, y, 0)),
  )
  geometry.setIndex([0, 1, 2, 0, 2, 3, 0, 6, 1, 6, 7, 1, 4, 6, 0, 4, 5, 6, 5, 7, 6, 5, 1, 7])
  return new THREE.Mesh(geometry, new THREE.MeshBasicMaterial())
}
