import {
  BackSide,
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  DynamicDrawUsage,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  Vector3,
} from 'three'
import { rigidTriangles } from '../../spatial/cull.ts'
import { Planes } from '../../spatial/Planes.ts'
import { createDraws, isInGroups, type Draw } from '../candidates/Draw.ts'
import type { IdRange } from '../samples/Numbering.ts'
import type { PixelRect } from '../view/PixelRect.ts'
import type { View } from '../view/View.ts'
import { CoverTest } from './CoverTest.ts'
import { isPlain } from './isPlain.ts'
import type { StockShaders } from './stockShaders.ts'

/** A draw's ids or, where it draws the triangles of several others in one call, those others. */
export interface MergedRange extends IdRange {
  merged?: Draw[]
}

/** Beyond this many triangles, copying costs more than the draw calls that it saves. */
const MOST_TRIANGLES = 512
/** The most triangles, over all instances, that are scanned while their tree is not ready. */
const MOST_SCANNED = 2 ** 15
/** Floats for each corner: a position, a model-view matrix and an instance matrix. */
const STRIDE = 35

const inMesh = /* @__PURE__ */ new Planes()
const inInstance = /* @__PURE__ */ new Planes()
const modelView = /* @__PURE__ */ new Matrix4()
const placement = /* @__PURE__ */ new Matrix4()
const position = /* @__PURE__ */ new Vector3()

/**
 * Copies the few triangles of plain meshes that can reach a window into one geometry, so that they cost one
 * draw call and one program together. Each corner carries its matrices, since a position that the CPU had
 * transformed would not be rounded as in the picture.
 */
export class Merger {
  /** Draws whatever was merged last. Each corner carries its own id, so the range starts at 0. */
  readonly range: MergedRange
  private readonly shaders: StockShaders
  private readonly floats = new InterleavedBuffer(new Float32Array(MOST_TRIANGLES * 3 * STRIDE), STRIDE)
  /** For each corner: its unit's id, and its number in the geometry that it came from. */
  private readonly ids = new BufferAttribute(new Uint32Array(MOST_TRIANGLES * 3 * 2), 2)

  constructor(shaders: StockShaders) {
    this.shaders = shaders
    const floats = this.floats.setUsage(DynamicDrawUsage)
    const geometry = new BufferGeometry()
      .setAttribute('position', new InterleavedBufferAttribute(floats, 3, 0))
      .setAttribute('pickModelView', new InterleavedBufferAttribute(floats, 16, 3))
      .setAttribute('pickPlacement', new InterleavedBufferAttribute(floats, 16, 19))
      .setAttribute('pickMerged', this.ids.setUsage(DynamicDrawUsage))
    const mesh = new Mesh(geometry, new MeshBasicMaterial())
    const [draw] = createDraws(mesh, mesh.material, {}, { groupOrder: 0, hitArea: false, pickable: true })
    this.range = { draw, first: 0, perItem: 1, merged: [] }
  }

  /** What is left to draw. It changes the order of drawing, so each unit must have a slot to itself. */
  merge(ranges: IdRange[], view: View, window: PixelRect): MergedRange[] {
    if (!isPlain(this.range.draw, this.shaders)) return ranges
    const { planes } = view.frustumOf(window, 0)
    const cover = new CoverTest(view, window)
    const merged: Draw[] = []
    const rest: IdRange[] = []
    let corners = 0
    for (const range of ranges) {
      const end = isPlain(range.draw, this.shaders)
        ? this.write(range, corners, planes, cover, view)
        : undefined
      if (end === undefined) rest.push(range)
      else {
        merged.push(range.draw)
        corners = end
      }
    }
    if (corners === 0) return rest
    const { floats, ids, range } = this
    range.draw.geometry.setDrawRange(0, corners)
    floats.updateRanges = [{ start: 0, count: corners * STRIDE }]
    ids.updateRanges = [{ start: 0, count: corners * 2 }]
    floats.needsUpdate = ids.needsUpdate = true
    return [{ ...range, merged }, ...rest]
  }

  dispose(): void {
    this.range.draw.geometry.dispose()
  }

  /** Writes corners from `from` on and returns their end: undefined if they do not fit, or the CPU cannot tell them. */
  private write(
    { draw, first }: IdRange,
    from: number,
    frustum: Planes,
    cover: CoverTest,
    view: View,
  ): number | undefined {
    const { object, kind, material, matrixWorld, items, groups, count } = draw
    const found = count <= MOST_TRIANGLES && rigidTriangles(object as Mesh)
    if (!found) return undefined
    const [triangles, start] = found
    if (!draw.faces && count * triangles.count > MOST_SCANNED && !triangles.currentTree()) return undefined
    const { floats, ids } = this
    // three turns the winding round for a mirrored object, but not for a mirrored instance.
    const turned = matrixWorld.determinant() < 0 !== (material.side === BackSide)
    const windings = material.side === DoubleSide ? [false, true] : [turned]
    modelView.multiplyMatrices(view.frozen.matrixWorldInverse, matrixWorld)
    placement.identity()
    let planes = inMesh.setLocal(frustum, matrixWorld)
    let end = from
    for (let ordinal = 0; ordinal < count; ordinal++) {
      if (kind.idField) {
        kind.placementOf(object, items?.[ordinal] ?? ordinal, placement)
        planes = inInstance.setLocal(inMesh, placement)
      }
      const faces = draw.faces ?? triangles.touched(planes, start)
      if (faces.length > 2 * MOST_TRIANGLES) return undefined
      cover.place(modelView, placement)
      for (const face of faces) {
        if (groups && !isInGroups(groups, face)) continue
        for (const backwards of windings) {
          if (!cover.mayCover(triangles, face, backwards)) continue
          if (end === 3 * MOST_TRIANGLES) return undefined
          for (let corner = 0; corner < 3; corner++, end++) {
            const element = face * 3 + (backwards ? 2 - corner : corner)
            const at = end * STRIDE
            triangles.positionAt(element, position).toArray(floats.array, at)
            modelView.toArray(floats.array, at + 3)
            placement.toArray(floats.array, at + 19)
            ids.setXY(end, first + ordinal, triangles.vertexAt(element))
          }
        }
      }
    }
    return end
  }
}
