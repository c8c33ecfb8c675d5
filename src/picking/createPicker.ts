import type { Camera, Material, Object3D, WebGLRenderer } from 'three'
import { prepareIndexes } from '../spatial/prepare.ts'
import { check, PickError } from '../units/PickError.ts'
import { toCanvas } from './canvas.ts'
import type { Context } from './Context.ts'
import { deepPick } from './deepPick.ts'
import type { Draw } from './draw.ts'
import { Backend } from './gpu/Backend.ts'
import { contextLost } from './gpu/readback.ts'
import type {
  CanvasPoint,
  CanvasRect,
  PickEngine,
  Picker,
  PickRequest,
  PickResult,
  PickStats,
  QueryOptions,
} from './Picker.ts'
import { pickRegion } from './region/pickRegion.ts'
import { checkRect, readPickRequest, readRegion } from './request.ts'
import { runLater, runNow, type Steps } from './steps.ts'
import { View, type Display } from './View.ts'
import { compileAll } from './warmUp.ts'

export interface PickerOptions {
  /** A WebGLRenderer. Any other, such as WebGPURenderer, picks on the CPU. */
  renderer: WebGLRenderer | Display
  scene: Object3D
  /** The camera, or a function that gives it at each pick. */
  camera: Camera | (() => Camera)
  /** Where on the canvas the camera draws, in CSS pixels, or a function that gives it. Default: all of it. */
  viewport?: CanvasRect | (() => CanvasRect | undefined)
}

/** Costs nothing until its first pick. */
export function createPicker(options: PickerOptions): Picker {
  const { scene, camera, viewport } = options ?? {}
  const renderer = options?.renderer as WebGLRenderer
  check('renderer', renderer, typeof renderer?.getPixelRatio === 'function', 'a three.js renderer')
  check('scene', scene, scene?.isObject3D, 'an Object3D')
  check(
    'camera',
    camera,
    typeof camera === 'function' || camera?.isCamera,
    'a camera, or a function that gives one',
  )
  const canvas = renderer.domElement
  const hasGpuPath = (renderer as { isWebGLRenderer?: boolean }).isWebGLRenderer === true
  const warned = new WeakSet<Material | WebGLRenderer>()
  let backend: Backend | undefined
  let losses = 0
  let disposed = false

  function release(): void {
    canvas.removeEventListener('webglcontextlost', onLoss)
    backend?.dispose()
    backend = undefined
  }

  // Freed while the context is lost: afterwards WebGL would refuse its objects as those of another context.
  function onLoss(): void {
    losses++
    release()
  }

  function gpu(): Backend {
    if (!backend) canvas.addEventListener('webglcontextlost', onLoss)
    return (backend ??= new Backend(renderer, scene))
  }

  function warnOnce(subject: Material | WebGLRenderer, message: string): void {
    if (!warned.has(subject)) console.warn(`pickable-scene: ${message}`)
    warned.add(subject)
  }

  function warnUnlinked(draws: Set<Draw>): void {
    for (const { material, object } of draws) {
      const name = material.name || object.name || material.type
      warnOnce(
        material,
        `The pick shader for "${name}" did not link, so it is picked on the CPU, which cannot see shaders or alpha. Leave it a texture unit and three varyings.`,
      )
    }
  }

  /** Takes the camera and the canvas as they stand, and gives a test of whether the answer is still wanted. */
  function begin(
    request: QueryOptions,
    at: CanvasPoint,
    wanted: PickEngine,
    blocking: boolean,
  ): [Context, () => void] {
    const start = performance.now()
    const { signal, timeLimit = Infinity } = request
    const engine = hasGpuPath ? wanted : 'cpu'
    const lossesAtStart = losses
    const checkWanted = (): void => {
      if (disposed) throw new PickError('disposed', 'The picker was disposed. Create another one.')
      if (signal?.aborted) throw new PickError('aborted', 'The pick was aborted.', { cause: signal.reason })
      if (engine === 'gpu' && (losses !== lossesAtStart || renderer.getContext().isContextLost()))
        throw contextLost()
    }
    checkWanted()
    if (engine !== wanted)
      warnOnce(
        renderer,
        'This renderer has no GPU picking, so picks use the CPU, which cannot see shaders or alpha.',
      )
    const eye = typeof camera === 'function' ? camera() : camera
    const area = typeof viewport === 'function' ? viewport() : viewport
    check('camera', eye, eye?.isCamera, 'a camera')
    if (area) checkRect('viewport', area)
    const context: Context = {
      renderer,
      scene,
      view: new View(renderer, eye, area, at),
      options: request,
      gpu: engine === 'gpu' ? gpu : undefined,
      blocking,
      stats: { engine, passes: 0, readbacks: 0, candidates: 0, ms: 0 },
      isOutOfTime: () => performance.now() - start >= timeLimit,
      warnUnlinked,
    }
    return [context, checkWanted]
  }

  function* measured<T>(start: number, { stats }: Context, steps: Steps<T>): Steps<T & { stats: PickStats }> {
    return { ...(yield* steps), stats: { ...stats, ms: performance.now() - start } }
  }

  function startPick<T>(given: PickRequest, blocking: boolean): [Steps<PickResult<T>>, () => void] {
    const start = performance.now()
    const request = readPickRequest(given)
    const [context, checkWanted] = begin(request, request, request.engine, blocking)
    return [measured(start, context, deepPick<T>(context, request)), checkWanted]
  }

  return {
    pick: async <T>(request: PickRequest) => runLater(...startPick<T>(request, false)),
    pickSync: <T>(request: PickRequest) => runNow(...startPick<T>(request, true)),
    async pickRegion(request) {
      const start = performance.now()
      const corners = readRegion(request)
      const [context, checkWanted] = begin(
        { ...request },
        { x: corners[0][0], y: corners[0][1] },
        'gpu',
        false,
      )
      return runLater(
        measured(start, context, pickRegion(context, corners, request.through ?? false)),
        checkWanted,
      )
    },
    toCanvas: ({ clientX, clientY }) => toCanvas(canvas, clientX, clientY),
    async prepare() {
      const [context, checkWanted] = begin({}, { x: 0, y: 0 }, hasGpuPath ? 'gpu' : 'cpu', false)
      await Promise.all([runLater(compileAll(context), checkWanted), prepareIndexes(scene)])
    },
    dispose() {
      disposed = true
      release()
    },
  }
}
