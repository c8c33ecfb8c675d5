import { WebGLRenderTarget } from 'three'
import type { Object3D, WebGLRenderer } from 'three'
import { isWithin } from '../../scene/drawn.ts'
import type { Steps } from '../../tasks/steps.ts'
import type { Draw } from '../candidates/Draw.ts'
import type { Purpose } from '../gpu/drawState.ts'
import { marksTexture } from '../gpu/marksTexture.ts'
import type { Ledger } from '../gpu/readLedger.ts'
import { grow, WORDS } from '../gpu/targets.ts'
import type { PickPass, RegionPass, Undrawn, WindowPass } from '../PickBackend.ts'
import type { IdRange } from '../samples/Numbering.ts'
import type { PixelRect } from '../view/PixelRect.ts'
import type { View } from '../view/View.ts'
import { checkLinks } from './linking.ts'
import { Merger, type MergedRange } from './Merger.ts'
import { startRead } from './readback.ts'
import { borrowOffscreen } from '../../webgl/rendererState.ts'
import { Stage } from './Stage.ts'
import type { StandIn } from './StandIn.ts'
import type { StockShaders } from './stockShaders.ts'
import { glTexture } from '../../webgl/threeInternals.ts'

const NOTHING = /* @__PURE__ */ new Uint32Array(4)
const NO_COLOUR = /* @__PURE__ */ new Float32Array(4)

/** The targets of picks and regions, and the passes that draw into them. */
export class PickPasses {
  private readonly renderer: WebGLRenderer
  private readonly gl: WebGL2RenderingContext
  private readonly root: Object3D
  private readonly stage: Stage
  private readonly merger: Merger
  private readonly tile = new WebGLRenderTarget(32, 32, { ...WORDS, count: 2, stencilBuffer: true })
  /** A copy of each pass's tile. Later passes read it to exclude, and the CPU reads it once. */
  private readonly ledger = new WebGLRenderTarget(64, 64, { ...WORDS, depthBuffer: false })
  private readonly region = new WebGLRenderTarget(1, 1, { stencilBuffer: true })
  private readonly subpixel: number

  constructor(renderer: WebGLRenderer, root: Object3D, shaders: StockShaders) {
    const gl = renderer.getContext() as WebGL2RenderingContext
    this.renderer = renderer
    this.gl = gl
    this.root = root
    this.stage = new Stage(renderer, root, shaders)
    this.merger = new Merger(shaders)
    this.subpixel = 2 ** -(gl.getParameter(gl.SUBPIXEL_BITS) as number)
  }

  /** Compiles the programs that the draws would use: alone or merged, and in regions. */
  *prepare(pass: PickPass): Steps {
    yield* this.ready(pass, 'deep', (ranges) => [...ranges, this.merger.range])
    for (const purpose of ['visible', 'through'] as const) yield* this.ready(pass, purpose)
    this.stage.release()
  }

  /** Queues all passes in one task, each excluding what the earlier ones found, and reads them at once. */
  *peel(pass: WindowPass): Steps<Ledger & { undrawn: Undrawn }> {
    const { view, tile, passes, aim, blocking, hasStencil } = pass
    const merge = (ranges: IdRange[]): MergedRange[] =>
      tile.dealt ? this.merger.merge(ranges, view, aim.window) : ranges
    const standIns = yield* this.ready(pass, 'deep', merge)
    const { renderer, gl, ledger, stage, subpixel } = this
    const { width, height } = tile
    const { uniforms } = stage
    const { viewport } = view
    // Shifted geometry must not be clipped, and some drivers drop a point whose centre leaves the viewport.
    const [wide, high] = [viewport.width + width, viewport.height + height]
    uniforms.pickShift.value.set(viewport.width / wide, viewport.height / high, 2 / wide, 2 / high)
    uniforms.pickCells.value.set(tile.cellWidth, tile.cellHeight, tile.columns, tile.slots)
    uniforms.pickFound.value = ledger.texture
    // Where slots are dealt, the first pass finds all but those that share the stencil's.
    const later = tile.dealt ? standIns.filter(({ draw }) => draw.material.stencilWrite) : standIns
    const { reading, ...report } = borrowOffscreen(renderer, () => {
      grow(ledger, 2 * width, passes * height)
      renderer.initRenderTarget(ledger)
      this.aim(this.tile, view, { ...aim.window, width, height }, wide, high)
      const reports = Array.from({ length: passes }, (_, at) => {
        this.clear(() => [0, 1].forEach((attachment) => gl.clearBufferuiv(gl.COLOR, attachment, NOTHING)))
        const report = stage.render(at === 0 ? standIns : later, view, { pass: at, hasStencil })
        this.copyToLedger(width, height, at)
        return report
      })
      renderer.setRenderTarget(ledger)
      return { ...reports[0], reading: startRead(gl, 2 * width, passes * height, 'words', blocking) }
    })
    stage.release()
    return { ...report, words: yield* reading, subpixel }
  }

