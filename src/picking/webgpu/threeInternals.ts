// The private parts of WebGPURenderer that picks and highlights use. Its node builder's are in tsl/patchBuilder.ts,
// and some more are in src/webgpu/threeInternals.ts.
// test/webgpu/internals.test.ts names any that a release of three moves.
import type { BatchedMesh, BufferAttribute, BufferGeometry, Camera, DataTexture } from 'three'
import type {
  GeometryGroup,
  InterleavedBuffer,
  Material,
  Object3D,
  RenderTarget,
  Scene,
  Texture,
  Vector4,
} from 'three'
import type { ClippingGroup, LightsNode, NodeBuilder, WebGPURenderer } from 'three/webgpu'
import type { Drawn } from '../../scene/drawn.ts'
import { withFields } from '../../scene/withFields.ts'
import { memberRange } from '../../spatial/threeInternals.ts'
import type { Attribute } from '../../spatial/Vertices.ts'
import { glOf } from '../../webgpu/threeInternals.ts'

export type VertexBuffer = BufferAttribute | InterleavedBuffer

/** What the renderer keeps for one object drawn with one material in one kind of pass. */
export interface RenderObject {
  object: Object3D
  material: Material
  pipeline: object | null
  drawRange: BufferGeometry['drawRange']
  group: GeometryGroup | null
  /** All that its shader reads by vertex or by instance, also through nodes, and their buffers. */
  attributes: Attribute[] | null
  vertexBuffers: VertexBuffer[] | null
  getAttributes(): Attribute[]
}

interface ClippingContext {
  getGroupContext(group: ClippingGroup): ClippingContext
}

/** The time that nodes read, and the number by which those that update once a frame know that they have. */
export interface NodeClock {
  frameId: number
  time: number
  deltaTime: number
}

/** A pass that the renderer draws. */
interface RenderContext {
  clippingContext: ClippingContext
  width: number
  height: number
  viewportValue: Vector4
  depth: boolean
  textures: Texture[] | null
  mrt: object | null
}

interface RenderList {
  renderItems: object[]
  opaque: object[]
  transparent: object[]
  begin(): void
  push(...item: [Object3D, BufferGeometry, Material, number, number, GeometryGroup | null, null]): void
  sort(opaque: unknown, transparent: unknown): void
  clear(): void
}

interface Updater {
  updateForRender(renderObject: RenderObject): void
}

interface Internals {
  _opaqueSort: unknown
  _transparentSort: unknown
  _currentRenderContext: RenderContext
  _frameBufferTargets: Map<object, RenderTarget>
  _renderLists: { get(scene: Scene, camera: Camera, lighting: object): RenderList } | null
  _objects: { _renderObjects: Set<RenderObject>; get(...key: unknown[]): RenderObject }
  _nodes: Updater & { nodeFrame: NodeClock; updateBefore(renderObject: RenderObject): void }
  _geometries: Updater
  _bindings: Updater
  _pipelines: {
    getForRender(renderObject: RenderObject, compiling: Promise<void>[] | null): object
    isReady(renderObject: RenderObject): boolean
  }
  info: {
    beginRender(scene: Object3D, camera: Camera, target: RenderTarget | null, ...rest: unknown[]): void
  }
  debug: { onNodeBuilderCreated: BuilderListener | null }
  backend: {
    gl?: WebGL2RenderingContext | null
    device?: GPUDevice | null
    utils: { _clientWaitAsync?: () => Promise<void> }
    get(resource: object): { texture?: GPUTexture; error?: boolean; programGPU?: WebGLProgram }
    draw(renderObject: RenderObject, info: object): void
  }
}

const inside = (renderer: WebGPURenderer): Internals => renderer as unknown as Internals

export const deviceOf = (renderer: WebGPURenderer): GPUDevice | undefined =>
  inside(renderer).backend.device ?? undefined

export const nodeClockOf = (renderer: WebGPURenderer): NodeClock => inside(renderer)._nodes.nodeFrame

/** Where a scene that is drawn to the canvas goes first, to be tone mapped and encoded. */
export function canvasBufferOf(renderer: WebGPURenderer): RenderTarget | null {
  return inside(renderer)._frameBufferTargets.get(renderer.getCanvasTarget()) ?? null
}

