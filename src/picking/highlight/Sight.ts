import { Camera, Frustum, Matrix4, type ArrayCamera, type Object3D } from 'three'
import { isSprite } from '../../scene/drawn.ts'
import type { Draw } from '../candidates/Draw.ts'
import type { HighlightFrame, HighlightLook } from '../PickBackend.ts'

const viewProjection = /* @__PURE__ */ new Matrix4()

/** What a render shows through one camera. Within a render, a LOD's levels are as visible as they are drawn. */
export class Sight implements HighlightFrame {
  camera = new Camera()
  look: HighlightLook
  /** What the renderer was last given. In a portal, that is more than the highlight's own scene. */
  scene: Object3D
  private readonly frustum = new Frustum()

  constructor(scene: Object3D, look: HighlightLook) {
    this.scene = scene
    this.look = look
  }

  through(camera: Camera): this {
    this.camera = camera
    viewProjection.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse)
    this.frustum.setFromProjectionMatrix(viewProjection, camera.coordinateSystem, camera.reversedDepth)
    return this
  }

  isShown({ object, hitArea }: Draw): boolean {
    const { scene, camera, frustum } = this
    if (!object.layers.test(camera.layers)) return false
    for (let node: Object3D | null = object; node !== scene; node = node.parent) {
      if (!node || !(node.visible || hitArea)) return false
    }
    if (hitArea || !object.frustumCulled || (camera as ArrayCamera).isArrayCamera) return true
    return isSprite(object) ? frustum.intersectsSprite(object) : frustum.intersectsObject(object)
  }
}
