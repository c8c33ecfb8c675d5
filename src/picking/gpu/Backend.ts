import { MathUtils, NearestFilter, RGBAIntegerFormat, UnsignedIntType, WebGLRenderTarget } from 'three'
import type { Object3D, RenderTargetOptions, Texture, WebGLRenderer } from 'three'
import { glTexture } from '../../spatial/threeInternals.ts'
import type { Draw } from '../draw.ts'
import type { IdRange, Numbering, Tile } from '../slots.ts'
import type { Steps } from '../steps.ts'
import type { PixelRect, View } from '../View.ts'
import { checkLinks, isUnchecked, links } from './linking.ts'
import { Merger } from './Merger.ts'
import { startRead } from './readback.ts'
import { borrowOffscreen } from './rendererState.ts'
import type { Purpose } from './shaders.ts'
import { Stage, type StandIn } from './Stage.ts'

/** What one pick draws, and where. */
export interface Job {
  numbering: Numbering
  purpose: Purpose
  view: View
  window: PixelRect
  /** Read at once, where a fence would be polled. */
  blocking: boolean
  /** The draws that the GPU cannot pick, filled in as they come to light. */
  unlinked: Set<Draw>
}

const NOTHING = /* @__PURE__ */ new Uint32Array(4)
const NO_COLOUR = /* @__PURE__ */ new Float32Array(4)
/** 64 MB. */
const LARGEST_LEDGER = 2 ** 22

/** Tone mapping, colour spaces and blending cannot touch integer texels. */
const WORDS: RenderTargetOptions = {
  format: RGBAIntegerFormat,
  type: UnsignedIntType,
  minFilter: NearestFilter,
  magFilter: NearestFilter,
}

function isWithin(object: Object3D | null, root: Object3D): boolean {
  return object === root || (object !== null && isWithin(object.parent, root))
}

/** The WebGL side of a picker. It lasts as long as the context does. */
export class Backend {
  private readonly renderer: WebGLRenderer
  private readonly gl: WebGL2RenderingContext
  private readonly root: Object3D
  private readonly stage: Stage
  private readonly merger = new Merger()
  private readonly tile = new WebGLRenderTarget(32, 32, { ...WORDS, count: 2, stencilBuffer: true })
  /** A copy of each pass's tile. Later passes read it to exclude, and the CPU reads it once. */
  private readonly ledger = new WebGLRenderTarget(64, 64, { ...WORDS, depthBuffer: false })
  private readonly region = new WebGLRenderTarget(1, 1, { stencilBuffer: true })
  private readonly provoking: ProvokingVertex | null
  private readonly usualVertex: number
  readonly subpixel: number

  constructor(renderer: WebGLRenderer, root: Object3D) {
    const gl = renderer.getContext() as WebGL2RenderingContext
    this.renderer = renderer
    this.gl = gl
    this.root = root
    this.stage = new Stage(renderer, root)
    this.provoking = gl.getExtension('WEBGL_provoking_vertex') as ProvokingVertex | null
    this.usualVertex = this.provoking ? (gl.getParameter(this.provoking.PROVOKING_VERTEX_WEBGL) as number) : 0
    this.subpixel = 2 ** -(gl.getParameter(gl.SUBPIXEL_BITS) as number)
  }

  /** The most passes over such a tile that one ledger can hold. */
  mostPasses({ width, height }: Tile): number {
    const rows = Math.min(this.renderer.capabilities.maxTextureSize, LARGEST_LEDGER / 2 / width)
    return Math.max(2, Math.floor(rows / height))
  }

  /** Compiles the programs that the job's draws would use, alone or merged. */
  *compile(job: Job): Steps<void> {
    yield* this.ready(job, (ranges) => [...ranges, this.merger.range])
  }

  /** The stand-ins whose programs link. They must be drawn before any wait. */
  private *ready(job: Job, arrange = (ranges: IdRange[]): IdRange[] => ranges): Steps<StandIn[]> {
    const { renderer, stage } = this
    // An object may have left the scene since the pick was asked for, and drawing it would upload it again.
    const isPresent = ({ draw }: IdRange): boolean => isWithin(draw.object, this.root)
    const cast = (): StandIn[] =>
      stage.cast(arrange(job.numbering.ranges.filter(isPresent)), job.purpose, job.view)
    let standIns = cast()
    if (standIns.some(isUnchecked)) {
      yield* checkLinks(renderer, standIns.filter(isUnchecked), (doubtful) =>
        borrowOffscreen(renderer, () => {
          // Whether a target is bound is part of a program's key.
          renderer.setRenderTarget(this.tile)
          stage.compile(doubtful, job.view)
        }),
      )
      standIns = cast()
    }
    return standIns.filter(({ draw, material }) => {
      if (material.verdict?.links !== false) return true
      // A material that does not link for the picture either is not drawn, so it is not picked.
      if (draw.pickable && links(renderer, draw.material) !== false) {
        for (const each of draw.merged ?? [draw]) job.unlinked.add(each)
      }
      return false
    })
  }

