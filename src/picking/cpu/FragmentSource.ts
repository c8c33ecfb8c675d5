// What three's own vertex shaders would make of a draw, as fragments.
import { Matrix4, Raycaster, Triangle, Vector3 } from 'three'
import type { LineLoop, Material, PointsMaterial, Sprite, SpriteMaterial } from 'three'
import { isClipped } from '../../scene/clipping.ts'
import { isLine, isPoints, isWireframe } from '../../scene/drawn.ts'
import { boundsOf } from '../../spatial/bounds.ts'
import { Planes } from '../../spatial/Planes.ts'
import type { Drawable } from '../../spatial/pose.ts'
import { posedVertices } from '../../spatial/posedVertices.ts'
import type { Vertices } from '../../spatial/Vertices.ts'
import type { Deadline } from '../../tasks/Deadline.ts'
import type { RayHit } from '../../units/hit.ts'
import type { Draw } from '../candidates/Draw.ts'
import type { PickRenderer } from '../Picker.ts'
import { drawnClippers, windingOf } from '../samples/cutAway.ts'
import type { PixelRect } from '../view/PixelRect.ts'
import type { View } from '../view/View.ts'
import { drawnRanges, touchedElements } from './elements.ts'
import { Rasterizer, type Cover } from './Rasterizer.ts'

/** One pixel of one primitive. The same object is filled in again for the next, so copy what is kept. */
export interface Fragment {
  x: number
  y: number
  depth: number
  ordinal: number
  /** The primitive's first element, and its first vertex. */
  element: number
  vertex: number
  /** On a triangle: its vertices, and their weights here. */
  corners?: [number, number, number]
  weights: Vector3
  /** Of a surface, in view space. */
  normal?: Vector3
}

/** Returning true says that no more of this primitive is wanted. */
export type TakeFragment = (fragment: Readonly<Fragment>) => boolean | void

/** Primitives and fragments between looks at the clock: a few milliseconds' worth. */
const WORK_BETWEEN_CHECKS = 1 << 15
/** Asking an object's `raycast` costs about as much as this many fragments. */
const RAY_WORK = 32
/** Pixels by which a thin line may stray from its vertices. */
const LINE_MARGIN = 1

/** Gives the fragments of draws within one window. */
export class FragmentSource {
  private readonly renderer: PickRenderer
  /** That renderer draws no `LineLoop`, and `Points` one pixel wide. */
  private readonly isOnWebGPU: boolean
  private readonly view: View
  private readonly window: PixelRect
  private readonly deadline: Deadline | undefined
  private readonly rasterizer: Rasterizer
  private readonly fragment: Fragment = {
    x: 0,
    y: 0,
    depth: 0,
    ordinal: 0,
    element: 0,
    vertex: 0,
    weights: new Vector3(),
  }
  private readonly corners = new Triangle()
  private readonly normal = new Vector3()
  private work = 0

  constructor(renderer: PickRenderer, view: View, window: PixelRect, deadline: Deadline | undefined) {
    this.renderer = renderer
    this.isOnWebGPU = 'isWebGPURenderer' in renderer
    this.view = view
    this.window = window
    this.deadline = deadline
    this.rasterizer = new Rasterizer(view, window)
  }

  /** In the order in which the GPU would draw them. */
  forEach(
    draw: Draw,
    take: TakeFragment,
    clippers = drawnClippers(draw, this.renderer, this.view.camera),
  ): void {
    const { fragment, view } = this
    const inWorld = new Vector3()
    const cover: Cover = (x, y, position, weights) => {
      this.spend(1)
      if (clippers.length > 0 && isClipped(inWorld.copy(position).applyMatrix4(view.toWorld), clippers))
        return
      fragment.x = x
      fragment.y = y
      fragment.depth = -position.z
      fragment.weights = weights
      return take(fragment)
    }
    Object.assign(fragment, { ordinal: 0, element: 0, vertex: 0, corners: undefined, normal: undefined })
    if (this.isOnWebGPU && 'isLineLoop' in draw.object) return
    if (draw.kind.shape === 'raycast') this.castRays(draw, cover)
    else if (draw.kind.shape === 'fat line') this.drawFatLine(draw, cover)
    else if (isPoints(draw.object)) this.drawPoints(draw, cover)
    else this.drawItems(draw, cover)
  }

