import * as THREE from 'three'
import { afterAll, expect, onTestFinished } from 'vitest'
import { basic, label } from '../../support/rig.ts'

export interface Backend {
  name: string
  /** What is asked for, and what must answer. */
  engine: 'gpu' | 'cpu'
  /** Set for a renderer that ignores the size of `Points`. */
  hasOnePixelPoints?: boolean
  createPicker(options): import('pickable-scene/core').Picker
  /** Ready to draw, with `alpha` and `stencil`. */
  createRenderer(parameters): Promise<THREE.WebGLRenderer>
  /** Draws a frame, and gives its bytes, bottom row first. */
  readFrame(rig): Promise<Uint8Array>
  /** As `drawEachUnit` in `support/picture.ts`, which is the default. */
  drawEachUnit?(rig): Promise<object[]>
  /** A material whose own vertex shader adds `shift` to x, and draws points `pointSize` wide. Missing where shaders are not seen. */
  custom?(options?: { shift?: number; pointSize?: number }): THREE.Material
}

/** Tests share a renderer and a picker, since compiling their shaders again would take most of the time. */
async function createStage(backend: Backend, parameters) {
  const renderer = await backend.createRenderer(parameters)
  const stage = { renderer, scene: new THREE.Scene(), camera: null }
  return Object.assign(stage, { picker: backend.createPicker({ ...stage, camera: () => stage.camera }) })
}

export function suiteFor(backend: Backend) {
  const { engine } = backend
  const stages = new Map()
  afterAll(() => {
    for (const { picker, renderer } of stages.values()) {
      picker.dispose()
      renderer.dispose()
      renderer.forceContextLoss?.()
    }
  })

  /** A GPU answers with a readback, unless culling left it nothing to draw. */
  function checkAnswerer(result) {
    const { stats } = result
    expect([stats.engine, stats.readbacks > 0 && engine === 'cpu']).toEqual([engine, false])
    if (result.hits?.length > 0) expect(stats.readbacks > 0).toBe(engine === 'gpu')
    return result
  }

  /** An empty scene, with a camera at z = 10. */
  async function open({ width = 96, height = 72, camera = null, ...parameters } = {}) {
    const key = JSON.stringify(parameters)
    if (!stages.has(key)) stages.set(key, await createStage(backend, parameters))
    const stage = stages.get(key)
    const { renderer, scene, picker } = stage
    stage.camera = camera ??= new THREE.PerspectiveCamera(40, width / height, 0.5, 500).translateZ(10)
    renderer.setPixelRatio(1)
    renderer.setSize(width, height)
    document.body.append(renderer.domElement)
    onTestFinished(() => {
      scene.clear()
      renderer.setTransparentSort(null)
      renderer.domElement.remove()
    })
    const centre = { x: width / 2, y: height / 2 }
    const rig = {
      ...stage,
      width,
      height,
      centre,
      render: () => renderer.render(scene, camera),
      add(...objects) {
        scene.add(...objects)
        rig.render()
        return objects[0]
      },
      pick: async (options = {}) => checkAnswerer(await picker.pick({ ...centre, engine, ...options })),
      region: async (options) => checkAnswerer(await picker.pickRegion({ engine, ...options })),
      labels: async (options = {}) => (await rig.pick(options)).hits.map(label),
      frame: () => backend.readFrame(rig),
      drawEachUnit: backend.drawEachUnit && (() => backend.drawEachUnit(rig)),
    }
    return rig
  }

  const materials = [['stock', basic], ...(backend.custom ? [['custom', () => backend.custom()]] : [])]
  return { open, backend, materials, onGpu: engine === 'gpu' }
}
