import { Box2, RenderTarget, Vector2, Vector4, type Object3D } from 'three'
import type { WebGPURenderer } from 'three/webgpu'
import { isWithin } from '../../scene/drawn.ts'
import { withFields } from '../../scene/withFields.ts'
import { waitFor, type Steps } from '../../tasks/steps.ts'
import { PickError } from '../../units/PickError.ts'
import { glOf } from '../../webgpu/threeInternals.ts'
import type { Draw } from '../candidates/Draw.ts'
import { marksTexture } from '../gpu/marksTexture.ts'
import type { Ledger } from '../gpu/readLedger.ts'
import { grow, WORDS } from '../gpu/targets.ts'
import type { PickPass, RegionPass, Undrawn, WindowPass } from '../PickBackend.ts'
import type { IdRange } from '../samples/Numbering.ts'
import type { Tile } from '../samples/planTile.ts'
import type { View } from '../view/View.ts'
import { aim } from './aim.ts'
import { Backdrop } from './Backdrop.ts'
import { deviceLost, readsSideBySide, readTiles } from './readback.ts'
import { Stage, type DrawReport, type PassSettings } from './Stage.ts'
import { nodeClockOf } from './threeInternals.ts'
import type { RendererWatch } from './watchRenderer.ts'

/** After this many waits for shaders, as for a material that changes on every frame, they are compiled on the spot. */
const MOST_BACKGROUND_ROUNDS = 2
/** WebGPU does not tell its grid. This is the coarsest that Vulkan allows. */
const WEBGPU_SUBPIXEL = 2 ** -4

/** Passes that have been sent to the GPU. */
interface Sent extends DrawReport {
  /** Starts the readback. It gives nothing if the GPU dropped a pass. */
  read(): Promise<Uint32Array | undefined>
}

type Send = (ranges: IdRange[], inBackground: boolean) => Sent
type Received = Omit<DrawReport, 'compiling'> & { words: Uint32Array }

/** The targets of picks and regions, and the passes that draw into them. */
export class PickPasses {
  private readonly renderer: WebGPURenderer
  private readonly root: Object3D
  private readonly watch: RendererWatch
  private readonly stage: Stage
  private readonly backdrop: Backdrop
  private readonly targets = new Map<string, RenderTarget>()
  /** A copy of each pass's tile. Later passes read it to exclude, and the CPU reads it once. */
  private readonly ledger = new RenderTarget(64, 64, { ...WORDS, depthBuffer: false })
  private readonly subpixel: number

  constructor(renderer: WebGPURenderer, root: Object3D, watch: RendererWatch) {
    const gl = glOf(renderer)
    this.renderer = renderer
    this.root = root
    this.watch = watch
    this.stage = new Stage(renderer, root)
    this.backdrop = new Backdrop(renderer)
    this.subpixel = gl ? 2 ** -(gl.getParameter(gl.SUBPIXEL_BITS) as number) : WEBGPU_SUBPIXEL
  }

  /** Compiles the pipelines that the draws would use in picks and regions. */
  *prepare({ numbering, view, hasStencil }: PickPass): Steps {
    for (const purpose of ['deep', 'visible', 'through'] as const) {
      const target = this.targetFor(purpose === 'deep', hasStencil, 1, 1)
      const settings = { eye: view, purpose, pass: 0, hasStencil, inBackground: true, onlyCompiles: true }
      const { compiling } = this.drawPass(target, 1, 1, this.present(numbering.ranges), view, settings)
      yield* waitFor(Promise.all(compiling))
    }
  }

  /** Queues all passes in one task, each excluding what the earlier ones found, and reads them at once. */
  *peel(pass: WindowPass): Steps<Ledger & { undrawn: Undrawn }> {
    const { view, tile, passes, hasStencil } = pass
    const { renderer, ledger } = this
    const { uniforms } = this.stage
    const { width, height } = tile
    const needsLedger = passes > 1 || !readsSideBySide(renderer)
    const received = yield* this.sendUntilDrawn(pass.numbering.ranges, (ranges, inBackground) => {
      const target = this.targetFor(true, hasStencil, width, height)
      if (needsLedger) {
        grow(ledger, 2 * width, passes * (height + 1))
        renderer.initRenderTarget(ledger)
        uniforms.ledger.value = ledger.texture
      }
      aim(uniforms, renderer, view, pass.aim.window, target)
      uniforms.cells.value.set(tile.cellWidth, tile.cellHeight, tile.columns, tile.slots)
      uniforms.ledgerRows.value.set(height + 1, ledger.height)
      // Where slots are dealt, the first pass finds all but those that share the stencil's.
      const later = tile.dealt ? ranges.filter(({ draw }) => draw.material.stencilWrite) : ranges
      const reports = Array.from({ length: passes }, (_, at) => {
        const settings = { eye: view, purpose: 'deep', pass: at, hasStencil, inBackground } as const
        const report = this.drawPass(target, width, height, at === 0 ? ranges : later, view, settings)
        if (needsLedger) this.copyToLedger(target, tile, at)
        return report
      })
      const serials = reports.map(({ serial }) => serial)
      const [source, size] = needsLedger ? [ledger, { width: 2 * width, height }] : [target, tile]
      return { ...reports[0], read: () => readTiles(renderer, source, size, serials) }
    })
    return { ...received, subpixel: this.subpixel }
  }

