import { REVISION, ShaderLib, UniformsLib } from 'three'
import type { Material, Mesh, Object3D, ShaderMaterial, WebGLRenderer } from 'three'
import { listMaterials } from '../../scene/drawn.ts'
import { isIdentity } from '../../scene/isPlaced.ts'
import { LazyCode } from '../../tasks/LazyCode.ts'
import type { Steps } from '../../tasks/steps.ts'
import { PickError } from '../../units/PickError.ts'
import type { RendererFacts } from '../candidates/RendererFacts.ts'
import { readLedger } from '../gpu/readLedger.ts'
import { LARGEST_LEDGER } from '../gpu/targets.ts'
import { largestOnQuads, onWholeQuads } from '../gpu/wholeQuads.ts'
import type {
  BackendFactory,
  GpuBackend,
  HighlightPainter,
  PickPass,
  RegionPass,
  RegionSamples,
  WindowPass,
  WindowSamples,
} from '../PickBackend.ts'
import type { Tile } from '../samples/planTile.ts'
import type { View } from '../view/View.ts'
import type { HighlightPrograms } from './highlight/HighlightPrograms.ts'
import { PickPasses } from './PickPasses.ts'
import { contextLost } from './readback.ts'
import { RenderOrder } from './RenderOrder.ts'
import { solidCopyOf } from './solidCopy.ts'
import { StockShaders } from './stockShaders.ts'
import { compiledState } from '../../webgl/threeInternals.ts'
import { watchFrames, type FrameWatch } from './watchFrames.ts'

/** Earlier releases sort their draws wrongly under a reversed depth buffer, and turn polygon offsets round. */
const OLDEST_FOR_REVERSED_DEPTH = 187

/** The WebGL entry points' `createHighlight` and `<Highlight>` provide it. All else, such as `prepare`, downloads it. */
export const highlightCode = /* @__PURE__ */ new LazyCode(() => import('./highlight/index.ts'))

/** Not three's own, which hold shadow and environment maps that cover no pixel. */
function ownUniformsOf(renderer: WebGLRenderer, material: Material): unknown[] {
  const { isShaderMaterial, uniforms: given } = material as Partial<ShaderMaterial>
  const threes = isShaderMaterial ? UniformsLib.lights : ShaderLib.physical.uniforms
  // What an `onBeforeCompile` adds is known to the renderer alone.
  const uniforms = compiledState(renderer, material).uniforms ?? given ?? {}
  return Object.keys(uniforms).flatMap((name) =>
    name in threes || name === 'clippingPlanes' ? [] : [uniforms[name].value],
  )
}

class WebGLBackend implements GpuBackend {
  readonly canBlock = true
  readonly solidCopyOf = solidCopyOf
  private readonly renderer: WebGLRenderer
  private readonly scene: Object3D
  private readonly frames: FrameWatch
  private readonly shaders = new StockShaders()
  /** What lives on the GPU. It is made on first use, and lasts as long as the context does. */
  private madePasses: PickPasses | undefined
  private highlightPrograms: HighlightPrograms | undefined
  private order: RenderOrder | undefined
  private canvasHasStencil: boolean | undefined
  private seemsDrawnOffscreen: boolean | undefined
  private losses = 0

  constructor(renderer: WebGLRenderer, scene: Object3D) {
    this.renderer = renderer
    this.scene = scene
    this.frames = watchFrames(renderer)
    renderer.domElement.addEventListener('webglcontextlost', this.onLoss)
  }

  observe(view: View): RendererFacts {
    const { renderer, shaders } = this
    if (renderer.capabilities.reversedDepthBuffer && Number.parseInt(REVISION) < OLDEST_FOR_REVERSED_DEPTH) {
      throw new PickError(
        'invalid-option',
        `reversedDepthBuffer needs three 0.${OLDEST_FOR_REVERSED_DEPTH} or later; this is r${REVISION}.`,
      )
    }
    shaders.refresh()
    return {
      hasStencil: this.hasStencil(view),
      keepsVertices: (material) => shaders.isStock(material, 'vertexShader'),
      keepsFragments: (material) => shaders.isStock(material, 'fragmentShader'),
      ownUniformsOf: (material) => ownUniformsOf(renderer, material),
      // The renderer sets this matrix for each draw.
      wasDrawn: (object) => !isIdentity(object.modelViewMatrix),
      sort: (items) => (this.order ??= new RenderOrder(renderer)).sort(items, view),
    }
  }

