// Picks by ray query. It sees neither shaders nor alpha.
import {
  MathUtils,
  Raycaster,
  Vector3,
  Vector4,
  type Matrix4,
  type Object3D,
  type Plane,
  type PointsMaterial,
} from 'three'
import { raycastAll } from '../raycast/queries.ts'
import { boundsOf } from '../spatial/bounds.ts'
import { readPosed, type Drawable } from '../spatial/pose.ts'
import type { RayHit } from '../units/hit.ts'
import { goesByVertex, unitObject, type Draw, type Piece } from './draw.ts'
import { isLine, isPoints } from './kinds.ts'
import type { Sample } from './order.ts'
import { addSurface, createSample, pixelDistanceOf, type Aim } from './samples.ts'
import type { View } from './View.ts'

/** The renderer's own clipping settings. WebGPURenderer has none, and clips by ClippingGroup. */
export interface Clipping {
  clippingPlanes?: readonly Plane[]
  localClippingEnabled?: boolean
}

/** A radius is searched with at most this many rays from its centre to its edge. */
const RAYS_ACROSS = 8

function pieceOf(draw: Draw, { instanceId, batchId, index, face }: RayHit): Piece | undefined {
  const { object, items, itemized, geometry } = draw
  const item =
    !itemized || goesByVertex(draw) ? 0 : (instanceId ?? batchId ?? (isPoints(object) ? index : 0) ?? 0)
  const ordinal = items && itemized ? items.indexOf(item) : item
  const vertex = face?.a ?? (isLine(object) ? geometry.index?.getX(index ?? 0) : undefined) ?? index ?? 0
  return ordinal < 0 ? undefined : { draw, ordinal, vertex }
}

/** Half the width, in pixels, that a point or a line is drawn with at some depth. */
function halfWidth({ object, material }: Draw, view: View, depth: number): number {
  const { size = 1, sizeAttenuation } = material as Partial<PointsMaterial>
  if (!isPoints(object)) return 0.5
  const scale = sizeAttenuation && view.isPerspective ? view.size.y / 2 / depth : 1
  return Math.max(1, size * view.pixelRatio * scale) / 2
}

/** A ray's threshold, in world units, that takes in all that is drawn within the radius. */
function thresholdFor(draw: Draw, { view, x, y, radius }: Aim): number {
  const box = boundsOf(draw.object as Drawable, 0)
  const corner = new Vector3()
  let reach = 0
  for (let at = 0; at < 8; at++) {
    corner.set(box[(at & 1) * 3], box[1 + ((at >> 1) & 1) * 3], box[2 + (at >> 2) * 3])
    const depth = Math.max(view.depthOf(corner.applyMatrix4(draw.matrixWorld)), 1e-9)
    const pixels = radius * view.density + halfWidth(draw, view, depth) + 1
    reach = Math.max(
      reach,
      view.viewPoint(x + pixels, y + pixels, depth).distanceTo(view.viewPoint(x, y, depth)),
    )
  }
  return reach
}

/** The covered pixel nearest to the picked one. */
function nearestPixel(draw: Draw, { index, point }: RayHit, aim: Aim): [x: number, y: number, depth: number] {
  const { view } = aim
  const { object, matrixWorld } = draw
  const centre = isPoints(object)
    ? new Vector3()
        .copy(readPosed(object, 'position', index ?? 0, object.morphTargetInfluences, new Vector4()))
        .applyMatrix4(matrixWorld)
    : point.clone()
  const depth = view.depthOf(centre)
  const half = halfWidth(draw, view, depth)
  const { x, y } = view.project(centre)
  const nearest = (at: number, to: number): number =>
    MathUtils.clamp(to, Math.ceil(at - half - 0.5), Math.ceil(at + half - 0.5) - 1)
  return [nearest(x, aim.x), nearest(y, aim.y), depth]
}

function pixelsOf(aim: Aim): [x: number, y: number][] {
  const reach = Math.floor(aim.radius * aim.view.density)
  const steps = Math.min(reach, RAYS_ACROSS)
  const offsets = Array.from({ length: 2 * steps + 1 }, (_, at) =>
    Math.round(((at - steps) * reach) / (steps || 1)),
  )
  return offsets.flatMap((up) => offsets.map((across): [number, number] => [aim.x + across, aim.y + up]))
}

/** Every crossing of these draws within the radius. */
export function castSamples(draws: Iterable<Draw>, aim: Aim, clipping: Clipping): Sample[] {
  const { view, window } = aim
  const { clippingPlanes = [], localClippingEnabled = true } = clipping
  const raycaster = new Raycaster()
  raycaster.camera = view.frozen
  raycaster.layers.enableAll()
  const samples: Sample[] = []
  const isAimedAt = (x: number, y: number): boolean =>
    pixelDistanceOf(aim, x, y) <= aim.radius &&
    x >= window.x &&
    x < window.x + window.width &&
    y >= window.y &&
    y < window.y + window.height

  function cast(object: Object3D, own: Draw[], x: number, y: number, thin: boolean): void {
    const ray = view.ray(x, y)
    // An orthographic camera may see behind its own plane.
    raycaster.ray.copy(ray).recast(Math.min(0, view.nearDepth))
    const options = { recursive: false, includeHidden: true, clipping: localClippingEnabled }
    for (const crossing of raycastAll(raycaster, object, options)) {
      const draw = own.find(
        ({ groups }) => !groups || !crossing.face || groups[0].materialIndex === crossing.face.materialIndex,
      )
      const piece = draw && pieceOf(draw, crossing)
      if (!piece || clippingPlanes.some((plane) => plane.distanceToPoint(crossing.point) < 0)) continue
      const [atX, atY, depth] = thin
        ? nearestPixel(draw, crossing, aim)
        : [x, y, view.depthOf(crossing.point)]
      if (
        !isAimedAt(atX, atY) ||
        !view.frustum.containsPoint(view.viewPoint(atX, atY, depth).applyMatrix4(view.toWorld))
      )
        continue
      const sample = Object.assign(createSample(piece, aim, atX, atY, depth), { crossing })
      const normal = crossing.worldNormal?.clone().transformDirection(view.frozen.matrixWorldInverse)
      if (normal) addSurface(sample, normal, view, 0)
      samples.push(sample)
    }
  }

  const byObject = new Map<Object3D, Draw[]>()
  for (const draw of draws) {
    if (draw.pickable) byObject.set(unitObject(draw), [...(byObject.get(unitObject(draw)) ?? []), draw])
  }
  const pixels = pixelsOf(aim).filter(([x, y]) => isAimedAt(x, y))
  for (const [object, own] of byObject) {
    if (isPoints(object) || isLine(object)) {
      // three scales the threshold by the object's own scale alone.
      const { x, y, z } = object.scale
      const threshold = (thresholdFor(own[0], aim) * ((x + y + z) / 3)) / leastScale(object.matrixWorld)
      Object.assign(raycaster.params, { Points: { threshold }, Line: { threshold } })
      cast(object, own, aim.x, aim.y, true)
    } else for (const [x, y] of pixels) cast(object, own, x, y, false)
  }
  return samples
}

function leastScale(matrix: Matrix4): number {
  const { x, y, z } = new Vector3().setFromMatrixScale(matrix)
  return Math.min(x, y, z) || 1
}
