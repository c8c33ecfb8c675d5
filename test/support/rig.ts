import * as THREE from 'three'
import { onTestFinished } from 'vitest'
import { createPicker } from 'pickable-scene/core'
import { rendererForTest } from './contexts.ts'

/** Draws a frame and returns its bytes. */
export function readFrame({ renderer, scene, camera }) {
  renderer.render(scene, camera)
  const gl = renderer.getContext()
  const bytes = new Uint8Array(gl.drawingBufferWidth * gl.drawingBufferHeight * 4)
  gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, bytes)
  return bytes
}

export function cameraFor(width, height) {
  return new THREE.PerspectiveCamera(40, width / height, 0.5, 500).translateZ(10)
}

/** A renderer, a scene, a camera at z = 10 and a picker, all freed when the test ends. */
export function createRig({ width = 96, height = 72, pixelRatio = 1, camera = null, ...parameters } = {}) {
  const renderer = rendererForTest(parameters)
  renderer.setPixelRatio(pixelRatio)
  renderer.setSize(width, height)
  document.body.append(renderer.domElement)
  const scene = new THREE.Scene()
  camera ??= cameraFor(width, height)
  const picker = createPicker({ renderer, scene, camera })
  onTestFinished(() => picker.dispose())
  return rigOf({ renderer, scene, camera, picker }, width, height)
}

let shared

/**
 * As `createRig()`, but on a renderer and a picker that tests take turns with, so that each shader is compiled once.
 * Not for a test that counts programs, patches chunks, loses the context or sets anything on the renderer.
 */
export function sharedRig() {
  // The browser drops its oldest context when a page has too many.
  if (!shared || shared.renderer.getContext().isContextLost()) {
    shared = { renderer: new THREE.WebGLRenderer({ alpha: true, stencil: true }), scene: new THREE.Scene() }
    shared.renderer.setSize(96, 72)
    shared.picker = createPicker({ ...shared, camera: () => shared.camera })
  }
  const { renderer, scene } = shared
  shared.camera = cameraFor(96, 72)
  document.body.append(renderer.domElement)
  onTestFinished(() => {
    Object.assign(scene.clear(), { fog: null, environment: null, background: null, overrideMaterial: null })
    renderer.domElement.remove()
  })
  return rigOf(shared, 96, 72)
}

function rigOf({ renderer, scene, camera, picker }, width, height) {
  const render = () => renderer.render(scene, camera)
  const centre = { x: width / 2, y: height / 2 }
  return {
    renderer,
    scene,
    camera,
    picker,
    width,
    height,
    centre,
    render,
    add(...objects) {
      scene.add(...objects)
      render()
      return objects[0]
    },
    /** The labels of the hits at the centre, or at `options.x` and `options.y`. */
    labels: (options = {}) => picker.pickSync({ ...centre, ...options }).hits.map(label),
    frame: () => readFrame({ renderer, scene, camera }),
  }
}

export function label({ object, instanceId, batchId, index, featureId }) {
  const ids = [instanceId, batchId, index, featureId].filter((id) => id !== undefined)
  return [object.name || `#${object.id}`, ...ids].join(':')
}

export function named(object, name, x = 0, y = 0, z = 0) {
  object.name = name
  object.position.set(x, y, z)
  return object
}

export const basic = (parameters = {}) => new THREE.MeshBasicMaterial(parameters)

export const quad = (name, z = 0, material = basic(), size = 3) =>
  named(new THREE.Mesh(new THREE.PlaneGeometry(size, size), material), name, 0, 0, z)

export const box = (name, z = 0, material = basic(), size = 2) =>
  named(new THREE.Mesh(new THREE.BoxGeometry(size, size, size), material), name, 0, 0, z)

/** `place(i)` gives `[x, y, z]`. */
export function instances(name, count, place, material = basic(), geometry = new THREE.PlaneGeometry(2, 2)) {
  const mesh = named(new THREE.InstancedMesh(geometry, material, count), name)
  for (let i = 0; i < count; i++) mesh.setMatrixAt(i, new THREE.Matrix4().makeTranslation(...place(i)))
  return mesh
}

/** The point at depth `z` that the usual camera shows in the middle of the pixel at `centre`. Even a point of one pixel is hit there. */
export function onCentre(z) {
  const halfPixel = ((10 - z) * Math.tan(THREE.MathUtils.degToRad(20))) / 72
  return [halfPixel, -halfPixel, z]
}

export function cloud(name, positions, material) {
  const geometry = new THREE.BufferGeometry().setFromPoints(positions.map((at) => new THREE.Vector3(...at)))
  return named(new THREE.Points(geometry, material), name)
}

/** A ShaderMaterial whose vertex shader runs `move` on `p`, and whose fragment shader runs `shade`. */
export function shader(move = '', shade = '', { head = '', ...parameters } = {}) {
  return new THREE.ShaderMaterial({
    vertexShader: `${head}
      varying vec2 vUv;
      void main() {
        vUv = uv;
        vec4 p = vec4(position, 1.0);
        #ifdef USE_INSTANCING
        p = instanceMatrix * p;
        #endif
        ${move}
        gl_Position = projectionMatrix * modelViewMatrix * p;
      }`,
    fragmentShader: `varying vec2 vUv; void main() { gl_FragColor = vec4(1.0); ${shade} }`,
    ...parameters,
  })
}

/** Opaque white with a clear square in the middle and a clear corner. */
export function holedTexture() {
  const data = new Uint8Array(16 * 16 * 4).fill(255)
  for (let y = 0; y < 16; y++) {
    for (let x = 0; x < 16; x++) {
      if ((x > 4 && x < 11 && y > 4 && y < 11) || (x < 4 && y < 4))
        data.fill(0, (y * 16 + x) * 4, (y * 16 + x + 1) * 4)
    }
  }
  return Object.assign(new THREE.DataTexture(data, 16, 16), { needsUpdate: true })
}

export const range = (count) => Array.from({ length: count }, (_, i) => i)

/**
 * The result of each request. A rig's own `pick` checks who answered, so it gets them all. Otherwise one in eight goes
 * to `pick` and, where the renderer can block, the rest to `pickSync`, which spares a software renderer most of the waiting.
 */
export function pickEach(rig, requests) {
  if (rig.pick) return Promise.all(requests.map((request) => rig.pick(request)))
  const blocks = (place) => rig.renderer.isWebGLRenderer && place % 8 !== 0
  return Promise.all(
    requests.map(async (request, place) => rig.picker[blocks(place) ? 'pickSync' : 'pick'](request)),
  )
}

/** A test case with a reversed depth buffer, or none on the releases of three that are refused one. */
export const ifReversible = (testCase) => (Number(THREE.REVISION) >= 187 ? [testCase] : [])
