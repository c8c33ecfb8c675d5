// The two searches that find each pixel's nearest marked pixel: along its row, and then among the rows around it.
import { Vector2, Vector4, type RenderTarget, type Texture } from 'three'
import {
  Break,
  ceil,
  clamp,
  depth,
  Discard,
  float,
  Fn,
  If,
  int,
  ivec2,
  length,
  Loop,
  max,
  min,
} from 'three/tsl'
import { outputStruct, positionGeometry, round, screenCoordinate, select, textureLoad } from 'three/tsl'
import { uniform, vec2, vec4 } from 'three/tsl'
import type { Node } from 'three/webgpu'
import { MIDDLE } from '../../gpu/outline.ts'
import { withBlankOutputs } from './fragment.ts'

type Int = Node<'int'>
type Pixel = Node<'ivec2'>

const valueAt = (texture: Texture, at: Pixel): Node<'float'> => textureLoad(texture, at).x

/** Pixels are counted from the top left, as three's nodes do on both of its back ends. */
export class OutlineNodes {
  /** In pixels. */
  readonly width = uniform(0)
  /** The viewport's left, top, right and bottom. */
  readonly bounds = uniform(new Vector4(), 'ivec4')
  readonly color = uniform(new Vector4())
  /** See `outlineLift`. */
  readonly lift = uniform(new Vector2())
  readonly nearestDepth = uniform(0)
  private readonly silhouette: RenderTarget
  private readonly rows: RenderTarget

  constructor(silhouette: RenderTarget, rows: RenderTarget) {
    this.silhouette = silhouette
    this.rows = rows
  }

  /** The offset to the nearest marked pixel of the same row. */
  searchRow(): Node {
    const { bounds, silhouette } = this
    return Fn(() => {
      const at = ivec2(screenCoordinate).toVar()
      const code = int(0).toVar()
      const look = (by: Int): void => {
        const x = at.x.add(by).toVar()
        const isInside = x.greaterThanEqual(bounds.x).and(x.lessThan(bounds.z))
        If(isInside.and(valueAt(silhouette.texture, ivec2(x, at.y)).greaterThan(0)), () => {
          code.assign(by.add(int(MIDDLE)))
          Break()
        })
      }
      Loop(int(ceil(this.width)).add(int(1)), ({ i }) => {
        look(i)
        look(i.negate())
      })
      return vec4(float(code).div(255))
    })()
  }

  /** The nodes of a material that draws the band into a target with so many outputs. */
  searchColumn(outputs: number, hasDepth: boolean): { vertexNode: Node; fragmentNode: Node } {
    const { color, lift, width, silhouette } = this
    const band = Fn(() => {
      const at = ivec2(screenCoordinate).toVar()
      Discard(valueAt(silhouette.texture, at).greaterThan(0))
      const nearest = this.nearestMarked(at)
      const aside = length(vec2(nearest)).toVar()
      const coverage = min(width.add(1).sub(aside), 1).toVar()
      Discard(coverage.lessThanEqual(0))
      if (hasDepth) {
        const marked = at.add(nearest).toVar()
        const own = valueAt(silhouette.depthTexture as Texture, marked).toVar()
        const lifted = clamp(own.add(aside.mul(own.mul(lift.x).add(lift.y))), 0, 1)
        const isOnTop = valueAt(silhouette.texture, marked).greaterThan(0.75)
        ;(depth.assign(select(isOnTop, this.nearestDepth, lifted)) as Node).toStack()
      }
      return vec4(color.rgb, color.a.mul(coverage))
    })
    return {
      vertexNode: vec4(positionGeometry.xy, 0.5, 1),
      fragmentNode: outputStruct(...withBlankOutputs(band(), outputs)),
    }
  }

  /** The nearest of those that the rows above and below have found is the nearest of all. */
  private nearestMarked(at: Pixel): Pixel {
    const { bounds, rows } = this
    const reach = ceil(this.width)
    const nearest = ivec2(MIDDLE, MIDDLE).toVar()
    const squared = ({ x, y }: Pixel): Int => x.mul(x).add(y.mul(y))
    const start = int(max(float(at.y).sub(reach), float(bounds.y))).toVar()
    const end = int(min(float(at.y).add(reach).add(1), float(bounds.w))).toVar()
    Loop({ start, end }, ({ i: y }) => {
      const code = int(round(valueAt(rows.texture, ivec2(at.x, y)).mul(255)))
      const by = ivec2(code.sub(int(MIDDLE)), y.sub(at.y)).toVar()
      If(squared(by).lessThan(squared(nearest)), () => {
        nearest.assign(by)
      })
    })
    return nearest
  }
}
