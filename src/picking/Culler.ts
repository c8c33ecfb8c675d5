import { Vector3 } from 'three'
import type {
  LineBasicMaterial,
  Material,
  Mesh,
  Object3D,
  Points,
  PointsMaterial,
  ShaderMaterial,
  Sprite,
  SpriteMaterial,
} from 'three'
import type { Beam } from '../spatial/Beam.ts'
import {
  touchedInstances,
  touchedMembers,
  touchedPoints,
  touchedTriangles,
  touchesObject,
} from '../spatial/cull.ts'
import { skipMisses } from '../spatial/skipMisses.ts'
import { batchMembers } from '../spatial/threeInternals.ts'
import { verticesOf } from '../spatial/Vertices.ts'
import type { Part } from '../units/part.ts'
import { cachedSphere, type Survivors } from './draw.ts'
import {
  canGather,
  hasInstances,
  isAssembled,
  isBatched,
  isInstanced,
  isLine,
  isPoints,
  isSprite,
  isWireframe,
  type Drawn,
} from './kinds.ts'
import { isBent, isStock, reachOf } from './stock.ts'
import type { PixelRect, View } from './View.ts'

/** Half the largest point that any driver draws, in pixels. */
const WIDEST_POINT = 1024
const WHOLE: Survivors = {}

function unlessEmpty(list: Uint32Array | null, name: keyof Survivors): Survivors | undefined {
  if (!list) return WHOLE
  return list.length > 0 ? { [name]: list } : undefined
}

/** Drawing some instances or points means copying them, which does not pay for most of a large object. */
function gathered(object: Drawn, items: Uint32Array | null, total: number): Survivors | undefined {
  if (items?.length === 0) return undefined
  return items && canGather(object) && items.length < Math.max(4096, total / 2) ? { items } : WHOLE
}

/** Finds what of each object can reach a rectangle of pixels. It never drops what the GPU would draw there. */
export class Culler {
  private readonly view: View
  private readonly rect: PixelRect
  private readonly seesShaders: boolean
  private readonly bent = isBent()
  private readonly beam: Beam
  private readonly wideBeams = new Map<number, Beam>()

  /** The CPU engine does not see shaders, so for it every material is a stock one. */
  constructor(view: View, rect: PixelRect, seesShaders: boolean) {
    this.view = view
    this.rect = rect
    this.seesShaders = seesShaders
    this.beam = view.beam(rect, 0)
  }

  /** The place of the first object from `start` on that needs a closer look, or the length of the list. */
  skip(objects: Object3D[], start: number): number {
    return this.bent ? start : skipMisses(this.beam.planes, objects, start, isRigid)
  }

  /** Undefined when nothing of it can reach the pixels. `promised` is its `boundsPadding`. */
  cull(object: Drawn, materials: Material | Material[], promised: number): Survivors | undefined {
    const padding = this.paddingOf(materials, promised)
    if (padding === Infinity) return wholeOf(object)
    if (isSprite(object)) return this.touchesSprite(object, padding) ? WHOLE : undefined
    const { geometry } = object
    if (hasInstances(geometry) && (isAssembled(geometry) || !isInstanced(object))) return WHOLE
    if (isPoints(object)) return this.cullPoints(object, materials, padding)
    const beam = this.beamFor(object, materials)
    if (isBatched(object)) return unlessEmpty(touchedMembers(beam, object, padding), 'items')
    if (isInstanced(object)) return gathered(object, touchedInstances(beam, object, padding), object.count)
    if (!touchesObject(beam, object, padding)) return undefined
    return beam === this.beam ? unlessEmpty(touchedTriangles(beam, object as Mesh, padding), 'faces') : WHOLE
  }

  cullPart(mesh: Drawn, part: Part): Survivors | undefined {
    const { beam, view } = this
    const kept = part.cull((box) => beam.touchesBox(box, mesh.matrixWorld), view.frozen, view.viewport.height)
    if (typeof kept === 'boolean') return kept ? WHOLE : undefined
    return unlessEmpty(Uint32Array.from(kept), 'items')
  }

