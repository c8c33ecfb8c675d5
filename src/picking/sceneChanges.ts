import {
  DynamicDrawUsage,
  ShaderLib,
  UniformsLib,
  type BatchedMesh,
  type BufferAttribute,
  type BufferGeometry,
  type Camera,
  type InstancedBufferGeometry,
  type InstancedMesh,
  type InterleavedBufferAttribute,
  type Material,
  type MeshStandardMaterial,
  type Object3D,
  type ShaderMaterial,
  type Texture,
  type WebGLRenderer,
} from 'three'
import { batchMatrices, batchMembers, compiledState } from '../spatial/threeInternals.ts'
import { partOf } from '../units/part.ts'
import { ownPickOptions } from '../units/pickOptions.ts'
import type { CanvasRect } from './Picker.ts'
import { isStock } from './stock.ts'

/** What decides which pixels a material covers. Not `version`: three bumps it on every frame for some. */
const COVERAGE = [
  'id',
  'visible',
  'side',
  'opacity',
  'transparent',
  'alphaTest',
  'depthTest',
  'wireframe',
  'size',
  'rotation',
  'displacementScale',
  'displacementBias',
  'displacementMap',
  'clippingPlanes',
  'clipIntersection',
  'stencilWrite',
  'stencilRef',
]

/** Enough for an array of structs that hold matrices. */
const MAX_NESTING = 4
/** A buffer of more numbers than this costs more to compare than a pick does. */
const MAX_COMPARED = 2 ** 17

/**
 * Returns a function that tells whether a pick could answer otherwise than at its previous call. It compares
 * the numbers that drawing depends on, which is far cheaper than picking again. What a render target holds
 * cannot be compared, so where a shader reads one, every drawn frame counts as a change.
 */
export function trackSceneChanges(
  renderer: WebGLRenderer,
  scene: Object3D,
): (camera: Camera, viewport?: CanvasRect) => boolean {
  const numbers: number[] = []
  let at = 0
  let changed = false
  let lastMaterial: Material | undefined

  function note(value: number): void {
    if (!Object.is(numbers[at], value)) {
      numbers[at] = value
      changed = true
    }
    at++
  }

  function noteList(values: ArrayLike<number>): void {
    for (let i = 0; i < values.length; i++) note(values[i])
  }

  function noteUnseen(): void {
    // WebGPURenderer counts no frames here.
    note(renderer.info.render.frame ?? performance.now())
  }

  function noteAny(value: unknown, nesting = MAX_NESTING): void {
    if (typeof value === 'number' || typeof value === 'boolean') note(Number(value))
    if (typeof value !== 'object' || !value || nesting < 0) return
    const texture = value as Texture
    if (!texture.isTexture) for (const field of Object.values(value)) noteAny(field, nesting - 1)
    else if (texture.isRenderTargetTexture || 'isDepthTexture' in texture) noteUnseen()
    else noteList([texture.id, texture.version, ...texture.matrix.elements])
  }

  function noteAttribute(attribute?: BufferAttribute | InterleavedBufferAttribute | null): void {
    if (!attribute) return
    const { array, usage, version } = 'data' in attribute ? attribute.data : attribute
    // drei's <Instances> and <Points> bump the version on every frame, whether or not anything moved.
    if (usage === DynamicDrawUsage && array.length <= MAX_COMPARED) noteList(array)
    else note(version)
    note('id' in attribute ? attribute.id : attribute.count)
  }

  function noteGeometry(geometry: BufferGeometry): void {
    note(geometry.id)
    note(geometry.drawRange.start)
    note(geometry.drawRange.count)
    noteAny((geometry as InstancedBufferGeometry).instanceCount)
    noteAttribute(geometry.index)
    for (const name in geometry.attributes) noteAttribute(geometry.attributes[name])
  }

  function noteMaterial(material: Material): void {
    if (material === lastMaterial) return
    lastMaterial = material
    for (const name of COVERAGE) noteAny(material[name as keyof Material])
    const { map, alphaMap } = material as Partial<MeshStandardMaterial>
    if (material.transparent || material.alphaTest || material.alphaHash) noteAny([map, alphaMap])
    if (!isStock(material)) noteUniforms(material)
  }

  /** Only the user's: three's own hold shadow and environment maps, which cover no pixel. */
  function noteUniforms(material: Material): void {
    const { uniforms: own, isShaderMaterial } = material as Partial<ShaderMaterial>
    const threes = isShaderMaterial ? UniformsLib.lights : ShaderLib.physical.uniforms
    // What an `onBeforeCompile` hook adds is known to a WebGLRenderer alone.
    const uniforms = isShaderMaterial
      ? own
      : renderer.properties && compiledState(renderer, material)?.uniforms
    for (const name in uniforms) if (!(name in threes)) noteAny(uniforms[name].value)
  }

  function noteBatch(batch: BatchedMesh): void {
    note(batchMatrices(batch).version)
    for (const { active, visible, geometryIndex } of batchMembers(batch))
      note(active && visible ? geometryIndex : -1)
  }

  function noteObject(object: Object3D): void {
    const options = ownPickOptions(object)
    note(object.id)
    note(+object.visible + (options?.disabled ? 2 : 0) + (options?.hitArea ? 4 : 0))
    note(object.layers.mask)
    note(object.renderOrder)
    noteList(object.matrixWorld.elements)

    const mesh = object as Partial<InstancedMesh>
    if (mesh.geometry && mesh.material) {
      noteGeometry(mesh.geometry)
      noteAny(mesh.count)
      noteAttribute(mesh.instanceMatrix)
      noteAny(mesh.morphTargetInfluences)
      noteAny(mesh.morphTexture)
      if ((object as BatchedMesh).isBatchedMesh) noteBatch(object as BatchedMesh)
      // A part's shaders move nothing over time.
      if (partOf(object)) noteAny((mesh.material as Material).clippingPlanes)
      else if (Array.isArray(mesh.material)) mesh.material.forEach(noteMaterial)
      else noteMaterial(mesh.material)
    }
    for (const child of object.children) noteObject(child)
  }

  return (camera, viewport) => {
    at = 0
    changed = false
    lastMaterial = undefined
    noteList(camera.matrixWorld.elements)
    noteList(camera.projectionMatrix.elements)
    note(camera.layers.mask)
    note(renderer.domElement.width)
    note(renderer.domElement.height)
    noteAny(viewport)
    noteAny(renderer.clippingPlanes)
    noteObject(scene)
    if (numbers.length === at) return changed
    numbers.length = at
    return true
  }
}
