import {
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  Mesh,
  NoBlending,
  PerspectiveCamera,
  Scene,
  Vector4,
} from 'three'
import type { Camera, RenderTarget } from 'three'
import { outputStruct, positionGeometry, uint, uniform, uvec4, vec4 } from 'three/tsl'
import { NodeMaterial, type Node, type WebGPURenderer } from 'three/webgpu'
import { withFields } from '../../scene/withFields.ts'
import { glOf } from '../../webgpu/threeInternals.ts'
import { targetCoordinate } from './tsl/fragment.ts'
import { toBytes } from './tsl/ids.ts'
import { ownScenes } from './watchRenderer.ts'

/** The renderer's settings for one of our passes. */
const PASS_SETTINGS = {
  autoClear: true,
  autoClearDepth: true,
  autoClearStencil: true,
  opaque: true,
}

function materialWriting(...texels: Node[]): NodeMaterial {
  return Object.assign(new NodeMaterial(), {
    vertexNode: vec4(positionGeometry.xy, 0.5, 1),
    fragmentNode: outputStruct(...texels),
    blending: NoBlending,
    depthTest: false,
    depthWrite: false,
    fog: false,
  })
}

/**
 * Runs `work` with `target` bound and the renderer's settings as a pass needs them, and puts all back. With no
 * `clearColor`, only depth and stencil are cleared.
 */
export function borrow(
  renderer: WebGPURenderer,
  target: RenderTarget,
  work: () => void,
  clearColor?: Color,
): void {
  const bound = [
    renderer.getRenderTarget(),
    renderer.getActiveCubeFace(),
    renderer.getActiveMipmapLevel(),
  ] as const
  const mrt = renderer.getMRT()
  const renderObject = renderer.getRenderObjectFunction()
  const clearDepth = renderer.reversedDepthBuffer ? 1 - renderer.getClearDepth() : renderer.getClearDepth()
  const clearStencil = renderer.getClearStencil()
  const [color, alpha] = [renderer.getClearColor(new Color()), renderer.getClearAlpha()]
  const counts = { ...renderer.info.render }
  renderer.setRenderTarget(target)
  renderer.setMRT(null)
  renderer.setRenderObjectFunction(null)
  renderer.setClearDepth(1)
  renderer.setClearStencil(0)
  renderer.setClearColor(clearColor ?? color, 1)
  try {
    withFields(renderer, { ...PASS_SETTINGS, autoClearColor: !!clearColor }, work)
  } finally {
    renderer.setRenderTarget(...bound)
    renderer.setMRT(mrt)
    renderer.setRenderObjectFunction(renderObject)
    renderer.setClearDepth(clearDepth)
    renderer.setClearStencil(clearStencil)
    renderer.setClearColor(color, alpha)
    // The app's statistics leave picks out. three itself goes by `calls`, which must keep growing.
    Object.assign(renderer.info.render, counts, { calls: renderer.info.render.calls })
  }
}

/**
 * The first draw of each pass. It clears the pass's pixels, and fills one more row with a serial number. WebGPU drops
 * a whole pass for one invalid command and leaves the target as it was, which a readback then shows by an old number.
 */
export class Backdrop {
  /** One triangle that covers the viewport. */
  readonly mesh = new Mesh()
  private readonly renderer: WebGPURenderer
  private readonly serial = uniform(0, 'uint')
  private readonly rows = uniform(0)
  private readonly forWords: NodeMaterial
  private readonly forBytes: NodeMaterial
  private readonly scene = new Scene()
  private readonly camera = new PerspectiveCamera()

  constructor(renderer: WebGPURenderer) {
    const { mesh, scene, camera } = this
    const word = this.serial.mul(uint(targetCoordinate().y.greaterThan(this.rows)))
    this.renderer = renderer
    this.forWords = materialWriting(uvec4(uint(0), this.serial, uint(0), uint(0)), uvec4(0))
    this.forBytes = materialWriting(toBytes(word))
    mesh.geometry = new BufferGeometry().setAttribute(
      'position',
      new Float32BufferAttribute([-1, -1, 0, 3, -1, 0, -1, 3, 0], 3),
    )
    mesh.frustumCulled = scene.matrixWorldAutoUpdate = camera.matrixWorldAutoUpdate = false
    ownScenes.add(scene.add(mesh))
  }

  /** Opens a pass over the target's first pixels and calls `draw` within it. Returns the pass's serial number. */
  open(target: RenderTarget, width: number, height: number, eye: Camera, draw: () => void): number {
    const { renderer, mesh, serial } = this
    serial.value = (serial.value % 0x7fffffff) + 1
    this.rows.value = height
    // The renderer takes clipping planes to this camera's view space.
    this.camera.matrixWorldInverse.copy(eye.matrixWorldInverse)
    // three counts a scissor's rows from the top, also on WebGL.
    target.scissor = new Vector4(0, glOf(renderer) ? target.height - height - 1 : 0, width, height + 1)
    target.scissorTest = true
    const isDeep = target.textures.length > 1
    mesh.material = isDeep ? this.forWords : this.forBytes
    // WebGPU can clear to a whole number, which spares a draw call. WebGL cannot, through three.
    const clearColor = isDeep && !glOf(renderer) ? new Color(0, serial.value, 0) : undefined
    mesh.count = clearColor ? 0 : 1
    withFields(mesh, { onAfterRender: draw }, () =>
      borrow(renderer, target, () => renderer.render(this.scene, this.camera), clearColor),
    )
    return serial.value
  }

  dispose(): void {
    for (const resource of [this.forWords, this.forBytes, this.mesh.geometry]) resource.dispose()
  }
}
