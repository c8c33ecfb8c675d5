import { DepthTexture, FloatType, RenderTarget, Scene, Vector2, Vector4 } from 'three'
import type { Camera, PerspectiveCamera } from 'three'
import { NodeMaterial, QuadMesh, type LightsNode, type WebGPURenderer } from 'three/webgpu'
import { glOf } from '../../../webgpu/threeInternals.ts'
import { HIGHLIGHT_STATE } from '../../gpu/highlightState.ts'
import { ONE_BYTE, WIDEST_OUTLINE } from '../../gpu/outline.ts'
import { outlineLift } from '../../gpu/outlineLift.ts'
import type { HighlightFrame } from '../../PickBackend.ts'
import { Backdrop, borrow } from '../Backdrop.ts'
import { drawReady, getReady, openPassOf, renderObjectFor, type OpenPass } from '../threeInternals.ts'
import { OutlineNodes } from '../tsl/OutlineNodes.ts'
import { ownScenes } from '../watchRenderer.ts'

/**
 * Draws a band around a silhouette. It writes the silhouette's depth, so the picture's own depth buffer tells what
 * covers it.
 */
export class Outline {
  private readonly renderer: WebGPURenderer
  private readonly silhouette = new RenderTarget(1, 1, {
    ...ONE_BYTE,
    depthTexture: new DepthTexture(1, 1, FloatType),
  })
  private readonly rows = new RenderTarget(1, 1, { ...ONE_BYTE, depthBuffer: false })
  private readonly nodes = new OutlineNodes(this.silhouette, this.rows)
  private readonly backdrop: Backdrop
  private readonly rowSearch = new QuadMesh(new NodeMaterial())
  /** By the outputs and the depth buffer of the picture's target. */
  private readonly columnSearches = new Map<string, NodeMaterial>()
  private readonly scene = new Scene()
  private readonly noLights: LightsNode

  constructor(renderer: WebGPURenderer) {
    this.renderer = renderer
    this.backdrop = new Backdrop(renderer)
    this.noLights = renderer.lighting.createNode()
    Object.assign(this.rowSearch.material, { fragmentNode: this.nodes.searchRow() })
    ownScenes.add(this.rowSearch)
  }

  /** Call it within the picture's pass. `drawSilhouette` draws with the values of `SILHOUETTE`. */
  paint({ camera, look }: HighlightFrame, drawSilhouette: () => void): void {
    const { renderer, silhouette, rows, nodes } = this
    const pass = openPassOf(renderer)
    const { width, height, viewport } = pass
    // A target of another size than the canvas is taken to be stretched over it.
    nodes.width.value = Math.min(
      (look.outlineWidth * height) / renderer.getSize(new Vector2()).y,
      WIDEST_OUTLINE,
    )
    nodes.bounds.value.set(viewport.x, viewport.y, viewport.x + viewport.width, viewport.y + viewport.height)
    nodes.bounds.value.clamp(new Vector4(0, 0, 0, 0), new Vector4(width, height, width, height))
    nodes.nearestDepth.value = Number(renderer.reversedDepthBuffer)
    this.setLift(camera, viewport.height)

    // The renderer sends these two passes ahead of the one that is open.
    for (const target of [silhouette, rows]) target.setSize(width, height)
    silhouette.viewport.copy(viewport)
    this.backdrop.open(silhouette, width, height, camera, drawSilhouette)
    borrow(renderer, rows, () => this.rowSearch.render(renderer))

    const material = this.columnSearchFor(pass)
    const key = { object: this.backdrop.mesh, material, scene: this.scene, camera, lights: this.noLights }
    look.outline.forEach(({ opacity, showsThrough }, at) => {
      nodes.color.value.set(look.color.r, look.color.g, look.color.b, opacity)
      material.depthTest = !showsThrough
      const renderObject = renderObjectFor(renderer, { ...key, clippingGroups: [], passId: `outline ${at}` })
      renderObject.drawRange = key.object.geometry.drawRange
      if (getReady(renderer, renderObject, false).fault === undefined) drawReady(renderer, renderObject)
    })
  }

  /** Frees the two targets, which are as large as the picture. They are made again when needed. */
  freeTargets(): void {
    for (const target of [this.silhouette, this.rows]) target.setSize(1, 1)
  }

  dispose(): void {
    const { silhouette, rows, backdrop, noLights, rowSearch, columnSearches } = this
    const materials = [rowSearch.material as NodeMaterial, ...columnSearches.values()]
    for (const resource of [noLights, silhouette, rows, backdrop, ...materials]) resource.dispose()
  }

  private setLift(camera: Camera, height: number): void {
    const { logarithmicDepthBuffer, reversedDepthBuffer } = this.renderer
    const lift = this.nodes.lift.value
    if (!logarithmicDepthBuffer || !('isPerspectiveCamera' in camera)) {
      const isFromZero = reversedDepthBuffer || !glOf(this.renderer)
      outlineLift(camera, height, isFromZero ? 'zero-to-one' : 'minus-one-to-one', lift)
      return
    }
    // This renderer's logarithm starts at the near plane, where WebGLRenderer's starts at the camera.
    const { near, far } = camera as PerspectiveCamera
    outlineLift(camera, height, 'logarithmic', lift).multiplyScalar(Math.log(far + 1) / Math.log(far / near))
  }

  private columnSearchFor({ outputs, hasDepth }: OpenPass): NodeMaterial {
    const key = `${outputs} ${hasDepth}`
    const known = this.columnSearches.get(key)
    if (known) return known
    const material = Object.assign(
      new NodeMaterial(),
      HIGHLIGHT_STATE,
      this.nodes.searchColumn(outputs, hasDepth),
    )
    this.columnSearches.set(key, Object.assign(material, { depthWrite: false, fog: false }))
    return material
  }
}
