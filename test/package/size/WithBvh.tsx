import { BufferGeometry, Mesh } from 'three'
import { acceleratedRaycast, computeBoundsTree } from 'three-mesh-bvh'

BufferGeometry.prototype.computeBoundsTree = computeBoundsTree
Mesh.prototype.raycast = acceleratedRaycast

export { default } from './Plain'
