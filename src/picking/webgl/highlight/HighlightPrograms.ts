import { Mesh, Scene, WebGLRenderTarget, type Object3D, type WebGLRenderer } from 'three'
import { canGather } from '../../../scene/attributes.ts'
import { isBatched, isPoints } from '../../../scene/drawn.ts'
import { overlay } from '../../../scene/overlay.ts'
import { withFields } from '../../../scene/withFields.ts'
import type { Steps } from '../../../tasks/steps.ts'
import { borrowOffscreen } from '../../../webgl/rendererState.ts'
import type { Draw } from '../../candidates/Draw.ts'
import { createBrush } from '../../highlight/brush.ts'
import type { MarkedDraw, PickPass } from '../../PickBackend.ts'
import type { View } from '../../view/View.ts'
import { Casting } from '../Casting.ts'
import { checkLinks } from '../linking.ts'
import { hasHooks } from '../renderHooks.ts'
import type { StandIn } from '../StandIn.ts'
import type { StockShaders } from '../stockShaders.ts'
import { compileWithHooks } from '../withHooks.ts'
import { castForHighlight } from './MarkedObjects.ts'
import { Outline } from './Outline.ts'
import { isSolid, mayBeSolid, SolidMaterials } from './SolidMaterials.ts'

/** Draws between two chances to pause. */
const SLICE = 64

/** A highlight draws an object whole, or copies of some of its items, and each takes a program of its own. */
function waysToMark(draw: Draw): MarkedDraw[] {
  const { object, kind, namer } = draw
  const ways = isBatched(object) ? [draw] : [{ ...draw, items: undefined, instanceIds: namer.instanceIds }]
  const hasItems = kind.idField === 'instanceId' || (isPoints(object) && !kind.isOneUnit)
  if (hasItems && !namer.instanceIds && canGather(object)) ways.push({ ...draw, items: Uint32Array.of(0) })
  return ways.map((way) => ({ draw: { ...way, features: undefined }, first: 0, perItem: 1, isWhole: true }))
}

/** Equal for draws that three gives the same program. */
function programKeyOf({ object, geometry, material, hitArea }: Draw): string {
  const ofInstances = ['instanceMatrix', 'instanceColor', 'morphTexture', '_colorsTexture']
  return [
    material.id,
    object.type,
    hitArea,
    Object.keys(geometry.attributes),
    Object.values(geometry.morphAttributes).map((targets) => targets.length),
    ofInstances.map((name) => !Reflect.get(object, name)),
  ].join()
}

/** Compiles what any highlight would draw with, and holds it: three shares a program for as long as one user lives. */
export class HighlightPrograms {
  private readonly renderer: WebGLRenderer
  private readonly scene: Object3D
  private readonly shaders: StockShaders
  private readonly casting: Casting
  private readonly solids: SolidMaterials
  private readonly outline: Outline
  private readonly brush = createBrush()
  private readonly offscreen = new WebGLRenderTarget(1, 1, { depthBuffer: false })
  private readonly holder = new Scene()

  constructor(renderer: WebGLRenderer, scene: Object3D, shaders: StockShaders) {
    this.renderer = renderer
    this.scene = scene
    this.shaders = shaders
    this.casting = new Casting(renderer, shaders)
    this.solids = new SolidMaterials(this.casting.uniforms)
    this.outline = new Outline(renderer)
  }

  *prepare({ numbering, view, blocking }: PickPass): Steps {
    this.forEachTarget(() => this.compile([this.brush, ...this.outline.samples], view))
    const distinct = new Map(numbering.ranges.map(({ draw }) => [programKeyOf(draw), draw]))
    const ranges = [...distinct.values()].flatMap(waysToMark)
    const started: StandIn[] = []
    for (let from = 0; from < ranges.length; from += SLICE) {
      started.push(...this.start(ranges.slice(from, from + SLICE), view))
      yield
    }
    yield* checkLinks(this.renderer, started, blocking, () => {})
  }

  dispose(): void {
    const { casting, solids, outline, brush, offscreen } = this
    for (const resource of [casting, solids, outline, brush.material, offscreen]) resource.dispose()
  }

  private start(ranges: MarkedDraw[], view: View): StandIn[] {
    const { renderer, scene, casting } = this
    casting.reset()
    const standIns = ranges.map((range) => castForHighlight(casting, range))
    const solid = ranges.filter((range) => mayBeSolid(range) && isSolid(range, this.shaders))
    const sampleOf = ({ object, material }: StandIn): Object3D =>
      overlay(object, { material: material.material })
    const unhooked = [
      ...solid.map(({ draw }) => new Mesh(draw.geometry, this.solids.like(draw.material))),
      ...standIns.filter(({ draw }) => !hasHooks(draw)).map(sampleOf),
    ]
    this.forEachTarget(() => {
      this.compile(unhooked, view)
      for (const standIn of standIns.filter(({ draw }) => hasHooks(draw))) {
        const hooked = { renderer, root: scene, eye: view, draw: standIn.draw }
        compileWithHooks(hooked, () => this.compile([sampleOf(standIn)], view))
      }
    })
    return standIns
  }

  /** Whether a target is bound is part of a program's key. Outlines and post-processing draw to one. */
  private forEachTarget(work: () => void): void {
    borrowOffscreen(this.renderer, () => {
      for (const target of [this.offscreen, null]) {
        this.renderer.setRenderTarget(target)
        work()
      }
    })
  }

  /** Beside the real scene's lights, fog and environment, which are part of the key too. */
  private compile(children: Object3D[], { camera }: View): void {
    const { renderer, holder, scene } = this
    withFields(holder, { children }, () => renderer.compile(holder, camera, scene as Scene))
  }
}
