import type { Group, LOD, Material, Object3D, Scene } from 'three'
import { activeLevel } from '../spatial/lod.ts'
import { partOf } from '../units/part.ts'
import { ownPickOptions, pickOption } from '../units/pickOptions.ts'
import { wholeOf, type Culler } from './Culler.ts'
import { createDraws, type Draw, type Survivors } from './draw.ts'
import { isDrawn, type Drawn } from './kinds.ts'
import type { QueryOptions } from './Picker.ts'
import type { View } from './View.ts'

/** What an object takes over from those above it. */
interface Inherited {
  disabled: boolean
  hitArea: boolean
  boundsPadding: number
  shown: boolean
  groupOrder: number
}

const usesStencil = (materials: Material | Material[]): boolean =>
  Array.isArray(materials) ? materials.some((material) => material?.stencilWrite) : materials.stencilWrite

/** Walks the scene as the renderer does, and lists the draws that survive `culler`, in the order it met them. */
export function collectDraws(
  root: Object3D,
  view: View,
  culler: Pick<Culler, 'cull' | 'cullPart' | 'isLeftOut' | 'skip'>,
  { filter, groupBy }: QueryOptions,
): Draw[] {
  const draws: Draw[] = []
  const layers = view.camera.layers.mask
  const { overrideMaterial } = root as Partial<Scene>
  const overridden = (material: Material): Material =>
    overrideMaterial && material?.allowOverride && material.visible ? overrideMaterial : material

  function add(object: Drawn, { disabled, hitArea, boundsPadding, shown, groupOrder }: Inherited): void {
    let materials = object.material
    if (!materials) return
    if (overrideMaterial)
      materials = Array.isArray(materials) ? materials.map(overridden) : overridden(materials)
    if (disabled && !usesStencil(materials)) return
    const part = partOf(object)
    let survivors: Survivors | undefined = part
      ? culler.cullPart(object, part)
      : culler.cull(object, materials, boundsPadding)
    // Section caps clear the stencil buffer in this hook, which matters wherever they are on screen.
    if (!survivors && usesStencil(materials) && Object.hasOwn(object, 'onAfterRender'))
      survivors = wholeOf(object)
    if (!survivors || (!hitArea && culler.isLeftOut(object))) return
    const named = part?.whole ?? object
    const pickable = !disabled && (!filter || Boolean(filter(named)))
    if (!pickable && !(shown && usesStencil(materials))) return
    const owner = pickable ? groupBy?.(named) : undefined
    draws.push(...createDraws(object, materials, survivors, { groupOrder, hitArea, pickable, owner }, part))
  }

  function visit(object: Object3D, above: Inherited, visible: boolean): void {
    let state = above
    const own = ownPickOptions(object)
    const onLayer = (object.layers.mask & layers) !== 0
    const groupOrder = onLayer && (object as Group).isGroup ? object.renderOrder : above.groupOrder
    if (own || !visible || groupOrder !== above.groupOrder) {
      state = {
        disabled: own?.disabled ?? above.disabled,
        hitArea: own?.hitArea ?? above.hitArea,
        boundsPadding: own?.boundsPadding ?? above.boundsPadding,
        shown: above.shown && visible,
        groupOrder,
      }
    }
    if (onLayer && (state.shown || state.hitArea) && isDrawn(object)) add(object, state)

    // Hidden branches are walked too: a hit area may lie anywhere in them.
    const { children } = object
    if (children.length === 0) return
    const levels = (object as LOD).isLOD ? (object as LOD).levels : undefined
    const level = levels && activeLevel(object as LOD, view.frozen)
    for (let at = 0; at < children.length; at++) {
      if (!overrideMaterial && (at = culler.skip(children, at)) === children.length) return
      const child = children[at]
      if (!levels?.some((entry) => entry.object === child)) visit(child, state, child.visible)
      else if (child === level) visit(child, state, true)
    }
  }

  const { parent } = root
  const inherited: Inherited = {
    disabled: pickOption(parent, 'disabled') ?? false,
    hitArea: pickOption(parent, 'hitArea') ?? false,
    boundsPadding: pickOption(parent, 'boundsPadding') ?? Infinity,
    shown: true,
    groupOrder: 0,
  }
  visit(root, inherited, root.visible)
  return draws
}
