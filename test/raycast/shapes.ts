import * as THREE from 'three'

/** From z = 10 down the z axis, a little off centre so that it meets no edge. */
export const down = (x = 0.1, y = 0.2) =>
  new THREE.Raycaster(new THREE.Vector3(x, y, 10), new THREE.Vector3(0, 0, -1))

export function quad(name, z = 0, geometry = new THREE.PlaneGeometry(2, 2)) {
  const mesh = Object.assign(new THREE.Mesh(geometry), { name })
  mesh.position.z = z
  mesh.updateMatrixWorld()
  return mesh
}

export function group(...children) {
  const result = new THREE.Group().add(...children)
  result.updateMatrixWorld(true)
  return result
}

/** Unit quads in a row along x, two units apart. */
export function row(count) {
  const mesh = new THREE.InstancedMesh(new THREE.PlaneGeometry(), undefined, count)
  for (let at = 0; at < count; at++) mesh.setMatrixAt(at, new THREE.Matrix4().makeTranslation(2 * at, 0, 0))
  return mesh
}

export const names = (hits) => hits.map((hit) => hit.object.name)
