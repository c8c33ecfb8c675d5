import { BufferGeometry, Color, Mesh, MeshBasicMaterial } from 'three'
import type { Camera, ColorRepresentation, Material, Object3D } from 'three'
import { isWithin } from '../../scene/drawn.ts'
import { standingOf } from '../../scene/walkScene.ts'
import { sameValues } from '../../spatial/memo.ts'
import { versionOf } from '../../spatial/Vertices.ts'
import { setPickOptions } from '../../units/pickOptions.ts'
import { unitKey, type Marked } from '../../units/unit.ts'
import type { Draw } from '../candidates/Draw.ts'
import type { BackendFactory, GpuBackend, HighlightPainter } from '../PickBackend.ts'
import type { PickRenderer } from '../Picker.ts'
import { markUnits } from './markUnits.ts'

function isDrawnIn({ object, material, hitArea }: Draw, scene: Object3D, camera: Camera): boolean {
  const { layers } = camera
  const isVisible = material.visible && standingOf(object, { layers, camera }).shown
  return isWithin(object, scene) && object.layers.test(layers) && (isVisible || hitArea)
}

/** What the marks of these objects were worked out from. */
function sourcesOf(objects: Iterable<Object3D>, draws: Draw[]): unknown[] {
  const ofObjects = [...objects].flatMap((object) => {
    const { geometry, material, count } = object as Partial<Mesh> & { count?: number }
    const attributes = Object.values(geometry?.attributes ?? {})
    return [geometry, geometry?.drawRange.count, count, ...[material].flat(), ...attributes]
  })
  const ofDraws = draws.flatMap(({ object, kind, namer: { features } }) => [
    object.geometry,
    ...[object.material].flat(),
    kind.itemCount(object),
    features && versionOf(features.attribute),
  ])
  return [...ofObjects, ...ofDraws]
}

/**
 * Tints units, with their own shaders. It is an empty mesh that comes last in the frame, and has a back end draw
 * from its render hook, so that nothing that walks the scene ever meets a copy.
 */
export class Highlighter extends Mesh<BufferGeometry, MeshBasicMaterial> {
  private readonly createBackend: BackendFactory
  private readonly color = new Color()
  private units: readonly Marked[] = []
  private objects = new Set<Object3D>()
  private keys = ''
  private gpu: { backend: GpuBackend; painter: HighlightPainter } | undefined
  private marked: { draws: Draw[]; sources: unknown[] } | undefined

  constructor(createBackend: BackendFactory) {
    super(
      new BufferGeometry(),
      new MeshBasicMaterial({ transparent: true, colorWrite: false, depthWrite: false }),
    )
    this.createBackend = createBackend
    Object.assign(this, {
      name: 'Highlight',
      frustumCulled: false,
      renderOrder: Number.MAX_SAFE_INTEGER,
      visible: false,
    })
    // Whichever layers a camera sees, the marked objects' own decide.
    this.layers.enableAll()
    setPickOptions(this, { disabled: true })
  }

  /** Returns whether anything changed. One whose `object` is null, as a ref's is at first, marks nothing. */
  mark(given: readonly Marked[], color: ColorRepresentation): boolean {
    const units = given.filter(({ object }) => object)
    const keys = units.map((unit) => unit.key ?? unitKey(unit.object, unit)).join()
    const changed = keys !== this.keys || !new Color(color).equals(this.color)
    if (keys !== this.keys) this.marked = undefined
    this.objects = new Set(units.map(({ object }) => object))
    Object.assign(this, { units, keys, visible: units.length > 0 })
    this.color.set(color)
    return changed
  }

  override raycast(): void {}

  override onBeforeRender(
    renderer: PickRenderer,
    scene: Object3D,
    camera: Camera,
    _: BufferGeometry,
    material: Material,
  ): void {
    // Another material means a depth or normal pass.
    const painter = material === this.material ? this.painterFor(renderer, scene) : undefined
    if (!painter) return
    if (!this.marked || !sameValues(this.marked.sources, sourcesOf(this.objects, this.marked.draws))) {
      const { numbering, marks } = markUnits(this.units)
      const draws = numbering.ranges.map(({ draw }) => draw)
      this.marked = { draws, sources: sourcesOf(this.objects, draws) }
      painter.mark(numbering, marks)
    }
    painter.paint(camera, this.color, (draw) => isDrawnIn(draw, scene, camera))
  }

  /** It can be used again afterwards. */
  override dispose(): void {
    this.gpu?.painter.dispose()
    this.gpu?.backend.dispose()
    this.gpu = this.marked = undefined
    this.geometry.dispose()
    this.material.dispose()
  }

  private painterFor(renderer: PickRenderer, scene: Object3D): HighlightPainter | undefined {
    const backend = this.gpu ? undefined : this.createBackend(renderer, scene)
    if (backend) this.gpu = { backend, painter: backend.createHighlightPainter() }
    return this.gpu?.painter
  }
}
