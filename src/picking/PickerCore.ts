import type { Camera, Material, Object3D } from 'three'
import { runInSlices, runNow, type Steps } from '../tasks/steps.ts'
import { check, messageOf, nameOf, PickError } from '../units/PickError.ts'
import { NO_FACTS, type RendererFacts } from './candidates/RendererFacts.ts'
import { cpuEngine, LazyCpuBackend } from './LazyCpuBackend.ts'
import type { BackendFactory, GpuBackend, PickBackend, Undrawn } from './PickBackend.ts'
import type { CanvasPoint, PickEngine, PickerOptions, PickRenderer } from './Picker.ts'
import type { PointPicker } from './pointPicker.ts'
import { checkRect } from './request/readRequest.ts'
import { View } from './view/View.ts'

/** A symbol, so that a picker made by spreading another one has the same core. */
export const CORE = /* @__PURE__ */ Symbol('pickable-scene core')

/** Undefined for a picker that a user wrote, such as a fake. */
export function coreOf(picker: PointPicker): PickerCore | undefined {
  return (picker as { [CORE]?: PickerCore })[CORE]
}

function asPickError(error: unknown): PickError {
  if (error instanceof PickError) return error
  return new PickError('failed', `The pick failed: ${messageOf(error)}`, { cause: error })
}

/** Why an entry point has no back end for the renderer, and what to do about it. */
export function wrongRenderer(renderer: PickRenderer): string {
  if ('isWebGPURenderer' in renderer)
    return "This entry point is for WebGLRenderer. With WebGPURenderer, import from 'pickable-scene/webgpu' or 'pickable-scene/webgpu/core'"
  if ('isWebGLRenderer' in renderer)
    return "This entry point is for WebGPURenderer. With WebGLRenderer, import from 'pickable-scene' or 'pickable-scene/core'"
  return 'The GPU engine needs a WebGLRenderer or a WebGPURenderer. Use one of those'
}

/** What lies behind a `Picker`, and what tools that take one build on: its scene, its back ends and its life. */
export class PickerCore {
  readonly renderer: PickRenderer
  readonly scene: Object3D
  readonly gpu: GpuBackend | undefined
  readonly cpu: PickBackend
  private readonly options: PickerOptions
  private readonly warnings = new WeakMap<Material, Set<string>>()
  private disposed = false

  constructor(options: PickerOptions, createBackend: BackendFactory) {
    const { renderer, scene, camera } = (this.options = { ...options })
    check('renderer', renderer, typeof renderer?.getPixelRatio === 'function', 'a three.js renderer')
    check('scene', scene, scene?.isObject3D, 'an Object3D')
    const isCamera = typeof camera === 'function' || camera?.isCamera
    check('camera', camera, isCamera, 'a camera, or a function that gives one')
    this.renderer = renderer
    this.scene = scene
    this.gpu = createBackend(renderer, scene)
    this.cpu = new LazyCpuBackend(renderer)
  }

  /** Whether `pickSync` works on the default engine. */
  get canPickSync(): boolean {
    return this.gpu?.canBlock ?? true
  }

  /** Differs after each frame that the renderer draws. */
  get frameNumber(): number {
    const { info } = this.renderer
    return info?.render.frame ?? info?.frame ?? performance.now()
  }

  get camera(): Camera {
    const { camera } = this.options
    const current = typeof camera === 'function' ? camera() : camera
    check('camera', current, current?.isCamera, 'a camera')
    return current
  }

  /** The camera and the canvas as they stand. */
  viewAt(point: CanvasPoint): View {
    const { viewport } = this.options
    const area = typeof viewport === 'function' ? viewport() : viewport
    if (area) checkRect('viewport', area)
    return new View(this.renderer, this.camera, area, point)
  }

  factsFor(view: View): RendererFacts {
    return this.gpu?.observe(view) ?? NO_FACTS
  }

  /** Refuses the GPU engine where there is none. The CPU never answers unasked, since it cannot see shaders. */
  engineFor(wanted: PickEngine): PickEngine {
    if (wanted === 'cpu' || this.gpu) return wanted
    throw new PickError('invalid-option', `${wrongRenderer(this.renderer)}, or pass engine: 'cpu'.`)
  }

  /** Tells the user, once for each material and cause, what an engine could not draw. */
  warnUndrawn(undrawn: Undrawn, engine: PickEngine): void {
    const outcome =
      engine === 'gpu' ? 'is picked on the CPU, which cannot see shaders or alpha' : 'is not picked'
    for (const [{ namer, material }, cause] of undrawn) {
      const withMaterial = material.name ? `, with the material ${JSON.stringify(material.name)},` : ''
      this.warnOnce(material, cause, `${nameOf(namer.object)}${withMaterial} ${outcome}: ${cause}`)
    }
  }

  /** Runs steps that do not wait. Whatever goes wrong comes out as a `PickError`. */
  runNow<Result>(steps: Steps<Result>, engine: PickEngine, signal?: AbortSignal): Result {
    try {
      const checkWanted = this.watch(engine, signal)
      checkWanted()
      if (engine === 'gpu' && !this.canPickSync) {
        const message = "pickSync cannot wait for WebGPURenderer's GPU. Use pick, or pass engine: 'cpu'."
        throw new PickError('invalid-option', message)
      }
      const result = runNow(steps)
      // A context that was lost on the way reads as a miss.
      checkWanted()
      return result
    } catch (error) {
      throw asPickError(error)
    }
  }

  /** Runs steps up to their first wait at once, and the rest for as long as the answer is wanted. */
  async run<Result>(steps: Steps<Result>, engine: PickEngine, signal?: AbortSignal): Promise<Result> {
    try {
      return await runInSlices(this.whenStarted(steps, engine), this.watch(engine, signal))
    } catch (error) {
      throw asPickError(error)
    }
  }

  dispose(): void {
    if (!this.disposed) this.gpu?.dispose()
    this.disposed = true
  }

  private *whenStarted<Result>(steps: Steps<Result>, engine: PickEngine): Steps<Result> {
    if (engine === 'gpu' && this.gpu?.start) yield* this.gpu.start(() => this.camera)
    if (engine === 'cpu') yield* cpuEngine.whenLoaded()
    return yield* steps
  }

  /** Returns a check that throws once an answer is no longer wanted, or can no longer be had. */
  private watch(engine: PickEngine, signal: AbortSignal | undefined): () => void {
    const checkDevice = engine === 'gpu' ? this.gpu?.watchDevice() : undefined
    return () => {
      if (this.disposed) throw new PickError('disposed', 'The picker was disposed. Create another one.')
      if (signal?.aborted) throw new PickError('aborted', 'The pick was aborted.', { cause: signal.reason })
      checkDevice?.()
    }
  }

  private warnOnce(subject: Material, cause: string, message: string): void {
    const given = this.warnings.get(subject) ?? new Set()
    if (!given.has(cause)) console.warn(`pickable-scene: ${message}`)
    this.warnings.set(subject, given.add(cause))
  }
}