  watchDevice(): () => void {
    const lossesAtStart = this.losses
    return () => {
      if (this.losses !== lossesAtStart || this.renderer.getContext().isContextLost()) throw contextLost()
    }
  }

  mostPasses(tile: Tile): number {
    const { width, height, enough } = largestOnQuads(tile)
    const rows = Math.min(this.renderer.capabilities.maxTextureSize, LARGEST_LEDGER / 2 / width)
    return Math.min(enough, Math.max(2, Math.floor(rows / height)))
  }

  *sampleWindow(given: WindowPass): Steps<WindowSamples> {
    const needsQuads = given.numbering.ranges.some(({ draw }) =>
      this.shaders.mayTakeDerivatives(draw.material),
    )
    const pass = needsQuads ? onWholeQuads(given) : given
    const { undrawn, ...ledger } = yield* this.passes.peel(pass)
    return { ...readLedger(ledger, pass), passes: pass.passes, readbacks: 1, undrawn }
  }

  *sampleRegion(pass: RegionPass): Steps<RegionSamples> {
    const { ids, undrawn } = yield* this.passes.paint(pass)
    return { ids: pass.mask.idsWithin(ids), isExhaustive: false, passes: 1, readbacks: 1, undrawn }
  }

  *prepare(pass: PickPass): Steps {
    highlightCode.preload()
    yield* this.passes.prepare(pass)
    const { HighlightPrograms } = yield* highlightCode.whenLoaded()
    this.highlightPrograms ??= new HighlightPrograms(this.renderer, this.scene, this.shaders)
    yield* this.highlightPrograms.prepare(pass)
  }

  createHighlightPainter(): HighlightPainter | Promise<HighlightPainter> {
    const { renderer, scene, shaders } = this
    const { loaded } = highlightCode
    if (loaded) return new loaded.WebGLHighlightPainter(renderer, scene, shaders)
    return highlightCode.load().then((code) => new code.WebGLHighlightPainter(renderer, scene, shaders))
  }

  dispose(): void {
    this.renderer.domElement.removeEventListener('webglcontextlost', this.onLoss)
    this.frames.dispose()
    this.release()
  }

  private get passes(): PickPasses {
    return (this.madePasses ??= new PickPasses(this.renderer, this.scene, this.shaders))
  }

  private hasStencil({ camera }: View): boolean {
    const ofTarget = this.frames.stencilOfTarget(this.scene, camera)
    if (typeof ofTarget === 'boolean') return ofTarget
    this.canvasHasStencil ??= this.renderer.getContext().getContextAttributes()?.stencil
    if (this.canvasHasStencil || ofTarget === null) return this.canvasHasStencil ?? false
    return (this.seemsDrawnOffscreen ??= this.hasMaskDrawnOffscreen())
  }

  /** Until a frame has been seen: an app that draws a stencil mask to a target has given that a stencil buffer. */
  private hasMaskDrawnOffscreen(): boolean {
    const { renderer } = this
    let found = false
    this.scene.traverseVisible((object) => {
      for (const material of listMaterials((object as Mesh).material ?? [])) {
        const drawnIn = material.stencilWrite ? compiledState(renderer, material).outputColorSpace : undefined
        found ||= drawnIn !== undefined && drawnIn !== renderer.outputColorSpace
      }
    })
    return found
  }

  /** Freed while the context is lost: afterwards WebGL would refuse its objects as those of another context. */
  private readonly onLoss = (): void => {
    this.losses++
    this.release()
  }

  private release(): void {
    this.madePasses?.dispose()
    this.order?.dispose()
    this.highlightPrograms?.dispose()
    this.madePasses = this.highlightPrograms = this.order = undefined
  }
}

export const createWebGLBackend: BackendFactory = (renderer, scene) =>
  'isWebGLRenderer' in renderer ? new WebGLBackend(renderer as unknown as WebGLRenderer, scene) : undefined