  /**
   * Queues `passes` passes in one task, each excluding what the earlier ones found, and reads them all at once.
   * Each row of the result holds a row of the first attachment and then the same row of the second.
   */
  *peel(job: Job, tile: Tile, passes: number): Steps<Uint32Array> {
    const standIns = yield* this.ready(job, (ranges) =>
      tile.dealt ? this.merger.merge(ranges, job.view, job.window) : ranges,
    )
    const { renderer, gl, ledger } = this
    const { width, height } = tile
    const { uniforms } = this.stage
    const { viewport } = job.view
    // Shifted geometry must not be clipped, and some drivers drop a point whose centre leaves the viewport.
    const [wide, high] = [viewport.width + width, viewport.height + height]
    uniforms.pickShift.value.set(viewport.width / wide, viewport.height / high, 2 / wide, 2 / high)
    uniforms.pickCells.value.set(tile.cellWidth, tile.cellHeight, tile.columns, tile.slots)
    uniforms.pickFound.value = ledger.texture
    const sharing = standIns.filter(({ draw }) => draw.material.stencilWrite)
    return yield* this.submit(() => {
      grow(ledger, 2 * width, passes * height)
      renderer.initRenderTarget(ledger)
      this.aim(this.tile, job, width, height, wide, high)
      for (let pass = 0; pass < passes; pass++) {
        this.clear(() => [0, 1].forEach((attachment) => gl.clearBufferuiv(gl.COLOR, attachment, NOTHING)))
        uniforms.pickPass.value = pass
        this.stage.render(pass > 0 && tile.dealt ? sharing : standIns, job.view)
        renderer.state.activeTexture(gl.TEXTURE0)
        renderer.state.bindTexture(gl.TEXTURE_2D, glTexture(renderer, ledger.texture))
        for (const attachment of [0, 1]) {
          gl.readBuffer(gl.COLOR_ATTACHMENT0 + attachment)
          gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, attachment * width, pass * height, 0, 0, width, height)
        }
      }
      renderer.setRenderTarget(ledger)
      return startRead(gl, 2 * width, passes * height, 'words', job.blocking)
    })
  }

  /** Draws the id of each pixel of the window, leaving out what is `found` and does not cover. */
  *paint(job: Job, found: Texture, wanted: (draw: Draw) => boolean): Steps<Uint32Array> {
    const standIns = (yield* this.ready(job)).filter(({ draw }) => wanted(draw))
    const { gl, stage } = this
    const { window, view } = job
    stage.uniforms.pickFound.value = found
    stage.uniforms.pickPass.value = 1
    return yield* this.submit(() => {
      this.aim(this.region, job, window.width, window.height, view.viewport.width, view.viewport.height)
      this.clear(() => gl.clearBufferfv(gl.COLOR, 0, NO_COLOUR))
      stage.render(standIns, view)
      return startRead(gl, window.width, window.height, 'bytes', job.blocking)
    })
  }

  dispose(): void {
    for (const resource of [this.stage, this.merger, this.tile, this.ledger, this.region]) resource.dispose()
  }

  private submit<T>(work: () => T): T {
    // Flat values from the last vertex are emulated, slowly, on Direct3D and Metal.
    const { provoking } = this
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL)
    try {
      return borrowOffscreen(this.renderer, work)
    } finally {
      provoking?.provokingVertexWEBGL(this.usualVertex)
    }
  }

  /** Binds a target under the picture's own viewport, moved so that the window lies at its corner. */
  private aim(
    target: WebGLRenderTarget,
    { view, window }: Job,
    width: number,
    height: number,
    wide: number,
    high: number,
  ): void {
    grow(target, width, height)
    target.viewport.set(view.viewport.x - window.x, view.viewport.y - window.y, wide, high)
    target.scissor.set(0, 0, width, height)
    target.scissorTest = true
    this.stage.uniforms.pickWindow.value.set(window.x, window.y, width, height)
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
}

interface ProvokingVertex {
  FIRST_VERTEX_CONVENTION_WEBGL: number
  PROVOKING_VERTEX_WEBGL: number
  provokingVertexWEBGL(convention: number): void
}

/** Keeps the target unless it is too small, or so much too large that it wastes memory. */
function grow(target: WebGLRenderTarget, width: number, height: number): void {
  const [wide, high] = [width, height].map((side) =>
    side > 256 ? Math.ceil(side / 256) * 256 : MathUtils.ceilPowerOfTwo(side),
  )
  if (target.width * target.height > Math.max(2 ** 20, 16 * wide * high)) target.setSize(wide, high)
  else if (target.width < width || target.height < height) {
    target.setSize(Math.max(wide, target.width), Math.max(high, target.height))
  }
}
