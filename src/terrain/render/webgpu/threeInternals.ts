// Every use that terrain makes of the private parts of WebGPURenderer.
import { DataTexture, Vector3, type Material, type Object3D, type Texture, type Vector4 } from 'three'
import { expression } from 'three/tsl'
import type { Node, NodeBuilder, Renderer } from 'three/webgpu'
import type { GridSize } from '../../ground/rectangle.ts'
import type { TextureArea } from '../TerrainBackend.ts'

/** What is used here of WebGPU's own interfaces. */
export interface Gpu {
  limits: { maxTextureDimension2D: number }
  adapterInfo?: { architecture: string; description: string }
  queue: { writeTexture(to: object, data: ArrayBufferView, layout: object, size: number[]): void }
}

interface ShaderModule {
  getCompilationInfo(): Promise<{ messages: { type: string; message: string }[] }>
}

interface RenderObject {
  object: Object3D
  material: Material
  pipeline: { fragmentProgram: object } | null
}

interface Internals {
  _currentRenderContext: { viewportValue: Vector4 }
  _objects: { _renderObjects: Set<RenderObject> }
  backend: {
    gl?: WebGL2RenderingContext | null
    device: Gpu
    get(resource: object): { texture?: object; shaderGPU?: WebGLShader; module?: { module: ShaderModule } }
    copyTextureToTexture(source: Texture, texture: Texture, region: null, to: Vector3): void
  }
}

const inside = (renderer: Renderer): Internals => renderer as unknown as Internals

/** Only for a renderer that has not fallen back to WebGL 2. */
export const gpuOf = (renderer: Renderer): Gpu => inside(renderer).backend.device

export const openViewportOf = (renderer: Renderer): GridSize =>
  inside(renderer)._currentRenderContext.viewportValue

export const isShadowMaterial = (material: Material | null): boolean =>
  material !== null && 'isShadowPassMaterial' in material

/** The fragment's place in its target, as the GPU counts it. */
export const fragCoordOf = (builder: NodeBuilder): Node<'vec2'> =>
  expression(
    (builder as NodeBuilder & { getFragCoord(): string }).getFragCoord(),
    'vec2',
  ) as Node as Node<'vec2'>

/** The public way uploads the values as a texture first, and on WebGL that needs an extension for floats. */
export function writeTexels(
  renderer: Renderer,
  texture: Texture,
  area: TextureArea,
  values: Float32Array | Uint32Array,
): void {
  const { backend } = inside(renderer)
  const { column, row, layer, width, height } = area
  if (backend.gl) {
    const source = new DataTexture(values, width, height)
    return backend.copyTextureToTexture(source, texture, null, new Vector3(column, row, layer))
  }
  const to = { texture: backend.get(texture).texture, origin: [column, row, layer] }
  backend.device.queue.writeTexture(to, values, { bytesPerRow: values.byteLength / height }, [width, height])
}

/** three only logs what a node throws while it is built, and then draws a blank material. */
export function onBuildError(node: Node, listener: (error: unknown) => void): void {
  const build = node.build.bind(node)
  node.build = (...args: Parameters<typeof build>) => {
    try {
      return build(...args)
    } catch (error) {
      listener(error)
      throw error
    }
  }
}

/** What the compiler has against the fragment shader that an object was last drawn with, or '' for nothing. */
export async function compileErrorsOf(
  renderer: Renderer,
  object: Object3D,
  material: Material,
): Promise<string> {
  const { _objects, backend } = inside(renderer)
  const drawn = [..._objects._renderObjects].findLast(
    (each) => each.object === object && each.material === material,
  )
  if (!drawn?.pipeline) return ''
  const { gl } = backend
  const { shaderGPU, module } = backend.get(drawn.pipeline.fragmentProgram)
  if (gl && shaderGPU) {
    const isRefused = gl.getShaderParameter(shaderGPU, gl.COMPILE_STATUS) === false && !gl.isContextLost()
    return isRefused ? (gl.getShaderInfoLog(shaderGPU) ?? '').replaceAll('\0', '').trim() : ''
  }
  // It rejects if the device is lost first.
  const info = await module?.module.getCompilationInfo().catch(() => undefined)
  return info?.messages.flatMap(({ type, message }) => (type === 'error' ? [message] : [])).join('\n') ?? ''
}
