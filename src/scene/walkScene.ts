// The one reading of the scene graph: what is visible, on which layer, at which level, under which options.
import type { Camera, Group, Layers, LOD, Mesh, Object3D, Vector3 } from 'three'
import type { Planes } from '../spatial/Planes.ts'
import { skipMisses } from '../spatial/skipMisses.ts'
import { ownPickOptions } from '../units/pickOptions.ts'
import { activeLevels, hasLevels } from './lod.ts'
import { rigidModels } from './rigid/models.ts'
import type { RigidModel } from './rigid/RigidModel.ts'
import type { Reach } from './rigid/searches.ts'
import { placeOf } from './sceneOrder.ts'

/** What holds for an object, given its own settings and those above it. */
export interface Standing {
  /** Whether it and all above it are visible. */
  readonly shown: boolean
  readonly disabled: boolean
  readonly hitArea: boolean
  /** Infinity where nothing is promised. */
  readonly boundsPadding: number
  /** The `renderOrder` of the nearest group, by which three sorts first. */
  readonly groupOrder: number
  /** The outermost rigid model whose search led here. A ray comes upon its objects in an order of its own. */
  readonly searchedModel: Object3D | undefined
}

/** Who looks at the scene. */
export interface Viewer {
  layers: Layers
  /** Chooses levels of detail. With no camera, `viewpoint` may. */
  camera?: Camera | null
  viewpoint?: Vector3
}

interface SceneVisitor extends Viewer {
  /** Plain meshes that lie outside it need not be visited. Default: all are. */
  volume?: Planes
  /** Given where shaders and hooks count: whether a material draws nothing beyond its geometry's triangles. */
  keepsToGeometry?: (material: Mesh['material']) => boolean
  /** Chooses what to visit of a rigid model. Without it, or where it returns false, all is walked. */
  searchRigid?: (model: RigidModel, reach: Reach) => boolean
  /** Also visit what is hidden and no hit area. Default false. */
  includeHidden?: boolean
  /** Default true. */
  recursive?: boolean
  /** Gets each object that shows, or is a hit area, on the viewer's layers. Returning false leaves out its children. */
  visit(object: Object3D, standing: Standing): boolean | void
  /** Ends the walk. */
  isDone?(): boolean
}

const UNSET: Standing = {
  shown: true,
  disabled: false,
  hitArea: false,
  boundsPadding: Infinity,
  groupOrder: 0,
  searchedModel: undefined,
}

/** Most objects change nothing, and share the standing of their parent. */
function inherit(object: Object3D, above: Standing, visible: boolean, layers: Layers): Standing {
  const own = ownPickOptions(object)
  const setsOrder = (object as Group).isGroup && object.layers.test(layers)
  const groupOrder = setsOrder ? object.renderOrder : above.groupOrder
  if (!own && visible && groupOrder === above.groupOrder) return above
  return {
    shown: above.shown && visible,
    disabled: own?.disabled ?? above.disabled,
    hitArea: own?.hitArea ?? above.hitArea,
    boundsPadding: own?.boundsPadding ?? above.boundsPadding,
    groupOrder,
    searchedModel: above.searchedModel,
  }
}

const isLevelOf = (lod: LOD, child: Object3D): boolean => lod.levels.some(({ object }) => object === child)

/** For one object, by way of its parents. A level of detail that the viewer does not get is not `shown`. */
export function standingOf(object: Object3D | null, viewer: Viewer): Standing {
  if (!object) return UNSET
  const lod = object.parent
  const visible =
    hasLevels(lod) && isLevelOf(lod, object)
      ? activeLevels(lod, viewer.camera, viewer.viewpoint).includes(object)
      : object.visible
  return inherit(object, standingOf(object.parent, viewer), visible, viewer.layers)
}

/** Visits the object if it counts. Returns its standing, or null where its children are to be left out. */
function enter(object: Object3D, above: Standing, visible: boolean, visitor: SceneVisitor): Standing | null {
  const standing = inherit(object, above, visible, visitor.layers)
  const counts = standing.shown || standing.hitArea || visitor.includeHidden
  const isRefused = counts && object.layers.test(visitor.layers) && visitor.visit(object, standing) === false
  // Hidden branches are walked too: a hit area may lie anywhere in them.
  return isRefused ? null : standing
}

function walk(object: Object3D, above: Standing, visible: boolean, visitor: SceneVisitor): void {
  const standing = enter(object, above, visible, visitor)
  if (!standing || object.children.length === 0) return
  if (hasLevels(object)) return walkLevels(object, standing, visitor)
  if (visitor.recursive === false || walkRigid(object, standing, visitor)) return
  walkChildren(object.children, standing, visitor)
}

/** Visits what a search of a rigid model reaches, each after its ancestors. False where no search was made. */
function walkRigid(root: Object3D, ofRoot: Standing, visitor: SceneVisitor): boolean {
  const model = visitor.searchRigid && rigidModels.get(root)
  if (!model?.catchUp(ofRoot.boundsPadding)) return false
  const entered = new Map<Object3D, Standing | null>()
  const withinModel = { ...ofRoot, searchedModel: ofRoot.searchedModel ?? root }

  const reach = (object: Object3D): Standing | null => {
    const known = object === root ? withinModel : entered.get(object)
    if (known !== undefined) return known
    // An app may empty `children` by hand, which three reports to nobody.
    const above = object.parent && placeOf(object) >= 0 ? reach(object.parent) : null
    let standing: Standing | null = null
    if (above && model.isBranch(object)) walk(object, above, object.visible, visitor)
    else if (above) standing = enter(object, above, object.visible, visitor)
    entered.set(object, standing)
    return standing
  }
  return visitor.searchRigid?.(model, reach) ?? false
}

function walkChildren(children: readonly Object3D[], above: Standing, visitor: SceneVisitor): void {
  const { volume, keepsToGeometry } = visitor
  for (let at = 0; at < children.length && !visitor.isDone?.(); at++) {
    if (volume) at = skipMisses(volume, children, at, keepsToGeometry)
    if (at < children.length) walk(children[at], above, children[at].visible, visitor)
  }
}

/** A LOD stands for its active levels, also in a walk that is not recursive. */
function walkLevels(lod: LOD, above: Standing, visitor: SceneVisitor): void {
  const active = activeLevels(lod, visitor.camera, visitor.viewpoint)
  for (const child of lod.children) {
    if (visitor.isDone?.()) return
    if (active.includes(child)) walk(child, above, true, visitor)
    else if (visitor.recursive !== false && !isLevelOf(lod, child)) walk(child, above, child.visible, visitor)
  }
}

/** Walks what a renderer draws when it is given `scene`: what lies above that hides nothing. */
export function walkScene(scene: Object3D, visitor: SceneVisitor): void {
  walk(scene, { ...standingOf(scene.parent, visitor), shown: true, groupOrder: 0 }, scene.visible, visitor)
}

/** Walks some objects of a scene, and what lies beneath them. */
export function walkObjects(objects: readonly Object3D[], visitor: SceneVisitor): void {
  const { volume, keepsToGeometry } = visitor
  for (let at = 0; at < objects.length && !visitor.isDone?.(); at++) {
    if (volume && objects.length > 1) at = skipMisses(volume, objects, at, keepsToGeometry)
    const object = objects[at]
    if (object) walk(object, standingOf(object.parent, visitor), object.visible, visitor)
  }
}
