import { createTerrain as createOnWebGL } from 'pickable-scene/core'
import { createTerrain } from 'pickable-scene/webgpu/core'
import { WebGLRenderer } from 'three'
import * as THREE from 'three/webgpu'
import { afterAll, onTestFinished } from 'vitest'
import { readFrame } from '../backends.ts'

export const [WIDTH, HEIGHT] = [96, 72]

export const ON_WEBGL = { name: 'WebGL', createRenderer: () => new WebGLRenderer({ alpha: true }) }

/** Gives a function that makes a scene on a back end's one renderer, which lasts as long as the test file. */
export function shareRenderers() {
  const renderers = new Map()
  afterAll(() => Promise.all(Array.from(renderers.values(), (renderer) => renderer.dispose())))
  return async (backend) => {
    if (!renderers.has(backend)) renderers.set(backend, await backend.createRenderer())
    const renderer = renderers.get(backend)
    renderer.setSize(WIDTH, HEIGHT)
    renderer.shadowMap.enabled = true
    const scene = new THREE.Scene()
    const camera = new THREE.PerspectiveCamera(50, WIDTH / HEIGHT, 0.5, 500)
    const add = async (options) => {
      const terrain = await (backend === ON_WEBGL ? createOnWebGL : createTerrain)(options)
      onTestFinished(() => terrain.dispose())
      scene.add(terrain)
      return terrain
    }
    /** three draws a shadow map once for each of its own frames. */
    const frame = async () => {
      await new Promise(requestAnimationFrame)
      return readFrame({ renderer, scene, camera })
    }
    return { renderer, scene, camera, add, frame, render: () => renderer.render(scene, camera) }
  }
}

/** The share of pixels in which some channel differs by more than 8 of 255. */
export function differingShare(a, b) {
  const pixels = new Set()
  for (let i = 0; i < a.length; i++) if (Math.abs(a[i] - b[i]) > 8) pixels.add(i >> 2)
  return pixels.size / (a.length / 4)
}
