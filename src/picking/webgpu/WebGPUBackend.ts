import { Camera, REVISION, Scene, Vector4, type Object3D } from 'three'
import type { WebGPURenderer } from 'three/webgpu'
import { isSprite } from '../../scene/drawn.ts'
import { nextTask, waitFor, type Steps } from '../../tasks/steps.ts'
import { PickError } from '../../units/PickError.ts'
import { glOf } from '../../webgpu/threeInternals.ts'
import type { RendererFacts, RenderItem } from '../candidates/RendererFacts.ts'
import { readLedger } from '../gpu/readLedger.ts'
import { LARGEST_LEDGER } from '../gpu/targets.ts'
import { largestOnQuads, withCells } from '../gpu/wholeQuads.ts'
import type { BackendFactory, GpuBackend, HighlightPainter, PickPass } from '../PickBackend.ts'
import type { RegionPass, RegionSamples, WindowPass, WindowSamples } from '../PickBackend.ts'
import type { Tile } from '../samples/planTile.ts'
import { intersect, toWholeQuads } from '../view/PixelRect.ts'
import type { View } from '../view/View.ts'
import { WebGPUHighlightPainter } from './highlight/WebGPUHighlightPainter.ts'
import { PickPasses } from './PickPasses.ts'
import { deviceLost } from './readback.ts'
import { keepsFragments, keepsVertices, mayTakeDerivatives } from './stockMaterials.ts'
import { hasBeenDrawn, sortAsRenderer } from './threeInternals.ts'
import { stopWatching, watchRenderer, type RendererWatch } from './watchRenderer.ts'

/** The private parts that this back end uses took their present shape in this release. */
const OLDEST_THREE = 188
/** The height of a texture that every device allows. */
const MOST_LEDGER_ROWS = 4096

class WebGPUBackend implements GpuBackend {
  readonly canBlock = false
  private readonly renderer: WebGPURenderer
  private readonly scene: Object3D
  private readonly watch: RendererWatch
  /** The renderer keeps a list for each scene and camera. */
  private readonly listKey: [Scene, Camera] = [new Scene(), new Camera()]
  /** What lives on the GPU. It is made on first use. */
  private madePasses: PickPasses | undefined

  constructor(renderer: WebGPURenderer, scene: Object3D) {
    if (Number.parseInt(REVISION) < OLDEST_THREE) {
      const message = `pickable-scene/webgpu needs three 0.${OLDEST_THREE} or later; this is r${REVISION}.`
      throw new PickError('invalid-option', message)
    }
    this.renderer = renderer
    this.scene = scene
    this.watch = watchRenderer(renderer)
  }

  *start(camera: () => Camera): Steps {
    if (this.renderer.initialized) return
    // The app's own wait for it ends in the same task, and often draws the first frame.
    yield* waitFor(this.renderer.init().then(nextTask))
    if (this.watch.renders > 0) return
    // As that frame will.
    if (this.scene.matrixWorldAutoUpdate) this.scene.updateMatrixWorld()
    const eye = camera()
    if (!eye.parent && eye.matrixWorldAutoUpdate) eye.updateMatrixWorld()
  }

  observe(view: View): RendererFacts {
    const { renderer, watch } = this
    return {
      hasStencil: watch.targetOf(this.scene, view.camera)?.stencilBuffer ?? renderer.stencil,
      hasOnePixelPoints: true,
      keepsVertices: (material, object) => keepsVertices(renderer, material, object),
      keepsFragments: (material) => keepsFragments(renderer, material),
      // Nodes read the time, storage buffers and uniforms within closures, so any frame may have changed them.
      ownUniformsOf: () => [watch.renders],
      wasDrawn: hasBeenDrawn,
      sort: (items) => this.sort(items, view),
    }
  }

  watchDevice(): () => void {
    return () => {
      if (this.watch.isLost) throw deviceLost()
    }
  }

  mostPasses(tile: Tile): number {
    const { width, height, enough } = largestOnQuads(tile)
    const rows = Math.min(MOST_LEDGER_ROWS, LARGEST_LEDGER / 2 / width)
    return Math.min(enough, Math.max(2, Math.floor(rows / (height + 1))))
  }

  *sampleWindow(given: WindowPass): Steps<WindowSamples> {
    const needsQuads = given.numbering.ranges.some(({ draw }) =>
      mayTakeDerivatives(this.renderer, draw.material),
    )
    const pass = needsQuads ? this.onWholeQuads(given) : given
    const { undrawn, ...ledger } = yield* this.passes.peel(pass)
    const seen = readLedger(ledger, pass)
    // Unlike WebGL, WebGPU writes depth also where it does not test it.
    if (!glOf(this.renderer))
      for (const sample of seen.samples) sample.writesDepth = sample.draw.material.depthWrite
    return { ...seen, passes: pass.passes, readbacks: 1, undrawn }
  }

  *sampleRegion(pass: RegionPass): Steps<RegionSamples> {
    const { words, undrawn } = yield* this.passes.paint(pass)
    return { ids: pass.mask.idsWithin(words), isExhaustive: false, passes: 1, readbacks: 1, undrawn }
  }

  prepare(pass: PickPass): Steps {
    return this.passes.prepare(pass)
  }

  createHighlightPainter(): HighlightPainter {
    return new WebGPUHighlightPainter(this.renderer, this.scene)
  }

  dispose(): void {
    stopWatching(this.renderer)
    this.madePasses?.dispose()
    this.madePasses = undefined
  }

  private get passes(): PickPasses {
    return (this.madePasses ??= new PickPasses(this.renderer, this.scene, this.watch))
  }

  /** WebGPU pairs rows from the top, so in a picture of odd height the bottom row has no partner. */
  private onWholeQuads(pass: WindowPass): WindowPass {
    const { aim, view, tile } = pass
    const odd = glOf(this.renderer) ? 0 : this.renderer.domElement.height % 2
    const paired = toWholeQuads({ ...aim.window, y: aim.window.y + odd })
    const window = intersect({ ...paired, y: paired.y - odd }, view.visible)
    return { ...pass, aim: { ...aim, window }, tile: withCells(tile, window.width, window.height) }
  }

  /** This renderer sorts by the centre of the geometry, also where the object has a sphere of its own. */
  private sort(items: RenderItem[], view: View): RenderItem[] {
    const entries = items.map((item) => {
      const { object, geometry, matrixWorld, groups, groupOrder } = item.draw
      const { x = 0, y = 0, z = 0 } = (isSprite(object) ? undefined : geometry.boundingSphere?.center) ?? {}
      const centre = new Vector4(x, y, z, 1).applyMatrix4(matrixWorld).applyMatrix4(view.viewProjection)
      const depth = view.frozen.reversedDepth ? -centre.z : centre.z
      return { item, object, material: item.material, group: groups?.[0] ?? null, groupOrder, z: depth }
    })
    return sortAsRenderer(this.renderer, this.listKey, entries).map(({ item }) => item)
  }
}

export const createWebGPUBackend: BackendFactory = (renderer, scene) =>
  'isWebGPURenderer' in renderer ? new WebGPUBackend(renderer as unknown as WebGPURenderer, scene) : undefined