  /** three leaves out an object whose cached sphere is off screen, even when the sphere is stale. */
  isLeftOut(object: Drawn): boolean {
    if (!this.seesShaders || !object.frustumCulled || isSprite(object) || !cachedSphere(object)) return false
    return !this.view.frustum.intersectsObject(object)
  }

  private paddingOf(materials: Material | Material[], promised: number): number {
    if (!this.seesShaders) return 0
    if (this.bent) return promised
    if (!Array.isArray(materials)) return reachOf(materials, promised)
    return Math.max(0, ...materials.map((material) => (material ? reachOf(material, promised) : 0)))
  }

  private widened(margin: number): Beam {
    let beam = this.wideBeams.get(margin)
    if (!beam) this.wideBeams.set(margin, (beam = this.view.beam(this.rect, margin)))
    return beam
  }

  private beamFor(object: Drawn, materials: Material | Material[]): Beam {
    if (
      !isLine(object) &&
      !(Array.isArray(materials) ? materials.some(isWireframe) : isWireframe(materials))
    ) {
      return this.beam
    }
    const widths = ([materials].flat() as Partial<LineBasicMaterial & ShaderMaterial>[]).map((material) =>
      Math.max(material?.linewidth ?? 1, material?.wireframeLinewidth ?? 1),
    )
    return this.widened(Math.ceil((Math.max(...widths) * this.view.pixelRatio) / 2) + 1)
  }

  private cullPoints(
    points: Points,
    materials: Material | Material[],
    padding: number,
  ): Survivors | undefined {
    if (Array.isArray(materials)) return WHOLE
    const { view } = this
    const { size, sizeAttenuation, isPointsMaterial } = materials as PointsMaterial
    let [margin, worldPadding] = [this.seesShaders ? WIDEST_POINT : 1, 0]
    if (isPointsMaterial && (isStock(materials) || !this.seesShaders)) {
      const half = (size * view.pixelRatio) / 2
      if (sizeAttenuation && view.isPerspective) {
        // three draws such a point `size × height ÷ 2 ÷ depth` pixels wide, whatever the field of view.
        const m = view.frozen.projectionMatrix.elements
        const focal = Math.min(Math.abs(m[0]) * view.viewport.width, Math.abs(m[5]) * view.viewport.height)
        ;[margin, worldPadding] = [1, (half * view.size.y) / focal]
      } else margin = Math.ceil(half) + 1
    }
    const touched = touchedPoints(this.widened(margin), points, padding, worldPadding)
    return gathered(points, touched, points.geometry.attributes.position?.count)
  }

  private touchesSprite(sprite: Sprite, padding: number): boolean {
    const { matrixWorld, center, geometry } = sprite
    const box = verticesOf(geometry.attributes.position)?.box
    if (!box) return true
    const reach = (axis: number): number => Math.max(-box[axis], box[axis + 3])
    const radius =
      Math.hypot(reach(0) + Math.abs(center.x - 0.5), reach(1) + Math.abs(center.y - 0.5)) + padding
    const place = new Vector3().setFromMatrixPosition(matrixWorld)
    const fixed = !(sprite.material as SpriteMaterial).sizeAttenuation && this.view.isPerspective
    const scale = matrixWorld.getMaxScaleOnAxis() * (fixed ? Math.abs(this.view.depthOf(place)) : 1)
    return this.beam.touchesSphere(place, radius * scale)
  }
}

/** Whether it fills its geometry's triangles and does nothing else. */
function isRigid(material: Material | Material[]): boolean {
  if (Array.isArray(material)) return material.every(isRigid)
  return !!material && !material.stencilWrite && !isWireframe(material) && reachOf(material, Infinity) === 0
}

/** All that the object draws. */
export function wholeOf(object: Drawn): Survivors | undefined {
  if (!isBatched(object)) return WHOLE
  const shown = batchMembers(object).flatMap(({ active, visible }, id) => (active && visible ? id : []))
  return unlessEmpty(Uint32Array.from(shown), 'items')
}
