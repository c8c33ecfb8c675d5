// What only a renderer's own frames and events show: where a scene was drawn, at what time, and whether it still can be.
import type { Camera, Object3D, RenderTarget, Scene } from 'three'
import type { WebGPURenderer } from 'three/webgpu'
import { glOf, hasStoppedDrawing } from '../../webgpu/threeInternals.ts'
import { canvasBufferOf, deviceOf } from './threeInternals.ts'
import { nodeClockOf, onEachRender, type NodeClock } from './threeInternals.ts'

/** Null stands for the canvas. It is held weakly, so that the app can free it. */
type SeenTarget = WeakRef<RenderTarget> | null

/** The scenes of our own passes, which are no frames. */
export const ownScenes = new WeakSet<Object3D>()

/** One for each renderer, shared by all its pickers. */
class RendererWatcher {
  users = 0
  /** Grows with each scene that the app draws. */
  renders = 0
  /** As the last frame saw it. three's own runs on while nothing is drawn. */
  clock: NodeClock | undefined
  private readonly renderer: WebGPURenderer
  private readonly targets = new WeakMap<
    Object3D,
    { last: SeenTarget; byCamera: WeakMap<Camera, SeenTarget> }
  >()
  private readonly stopListening: () => void
  private watchesDevice = false
  private wasLost = false

  constructor(renderer: WebGPURenderer) {
    this.renderer = renderer
    this.stopListening = onEachRender(renderer, (scene, camera, target) => this.note(scene, camera, target))
    renderer.domElement.addEventListener('webglcontextlost', this.onLoss)
  }

  /** For good: three does not take up a restored context. It is not told when the app destroys the device. */
  get isLost(): boolean {
    const { renderer } = this
    const device = this.watchesDevice ? undefined : deviceOf(renderer)
    if (device) {
      this.watchesDevice = true
      void device.lost.then(this.onLoss)
    }
    return this.wasLost || hasStoppedDrawing(renderer) || !!glOf(renderer)?.isContextLost()
  }

  /** The target that the scene's last frame was drawn to, or null for the canvas itself. */
  targetOf(scene: Object3D, camera: Camera): RenderTarget | null {
    const seen = this.targets.get(scene)
    if (!seen) return canvasBufferOf(this.renderer)
    return (seen.byCamera.has(camera) ? seen.byCamera.get(camera) : seen.last)?.deref() ?? null
  }

  stop(): void {
    this.stopListening()
    this.renderer.domElement.removeEventListener('webglcontextlost', this.onLoss)
  }

  private note(scene: Object3D, camera: Camera, target: RenderTarget | null): void {
    if (ownScenes.has(scene)) return
    const { frameId, time, deltaTime } = nodeClockOf(this.renderer)
    this.clock = { frameId, time, deltaTime }
    this.renders++
    const seen = this.targets.get(scene) ?? { last: null, byCamera: new WeakMap() }
    // A shadow, depth or normal pass is not the picture.
    if ((scene as Scene).overrideMaterial && this.targets.has(scene)) return
    if (seen.last?.deref() !== target) seen.last = target && new WeakRef(target)
    seen.byCamera.set(camera, seen.last)
    this.targets.set(scene, seen)
  }

  private readonly onLoss = (): void => void (this.wasLost = true)
}

const watchers = new WeakMap<WebGPURenderer, RendererWatcher>()

export type RendererWatch = Readonly<Pick<RendererWatcher, 'renders' | 'clock' | 'isLost' | 'targetOf'>>

/** Each call needs one of `stopWatching`. */
export function watchRenderer(renderer: WebGPURenderer): RendererWatch {
  const watcher = watchers.get(renderer) ?? new RendererWatcher(renderer)
  watchers.set(renderer, watcher)
  watcher.users++
  return watcher
}

export function stopWatching(renderer: WebGPURenderer): void {
  const watcher = watchers.get(renderer)
  if (!watcher || --watcher.users > 0) return
  watcher.stop()
  watchers.delete(renderer)
}
