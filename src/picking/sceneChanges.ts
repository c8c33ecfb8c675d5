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
  type PointsMaterial,
  type ShaderMaterial,
  type Sprite,
  type SpriteMaterial,
  type Texture,
  type WebGLRenderer,
} from 'three'
import { batchMatrices, batchMembers, compiledState } from '../spatial/threeInternals.ts'
import { partOf } from '../units/part.ts'
import { ownPickOptions } from '../units/pickOptions.ts'
import { NumberRecord } from './NumberRecord.ts'
import type { CanvasRect } from './Picker.ts'
import { isStock } from './stock.ts'

/** Enough for an array of structs that hold matrices. */
const MAX_NESTING = 4
/** A buffer of more numbers than this costs more to compare than a pick does. */
const MAX_COMPARED = 2 ** 17

const isMask = ({ material }: Object3D & { material?: Partial<Material> }): boolean =>
  material?.stencilWrite === true

/**
 * Returns a function that tells whether a pick could answer otherwise than at its previous call. It compares
 * the numbers that drawing depends on, which is far cheaper than picking again. What a render target holds
 * cannot be compared, so where a shader reads one, every drawn frame counts as a change.
 */
export function trackSceneChanges(
  renderer: WebGLRenderer,
  scene: Object3D,
): (camera: Camera, viewport?: CanvasRect) => boolean {
  const record = new NumberRecord()
  let lastMaterial: Material | undefined
  let lastGeometry: BufferGeometry | undefined

  function noteUnseen(): void {
    // WebGPURenderer counts no frames here.
    record.add(renderer.info.render.frame ?? performance.now())
  }

  function noteAny(value: unknown, nesting = MAX_NESTING): void {
    if (typeof value === 'number' || typeof value === 'boolean') record.add(Number(value))
    if (typeof value !== 'object' || !value || nesting < 0) return
    const texture = value as Texture
    if (!texture.isTexture) for (const field of Object.values(value)) noteAny(field, nesting - 1)
    else if (texture.isRenderTargetTexture || 'isDepthTexture' in texture) noteUnseen()
    else record.addAll([texture.id, texture.version, ...texture.matrix.elements])
  }

  function noteAttribute(attribute?: BufferAttribute | InterleavedBufferAttribute | null): void {
    if (!attribute) return
    const { array, usage, version } = (attribute as InterleavedBufferAttribute).data ?? attribute
    // drei's <Instances> and <Points> bump the version on every frame, whether or not anything moved.
    if (usage === DynamicDrawUsage && array.length <= MAX_COMPARED) record.addAll(array)
    else record.add(version)
    record.add((attribute as BufferAttribute).id ?? attribute.count)
  }

  function noteGeometry(geometry: BufferGeometry): void {
    record.add(geometry.id)
    if (geometry === lastGeometry) return
    lastGeometry = geometry
    record.add(geometry.drawRange.start)
    record.add(geometry.drawRange.count)
    record.add((geometry as InstancedBufferGeometry).instanceCount ?? 1)
    noteAttribute(geometry.index)
    for (const name in geometry.attributes) noteAttribute(geometry.attributes[name])
  }

  /** What decides which pixels it covers. Not `version`: three bumps that on every frame for some. */
  function noteMaterial(material: Material): void {
    if (material === lastMaterial) return record.add(-1)
    lastMaterial = material
    const m = material as MeshStandardMaterial & PointsMaterial & SpriteMaterial
    record.add(m.id)
    record.add(+m.visible + 2 * +m.transparent + 4 * +m.depthTest + 8 * +m.clipIntersection + 16 * m.side)
    record.add(+m.colorWrite)
    record.add(m.wireframe ? -1 : m.opacity)
    record.add(m.alphaTest)
    record.add(m.size ?? m.rotation ?? 0)
    if (m.stencilWrite) noteAny([m.stencilRef, m.stencilFunc])
    if (m.clippingPlanes) noteAny(m.clippingPlanes)
    if (m.displacementMap) noteAny([m.displacementMap, m.displacementScale, m.displacementBias])
    if ((m.map ?? m.alphaMap) && (m.transparent || m.alphaTest || m.alphaHash)) noteAny([m.map, m.alphaMap])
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

  function noteGroups({ groups }: BufferGeometry, materials: Material[]): void {
    for (const { start, count, materialIndex = 0 } of groups) {
      record.add(start)
      record.add(count)
      if (materials[materialIndex]) noteMaterial(materials[materialIndex])
    }
  }

  function noteBatch(batch: BatchedMesh): void {
    record.add(batchMatrices(batch).version)
    for (const { active, visible, geometryIndex } of batchMembers(batch))
      record.add(active && visible ? geometryIndex : -1)
  }

  /** A disabled object, such as a marker that follows the cursor, changes no answer, bones and masks aside. */
  function noteTree(object: Object3D, parentDisabled: boolean, parentVisible: boolean): void {
    const disabled = ownPickOptions(object)?.disabled ?? parentDisabled
    const visible = parentVisible && object.visible
    if (!disabled || 'isBone' in object || isMask(object)) noteObject(object, visible)
    for (const child of object.children) noteTree(child, disabled, visible)
  }

  function noteObject(object: Object3D, visible: boolean): void {
    record.add(object.id)
    record.add(+visible + (ownPickOptions(object)?.hitArea ? 2 : 0))
    record.add(object.layers.mask)
    record.add(object.renderOrder)
    record.addAll(object.matrixWorld.elements)

    const mesh = object as Partial<InstancedMesh>
    if (mesh.geometry && mesh.material) {
      noteGeometry(mesh.geometry)
      record.add(mesh.count ?? 1)
      noteAttribute(mesh.instanceMatrix)
      if (mesh.morphTargetInfluences) record.addAll(mesh.morphTargetInfluences)
      if (mesh.morphTexture) noteAny(mesh.morphTexture)
      if ((object as BatchedMesh).isBatchedMesh) noteBatch(object as BatchedMesh)
      if ((object as Sprite).isSprite) noteAny((object as Sprite).center)
      // A part's shaders move nothing over time.
      if (partOf(object)) noteAny((mesh.material as Material).clippingPlanes)
      else if (Array.isArray(mesh.material)) noteGroups(mesh.geometry, mesh.material)
      else noteMaterial(mesh.material)
    }
  }

  return (camera, viewport) => {
    lastMaterial = lastGeometry = undefined
    record.addAll(camera.matrixWorld.elements)
    record.addAll(camera.projectionMatrix.elements)
    record.add(camera.layers.mask)
    record.add(renderer.domElement.width)
    record.add(renderer.domElement.height)
    noteAny(viewport)
    noteAny(renderer.clippingPlanes)
    noteAny(renderer.localClippingEnabled)
    noteTree(scene, false, true)
    return record.finish()
  }
}