  private spend(work: number): void {
    if ((this.work += work) < WORK_BETWEEN_CHECKS) return
    this.work = 0
    this.deadline?.check()
  }

  /** Meshes, lines and sprites, with each of their instances or members. */
  private drawItems(draw: Draw, cover: Cover): void {
    const { object, kind, items, namer, material } = draw
    const { view, fragment } = this
    const margin = isLine(object) || isWireframe(material) ? LINE_MARGIN : 0
    const { planes } = view.frustumOf(this.window, margin)
    const [toWorld, local] = [new Matrix4(), new Planes()]
    // Only its shader knows where the other instances of an instanced geometry are.
    const placesItems = 'isInstancedMesh' in object || 'isBatchedMesh' in object
    const count = items?.length ?? Math.min(kind.itemCount(object), placesItems ? Infinity : 1)
    for (let at = 0; at < count; at++) {
      this.spend(1)
      const item = items ? items[at] : at
      if (!kind.showsItem(object, item)) continue
      kind.placementOf(object, item, toWorld).premultiply(draw.matrixWorld)
      const toView = kind.shape === 'sprite' ? this.spriteToView(draw) : view.toView.clone().multiply(toWorld)
      if (kind.shape === 'sprite') toWorld.multiplyMatrices(view.toWorld, toView)
      if (!items && !planes.touchesBox(boundsOf(object as Drawable, 0), toWorld.elements)) continue
      const vertices = posedVertices(object as Drawable, item)
      if (!vertices) continue
      fragment.ordinal = draw.instanceIds ? namer.idOfItem(item) : at
      const elements = touchedElements(draw, item, vertices, local.setLocal(planes, toWorld), this.deadline)
      if (isLine(object)) this.drawSegments(draw, elements, vertices, toView, cover)
      else this.drawTriangles(draw, elements, vertices, toView, cover)
    }
  }

  /** A sprite's shader keeps only its place and its scale, and turns it to face the camera. */
  private spriteToView({ object, material, matrixWorld }: Draw): Matrix4 {
    const { frozen, toView, attenuatesSizes } = this.view
    const { rotation = 0, sizeAttenuation } = material as Partial<SpriteMaterial>
    const { center } = object as Sprite
    const place = new Vector3().setFromMatrixPosition(matrixWorld).applyMatrix4(frozen.matrixWorldInverse)
    const scale = new Vector3(
      ...[0, 1].map((axis) => new Vector3().setFromMatrixColumn(matrixWorld, axis).length()),
    )
    if (attenuatesSizes && !sizeAttenuation) scale.multiplyScalar(-place.z)
    const inCamera = new Matrix4().makeRotationZ(rotation).scale(scale).setPosition(place)
    inCamera.multiply(new Matrix4().makeTranslation(0.5 - center.x, 0.5 - center.y, 0))
    return toView.clone().multiply(frozen.matrixWorldInverse.clone().invert()).multiply(inCamera)
  }

  /** Puts an element's vertex in view space, and returns its number. */
  private place(draw: Draw, element: number, vertices: Vertices, toView: Matrix4, target: Vector3): number {
    const vertex = draw.geometry.index ? draw.geometry.index.array[element] : element
    target.fromArray(vertices.array, vertices.offset + vertex * vertices.stride).applyMatrix4(toView)
    return vertex
  }

  private drawTriangles(
    draw: Draw,
    elements: number[],
    vertices: Vertices,
    toView: Matrix4,
    cover: Cover,
  ): void {
    const { rasterizer, fragment } = this
    const { a, b, c } = this.corners
    const winding = windingOf(draw)
    for (const element of elements) {
      this.spend(1)
      const [first, second, third] = [a, b, c].map((corner, at) =>
        this.place(draw, element + at, vertices, toView, corner),
      )
      fragment.element = element
      fragment.vertex = first
      fragment.corners = [first, second, third]
      if (isWireframe(draw.material)) {
        for (const [from, to] of [
          [a, b],
          [b, c],
          [c, a],
        ]) {
          rasterizer.line(from, to, (x, y, position, weights) =>
            cover(x, y, position, this.corners.getBarycoord(position, weights) ?? weights),
          )
        }
        continue
      }
      fragment.normal = this.corners.getNormal(this.normal)
      rasterizer.triangle(a, b, c, winding, cover)
    }
  }

