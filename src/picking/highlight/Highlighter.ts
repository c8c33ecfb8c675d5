import { BufferGeometry, Color, ColorManagement, Matrix4, Mesh, MeshBasicMaterial, Vector4 } from 'three'
import type { Camera, ColorRepresentation, Material, Object3D, Scene, WebGLRenderer } from 'three'
import { setPickOptions } from '../../units/pickOptions.ts'
import { unitKey } from '../../units/unit.ts'
import { checkLinks } from '../gpu/linking.ts'
import type { Marks } from '../gpu/Marks.ts'
import { borrow } from '../gpu/rendererState.ts'
import { Stage, type StandIn } from '../gpu/Stage.ts'
import { instanceCountOf } from '../kinds.ts'
import { runNow } from '../steps.ts'
import { markUnits, type Marked } from './marked.ts'

/** A faint tint everywhere, then a strong one where nothing covers the unit. */
const OPACITIES = [0.25, 0.5]

const viewport = /* @__PURE__ */ new Vector4()
const shown = /* @__PURE__ */ new Color()

function isDrawnIn(
  { draw: { object, material, hitArea } }: StandIn,
  scene: Object3D,
  camera: Camera,
): boolean {
  let node: Object3D | null = object
  while (node && node !== scene && (node.visible || hitArea)) node = node.parent
  return node === scene && object.layers.test(camera.layers) && (material.visible || hitArea)
}

function isStale({ draw: { object, geometry, material, items, count } }: StandIn): boolean {
  const now = object.material
  if (object.geometry !== geometry || !(Array.isArray(now) ? now.includes(material) : now === material))
    return true
  const instances = instanceCountOf(object)
  return instances !== undefined && (items ? items[items.length - 1] >= instances : count !== instances)
}

/**
 * Tints units, with their own shaders. It is an empty mesh that comes last in the frame and
 * draws their stand-ins from its render hook, so that nothing that walks the scene ever meets a copy.
 */
export class Highlighter extends Mesh<BufferGeometry, MeshBasicMaterial> {
  private readonly color = new Color()
  private units: readonly Marked[] = []
  private keys = ''
  private stage: Stage | undefined
  private cast: { standIns: StandIn[]; marks: Marks } | undefined
  private readonly drawn: StandIn[] = []
  private readonly eye = {
    camera: undefined as unknown as Camera,
    frozen: undefined as unknown as Camera,
    unprojection: new Matrix4(),
    viewport: { x: 0, y: 0, width: 0, height: 0 },
    pixelRatio: 1,
    logDepth: false,
  }

  constructor() {
    super(
      new BufferGeometry(),
      new MeshBasicMaterial({ transparent: true, colorWrite: false, depthWrite: false }),
    )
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

  /** Returns whether anything changed. */
  mark(units: readonly Marked[], color: ColorRepresentation): boolean {
    const keys = units.map((unit) => unit.key ?? unitKey(unit.object, unit)).join()
    const changed = keys !== this.keys || !shown.set(color).equals(this.color)
    if (keys !== this.keys) this.uncast()
    Object.assign(this, { units, keys, visible: units.length > 0 })
    this.color.set(color)
    return changed
  }

  override raycast(): void {}

  override onBeforeRender(
    renderer: WebGLRenderer,
    scene: Scene,
    camera: Camera,
    _: BufferGeometry,
    material: Material,
  ): void {
    // Another material means a depth or normal pass.
    if (material !== this.material || !('isWebGLRenderer' in renderer)) return
    const { eye, drawn } = this
    const { x, y, z: width, w: height } = renderer.getCurrentViewport(viewport)
    Object.assign(eye.viewport, { x, y, width, height })
    eye.camera = eye.frozen = camera
    eye.pixelRatio = renderer.getPixelRatio()
    const stage = (this.stage ??= new Stage(renderer, scene))
    borrow(renderer, () => {
      if (this.cast?.standIns.some(isStale)) this.uncast()
      const { standIns, marks } = (this.cast ??= this.castOn(stage, renderer))
      drawn.length = 0
      for (const standIn of standIns) {
        if (!isDrawnIn(standIn, scene, camera)) continue
        standIn.regather?.()
        drawn.push(standIn)
      }
      shown.copy(this.color)
      if (!renderer.getRenderTarget()) ColorManagement.workingToColorSpace(shown, renderer.outputColorSpace)
      stage.uniforms.pickFound.value = marks.texture
      for (let pass = 0; pass < OPACITIES.length && drawn.length > 0; pass++) {
        stage.uniforms.pickColor.value.set(shown.r, shown.g, shown.b, OPACITIES[pass])
        stage.uniforms.pickPass.value = pass + 1
        stage.render(drawn, eye)
      }
    })
  }

  /** It can be used again afterwards. */
  override dispose(): void {
    this.uncast()
    this.stage?.dispose()
    this.stage = undefined
    this.geometry.dispose()
    this.material.dispose()
  }

  private castOn(stage: Stage, renderer: WebGLRenderer): { standIns: StandIn[]; marks: Marks } {
    const { numbering, marks } = markUnits(this.units)
    const standIns = stage.cast(numbering.ranges, 'highlight', this.eye)
    runNow(
      checkLinks(renderer, standIns, (doubtful) => stage.compile(doubtful, this.eye)),
      () => {},
    )
    return { standIns: standIns.filter(({ material }) => material.verdict?.links), marks }
  }

  private uncast(): void {
    this.cast?.marks.dispose()
    this.cast = undefined
    this.drawn.length = 0
  }
}
