// WebGPURenderer on each of its two back ends, as the picker's contract suite wants them described.
import { createPicker } from 'pickable-scene/webgpu/core'
import { positionLocal, vec3 } from 'three/tsl'
import * as THREE from 'three/webgpu'
import { expect, onTestFinished } from 'vitest'
import { drawEachUnit, resetQuadCamera } from './picture.ts'

/** Draws a frame and returns its bytes, bottom row first. The canvas can be read only in the task that drew it. */
export function readFrame({ renderer, scene, camera, render = () => renderer.render(scene, camera) }) {
  resetQuadCamera()
  render()
  const { width, height } = renderer.domElement
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })
  context.setTransform(1, 0, 0, -1, 0, height)
  context.drawImage(renderer.domElement, 0, 0)
  return new Uint8Array(context.getImageData(0, 0, width, height).data.buffer)
}

function backendOf(name, forceWebGL) {
  const makeRenderer = (parameters) =>
    new THREE.WebGPURenderer({ alpha: true, stencil: true, forceWebGL, ...parameters })
  return {
    name,
    forceWebGL,
    engine: 'gpu',
    hasOnePixelPoints: true,
    createPicker,
    makeRenderer,
    async createRenderer(parameters) {
      const renderer = await makeRenderer(parameters).init()
      // three falls back in silence.
      expect(renderer.backend.isWebGPUBackend === true).toBe(!forceWebGL)
      return renderer
    },
    readFrame: async (rig) => readFrame(rig),
    drawEachUnit,
    custom: ({ shift = 0 } = {}) =>
      new THREE.MeshBasicNodeMaterial({ positionNode: positionLocal.add(vec3(shift, 0, 0)) }),
  }
}

export const ON_WEBGPU = backendOf('WebGPU', false)
export const ON_FALLBACK = backendOf('forceWebGL', true)
export const BACKENDS = [ON_WEBGPU, ON_FALLBACK]

/** A renderer and a picker of its own, for a test that breaks or counts them. */
export function ownRig(backend, renderer) {
  renderer.setSize(96, 72)
  document.body.append(renderer.domElement)
  const scene = new THREE.Scene()
  const camera = new THREE.PerspectiveCamera(40, 96 / 72, 0.5, 500).translateZ(10)
  const picker = backend.createPicker({ renderer, scene, camera })
  onTestFinished(async () => {
    picker.dispose()
    renderer.domElement.remove()
    await renderer.dispose()
  })
  const render = () => renderer.render(scene, camera)
  return { renderer, scene, camera, picker, render, width: 96, height: 72, centre: { x: 48, y: 36 } }
}