  private drawSegments(
    draw: Draw,
    elements: number[],
    vertices: Vertices,
    toView: Matrix4,
    cover: Cover,
  ): void {
    const { a, b } = this.corners
    const segments = elements.map((element) => [element, element + 1])
    if ((draw.object as LineLoop).isLineLoop) {
      for (const [start, end] of drawnRanges(draw)) if (end - start > 1) segments.push([end - 1, start])
    }
    for (const [from, to] of segments) {
      this.spend(1)
      this.fragment.element = from
      this.fragment.vertex = this.place(draw, from, vertices, toView, a)
      this.place(draw, to, vertices, toView, b)
      this.rasterizer.line(a, b, cover)
    }
  }

  private drawPoints(draw: Draw, cover: Cover): void {
    const { view, fragment } = this
    const vertices = posedVertices(draw.object as Drawable)
    if (!vertices) return
    const { size = 1, sizeAttenuation } = draw.material as Partial<PointsMaterial>
    const shrinks = sizeAttenuation && view.attenuatesSizes && !this.isOnWebGPU
    const pixels = this.isOnWebGPU ? 1 : size * view.pixelRatio * (shrinks ? view.size.y / 2 : 1)
    const toView = view.toView.clone().multiply(draw.matrixWorld)
    const centre = this.corners.a
    const drawPoint = (): void => {
      this.spend(1)
      this.rasterizer.point(centre, Math.max(1, shrinks ? pixels / -centre.z : pixels), cover)
    }
    draw.items?.forEach((vertex, ordinal) => {
      centre.fromArray(vertices.array, vertices.offset + vertex * vertices.stride).applyMatrix4(toView)
      fragment.ordinal = ordinal
      drawPoint()
    })
    for (const [start, end] of draw.items ? [] : drawnRanges(draw)) {
      for (let element = start; element < end; element++) {
        fragment.vertex = this.place(draw, element, vertices, toView, centre)
        drawPoint()
      }
    }
  }

  private drawFatLine({ object, kind, geometry, material, matrixWorld }: Draw, cover: Cover): void {
    const { viewport, projection, isPerspective } = this.view
    const { linewidth = 1, worldUnits, resolution } = material as Partial<FatLineMaterial>
    const pixelsPerUnit = (Math.abs(projection.elements[5]) * viewport.height) / 2
    const halfWidth = (depth: number): number =>
      worldUnits
        ? ((linewidth / 2) * pixelsPerUnit) / (isPerspective ? depth : 1)
        : ((linewidth / 2) * viewport.height) / (resolution?.y ?? viewport.height)
    const { instanceStart, instanceEnd } = geometry.attributes
    const toView = this.view.toView.clone().multiply(matrixWorld)
    const { a, b } = this.corners
    for (let segment = 0, count = kind.itemCount(object); segment < count; segment++) {
      this.spend(1)
      a.fromBufferAttribute(instanceStart, segment).applyMatrix4(toView)
      b.fromBufferAttribute(instanceEnd, segment).applyMatrix4(toView)
      this.fragment.element = segment
      this.rasterizer.fatLine(a, b, halfWidth, cover)
    }
  }

  /** For what only its own `raycast` knows the shape of: a ray through each pixel. */
  private castRays({ namer: { object } }: Draw, cover: Cover): void {
    const { view, window, fragment } = this
    const raycaster = new Raycaster()
    raycaster.camera = view.frozen
    // An orthographic camera may see behind its own plane.
    const start = Math.min(0, view.depthRange[0])
    for (let y = window.y; y < window.y + window.height; y++) {
      for (let x = window.x; x < window.x + window.width; x++) {
        this.spend(RAY_WORK)
        raycaster.ray.copy(view.ray(x, y)).recast(start)
        const crossings: RayHit[] = []
        // R3F lets `raycast={null}` turn an object off.
        object.raycast?.(raycaster, crossings)
        for (const { point, face, worldNormal } of crossings) {
          if (!view.frustum.containsPoint(point)) continue
          const normal = worldNormal ?? face?.normal.clone().transformDirection(object.matrixWorld)
          fragment.normal = normal?.transformDirection(view.toView)
          if (cover(x, y, point.applyMatrix4(view.toView), fragment.weights)) return
        }
      }
    }
  }
}

interface FatLineMaterial extends Material {
  linewidth: number
  worldUnits: boolean
  resolution: { y: number }
}
