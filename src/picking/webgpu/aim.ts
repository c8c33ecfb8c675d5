// Sets the uniforms that tie a pass's target to a window of the picture.
import { Vector2, WebGLCoordinateSystem, type RenderTarget } from 'three'
import type { WebGPURenderer } from 'three/webgpu'
import { glOf } from '../../webgpu/threeInternals.ts'
import { depthExponents } from '../gpu/depthExponents.ts'
import type { PixelRect } from '../view/PixelRect.ts'
import type { View } from '../view/View.ts'
import type { PickUniforms } from './tsl/PickUniforms.ts'

type Ends = [atNear: number, atFar: number]

function clipEnds(isReversed: boolean, coordinateSystem: number): Ends {
  if (isReversed) return [1, 0]
  return [coordinateSystem === WebGLCoordinateSystem ? -1 : 0, 1]
}

/** The scale and the offset that take one pair of ends to another. */
function mapping(from: Ends, to: Ends): [number, number] {
  const scale = (to[1] - to[0]) / (from[1] - from[0])
  return [scale, to[0] - from[0] * scale]
}

function aimDepth(uniforms: PickUniforms, renderer: WebGPURenderer, view: View): void {
  // A camera takes on the renderer's convention only when that first draws with it.
  const ofCamera = clipEnds(view.frozen.reversedDepth, view.frozen.coordinateSystem)
  const ofRenderer = clipEnds(renderer.reversedDepthBuffer, renderer.coordinateSystem)
  const ofBuffer: Ends = renderer.reversedDepthBuffer ? [1, 0] : [0, 1]
  uniforms.depthMaps.value.set(...mapping(ofCamera, ofRenderer), ...mapping(ofBuffer, ofCamera))
  uniforms.unprojection.value.copy(view.unprojection)
  uniforms.isPerspective.value = Number(view.isPerspective)

  const [near, far] = view.depthRange
  uniforms.depthRange.value.set(near, far)
  if (view.isPerspective) uniforms.keyRange.value.set(...depthExponents(near, far))
  else uniforms.keyRange.value.set(near, far - near)
}

/**
 * Puts the window at the target's first pixel. Not by the viewport, as on WebGL: not every browser's WebGPU lets
 * that reach beyond the target.
 */
export function aim(
  uniforms: PickUniforms,
  renderer: WebGPURenderer,
  view: View,
  window: PixelRect,
  { width, height }: RenderTarget,
): void {
  const { viewport } = view
  const canvasHeight = renderer.getDrawingBufferSize(new Vector2()).y
  const up = glOf(renderer) ? 1 : -1
  // The window's edge that becomes the target's first row, and the rows from there to the viewport's centre.
  const firstEdge = up > 0 ? window.y : window.y + window.height
  const centreX = viewport.x + viewport.width / 2 - window.x
  const centreY = (viewport.y + viewport.height / 2 - firstEdge) * up
  uniforms.toCell.value.set(
    viewport.width / width,
    viewport.height / height,
    (2 * centreX) / width - 1,
    ((2 * centreY) / height - 1) * up,
  )
  uniforms.pixelSize.value.set(2 / width, (2 / height) * up)
  uniforms.windowCorner.value.set(window.x, canvasHeight - firstEdge)
  aimDepth(uniforms, renderer, view)
}
