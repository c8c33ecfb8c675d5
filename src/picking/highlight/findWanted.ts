// From what the user marks to the objects that draw it.
import type { Object3D } from 'three'
import { isDrawn, isPoints, type Drawn } from '../../scene/drawn.ts'
import { kindOf } from '../../scene/kinds/kindOf.ts'
import { itemObjectsOf } from '../../scene/kinds/libraries.ts'
import { groupOwnerOf } from '../../scene/units.ts'
import { isObject3D, type Mark, type MarkedUnit } from './HighlightOptions.ts'

export interface Wanted {
  /** The objects that draw something marked: all that they draw, or the listed units. */
  drawers: Map<Drawn, 'all' | MarkedUnit[]>
  /** The objects beneath which they were looked for. */
  roots: Set<Object3D>
}

/** For a drei `<Instance>` or `<Point>`, which draws nothing itself, the object that draws it. */
function hostOf(object: Object3D): Drawn | undefined {
  const host = (object as { instance?: { current?: Object3D } }).instance?.current
  return host && isDrawn(host) ? host : undefined
}

function namesPart({ instanceId, batchId, index, featureId }: MarkedUnit): boolean {
  return (instanceId ?? batchId ?? index ?? featureId) !== undefined
}

/** The objects that draw `object`: itself, and those beneath it that stand for it. */
function drawersOf(object: Object3D): Drawn[] {
  const drawers: Drawn[] = []
  object.traverse((node) => {
    if (isDrawn(node) && (node === object || kindOf(node).standsFor?.(node) === object)) drawers.push(node)
  })
  return drawers
}

export function findWanted(marks: readonly Mark[]): Wanted {
  const drawers: Wanted['drawers'] = new Map()
  const roots = new Set<Object3D>()
  const knownDrawers = new Map<Object3D, Drawn[]>()
  const itemNumbers = new Map<Drawn, Map<Object3D | null, number>>()

  function addPart(drawer: Drawn, unit: MarkedUnit): void {
    const units = drawers.get(drawer)
    if (!units) drawers.set(drawer, [unit])
    else if (units !== 'all') units.push(unit)
  }

  function addItem(host: Drawn, item: Object3D, faceIndex?: number | null): void {
    const numbers =
      itemNumbers.get(host) ?? new Map(itemObjectsOf(host)?.map(({ current }, at) => [current, at]))
    itemNumbers.set(host, numbers)
    // One that its host does not list yet gets a number that nothing has.
    const at = numbers.get(item) ?? -1
    addPart(host, isPoints(host) ? { object: host, index: at } : { object: host, instanceId: at, faceIndex })
  }

  function addWhole(node: Object3D): void {
    const host = hostOf(node)
    if (host) addItem(host, node)
    else if (isDrawn(node)) drawers.set(node, 'all')
  }

  function addTree(root: Object3D): void {
    if (!roots.has(root) || knownDrawers.has(root)) root.traverse(addWhole)
    roots.add(root)
  }

  function addUnit(unit: MarkedUnit): void {
    const { object, faceIndex } = unit
    if (faceIndex !== undefined && isDrawn(object)) return addPart(object, unit)
    const owner = groupOwnerOf(unit)
    if (owner && owner !== object) return addTree(owner)
    const host = hostOf(object)
    if (host) return addItem(host, object, faceIndex)
    const own = knownDrawers.get(object) ?? drawersOf(object)
    // A group stands for all within it. What stands on a mesh or a terrain is no part of that.
    if (own.length === 0) return addTree(object)
    knownDrawers.set(object, own)
    roots.add(object)
    for (const drawer of own) {
      if (owner || !namesPart(unit)) drawers.set(drawer, 'all')
      else addPart(drawer, unit)
    }
  }

  for (const mark of marks) {
    if (isObject3D(mark)) addTree(mark)
    else addUnit(mark)
  }
  return { drawers, roots }
}
