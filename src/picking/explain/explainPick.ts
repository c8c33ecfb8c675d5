import type { Material, Object3D } from 'three'
import { isDrawn, isWithin, type Drawn } from '../../scene/drawn.ts'
import { kindOf } from '../../scene/kinds/kindOf.ts'
import { itemObjectsOf } from '../../scene/kinds/libraries.ts'
import { standingOf } from '../../scene/walkScene.ts'
import type { Steps } from '../../tasks/steps.ts'
import { check, nameOf } from '../../units/PickError.ts'
import { drawnMaterials } from '../candidates/collectDraws.ts'
import { createDraws, type Draw } from '../candidates/Draw.ts'
import type { Picker, PickRequest, PickResult } from '../Picker.ts'
import type { PickerCore } from '../PickerCore.ts'
import { readPickRequest, type FullPickRequest } from '../request/readRequest.ts'
import { defaultsOf, requireCore, withPickerDefaults } from '../request/toolRequest.ts'
import type { Sample } from '../samples/Sample.ts'
import { deepPick } from '../search/picks.ts'
import { runSearch, type Search } from '../search/runSearch.ts'
import { searchWindow } from '../search/searchWindow.ts'
import { aimAt } from '../view/Aim.ts'
import { findCrossings } from './crossings.ts'
import { miss, progressOf, type Explanation } from './Explanation.ts'
import { findDisabled, findFiltered, findHidden, findOffLayers, findOutsideScene } from './settings.ts'
import {
  findAllOutOfRange,
  findHiddenMaterial,
  findOutOfFrame,
  findRefused,
  findUndrawn,
  transparent,
} from './underPointer.ts'
import type { ExplainQuery } from './underPointer.ts'

export interface ExplainRequest extends PickRequest {
  /** What was expected to be hit. For a group, anything beneath it will do. */
  object: Object3D
}

/** A part of the object, and what keeps it from being hit. */
interface Suspect {
  part: Drawn
  isUnderPointer: boolean
  /** Missing where its settings and its geometry would let it be hit. */
  obstacle?: Explanation
  /** The draw that is under the pointer, where there is no obstacle. */
  draw?: Draw
}

/** The most units of the object that are asked for, to learn whether `filterUnit` lets any of them pass. */
const MOST_UNITS = 1024

const earliest = (all: Explanation[]): Explanation =>
  all.reduce((a, b) => (progressOf(b) < progressOf(a) ? b : a))
const latest = (all: Explanation[]): Explanation =>
  all.reduce((a, b) => (progressOf(b) > progressOf(a) ? b : a))

/** One question of why an object is not hit. */
class Inquiry {
  private readonly core: PickerCore
  private readonly request: FullPickRequest
  private readonly object: Object3D
  private readonly query: ExplainQuery

  constructor(core: PickerCore, request: FullPickRequest, object: Object3D) {
    const { renderer, scene } = core
    const view = core.viewAt(request)
    const engine = core.engineFor(request.engine)
    this.core = core
    this.request = request
    this.object = object
    this.query = { renderer, scene, view, engine, options: request, facts: core.factsFor(view) }
  }

  *explain(): Steps<Explanation> {
    const { core, request, object, query } = this
    const outside = findOutsideScene(object, core.scene)
    if (outside) return outside
    const suspects = this.partsOf(object).map((part) => this.examine(part))
    const picked = yield* deepPick(core, request, false)
    const place = picked.hits.findIndex((hit) => isWithin(hit.object, object))
    if (place >= 0) return this.hitAt(place, picked)

    const samples = yield* this.pickAlone((named) => isWithin(named, object))
    const refusals = samples.map((sample) => findRefused(sample, query))
    const passing = samples.find((_, at) => !refusals[at])
    if (passing) return this.behindOthers(passing, picked)
    if (samples.length > 0) return latest(refusals.filter((refusal) => refusal !== undefined))

    const explanations: Explanation[] = []
    for (const suspect of suspects) {
      const explanation = yield* this.explainSuspect(suspect)
      if (explanation) explanations.push(explanation)
    }
    // Of the parts under the pointer, the one that came nearest to being hit.
    if (explanations.length > 0) return latest(explanations)
    if (suspects.length > 0)
      return latest(suspects.map(({ part, obstacle }) => obstacle ?? this.elsewhere(part)))
    const drawsNothing = `${nameOf(object)} draws nothing, nor does anything beneath it. Ask about the mesh that does.`
    return findHidden(object, query) ?? findDisabled(object) ?? miss('missed', drawsNothing)
  }

  private partsOf(object: Object3D): Drawn[] {
    const parts: Drawn[] = []
    object.traverse((node) => {
      if (isDrawn(node)) parts.push(node)
    })
    return parts
  }

  /** All that is drawn of it, even where it or its materials are hidden. */
  private drawsOf(part: Drawn): Draw[] {
    const { scene, view } = this.query
    const { hitArea, groupOrder } = standingOf(part, { layers: view.camera.layers, camera: view.frozen })
    const survivors = part.material && kindOf(part).whole(part)
    if (!survivors) return []
    const role = { groupOrder, hitArea: true, pickable: true }
    return createDraws(part, drawnMaterials(part, scene), survivors, role).map((draw) => ({
      ...draw,
      hitArea,
    }))
  }