/** The renderer listens for the disposal of each object that it has drawn. */
export function hasBeenDrawn(object: Object3D): boolean {
  return !!(object as { _listeners?: { dispose?: unknown[] } })._listeners?.dispose?.length
}

/** Calls `listener` as each scene starts to be drawn. Returns a function that stops that. */
export function onEachRender(
  renderer: WebGPURenderer,
  listener: (scene: Object3D, camera: Camera, target: RenderTarget | null) => void,
): () => void {
  const { info } = inside(renderer)
  const beginRender = Reflect.get(info, 'beginRender')
  info.beginRender = (scene, camera, target, ...rest) => {
    listener(scene, camera, target)
    beginRender.call(info, scene, camera, target, ...rest)
  }
  return () => void (info.beginRender = beginRender)
}

export type BuilderListener = (builder: NodeBuilder, renderObject: RenderObject) => void

/** Hands `listener` each node builder that `work` makes the renderer create, before it builds. */
export function withBuilders<T>(renderer: WebGPURenderer, listener: BuilderListener, work: () => T): T {
  return withFields(inside(renderer).debug, { onNodeBuilderCreated: listener }, work)
}

/** What the renderer's lists go by. */
interface ListEntry {
  object: Drawn
  material: Material
  group: GeometryGroup | null
  groupOrder: number
  z: number
}

/** In the order of the renderer's own lists, with any sort functions that the app has set. */
export function sortAsRenderer<Entry extends ListEntry>(
  renderer: WebGPURenderer,
  listKey: [Scene, Camera],
  entries: Entry[],
): Entry[] {
  const { _renderLists, _opaqueSort, _transparentSort } = inside(renderer)
  const list = _renderLists?.get(...listKey, renderer.lighting)
  if (!list) return entries
  list.begin()
  try {
    for (const { object, material, groupOrder, z, group } of entries)
      list.push(object, object.geometry, material, groupOrder, z, group, null)
    const entryOf = new Map(entries.map((entry, at) => [list.renderItems[at], entry]))
    list.sort(_opaqueSort, _transparentSort)
    return [...list.opaque, ...list.transparent].flatMap((item) => entryOf.get(item) ?? [])
  } finally {
    list.clear()
  }
}

/** What tells one render object from another, beside the kind of target. */
interface RenderKey {
  object: Drawn
  material: Material
  scene: Scene
  camera: Camera
  /** Its disposal frees every render object that was made with it. */
  lights: LightsNode
  /** From the outermost in. */
  clippingGroups: ClippingGroup[]
  passId: string
}

export interface OpenPass {
  width: number
  height: number
  /** From the top left. */
  viewport: Vector4
  hasDepth: boolean
  /** How many textures it draws to. */
  outputs: number
}

export function openPassOf(renderer: WebGPURenderer): OpenPass {
  const { width, height, viewportValue, depth, textures } = inside(renderer)._currentRenderContext
  return { width, height, viewport: viewportValue.clone(), hasDepth: depth, outputs: textures?.length ?? 1 }
}

/** Has all textures of the open pass blended as the material says. By default three blends only the colour. */
export function withCommonBlending(renderer: WebGPURenderer, work: () => void): void {
  withFields(inside(renderer)._currentRenderContext, { mrt: null }, work)
}

/** The field that turns `alphaToCoverage` off. On lines and points, the public one would have the shaders rebuilt. */
export function withoutCoverage(material: Material): object {
  return '_useAlphaToCoverage' in material ? { _useAlphaToCoverage: false } : { alphaToCoverage: false }
}

const ownRenderObjects = new WeakSet<RenderObject>()

/** For the pass that the renderer has open. Its shaders are built when they are first needed. */
export function renderObjectFor(renderer: WebGPURenderer, key: RenderKey): RenderObject {
  const { _objects, _currentRenderContext: context } = inside(renderer)
  const { object, material, scene, camera, lights, passId } = key
  const clipping = key.clippingGroups.reduce(
    (outer, group) => outer.getGroupContext(group),
    context.clippingContext,
  )
  const renderObject = _objects.get(object, material, scene, camera, lights, context, clipping, passId)
  ownRenderObjects.add(renderObject)
  return renderObject
}

