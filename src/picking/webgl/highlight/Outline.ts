import { BufferGeometry, DepthTexture, FloatType, GLSL3, Mesh, RawShaderMaterial } from 'three'
import { Vector2, Vector4, WebGLRenderTarget } from 'three'
import type { Camera, Color, Object3D, WebGLRenderer } from 'three'
import { setCurrentViewport } from '../../../webgl/threeInternals.ts'
import { HIGHLIGHT_STATE } from '../../gpu/highlightState.ts'
import { MIDDLE, ONE_BYTE, WIDEST_OUTLINE } from '../../gpu/outline.ts'
import { outlineLift, type DepthEncoding } from '../../gpu/outlineLift.ts'
import type { HighlightFrame } from '../../PickBackend.ts'
import { NO_GROUP, NO_SCENE } from '../StandIn.ts'

const COVER_VIEWPORT = /* glsl */ `
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.5, 1.0);
}`

const HEAD = /* glsl */ `
precision highp float;
precision highp int;
uniform highp sampler2D silhouette;
uniform ivec4 viewport;
uniform float width;
out vec4 result;
`

/** The offset to the nearest marked pixel of the same row. */
const SEARCH_ROW = /* glsl */ `${HEAD}
bool isMarked(ivec2 at) {
  return at.x >= 0 && at.x < viewport.z && texelFetch(silhouette, at, 0).r > 0.0;
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  int code = 0;
  for (int by = 0; by <= int(ceil(width)) && code == 0; by++) {
    if (isMarked(at + ivec2(by, 0))) code = ${MIDDLE} + by;
    else if (by > 0 && isMarked(at - ivec2(by, 0))) code = ${MIDDLE} - by;
  }
  result = vec4(float(code) / 255.0);
}`

/**
 * The nearest of those that the rows above and below have found is the nearest of all. `lift` holds the result of
 * `outlineLift`, and then the depth that is in front of everything.
 */
const SEARCH_COLUMN = /* glsl */ `${HEAD}
uniform highp sampler2D rows, depths;
uniform vec4 color;
uniform vec3 lift;

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy) - viewport.xy;
  if (texelFetch(silhouette, at, 0).r > 0.0) discard;
  int reach = int(ceil(width));
  ivec2 nearest = ivec2(${MIDDLE});
  for (int y = max(at.y - reach, 0); y <= min(at.y + reach, viewport.w - 1); y++) {
    ivec2 by = ivec2(int(round(texelFetch(rows, ivec2(at.x, y), 0).r * 255.0)) - ${MIDDLE}, y - at.y);
    if (by.x * by.x + by.y * by.y < nearest.x * nearest.x + nearest.y * nearest.y) nearest = by;
  }
  float aside = length(vec2(nearest));
  float coverage = min(width + 1.0 - aside, 1.0);
  if (coverage <= 0.0) discard;
  result = vec4(color.rgb, color.a * coverage);
  float depth = texelFetch(depths, at + nearest, 0).r;
  bool isOnTop = texelFetch(silhouette, at + nearest, 0).r > 0.75;
  gl_FragDepth = isOnTop ? lift.z : clamp(depth + aside * (depth * lift.x + lift.y), 0.0, 1.0);
}`

const NOTHING = /* @__PURE__ */ new Float32Array(4)
const FARTHEST = { usual: /* @__PURE__ */ Float32Array.of(1), reversed: NOTHING }
const scratch = /* @__PURE__ */ new Vector2()

/**
 * Draws a band around a silhouette. Its cost goes by the viewport's pixels, not by what is marked. It writes the
 * silhouette's depth, so the picture's own depth buffer tells what covers it, and never has to be read.
 */
export class Outline {
  private readonly renderer: WebGLRenderer
  private readonly silhouette = new WebGLRenderTarget(1, 1, {
    ...ONE_BYTE,
    depthTexture: new DepthTexture(1, 1, FloatType),
  })
  private readonly rows = new WebGLRenderTarget(1, 1, { ...ONE_BYTE, depthBuffer: false })
  private readonly uniforms = {
    silhouette: { value: this.silhouette.texture },
    depths: { value: this.silhouette.depthTexture },
    rows: { value: this.rows.texture },
    viewport: { value: new Vector4() },
    width: { value: 0 },
    color: { value: new Vector4() },
    lift: { value: new Float32Array(3) },
  }
  private readonly triangle = new BufferGeometry()
  private readonly rowSearch = this.createPass(SEARCH_ROW)
  private readonly columnSearch = this.createPass(SEARCH_COLUMN)
  private readonly scissor = new Vector4()

