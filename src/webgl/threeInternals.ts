// Every use of WebGLRenderer's private parts. Check this file against three's source when the peer range moves.
import type { Camera, IUniform, Material, Object3D, RenderItem, Texture, Vector4, WebGLRenderer } from 'three'

interface Compiled {
  /** The uniform objects that the renderer uploads. */
  uniforms?: Record<string, IUniform>
  currentProgram?: {
    program?: WebGLProgram
    isReady(): boolean
    /** Set on first use, if the compiler had something to say. */
    diagnostics?: { runnable: boolean; programLog: string; fragmentShader: { log: string } }
  }
  /** The colour space of the target that it was last drawn to. */
  outputColorSpace?: string
}

/** What the renderer holds for a material. It is empty before that is first compiled, and after it is disposed. */
export function compiledState(renderer: WebGLRenderer, material: Material): Compiled {
  return renderer.properties.get(material) as Compiled
}

export function glTexture(renderer: WebGLRenderer, texture: Texture): WebGLTexture {
  return (renderer.properties.get(texture) as { __webglTexture: WebGLTexture }).__webglTexture
}

/** A material's listeners, for a copy that must not share them. */
export const OWN_LISTENERS = { _listeners: undefined }

export type SortFunction = ((a: RenderItem, b: RenderItem) => number) | null

/** The list that a render of `scene` fills and sorts. */
export interface RenderList {
  opaque: RenderItem[]
  transmissive: RenderItem[]
  transparent: RenderItem[]
  init(): void
  push(
    object: Object3D,
    geometry: object,
    material: Material,
    groupOrder: number,
    z: number,
    group: object | null,
    camera: Camera,
  ): void
  sort: (opaque: SortFunction, transparent: SortFunction, reversedDepth?: boolean) => void
  finish(): void
}

export function renderListOf(renderer: WebGLRenderer, scene: Object3D): RenderList {
  return (renderer.renderLists.get as unknown as (scene: Object3D, depth: number) => RenderList)(scene, 0)
}

/** A list keeps the objects of its last render until the next. */
export function emptyRenderList(list: RenderList): void {
  list.init()
  list.finish()
}

/**
 * Calls `listener` within each render, while its target is bound. The renderer has no event for that, and a scene's
 * hooks are the app's, but it asks its shadow map to draw in every render. Returns a function that stops it.
 */
export function onEachRender(
  renderer: WebGLRenderer,
  listener: (scene: Object3D, camera: Camera) => void,
): () => void {
  const { shadowMap } = renderer
  const original: typeof shadowMap.render = Reflect.get(shadowMap, 'render')
  let listens = true
  const listening: typeof original = (lights, scene, camera) => {
    if (listens) listener(scene, camera)
    original.call(shadowMap, lights, scene, camera)
  }
  shadowMap.render = listening
  return () => {
    listens = false
    if (shadowMap.render === listening) shadowMap.render = original
  }
}

/** Whether other code has used the context since three did. three keeps what it last set, and does not ask. */
export function isStateStale(renderer: WebGLRenderer): boolean {
  const gl = renderer.getContext()
  const program = gl.getParameter(gl.CURRENT_PROGRAM) as WebGLProgram | null
  // No program is what `resetState` leaves behind, and also what a context has that nobody has used yet.
  return program === null ? renderer.info.render.frame !== 0 : renderer.state.useProgram(program)
}

const ITSELF = { copy: (source: Vector4): Vector4 => source } as Vector4

/** Sets the viewport in device pixels until the next target is bound, as the renderer does for each eye. */
export function setCurrentViewport(renderer: WebGLRenderer, viewport: Vector4): void {
  renderer.state.viewport(renderer.getCurrentViewport(ITSELF).copy(viewport))
}
