import * as THREE from 'three'
import { Line2 } from 'three/addons/lines/Line2.js'
import { LineGeometry } from 'three/addons/lines/LineGeometry.js'
import { LineMaterial } from 'three/addons/lines/LineMaterial.js'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { basic, named, range } from '../support/rig.ts'

export const row = (i) => [1.5 * i - 1.5, 0.3 * i, -i / 2]

export function batch() {
  const mesh = named(new THREE.BatchedMesh(3, 100, 100, basic()), 'batch')
  const shapes = [new THREE.PlaneGeometry(2, 2), new THREE.CircleGeometry(1, 8)].map((g) =>
    mesh.addGeometry(g),
  )
  mesh.userData.members = range(3).map((i) => mesh.addInstance(shapes[i % 2]))
  for (const i of range(3)) mesh.setMatrixAt(i, new THREE.Matrix4().makeTranslation(...row(i)))
  return mesh
}

export function features() {
  const parts = range(3).map((i) => {
    const ids = new THREE.Float32BufferAttribute(Array(4).fill(70000 + i), 1)
    return new THREE.PlaneGeometry(2, 2).translate(...row(i)).setAttribute('featureId', ids)
  })
  return named(new THREE.Mesh(mergeGeometries(parts), basic()), 'merged')
}

export function skinned() {
  const geometry = new THREE.PlaneGeometry(2, 2)
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(Array(16).fill(0), 4))
  const weights = range(16).map((at) => (at % 4 === 0 ? 1 : 0))
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights, 4))
  const mesh = named(new THREE.SkinnedMesh(geometry, basic()), 'skinned')
  const bone = new THREE.Bone()
  mesh.add(bone).bind(new THREE.Skeleton([bone]))
  bone.position.x = 2
  return mesh
}

export function fatLine() {
  const geometry = new LineGeometry().setPositions([-3, -2, 0, 0, 2, 0, 3, -2, 0])
  return named(new Line2(geometry, new LineMaterial({ linewidth: 9 })), 'fat')
}