  constructor(renderer: WebGLRenderer) {
    this.renderer = renderer
    this.triangle.setDrawRange(0, 3)
    this.rowSearch.material.depthTest = false
    Object.assign(this.columnSearch.material, HIGHLIGHT_STATE)
  }

  /** Objects that use its programs. */
  get samples(): Object3D[] {
    return [this.rowSearch, this.columnSearch]
  }

  /** `color` is in the colour space of the bound target. `drawSilhouette` draws with the values of `SILHOUETTE`. */
  paint(frame: HighlightFrame, viewport: Vector4, color: Color, drawSilhouette: () => void): void {
    const { renderer, uniforms, columnSearch } = this
    const { camera, look } = frame
    uniforms.viewport.value.copy(viewport)
    uniforms.width.value = Math.min(look.outlineWidth * this.pixelsPerCssPixel(), WIDEST_OUTLINE)
    this.searchRows(camera, viewport, drawSilhouette)
    outlineLift(camera, viewport.w, this.depthEncoding(camera), scratch).toArray(uniforms.lift.value)
    uniforms.lift.value[2] = Number(renderer.state.buffers.depth.getReversed())
    for (const { opacity, showsThrough } of look.outline) {
      uniforms.color.value.set(color.r, color.g, color.b, opacity)
      columnSearch.material.depthTest = !showsThrough
      this.draw(columnSearch, camera)
    }
  }

  /** Frees the two targets, which are as large as the picture. They are made again when needed. */
  freeTargets(): void {
    this.silhouette.setSize(1, 1)
    this.rows.setSize(1, 1)
  }

  dispose(): void {
    const { silhouette, rows, rowSearch, columnSearch } = this
    for (const resource of [silhouette, rows, rowSearch.material, columnSearch.material]) resource.dispose()
  }

  private createPass(fragmentShader: string): Mesh<BufferGeometry, RawShaderMaterial> {
    const { uniforms } = this
    const shaders = { glslVersion: GLSL3, vertexShader: COVER_VIEWPORT, fragmentShader }
    return new Mesh(this.triangle, new RawShaderMaterial({ ...shaders, uniforms, depthWrite: false }))
  }

  /** A target of another size than the canvas is taken to be stretched over it. */
  private pixelsPerCssPixel(): number {
    const { renderer } = this
    const target = renderer.getRenderTarget()
    return target ? target.height / renderer.getSize(scratch).y : renderer.getPixelRatio()
  }

  private depthEncoding(camera: Camera): DepthEncoding {
    const { capabilities, state } = this.renderer
    if (capabilities.logarithmicDepthBuffer && 'isPerspectiveCamera' in camera) return 'logarithmic'
    return state.buffers.depth.getReversed() ? 'zero-to-one' : 'minus-one-to-one'
  }

  /** Leaves the picture's target bound as it was. */
  private searchRows(camera: Camera, viewport: Vector4, drawSilhouette: () => void): void {
    const { renderer, scissor } = this
    const { state } = renderer
    const gl = renderer.getContext() as WebGL2RenderingContext
    const target = renderer.getRenderTarget()
    const face = renderer.getActiveCubeFace()
    const level = renderer.getActiveMipmapLevel()
    const hasScissor = gl.isEnabled(gl.SCISSOR_TEST)
    if (hasScissor) scissor.fromArray(gl.getParameter(gl.SCISSOR_BOX) as Int32Array)
    try {
      this.bind(this.silhouette, viewport)
      state.buffers.color.setMask(true)
      state.buffers.depth.setMask(true)
      gl.clearBufferfv(gl.COLOR, 0, NOTHING)
      gl.clearBufferfv(gl.DEPTH, 0, state.buffers.depth.getReversed() ? FARTHEST.reversed : FARTHEST.usual)
      drawSilhouette()
      this.bind(this.rows, viewport)
      this.draw(this.rowSearch, camera)
    } finally {
      renderer.setRenderTarget(target, face, level)
      setCurrentViewport(renderer, viewport)
      if (hasScissor) state.scissor(scissor)
      state.setScissorTest(hasScissor)
    }
  }

  /** Targets only grow, since one frame may draw views of several sizes. */
  private bind(target: WebGLRenderTarget, { width, height }: Vector4): void {
    target.setSize(Math.max(width, target.width), Math.max(height, target.height))
    target.viewport.set(0, 0, width, height)
    this.renderer.setRenderTarget(target)
  }

  private draw(pass: Mesh<BufferGeometry, RawShaderMaterial>, camera: Camera): void {
    pass.material.uniformsNeedUpdate = true
    this.renderer.renderBufferDirect(camera, NO_SCENE, pass.geometry, pass.material, pass, NO_GROUP)
  }
}