  /** Draws the id of each pixel of the mask's window. */
  *paint(pass: RegionPass): Steps<{ ids: Uint32Array; undrawn: Undrawn }> {
    const { view, mask, wanted, blocking, hasStencil } = pass
    const onlyWanted = (ranges: IdRange[]): IdRange[] => ranges.filter(({ draw }) => wanted.has(draw))
    const standIns = yield* this.ready(pass, pass.through ? 'through' : 'visible', onlyWanted)
    const { renderer, gl, stage } = this
    const { window } = mask
    const marks = (stage.uniforms.pickFound.value = marksTexture(pass.marks))
    const { reading, undrawn } = borrowOffscreen(renderer, () => {
      this.aim(this.region, view, window, view.viewport.width, view.viewport.height)
      this.clear(() => gl.clearBufferfv(gl.COLOR, 0, NO_COLOUR))
      const report = stage.render(standIns, view, { pass: 1, hasStencil })
      return { ...report, reading: startRead(gl, window.width, window.height, 'bytes', blocking) }
    })
    stage.release()
    marks.dispose()
    stage.uniforms.pickFound.value = null
    return { ids: yield* reading, undrawn }
  }

  dispose(): void {
    for (const resource of [this.stage, this.merger, this.tile, this.ledger, this.region]) resource.dispose()
  }

  /** The stand-ins, once it is known whether their programs link. They must be drawn before any wait. */
  private *ready(
    pass: PickPass,
    purpose: Purpose,
    arrange = (ranges: IdRange[]): MergedRange[] => ranges,
  ): Steps<StandIn[]> {
    const { renderer, stage } = this
    // An object may have left the scene since the pick was asked for, and drawing it would upload it again.
    const isPresent = ({ object, geometry }: Draw): boolean =>
      object.geometry === geometry && isWithin(object, this.root)
    const cast = (): StandIn[] =>
      stage.cast(arrange(pass.numbering.ranges.filter(({ draw }) => isPresent(draw))), purpose)
    const standIns = cast()
    const hasWaited = yield* checkLinks(renderer, standIns, pass.blocking, (doubtful) =>
      borrowOffscreen(renderer, () => {
        // Whether a target is bound is part of a program's key.
        renderer.setRenderTarget(this.tile)
        stage.compile(doubtful, pass.view)
      }),
    )
    return hasWaited ? cast() : standIns
  }

  /** Binds a target under the picture's own viewport, moved so that the window lies at its corner. */
  private aim(
    target: WebGLRenderTarget,
    { viewport }: View,
    window: PixelRect,
    wide: number,
    high: number,
  ): void {
    const { x, y, width, height } = window
    grow(target, width, height)
    target.viewport.set(viewport.x - x, viewport.y - y, wide, high)
    target.scissor.set(0, 0, width, height)
    target.scissorTest = true
    this.stage.uniforms.pickWindow.value.set(x, y, width, height)
    this.renderer.setRenderTarget(target)
  }

  /** By hand: three's `clear` knows one attachment and the user's colour. */
  private clear(clearColours: () => void): void {
    const { color, depth, stencil } = this.renderer.state.buffers
    color.setMask(true)
    depth.setMask(true)
    stencil.setMask(0xffffffff)
    clearColours()
    this.gl.clearBufferfi(this.gl.DEPTH_STENCIL, 0, depth.getReversed() ? 0 : 1, 0)
  }

  private copyToLedger(width: number, height: number, pass: number): void {
    const { renderer, gl } = this
    renderer.state.activeTexture(gl.TEXTURE0)
    renderer.state.bindTexture(gl.TEXTURE_2D, glTexture(renderer, this.ledger.texture))
    for (const attachment of [0, 1]) {
      gl.readBuffer(gl.COLOR_ATTACHMENT0 + attachment)
      gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, attachment * width, pass * height, 0, 0, width, height)
    }
  }
}