  private examine(part: Drawn): Suspect {
    const { query, request } = this
    const aim = aimAt(query.view, request, request.radius)
    const crossings = findCrossings(this.drawsOf(part), aim, query.renderer)
    const isUnderPointer = crossings.length > 0
    const setting =
      findHidden(part, query) ??
      findOffLayers(part, query) ??
      (itemObjectsOf(part) && isUnderPointer ? undefined : findDisabled(part)) ??
      findFiltered(part, query)
    if (setting || !isUnderPointer)
      return { part, isUnderPointer, obstacle: setting ?? findAllOutOfRange(part, query.view) }

    const obstacles: Explanation[] = []
    for (const crossing of crossings) {
      const { draw } = crossing
      const obstacle =
        findHiddenMaterial(draw) ?? findRefused(crossing, query) ?? findUndrawn(crossing, query)
      if (!obstacle) return { part, isUnderPointer, draw }
      obstacles.push(obstacle)
    }
    return { part, isUnderPointer, obstacle: earliest(obstacles) }
  }

  /** Undefined for a part that is not at the pointer. */
  private *explainSuspect({ part, isUnderPointer, obstacle, draw }: Suspect): Steps<Explanation | undefined> {
    const { query } = this
    if (obstacle) return isUnderPointer ? obstacle : undefined
    const outOfFrame = draw && findOutOfFrame(part, query)
    if (outOfFrame?.reason === 'hidden') return outOfFrame
    // A vertex shader may have moved it to the pointer, or away from it.
    const { material } = part
    const canProbe = query.engine === 'gpu' && !Array.isArray(material) && material.colorWrite
    const solid = canProbe && this.core.gpu?.solidCopyOf?.(material)
    const drawn = solid ? yield* this.probe(part, material, solid) : draw
    if (drawn && (solid || !outOfFrame)) return transparent(drawn, query)
    if (outOfFrame || !draw) return outOfFrame
    const moved = `${nameOf(part)} has its geometry there, but its vertex shader draws it elsewhere`
    return miss('missed', `${moved}. Pick where it shows, or use engine: 'cpu', which goes by the geometry.`)
  }

  /** Its draw, if it would be hit with a fragment shader that draws everything. */
  private *probe(part: Drawn, material: Material, solid: Material): Steps<Draw | undefined> {
    try {
      const swap = (draw: Draw): Draw => (draw.material === material ? { ...draw, material: solid } : draw)
      const [sample] = yield* this.pickAlone((named) => named === part, swap)
      return sample && { ...sample.draw, material }
    } finally {
      solid.dispose()
    }
  }

  /** A pick of some objects, with nothing in front of them and no unit refused. */
  private *pickAlone(
    isWanted: (named: Object3D) => boolean,
    swap = (draw: Draw): Draw => draw,
  ): Steps<Sample[]> {
    const { core, request } = this
    const filter = (named: Object3D): boolean => isWanted(named) && (request.filter?.(named) ?? true)
    const options = { ...request, filter, filterUnit: undefined, timeLimit: undefined }
    const depth = request.filterUnit ? MOST_UNITS : 1
    const search: Search<Sample> = {
      takeView: () => core.viewAt(request),
      windowIn: (view) => aimAt(view, request, request.radius).window,
      find: (query, draws) =>
        searchWindow(query, draws.map(swap), aimAt(query.view, request, request.radius), depth),
    }
    return (yield* runSearch(core, options, search, false)).found
  }

  private hitAt(place: number, { hits }: PickResult): Explanation {
    const position =
      place === 0 ? 'the first hit' : `hit ${place + 1}, behind ${nameOf(hits[place - 1].object)}`
    return { hit: true, reason: 'hit', message: `${nameOf(hits[place].object)} is ${position}.` }
  }

  private behindOthers(sample: Sample, { hits, complete }: PickResult): Explanation {
    const name = nameOf(sample.draw.namer.object)
    const { owner } = sample.draw
    const sibling = owner && hits.find((hit) => hit.owner === owner)
    if (sibling) {
      const message = `${name} is hit as part of ${nameOf(owner)}: under groupBy, that hit names ${nameOf(sibling.object)}.`
      return { hit: true, reason: 'hit', message }
    }
    if (!complete && hits.length < this.request.depth)
      return miss('too-deep', `${name} is there, but the search was cut short before it. Raise timeLimit.`)
    const inFront = hits.slice(0, 3).map((hit) => nameOf(hit.object))
    const state = `${name} is there, but depth is ${this.request.depth}, and ${inFront.join(', ')} came first`
    return miss(
      'too-deep',
      `${state}. Raise depth, or leave those out with filter or the pick option disabled.`,
    )
  }

  private elsewhere(part: Drawn): Explanation {
    const { request, object, query } = this
    const pending = findOutOfFrame(part, query)
    if (pending?.reason === 'missed') return pending
    const state = `${nameOf(object)} is not drawn within ${request.radius} px of (${request.x}, ${request.y})`
    const cure = `Raise radius, or check that x and y are CSS pixels from the canvas's corner, as toCanvas gives them.`
    return miss('missed', `${state}. ${cure}`)
  }
}

/**
 * Why a pick at a point does not hit an object. It is for development: it picks several times, and reads all of the
 * object's geometry.
 */
export async function explainPick(picker: Picker, request: ExplainRequest): Promise<Explanation> {
  const core = requireCore('explainPick', picker)
  const { object, radius = defaultsOf(picker).radius, ...rest } = withPickerDefaults(picker, request)
  check('object', object, object?.isObject3D, 'an Object3D')
  const full = readPickRequest({ ...rest, radius })
  function* explain(): Steps<Explanation> {
    return yield* new Inquiry(core, full, object).explain()
  }
  return core.run(explain(), full.engine, full.signal)
}
