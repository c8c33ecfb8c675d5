import type { InstancedBufferGeometry, Mesh } from 'three'
import { TerrainError } from '../TerrainError.ts'
import { Stamp } from './Stamp.ts'
import type { ShadingHost } from './TerrainBackend.ts'

/** What a mesh's hooks do for a renderer that its back end cannot draw with: draw no patch, and say so once. */
export function createRefusal(mesh: Mesh, host: ShadingHost, message: string): (renderer: object) => void {
  const refused = new Stamp()
  return (renderer) => {
    const geometry = mesh.geometry as InstancedBufferGeometry
    geometry.instanceCount = 0
    if (refused.renew(renderer)) host.failed(new TerrainError('invalid-option', message))
  }
}
