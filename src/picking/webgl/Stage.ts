import { Scene, type Light, type Object3D, type WebGLRenderer } from 'three'
import { overlay } from '../../scene/overlay.ts'
import { withFields } from '../../scene/withFields.ts'
import { partOf } from '../../units/part.ts'
import { messageOf } from '../../units/PickError.ts'
import { emptyRenderList, renderListOf } from '../../webgl/threeInternals.ts'
import { ignoresDepth, type Draw } from '../candidates/Draw.ts'
import { depthExponents } from '../gpu/depthExponents.ts'
import { stateFor, turnsOf, type Purpose, type Turn } from '../gpu/drawState.ts'
import { slotRule } from '../gpu/slotRule.ts'
import type { Undrawn } from '../PickBackend.ts'
import { ALWAYS, coveringOpacity, leastStrength, NEVER } from '../samples/drawRules.ts'
import type { View } from '../view/View.ts'
import { Casting } from './Casting.ts'
import { linkFault } from './linking.ts'
import type { MergedRange } from './Merger.ts'
import { setBlend, type PickUniforms } from './pickUniforms.ts'
import { hasHooks, type Cleared } from './renderHooks.ts'
import { drawStandIn, groupsOf, place, type StandIn } from './StandIn.ts'
import type { StockShaders } from './stockShaders.ts'
import { compileWithHooks, withHooks } from './withHooks.ts'

/** What it takes to draw through a camera. */
type Eye = Pick<
  View,
  'camera' | 'frozen' | 'unprojection' | 'viewport' | 'pixelRatio' | 'logDepth' | 'depthRange'
>

export interface PassSettings {
  /** How many earlier passes it excludes. For regions, more than 0 means that marks are read. */
  pass: number
  hasStencil: boolean
}

export interface DrawReport {
  undrawn: Undrawn
  clearedDepth: Set<Draw>
}

/** Draws a pick's stand-ins from within the render of a private scene, which has lights only where a shader needs them. */
export class Stage {
  readonly uniforms: PickUniforms
  private readonly renderer: WebGLRenderer
  private readonly root: Object3D
  private readonly casting: Casting
  private readonly scene = Object.assign(new Scene(), { matrixWorldAutoUpdate: false })

  constructor(renderer: WebGLRenderer, root: Object3D, shaders: StockShaders) {
    this.renderer = renderer
    this.root = root
    this.casting = new Casting(renderer, shaders)
    this.uniforms = this.casting.uniforms
  }

  /** The stand-ins share scratch buffers with those of any other call, so draw them before the next. */
  cast(ranges: MergedRange[], purpose: Purpose): StandIn[] {
    this.casting.reset()
    return ranges.map((range) => this.casting.cast(range, purpose))
  }

  /** Draws into the bound target. Call it with the renderer borrowed. */
  render(standIns: StandIn[], eye: Eye, settings: PassSettings): DrawReport {
    const { renderer, scene, uniforms } = this
    uniforms.pickDepthRange.value.set(...depthExponents(...eye.depthRange))
    uniforms.pickUnproject.value = eye.unprojection
    uniforms.pickReversed.value = renderer.state.buffers.depth.getReversed()
    uniforms.pickPass.value = settings.pass

    let report: DrawReport = { undrawn: new Map(), clearedDepth: new Set() }
    const onAfterRender = (): void =>
      void (report = this.casting.provoking.first(() => this.drawAll(standIns, eye, settings)))
    const children = standIns.flatMap(({ object, scratch }) => (scratch ? [object, scratch.carrier] : object))
    this.staged(standIns, eye, children, () =>
      withFields(scene, { onAfterRender }, () => renderer.render(scene, eye.frozen)),
    )
    emptyRenderList(renderListOf(renderer, scene))
    return report
  }

  /** Starts compiling, for the bound target, without waiting. */
  compile(standIns: StandIn[], eye: Eye): void {
    const { renderer, root, scene } = this
    const compileSome = (some: StandIn[]): void => {
      const children = some.map(({ object, material }) => overlay(object, { material: material.material }))
      this.staged(standIns, eye, children, () => renderer.compile(scene, eye.frozen))
    }
    compileSome(standIns.filter(({ draw }) => !hasHooks(draw)))
    for (const standIn of standIns.filter(({ draw }) => hasHooks(draw)))
      compileWithHooks({ renderer, root, eye, draw: standIn.draw }, () => compileSome([standIn]))
  }