  /** Draws the id of each pixel of the mask's window. */
  *paint(pass: RegionPass): Steps<Received> {
    const { view, mask, wanted, hasStencil } = pass
    const { uniforms } = this.stage
    const { width, height } = mask.window
    const purpose = pass.through ? 'through' : 'visible'
    const marks = marksTexture(pass.marks)
    const onlyWanted = pass.numbering.ranges.filter(({ draw }) => wanted.has(draw))
    try {
      return yield* this.sendUntilDrawn(onlyWanted, (ranges, inBackground) => {
        const target = this.targetFor(false, hasStencil, width, height)
        aim(uniforms, this.renderer, view, mask.window, target)
        uniforms.cells.value.set(width, height, 1, 1)
        uniforms.marks.value = marks
        const settings = { eye: view, purpose, pass: 1, hasStencil, inBackground } as const
        const report = this.drawPass(target, width, height, ranges, view, settings)
        return { ...report, read: () => readTiles(this.renderer, target, mask.window, [report.serial]) }
      })
    } finally {
      marks.dispose()
    }
  }

  dispose(): void {
    for (const resource of [this.stage, this.backdrop, this.ledger, ...this.targets.values()])
      resource.dispose()
  }

  private copyToLedger({ textures }: RenderTarget, { width, height }: Tile, pass: number): void {
    const area = new Box2(new Vector2(), new Vector2(width, height + 1))
    textures.forEach((texture, side) => {
      const corner = new Vector2(side * width, pass * (height + 1))
      this.renderer.copyTextureToTexture(texture, this.ledger.texture, area, corner)
    })
  }

  /** An object may have left the scene since the pick was asked for, and drawing it would upload it again. */
  private present(ranges: IdRange[]): IdRange[] {
    return ranges.filter(
      ({ draw: { object, geometry } }) => object.geometry === geometry && isWithin(object, this.root),
    )
  }

  private *sendUntilDrawn(ranges: IdRange[], send: Send): Steps<Received> {
    const whole = yield* this.sendWhenCompiled(ranges, send)
    if (whole) return whole
    const refused = yield* this.findRefused(ranges, send)
    const rest = yield* this.sendWhenCompiled(
      ranges.filter(({ draw }) => !refused.includes(draw)),
      send,
    )
    if (!rest) throw new PickError('failed', 'The GPU refused to draw the pick. The console may tell why.')
    for (const draw of refused) if (draw.pickable) rest.undrawn.set(draw, 'the GPU refused to draw it')
    return rest
  }

  /** Undefined if the GPU dropped a pass. */
  private *sendWhenCompiled(ranges: IdRange[], send: Send): Steps<Received | undefined> {
    for (let round = 0; ; round++) {
      const sent = send(this.present(ranges), round < MOST_BACKGROUND_ROUNDS)
      this.stage.uniforms.release()
      if (sent.compiling.length > 0) yield* waitFor(Promise.all(sent.compiling))
      else {
        const words = yield* waitFor(sent.read())
        return words && { words, undrawn: sent.undrawn, clearedDepth: sent.clearedDepth }
      }
    }
  }

  /** The draws that make the GPU drop a pass, among some of which it has dropped one. */
  private *findRefused(ranges: IdRange[], send: Send): Steps<Draw[]> {
    if (ranges.length <= 1) return ranges.map(({ draw }) => draw)
    const refused: Draw[] = []
    for (const half of [ranges.slice(0, ranges.length >> 1), ranges.slice(ranges.length >> 1)]) {
      if (!(yield* this.sendWhenCompiled(half, send))) refused.push(...(yield* this.findRefused(half, send)))
    }
    return refused
  }

  /** With room for the row that holds the serial number. Not every device has a stencil for reversed depth. */
  private targetFor(isDeep: boolean, stencilBuffer: boolean, width: number, height: number): RenderTarget {
    const key = `${isDeep} ${stencilBuffer}`
    const target =
      this.targets.get(key) ??
      new RenderTarget(32, 32, { ...(isDeep && { ...WORDS, count: 2 }), stencilBuffer })
    this.targets.set(key, target)
    grow(target, width, height + 1)
    return target
  }

  private drawPass(
    target: RenderTarget,
    width: number,
    height: number,
    ranges: IdRange[],
    view: View,
    settings: PassSettings,
  ): DrawReport & { serial: number } {
    const plan = this.stage.plan(ranges)
    let report: DrawReport | undefined
    const serial = this.backdrop.open(target, width, height, view.frozen, () => {
      report = this.asInPicture(view, () => this.stage.draw(plan, settings))
    })
    if (!report) throw deviceLost()
    return { ...report, serial }
  }

  /** Shows nodes and hooks the picture's target, viewport and time in place of the pass's own. */
  private asInPicture<T>({ camera, viewport, pixelRatio }: View, work: () => T): T {
    const { renderer, watch } = this
    const picture = watch.targetOf(this.root, camera)
    const { x: width, y: height } = renderer.getDrawingBufferSize(new Vector2())
    const fromTop = new Vector4(
      viewport.x,
      height - viewport.y - viewport.height,
      viewport.width,
      viewport.height,
    )
    const getters = {
      getRenderTarget: () => picture,
      getViewport: (target: Vector4) => target.copy(fromTop).divideScalar(pixelRatio),
    }
    return withFields(renderer, getters, () =>
      withFields(picture ?? {}, { width, height, viewport: fromTop }, () =>
        withFields(nodeClockOf(renderer), watch.clock ?? {}, work),
      ),
    )
  }
}
