import type { Material, Object3D, Scene } from 'three'
import { cachedSphere, isDrawn, isSprite, listMaterials, ownHook, type Drawn } from '../../scene/drawn.ts'
import { isIdentity, isPlaced } from '../../scene/isPlaced.ts'
import { kindOf } from '../../scene/kinds/kindOf.ts'
import { itemObjectsOf } from '../../scene/kinds/libraries.ts'
import { walkScene, type Standing } from '../../scene/walkScene.ts'
import { partOf } from '../../units/part.ts'
import type { Query } from '../request/Query.ts'
import type { PixelRect } from '../view/PixelRect.ts'
import type { View } from '../view/View.ts'
import { Culler } from './Culler.ts'
import { createDraws, type Draw } from './Draw.ts'
import type { RendererFacts } from './RendererFacts.ts'

/** What the candidates of a query depend on. */
export type CandidateQuery = Pick<Query, 'scene' | 'view' | 'options' | 'engine' | 'deadline' | 'frame'> & {
  facts: RendererFacts
}

/** The materials that the object is drawn with, under `scene.overrideMaterial`. */
export function drawnMaterials(object: Drawn, scene: Object3D): Material | Material[] {
  const { material } = object
  const { overrideMaterial } = scene as Partial<Scene>
  // Only a part's own shaders know its shape.
  if (!overrideMaterial || partOf(object)) return material
  const overridden = (own: Material): Material => (own?.allowOverride && own.visible ? overrideMaterial : own)
  return Array.isArray(material) ? material.map(overridden) : overridden(material)
}

/** three leaves out an object whose cached sphere is off screen, even when the sphere is stale. */
export function isCulledByThree(object: Drawn, view: View): boolean {
  if (!object.frustumCulled || isSprite(object) || !cachedSphere(object)) return false
  return !view.frustum.intersectsObject(object)
}

/** Added since the last frame: it is not in the picture, and not where its world matrix says. */
function awaitsFirstFrame(object: Drawn, hitArea: boolean, facts: RendererFacts): boolean {
  // A hit area may never be drawn at all, and still moves between frames.
  const mayBeNew = hitArea ? isIdentity(object.matrixWorld) : true
  return mayBeNew && !facts.wasDrawn(object) && !isPlaced(object)
}

/** The draws that may reach the window, in the order of the scene graph. None where nothing there can be hit. */
export function collectDraws(query: CandidateQuery, window: PixelRect, Culling = Culler): Draw[] {
  if (window.width === 0 || window.height === 0) return []
  const { scene, view, options, facts } = query
  const culler = new Culling(view, window, query.engine === 'gpu' ? facts : undefined, query.deadline)
  const draws: Draw[] = []

  function visit(object: Object3D, { shown, disabled, hitArea, boundsPadding, groupOrder }: Standing): void {
    if (!isDrawn(object) || !object.material) return
    const materials = drawnMaterials(object, scene)
    const list = listMaterials(materials)
    const isMask = shown && list.some((material) => material.stencilWrite)
    // Items with options of their own may be enabled again one by one.
    const isOff = disabled && !itemObjectsOf(object)
    if (isOff && !isMask) return
    const kind = kindOf(object)
    let survivors = culler.cull(object, kind, list, boundsPadding)
    if (!survivors && mattersAnywhere(object, isMask)) survivors = kind.whole(object)
    if (!survivors || (!hitArea && isCulledByThree(object, view))) return
    if (awaitsFirstFrame(object, hitArea, facts)) return
    const named = kind.standsFor?.(object) ?? object
    const pickable = !isOff && (!options.filter || Boolean(options.filter(named)))
    if (!pickable && !isMask) return
    const owner = pickable ? options.groupBy?.(named) : undefined
    draws.push(...createDraws(object, materials, survivors, { groupOrder, hitArea, pickable, owner }, kind))
  }

  // An object's own material says nothing about the one that overrides it.
  const { overrideMaterial } = scene as Partial<Scene>
  walkScene(scene, {
    layers: view.camera.layers,
    camera: view.frozen,
    volume: overrideMaterial ? undefined : culler.frustum(0).planes,
    searchRigid: overrideMaterial
      ? undefined
      : (model, reach) => model.searchInFrustum(culler.rigidQuery(query.frame), reach),
    keepsToGeometry: culler.keepsToGeometry,
    visit,
  })
  return draws.some(({ pickable }) => pickable) ? draws : []
}

/** Section caps clear the stencil buffer in this hook, which matters wherever they are on screen. */
export function mattersAnywhere(object: Drawn, isMask: boolean): boolean {
  return isMask && Boolean(ownHook(object, 'onAfterRender'))
}
