// Whether stencil masks count depends on the target that a scene is drawn to, which only the frame itself shows.
import type { Camera, Object3D, Scene, WebGLRenderer } from 'three'
import { onEachRender } from '../../webgl/threeInternals.ts'

interface Targets {
  /** Null stands for the canvas. Only this one fact of a target is kept, so that the target can be freed. */
  last: boolean | null
  byCamera: WeakMap<Camera, boolean | null>
}

/** One for each renderer, shared by all its pickers. */
class FrameWatcher {
  users = 0
  private readonly renderer: WebGLRenderer
  private readonly scenes = new WeakMap<Object3D, Targets>()
  private stopListening = (): void => {}

  constructor(renderer: WebGLRenderer) {
    this.renderer = renderer
    this.listen()
    renderer.domElement.addEventListener('webglcontextrestored', this.listen)
  }

  /** Whether the render target of the scene's last frame had a stencil buffer: null for the canvas, undefined if no frame was seen. */
  stencilOfTarget(scene: Object3D, camera: Camera): boolean | null | undefined {
    const targets = this.scenes.get(scene)
    return targets?.byCamera.has(camera) ? targets.byCamera.get(camera) : targets?.last
  }

  stop(): void {
    this.stopListening()
    this.renderer.domElement.removeEventListener('webglcontextrestored', this.listen)
  }

  /** A restored context gives the renderer new parts. */
  private readonly listen = (): void => {
    this.stopListening()
    this.stopListening = onEachRender(this.renderer, (scene, camera) => {
      const targets = this.scenes.get(scene) ?? { last: null, byCamera: new WeakMap() }
      // A depth or normal pass is not the picture.
      if ((scene as Scene).overrideMaterial && targets.byCamera.has(camera)) return
      targets.last = this.renderer.getRenderTarget()?.stencilBuffer ?? null
      targets.byCamera.set(camera, targets.last)
      this.scenes.set(scene, targets)
    })
  }
}

const watchers = /* @__PURE__ */ new WeakMap<WebGLRenderer, FrameWatcher>()

export interface FrameWatch extends Pick<FrameWatcher, 'stencilOfTarget'> {
  dispose(): void
}

export function watchFrames(renderer: WebGLRenderer): FrameWatch {
  const watcher = watchers.get(renderer) ?? new FrameWatcher(renderer)
  watchers.set(renderer, watcher)
  watcher.users++
  return {
    stencilOfTarget: (scene, camera) => watcher.stencilOfTarget(scene, camera),
    dispose() {
      if (--watcher.users > 0) return
      watcher.stop()
      watchers.delete(renderer)
    },
  }
}
