import { BufferGeometry, Mesh, MeshBasicMaterial } from 'three'

/** A mesh that draws nothing, and comes last among its siblings. A highlight is painted from its render hook. */
export function createBrush(): Mesh<BufferGeometry, MeshBasicMaterial> {
  const material = new MeshBasicMaterial({ transparent: true, colorWrite: false, depthWrite: false })
  const brush = new Mesh(new BufferGeometry(), material)
  brush.frustumCulled = false
  brush.renderOrder = Number.MAX_SAFE_INTEGER
  brush.layers.enableAll()
  return brush
}
