import { ShaderChunk } from 'three'

let patched

/** Importing the library patches three's chunks for good, and test files share a page. `restore` takes that back. */
export async function withInstancedMesh2() {
  const before = { ...ShaderChunk }
  const { InstancedMesh2 } = await import('@three.ez/instanced-mesh')
  Object.assign(ShaderChunk, (patched ??= { ...ShaderChunk }))
  return { InstancedMesh2, restore: () => void Object.assign(ShaderChunk, before) }
}
