// The reasons that hold wherever the pointer is.
import type { Layers, LOD, Object3D } from 'three'
import { isDrawn, isWithin, listMaterials } from '../../scene/drawn.ts'
import { kindOf } from '../../scene/kinds/kindOf.ts'
import { standingOf, type Viewer } from '../../scene/walkScene.ts'
import { nameOf } from '../../units/PickError.ts'
import { ownPickOptions } from '../../units/pickOptions.ts'
import type { Query } from '../request/Query.ts'
import { miss, type Explanation } from './Explanation.ts'

/** The object, and those above it up to the scene. */
function lineageOf(object: Object3D, scene?: Object3D): Object3D[] {
  return object === scene || !object.parent ? [object] : [object, ...lineageOf(object.parent, scene)]
}

/** "It is hidden" or "its ancestor is hidden", with their names. */
function stateOf(object: Object3D, culprit: Object3D, state: string): string {
  const above = culprit === object ? '' : ` lies beneath ${nameOf(culprit)}, which`
  return `${nameOf(object)}${above} ${state}`
}

function listLayers({ mask }: Layers): string {
  const numbers = Array.from({ length: 32 }, (_, layer) => layer).filter((layer) => mask & (1 << layer))
  return numbers.length === 0 ? 'no layer' : `layer ${numbers.join(', ')}`
}

export function findOutsideScene(object: Object3D, scene: Object3D): Explanation | undefined {
  if (isWithin(object, scene)) return undefined
  const root = lineageOf(object).at(-1) ?? object
  const state = stateOf(object, root, `is not in the picker's scene, ${nameOf(scene)}`)
  return miss('not-in-scene', `${state}. Add it to that scene, or use the picker of the scene that it is in.`)
}

export function findHidden(
  object: Object3D,
  { scene, view }: Pick<Query, 'scene' | 'view'>,
): Explanation | undefined {
  const viewer: Viewer = { layers: view.camera.layers, camera: view.frozen }
  if (standingOf(object, viewer).hitArea) return undefined
  const cure = 'or give it the pick option hitArea to hit it unseen.'
  // A level of detail goes by its LOD, whatever its own `visible` says now.
  const isUnchosen = (node: Object3D): boolean =>
    !!(node.parent as LOD | null)?.isLOD &&
    standingOf(node.parent, viewer).shown &&
    !standingOf(node, viewer).shown
  const isLevel = (node: Object3D): boolean =>
    !!(node.parent as Partial<LOD> | null)?.levels?.some((level) => level.object === node)
  const culprit = lineageOf(object, scene).findLast((node) =>
    isLevel(node) ? isUnchosen(node) : !node.visible,
  )
  if (culprit?.parent && isLevel(culprit)) {
    const state = stateOf(
      object,
      culprit,
      `is a level of detail that ${nameOf(culprit.parent)} does not show here`,
    )
    return miss('hidden', `${state}. Ask about the LOD itself, or move the camera to that level's distance.`)
  }
  if (culprit)
    return miss('hidden', `${stateOf(object, culprit, 'is hidden')}. Set its visible to true, ${cure}`)
  if (!isDrawn(object) || listMaterials(object.material ?? []).some(({ visible }) => visible))
    return undefined
  return miss('hidden', `${nameOf(object)} has no visible material. Set material.visible to true, ${cure}`)
}

/** Layers are not inherited, so this is for what is drawn alone. */
export function findOffLayers(
  object: Object3D,
  { view: { camera } }: Pick<Query, 'view'>,
): Explanation | undefined {
  if (object.layers.test(camera.layers)) return undefined
  const state = `${nameOf(object)} is on ${listLayers(object.layers)}, and the camera sees ${listLayers(camera.layers)}`
  return miss('layers', `${state}. Call layers.enable on one of them with a layer of the other.`)
}

export function findDisabled(object: Object3D): Explanation | undefined {
  const culprit = lineageOf(object).find((node) => ownPickOptions(node)?.disabled !== undefined)
  if (!culprit || !ownPickOptions(culprit)?.disabled) return undefined
  const state = stateOf(object, culprit, 'has the pick option disabled')
  return miss(
    'disabled',
    `${state}. Take that away, or set disabled: false with setPickOptions or <Pickable>.`,
  )
}

export function findFiltered(object: Object3D, { options }: Pick<Query, 'options'>): Explanation | undefined {
  const named = (isDrawn(object) && kindOf(object).standsFor?.(object)) || object
  if (!options.filter || options.filter(named)) return undefined
  return miss(
    'filtered',
    `The request's filter refuses ${nameOf(named)}. Make it return true for that object.`,
  )
}