/** Pipelines are shared by all who have the same shader text, so another picker may have started one. */
const compilations = new WeakMap<object, Promise<void>>()
const linkLogs = new WeakMap<object, string | null>()

/** Why a pipeline that has been compiled cannot be drawn with. */
function faultOf(renderer: WebGPURenderer, pipeline: object): string | undefined {
  const gl = glOf(renderer)
  const { error, programGPU } = inside(renderer).backend.get(pipeline)
  if (!gl || !programGPU) return error ? 'WebGPU refused its pipeline' : undefined
  if (!linkLogs.has(pipeline)) {
    const isLinked = gl.getProgramParameter(programGPU, gl.LINK_STATUS) as boolean
    linkLogs.set(pipeline, isLinked ? null : (gl.getProgramInfoLog(programGPU) ?? ''))
  }
  return linkLogs.get(pipeline) ?? undefined
}

/** It can be drawn if it has neither. */
export interface Readiness {
  compiling?: Promise<void>
  fault?: string
}

/**
 * Uploads all that it reads, and compiles it. A pipeline that is compiled `inBackground` is known to be valid before
 * it is used; an invalid one would make WebGPU drop the whole pass.
 */
export function getReady(
  renderer: WebGPURenderer,
  renderObject: RenderObject,
  inBackground: boolean,
): Readiness {
  const { _nodes, _geometries, _bindings, _pipelines } = inside(renderer)
  _nodes.updateBefore(renderObject)
  _geometries.updateForRender(renderObject)
  _nodes.updateForRender(renderObject)
  _bindings.updateForRender(renderObject)
  const started: Promise<void>[] = []
  const pipeline = _pipelines.getForRender(renderObject, inBackground ? started : null)
  for (const compiled of started) {
    compilations.set(
      pipeline,
      compiled.then(() => void compilations.delete(pipeline)),
    )
  }
  const compiling = compilations.get(pipeline)
  return compiling ? { compiling } : { fault: faultOf(renderer, pipeline) }
}

export function drawReady(renderer: WebGPURenderer, renderObject: RenderObject): void {
  inside(renderer).backend.draw(renderObject, renderer.info)
}

/** Whether the renderer has failed to compile the material for the picture too. */
export function failsInPicture(renderer: WebGPURenderer, object: Object3D, material: Material): boolean {
  const { _objects, _pipelines, backend } = inside(renderer)
  for (const each of _objects._renderObjects) {
    if (each.object !== object || each.material !== material || ownRenderObjects.has(each)) continue
    const isCompiled = each.pipeline && (_pipelines.isReady(each) || backend.get(each.pipeline).error)
    if (each.pipeline && isCompiled && faultOf(renderer, each.pipeline) !== undefined) return true
  }
  return false
}

/** Of a texture that the renderer has drawn to, on WebGPU. */
export const gpuTextureOf = (renderer: WebGPURenderer, texture: Texture): GPUTexture =>
  inside(renderer).backend.get(texture).texture as GPUTexture

/** Has a readback that `start` begins on WebGL wait for `finished`, in place of three's own wait. */
export function withFence<T>(renderer: WebGPURenderer, finished: () => Promise<void>, start: () => T): T {
  return withFields(inside(renderer).backend.utils, { _clientWaitAsync: finished }, start)
}

/** The fields that make a BatchedMesh draw just these members, in order. `ids` lists them for the shader. */
export function memberDraws(
  mesh: BatchedMesh,
  members: Uint32Array,
  ids: DataTexture,
  wireframe: boolean,
): object {
  const spread = wireframe ? 2 : 1
  return {
    // With these, three keeps the list that it has.
    perObjectFrustumCulled: false,
    sortObjects: false,
    _visibilityChanged: false,
    _indirectTexture: ids,
    _mergedDrawStarts: Int32Array.from(members, (id) => memberRange(mesh, id).start * spread),
    _mergedDrawCounts: Int32Array.from(members, (id) => memberRange(mesh, id).count * spread),
    _mergedDrawInstanceCounts: new Int32Array(members.length).fill(1),
    _mergedDrawCount: members.length,
    _multiDrawBytesPerElement: 1,
  }
}
