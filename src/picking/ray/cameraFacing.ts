// Sprites, points and fat lines are built to face the camera, and may take their size from it. So each one that a
// ray passes is looked at as the picker's camera would draw it.
import { Plane, Quaternion, Vector3 } from 'three'
import type { Material, PointsMaterial, Ray, Sprite } from 'three'
import { canGather } from '../../scene/attributes.ts'
import { isPoints, isSprite, type Drawn } from '../../scene/drawn.ts'
import type { ObjectKind } from '../../scene/kinds/ObjectKind.ts'
import { Planes } from '../../spatial/Planes.ts'
import { runNow } from '../../tasks/steps.ts'
import type { Draw } from '../candidates/Draw.ts'
import type { FoundPrimitive } from '../samples/Sample.ts'
import type { Piece } from '../samples/Piece.ts'
import { hasKnownShape, ItemShape } from '../shape/ItemShape.ts'
import type { View } from '../view/View.ts'

/** A place where the ray passes near enough to something that it may hit it. */
export interface Passing {
  piece: Piece
  /** The piece's draw, cut down to the piece. */
  alone: Draw
  primitive?: FoundPrimitive
  /** Along the ray. */
  distance: number
  /** It is hit if the camera draws it at this point. */
  target: Vector3
  /** A depth at which the camera gives it its size. */
  depth: number
}

interface FatLineMaterial extends Material {
  linewidth: number
  worldUnits: boolean
}

export function facesCamera(object: Drawn, kind: ObjectKind, material: Material): boolean {
  if (kind.shape === 'sprite') return !kind.idField && 'sizeAttenuation' in material
  const hasStockSize = isPoints(object) && 'size' in material && canGather(object)
  return (hasStockSize || kind.shape === 'fat line') && hasKnownShape(object, kind)
}

/** Whether it covers the same part of the world, wherever the camera is. */
export function hasWorldSize(object: Drawn, material: Material, camera: View): boolean {
  const { sizeAttenuation, worldUnits } = material as Partial<PointsMaterial & FatLineMaterial>
  if (isSprite(object)) return !!sizeAttenuation || !camera.attenuatesSizes
  return (
    !camera.isPerspective || (isPoints(object) ? !!sizeAttenuation && camera.attenuatesSizes : !!worldUnits)
  )
}

/** Its own depth, on either side of the camera. What has a size in the world is kept from coming too close. */
function viewingDepth({ object, material }: Draw, camera: View, place: Vector3, reach: number): number {
  return Math.max(Math.abs(camera.depthOf(place)), hasWorldSize(object, material, camera) ? 8 * reach : 0)
}

/** In world units, at a depth on either side of the camera. A point's is to the corner of its square. */
function reachAt({ object, material }: Draw, camera: View, depth: number): number {
  depth = Math.abs(depth) || Number.EPSILON
  const pixelSize = camera.pixelSizeAt(depth)
  if (!isPoints(object)) {
    const { linewidth = 1, worldUnits } = material as Partial<FatLineMaterial>
    return (linewidth / 2) * (worldUnits ? 1 : camera.pixelRatio * pixelSize)
  }
  const { size, sizeAttenuation } = material as PointsMaterial
  const shrinking = sizeAttenuation && camera.attenuatesSizes ? camera.size.y / 2 / depth : 1
  return Math.max(size * camera.pixelRatio * shrinking, 1) * pixelSize * Math.SQRT1_2
}

const forwardOf = ({ toWorld }: View): Vector3 => new Vector3().setFromMatrixColumn(toWorld, 2).negate()

function passSprite(draw: Draw, ray: Ray, camera: View): Passing[] {
  const { x, y } = (draw.object as Sprite).center
  const place = new Vector3().setFromMatrixPosition(draw.matrixWorld)
  const growth = hasWorldSize(draw.object, draw.material, camera) ? 1 : Math.abs(camera.depthOf(place))
  const scale = draw.matrixWorld.getMaxScaleOnAxis() * growth
  const reach = scale * Math.hypot(0.5 + Math.abs(x - 0.5), 0.5 + Math.abs(y - 0.5))
  const target = ray.intersectPlane(
    new Plane().setFromNormalAndCoplanarPoint(forwardOf(camera), place),
    new Vector3(),
  )
  if (!target || !(target.distanceTo(place) < reach)) return []
  const distance = target.distanceTo(ray.origin)
  return [
    {
      piece: { draw, ordinal: 0, vertex: 0 },
      alone: draw,
      distance,
      target,
      depth: viewingDepth(draw, camera, place, reach),
    },
  ]
}

function passFatLine(draw: Draw, ray: Ray, camera: View): Passing[] {
  const shape = new ItemShape(draw, 0)
  const [start, end, onRay, onLine] = [0, 1, 2, 3].map(() => new Vector3())
  const passings: Passing[] = []
  for (let element = 0; element < shape.end; element++) {
    ray.distanceSqToSegment(
      shape.readCorner(element, 0, start),
      shape.readCorner(element, 1, end),
      onRay,
      onLine,
    )
    const reach = reachAt(draw, camera, camera.depthOf(onLine))
    if (!(onRay.distanceTo(onLine) < reach)) continue
    const where = {
      distance: onRay.distanceTo(ray.origin),
      target: onLine.clone(),
      depth: viewingDepth(draw, camera, onLine, reach),
    }
    passings.push({ piece: { draw, ordinal: 0, vertex: 0 }, alone: draw, primitive: { element }, ...where })
  }
  return passings
}

/** A point's square is taken to face the ray, which would otherwise pass most of them edge on. */
function passPoints(draw: Draw, ray: Ray, camera: View): Passing[] {
  const shape = new ItemShape(draw, 0)
  const bounds = shape.measureBounds()
  const deepest = Math.abs(camera.depthOf(bounds.center)) + bounds.radius
  const tube = new Planes().setFromRay(ray, reachAt(draw, camera, deepest))
  const forward = forwardOf(camera)
  const facing = ray.direction.clone().multiplyScalar(ray.direction.dot(forward) < 0 ? -1 : 1)
  const toCamera = new Quaternion().setFromUnitVectors(facing, forward)
  const centre = new Vector3()
  return Array.from(runNow(shape.elementsIn(tube))).flatMap((element) => {
    const onRay = ray.closestPointToPoint(shape.readCorner(element, 0, centre), new Vector3())
    const reach = reachAt(draw, camera, camera.depthOf(centre))
    if (!(onRay.distanceTo(centre) < reach)) return []
    const vertex = shape.vertexAt(element)
    return {
      piece: { draw, ordinal: 0, vertex },
      alone: { ...draw, items: Uint32Array.of(vertex), count: 1 },
      distance: onRay.distanceTo(ray.origin),
      target: onRay.sub(centre).applyQuaternion(toCamera).add(centre),
      depth: viewingDepth(draw, camera, centre, reach),
    }
  })
}

/** For a draw that `facesCamera`. Points must not have been culled. */
export function findPassings(draw: Draw, ray: Ray, camera: View): Passing[] {
  if (draw.kind.shape === 'sprite') return passSprite(draw, ray, camera)
  return isPoints(draw.object) ? passPoints(draw, ray, camera) : passFatLine(draw, ray, camera)
}
