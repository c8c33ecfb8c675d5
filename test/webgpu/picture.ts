// The picture oracle of `support/picture.ts`, for WebGPURenderer: three draws each unit alone, with its real material.
import { texture, vec4 } from 'three/tsl'
import * as THREE from 'three/webgpu'
import { withEachUnitAlone } from '../support/picture.ts'

function createTools(renderer) {
  const stencilBuffer = !renderer.reversedDepthBuffer
  const depthTexture = stencilBuffer
    ? Object.assign(new THREE.DepthTexture(1, 1, THREE.UnsignedInt248Type), {
        format: THREE.DepthStencilFormat,
      })
    : new THREE.DepthTexture(1, 1, THREE.FloatType)
  const drawn = new THREE.RenderTarget(1, 1, { depthTexture, stencilBuffer })
  const merged = new THREE.RenderTarget(1, 1, { type: THREE.FloatType, depthBuffer: false })
  const material = new THREE.NodeMaterial()
  material.fragmentNode = vec4(texture(drawn.texture).a, texture(depthTexture).x, 0, 1)
  return { drawn, merged, merge: new THREE.QuadMesh(material) }
}

/** All renderers draw their last step with one camera, which one with a reversed depth buffer leaves reversed. */
export function resetQuadCamera() {
  Object.assign(new THREE.QuadMesh().camera, { _reversedDepth: false }).updateProjectionMatrix()
}

const toolsByRenderer = new WeakMap()

/** For each unit, its label and the depth in front of the camera at each pixel: NaN where it is not drawn. */
export async function drawEachUnit({ renderer, scene, camera, render }) {
  const { width, height } = renderer.domElement
  if (!toolsByRenderer.has(renderer)) toolsByRenderer.set(renderer, createTools(renderer))
  const { drawn, merged, merge } = toolsByRenderer.get(renderer)
  resetQuadCamera()
  drawn.setSize(width, height)
  merged.setSize(width, height)
  render()

  const isOnGl = !renderer.backend.isWebGPUBackend
  const inverse = camera.projectionMatrix.clone().invert()
  const toDepth = (z) => {
    if (renderer.logarithmicDepthBuffer && camera.isPerspectiveCamera)
      return camera.near * (camera.far / camera.near) ** z
    return -new THREE.Vector3(0, 0, isOnGl && !camera.reversedDepth ? z * 2 - 1 : z).applyMatrix4(inverse).z
  }
  const toDepths = (pixels) =>
    new Float64Array(width * height).map((_, i) => {
      const at = isOnGl ? i : (height - 1 - Math.floor(i / width)) * width + (i % width)
      return pixels[at * 4] >= 0.01 ? toDepth(pixels[at * 4 + 1]) : NaN
    })

  const units = withEachUnitAlone({ scene, camera }, async (unit) => {
    renderer.setRenderTarget(drawn)
    renderer.render(scene, camera)
    renderer.setRenderTarget(merged)
    merge.render(renderer)
    const pixels = await renderer.readRenderTargetPixelsAsync(merged, 0, 0, width, height)
    return { ...unit, depths: toDepths(pixels) }
  })
  renderer.setRenderTarget(null)
  render()
  return Promise.all(units)
}