  /** Lets go of the user's arrays, and of large copies of them, once the stand-ins have been drawn. */
  release(): void {
    this.casting.reset()
  }

  dispose(): void {
    this.casting.dispose()
  }

  private staged(standIns: StandIn[], eye: Eye, children: Object3D[], work: () => void): void {
    const { fog = null, environment = null } = this.root as Partial<Scene>
    const lit = standIns.some(({ material }) => material.needsLights)
    const lights: Object3D[] = []
    if (lit) {
      this.root.traverseVisible((object) => {
        if ((object as Light).isLight && object.layers.test(eye.camera.layers))
          lights.push(overlay(object, { children: [] }))
      })
    }
    withFields(
      this.scene,
      { children: [...children, ...lights], fog, environment: lit ? environment : null },
      work,
    )
  }

  private drawAll(standIns: StandIn[], eye: Eye, settings: PassSettings): DrawReport {
    const { renderer } = this
    const undrawn = new Map<Draw, string>()
    const clearedDepth = new Set<Draw>()
    for (const standIn of standIns) {
      const { draw, material, merged } = standIn
      let { fault } = material
      try {
        if (!fault && this.drawGroups(standIn, eye, settings)) clearedDepth.add(draw)
      } catch (error) {
        fault = `drawing it threw: ${messageOf(error)}`
      }
      // A material that does not link for the picture either is not drawn, so it is not picked.
      if (!fault || !draw.pickable || typeof linkFault(renderer, draw.material) === 'string') continue
      for (const each of merged ?? [draw]) undrawn.set(each, fault)
    }
    // As three leaves it after a scene, so that the next frame can be cleared.
    const { state } = renderer
    state.buffers.depth.setTest(true)
    state.buffers.depth.setMask(true)
    state.buffers.color.setMask(true)
    state.setPolygonOffset(false)
    return { undrawn, clearedDepth }
  }

  /** Returns whether a hook cleared the depth buffer first. */
  private drawGroups(standIn: StandIn, eye: Eye, settings: PassSettings): boolean {
    const { renderer, root, scene } = this
    const { draw, variant, material } = standIn
    const { purpose } = variant
    const turns = turnsOf(draw, purpose, settings.hasStencil)
    // What is not drawn may still clear the stencil buffer in its hook.
    if (turns.length === 0 && !draw.material.stencilWrite) return false
    // Real frames may have chosen another level of detail since the part was culled.
    partOf(draw.object)?.cull(() => false, eye.frozen, eye.viewport.height)
    const onClear = ({ depth, stencil }: Cleared): void => {
      if (depth && purpose === 'visible') renderer.clearDepth()
      if (stencil) renderer.clearStencil()
    }
    let clearedDepth = false
    for (const group of groupsOf(draw)) {
      withHooks({ renderer, root, eye, draw, group, onClear }, (matrixWorld, clearsDepth) => {
        clearedDepth ||= clearsDepth
        if (hasHooks(draw)) material.rekey()
        place(standIn, eye.frozen, matrixWorld)
        for (const turn of turns) {
          this.setUp(standIn, turn, eye, settings, clearedDepth || ignoresDepth(draw))
          drawStandIn(renderer, scene, eye.frozen, standIn, group)
        }
      })
    }
    return clearedDepth
  }

  private setUp(
    standIn: StandIn,
    turn: Turn,
    eye: Eye,
    { pass, hasStencil }: PassSettings,
    onTop: boolean,
  ): void {
    const { uniforms } = this
    const { draw, first, perItem, material, variant } = standIn
    const { purpose } = variant
    const isNamed = draw.pickable && turn === 'id'
    material.refresh()
    Object.assign(material.material, stateFor(draw, purpose, turn, hasStencil))
    uniforms.pickDraw.value.set(first, perItem, purpose === 'deep' ? slotRule(draw) : 0, isNamed ? pass : 0)
    uniforms.pickOrdinals.value = draw.count
    uniforms.pickLimits.value.set(
      // A mask works on the stencil whatever its alpha.
      isNamed ? leastStrength(draw) : ALWAYS,
      purpose === 'visible' ? coveringOpacity(draw) : NEVER,
      Number(onTop),
      eye.logDepth ? Math.log2(((eye.camera as { far?: number }).far ?? 0) + 1) : 0,
    )
    setBlend(uniforms, standIn)
  }
}
