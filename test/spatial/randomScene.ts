import * as THREE from 'three'

const { Vector3, Matrix4 } = THREE

/** Seeded objects of every kind, under every kind of matrix, and seeded edits to them. */
export function sceneMaker(random) {
  const between = (low, high) => low + random() * (high - low)
  const whole = (count) => Math.floor(random() * count)
  const oneOf = (list) => list[whole(list.length)]
  const vector = (size) => new Vector3(between(-size, size), between(-size, size), between(-size, size))

  function matrix(spread, size = 1) {
    const turn = new THREE.Quaternion().setFromEuler(new THREE.Euler().setFromVector3(vector(3)))
    const scale = new Vector3(between(0.5, 2), between(0.5, 2), between(0.5, 2)).multiplyScalar(size)
    if (random() < 0.25) scale.x *= -1
    const result = new Matrix4().compose(vector(spread), turn, scale)
    return random() < 0.25 ? result.multiply(new Matrix4().makeShear(0.5, 0, 0, 0.3, 0, 0)) : result
  }

  function soup(triangles) {
    const corners = Array.from({ length: triangles }, () => vector(1.5)).flatMap((center) =>
      [0, 1, 2].map(() => vector(0.4).add(center)),
    )
    const geometry = new THREE.BufferGeometry().setFromPoints(corners)
    geometry.computeVertexNormals()
    return geometry
  }

  function repack(geometry) {
    const { position } = geometry.attributes
    const { count } = position
    const packed = oneOf([
      () => position,
      () =>
        new THREE.InterleavedBufferAttribute(
          new THREE.InterleavedBuffer(new Float32Array(count * 5), 5),
          3,
          2,
        ),
      () => new THREE.BufferAttribute(new Int16Array(count * 3), 3, true),
      () => new THREE.BufferAttribute(new Float32Array(count * 4), 4),
    ])()
    const scale = packed.normalized ? 0.45 : 1
    for (let at = 0; at < count; at++) {
      packed.setXYZ(at, position.getX(at) * scale, position.getY(at) * scale, position.getZ(at) * scale)
    }
    packed.needsUpdate = true
    return geometry.setAttribute('position', packed)
  }

  const plainGeometry = () =>
    oneOf([
      () => new THREE.TorusKnotGeometry(1, 0.3, 16 + whole(32), 8),
      () => new THREE.BoxGeometry(2, 1, 1.5),
      () => new THREE.SphereGeometry(1, 20, 12).translate(0.5, 0, 0),
      () => soup(10 + whole(400)),
    ])()

  function geometry() {
    const result = repack(plainGeometry())
    const elements = (result.index ?? result.attributes.position).count
    if (random() < 0.3) result.setDrawRange(whole(elements / 3), 3 * whole(elements / 6))
    return result
  }

  const material = () =>
    new THREE.MeshBasicMaterial({ side: oneOf([THREE.FrontSide, THREE.BackSide, THREE.DoubleSide]) })

  function withMorphs(shape) {
    const { position } = shape.attributes
    shape.morphTargetsRelative = random() < 0.5
    shape.morphAttributes.position = [0, 1].map(() => {
      const shift = vector(2)
      const moved = Array.from({ length: position.count }, (_, at) =>
        new Vector3().fromBufferAttribute(position, at).multiplyScalar(0.5).add(shift).toArray(),
      )
      return new THREE.Float32BufferAttribute(moved.flat(), 3)
    })
    return shape
  }

  const kinds = {
    mesh: () => new THREE.Mesh(geometry(), material()),
    groups() {
      const shape = plainGeometry()
      const triangles = (shape.index ?? shape.attributes.position).count / 3
      shape.clearGroups()
      for (let group = 0; group < 4; group++) {
        shape.addGroup(3 * whole(triangles / 2) + oneOf([0, 0, 1]), 3 * whole(triangles / 2), whole(2))
      }
      return new THREE.Mesh(shape, [material(), material()])
    },
    morphed() {
      const mesh = new THREE.Mesh(withMorphs(plainGeometry()), material())
      mesh.morphTargetInfluences = [between(-0.5, 1), random()]
      return mesh
    },
    skinned() {
      const shape = random() < 0.5 ? withMorphs(plainGeometry()) : plainGeometry()
      const shares = Array.from({ length: shape.attributes.position.count }, () => whole(5) / 4)
      const weights = shares.flatMap((share) => [share, 1 - share, 0, 0])
      const joints = shares.flatMap(() => [whole(2), 2, 0, 0])
      shape.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights, 4))
      shape.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(joints, 4))
      const mesh = new THREE.SkinnedMesh(shape, material())
      const bones = [0, 1, 2].map(() => new THREE.Bone())
      mesh.add(...bones).bind(new THREE.Skeleton(bones))
      for (const bone of bones) bone.position.copy(vector(1))
      return mesh
    },
    instanced() {
      const mesh = new THREE.InstancedMesh(geometry(), material(), oneOf([5, 150]))
      for (let at = 0; at < mesh.count; at++) mesh.setMatrixAt(at, matrix(3, 0.2))
      return mesh
    },
    batched() {
      const mesh = new THREE.BatchedMesh(200, 8000, 0, material())
      for (const triangles of [4, 30, 200]) mesh.addGeometry(soup(triangles).translate(whole(4), 0, 0))
      for (let at = 0; at < 120; at++) mesh.setMatrixAt(mesh.addInstance(whole(3)), matrix(3, 0.2))
      return mesh
    },
    points: () => new THREE.Points(geometry()),
    line: () => new (oneOf([THREE.Line, THREE.LineSegments, THREE.LineLoop]))(geometry()),
  }

  function place(object, spread) {
    object.matrixAutoUpdate = false
    object.matrix.copy(matrix(spread))
    return object
  }

  function scene() {
    const root = new THREE.Scene()
    const group = place(new THREE.Group(), 1)
    root.add(group)
    for (const make of Object.values(kinds)) oneOf([root, group]).add(place(make(), 3))
    root.updateMatrixWorld(true)
    return root
  }

  function editMembers(mesh) {
    const member = whole(120)
    try {
      mesh.validateInstanceId(member)
    } catch {
      return mesh.setMatrixAt(mesh.addInstance(whole(3)), matrix(3, 0.5))
    }
    oneOf([
      () => mesh.setMatrixAt(member, matrix(5, 0.5)),
      () => mesh.setGeometryIdAt(member, whole(3)),
      () => mesh.setVisibleAt(member, false),
      () => mesh.deleteInstance(member),
      () => mesh.setGeometryAt(2, soup(100 + whole(100)).translate(0, whole(4), 0)),
    ])()
  }

  function editGeometry(object) {
    const { attributes, index } = object.geometry
    const { position } = attributes
    oneOf([
      () => (object.geometry = geometry()),
      () => object.geometry.setDrawRange(whole(9), 3 * whole((index ?? position).count / 3 - 3)),
      () => repack(object.geometry),
      () => {
        for (let edit = 0; edit < 30; edit++) {
          position.setXYZ(whole(position.count), ...vector(position.normalized ? 1 : 2).toArray())
        }
        position.needsUpdate = true
      },
      () => {
        index?.array.reverse()
        if (index) index.needsUpdate = true
      },
    ])()
  }

  function editObject(object) {
    if (random() < 0.2) return place(object, 3)
    if (object.isBatchedMesh) return editMembers(object)
    if (object.isSkinnedMesh) oneOf(object.skeleton.bones).position.copy(vector(3))
    if (object.morphTargetInfluences) object.morphTargetInfluences[whole(2)] = between(-1, 1)
    if (object.isSkinnedMesh || object.morphTargetInfluences || Array.isArray(object.material)) return
    if (!object.isInstancedMesh || random() < 0.3) return editGeometry(object)
    if (random() < 0.3) return (object.count = whole(object.instanceMatrix.count + 1))
    for (let edit = oneOf([1, 100]); edit > 0; edit--) {
      object.setMatrixAt(whole(object.instanceMatrix.count), matrix(5, 0.3))
    }
    object.instanceMatrix.needsUpdate = true
  }

  function edit(root) {
    for (const object of drawables(root)) if (random() < 0.6) editObject(object)
    root.updateMatrixWorld(true)
  }

  return { scene, edit, matrix, vector, between, oneOf }
}

export function drawables(root) {
  const found = []
  root.traverse((object) => object.geometry && found.push(object))
  return found
}

/** three's bounds go stale, and are too small under shear and for morph weights beyond 0 to 1. */
export function widenBounds(root) {
  for (const object of drawables(root)) {
    // Older releases scale thresholds by `scale`, not by the world matrix. These objects make no other use of it.
    if (!object.matrixAutoUpdate) object.scale.setScalar(object.matrixWorld.getMaxScaleOnAxis())
    const endless = () => new THREE.Sphere(new Vector3(), 1e6)
    object.geometry.boundingSphere = endless()
    if (object.isInstancedMesh) {
      object.geometry.computeBoundingSphere()
      object.geometry.boundingSphere.radius *= 2
    }
    if ('boundingSphere' in object) object.boundingSphere = endless()
    if (object.isBatchedMesh) object.getBoundingSphereAt = (_, target) => target.copy(endless())
  }
}
