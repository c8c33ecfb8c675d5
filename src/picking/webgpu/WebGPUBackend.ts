import { Camera, REVISION, Scene, Vector4, type Object3D } from 'three'
import type { WebGPURenderer } from 'three/webgpu'
import { isSprite } from '../../scene/drawn.ts'
import { nextTask, waitFor, type Steps } from '../../tasks/steps.ts'
import { PickError } from '../../units/PickError.ts'
import type { RendererFacts, RenderItem } from '../candidates/RendererFacts.ts'
import { readLedger } from '../gpu/readLedger.ts'
import { LARGEST_LEDGER } from '../gpu/targets.ts'
import type { BackendFactory, GpuBackend, HighlightPainter, PickPass } from '../PickBackend.ts'
import type { RegionPass, RegionSamples, WindowPass, WindowSamples } from '../PickBackend.ts'
import type { Tile } from '../samples/planTile.ts'
import type { View } from '../view/View.ts'
import { deviceLost, PickPasses } from './PickPasses.ts'
import { keepsFragments, keepsVertices } from './stockMaterials.ts'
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

  mostPasses({ width, height, enough }: Tile): number {
    const rows = Math.min(MOST_LEDGER_ROWS, LARGEST_LEDGER / 2 / width)
    return Math.min(enough, Math.max(2, Math.floor(rows / (height + 1))))
  }

  *sampleWindow(pass: WindowPass): Steps<WindowSamples> {
    const { undrawn, ...ledger } = yield* this.passes.peel(pass)
    return { ...readLedger(ledger, pass), passes: pass.passes, readbacks: 1, undrawn }
  }

  *sampleRegion(pass: RegionPass): Steps<RegionSamples> {
    const { words, undrawn } = yield* this.passes.paint(pass)
    return { ids: pass.mask.idsWithin(words), isExhaustive: false, passes: 1, readbacks: 1, undrawn }
  }

  prepare(pass: PickPass): Steps {
    return this.passes.prepare(pass)
  }

  createHighlightPainter(): HighlightPainter {
    throw new PickError('failed', 'Highlights are not drawn on WebGPURenderer.')
  }

  dispose(): void {
    stopWatching(this.renderer)
    this.madePasses?.dispose()
    this.madePasses = undefined
  }

  private get passes(): PickPasses {
    return (this.madePasses ??= new PickPasses(this.renderer, this.scene, this.watch))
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
