import { Box3 } from 'three'
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js'
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js'
import { GLTFLoader, type GLTF, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js'

export const isModel = (file: File): boolean => /\.(glb|gltf)$/i.test(file.name)

/** The file that a model's `uri` means: by its path, or else by its name, as a chooser drops the folders. */
function findFile(uri: string, files: File[]): File | undefined {
  const path = `/${decodeURIComponent(uri).replaceAll('\\', '/')}`
  const endingIn = (end: string): File | undefined =>
    files.findLast((file) => `/${file.name}`.toLowerCase().endsWith(end.toLowerCase()))
  return endingIn(path) ?? endingIn(path.slice(path.lastIndexOf('/')))
}

/** Points the model's buffers and images at `files`, so that nothing is asked of a server. Returns their URLs. */
function linkSideFiles({ json }: GLTFParser, files: File[]): string[] {
  const parts: { uri?: string }[] = [...(json.buffers ?? []), ...(json.images ?? [])]
  const linked = parts.filter((part): part is { uri: string } => part.uri?.startsWith('data:') === false)
  const missing = linked.filter(({ uri }) => !findFile(uri, files)).map(({ uri }) => uri)
  if (missing.length > 0)
    throw new Error(`It also needs ${missing.join(', ')}. Add them, or drop its folder.`)
  return linked.map((part) => (part.uri = URL.createObjectURL(findFile(part.uri, files)!)))
}

/** Reads a .glb, or a .gltf with its side files, plain or compressed with Draco or meshopt. */
export async function readModel(model: File, sideFiles: File[]): Promise<GLTF> {
  const draco = new DRACOLoader()
  const loader = new GLTFLoader().setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder)
  let urls: string[] = []
  loader.register((parser) => {
    urls = linkSideFiles(parser, sideFiles)
    return { name: 'side files' }
  })
  try {
    const gltf = await loader.parseAsync(await model.arrayBuffer(), '')
    if (!gltf.scene) throw new Error('It holds no scene.')
    if (new Box3().setFromObject(gltf.scene).isEmpty()) throw new Error('Its scene has nothing to draw.')
    return gltf
  } catch (error) {
    // The engine's own errors quote the file's bytes, or say nothing of use.
    const isFromEngine = [SyntaxError, RangeError, TypeError].some((type) => error instanceof type)
    throw isFromEngine ? new Error('It is no glTF model, or it is damaged or cut short.') : error
  } finally {
    draco.dispose()
    for (const url of urls) URL.revokeObjectURL(url)
  }
}
