import { BufferAttribute, BufferGeometry, Mesh, MeshBasicMaterial } from 'three'

/** A mesh that draws nothing, and comes last among its siblings. A highlight is painted from its render hook. */
export function createBrush(): Mesh<BufferGeometry, MeshBasicMaterial> {
  const material = new MeshBasicMaterial({ transparent: true, colorWrite: false, depthWrite: false })
  // WebGPURenderer warns of a geometry with no positions. Both renderers skip a draw whose count is below 0.
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(new Float32Array(3), 3))
  geometry.setDrawRange(0, -1)
  const brush = new Mesh(geometry, material)
  brush.frustumCulled = false
  brush.renderOrder = Number.MAX_SAFE_INTEGER
  brush.layers.enableAll()
  return brush
}
