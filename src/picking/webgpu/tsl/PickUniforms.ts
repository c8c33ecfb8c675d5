import { DataTexture, Matrix4, RedIntegerFormat, UnsignedIntType, Vector2, Vector4 } from 'three'
import { RGBAIntegerFormat, type PixelFormat } from 'three'
import { textureLoad, uniform } from 'three/tsl'

/** Tells a shader what kind of texture it will be given. Each node needs its own, or three would merge them. */
function placeholder(format: PixelFormat): DataTexture {
  return Object.assign(new DataTexture(new Uint32Array(4), 1, 1, format, UnsignedIntType), {
    needsUpdate: true,
  })
}

/**
 * What all pick shaders of one stage read. Pixels are counted as the GPU counts them: from the top on WebGPU, and
 * from the bottom on WebGL.
 */
export class PickUniforms {
  // Set for each draw.
  readonly firstId = uniform(0, 'uint')
  readonly idsPerItem = uniform(1, 'uint')
  readonly ordinals = uniform(0, 'uint')
  /** One of `SLOT_BY`. */
  readonly slotRule = uniform(0, 'uint')
  /** How many earlier passes it leaves out. For regions and highlights, more than 0 means that marks are read. */
  readonly excluded = uniform(0, 'uint')
  readonly leastStrength = uniform(0)
  readonly coveringOpacity = uniform(0)
  readonly onTop = uniform(0)
  readonly blendColor = uniform(new Vector4())
  /** Of a highlight. */
  readonly color = uniform(new Vector4())
  /** Where the draw's items start in `items`. */
  readonly itemsStart = uniform(0, 'uint')
  /** 1 where its instances have been copied together, so that their places are their ordinals. */
  readonly isGathered = uniform(0, 'uint')

  // Set for each pass.
  readonly pass = uniform(0, 'uint')
  /** Cell width, cell height, columns, slots. */
  readonly cells = uniform(new Vector4(), 'ivec4')
  /** The scale and the offset that take the camera's x and y, in clip space, to those of the first cell. */
  readonly toCell = uniform(new Vector4())
  /** One pixel of the target in clip space. */
  readonly pixelSize = uniform(new Vector2())
  /** The scale and the offset that take the camera's z to the renderer's, and a depth value back to the camera's z. */
  readonly depthMaps = uniform(new Vector4())
  /** Where a cell's first corner lies on the canvas, from the top left. */
  readonly windowCorner = uniform(new Vector2())
  readonly unprojection = uniform(new Matrix4())
  readonly isPerspective = uniform(0, 'uint')
  /** The least depth that the depth test tells apart and the span from there, as powers of two in perspective. */
  readonly keyRange = uniform(new Vector2())
  /** The depths of the near and the far plane. */
  readonly depthRange = uniform(new Vector2())
  /** The rows that each pass takes up in the ledger, and all its rows. */
  readonly ledgerRows = uniform(new Vector2(), 'ivec2')

  private readonly placeholders = [RGBAIntegerFormat, RedIntegerFormat, RedIntegerFormat].map(placeholder)
  readonly ledger = textureLoad(this.placeholders[0])
  readonly marks = textureLoad(this.placeholders[1])
  /** The items of all draws that list theirs, one list after the other. */
  readonly items = textureLoad(this.placeholders[2])

  /** Lets go of the textures that a pass has set. */
  release(): void {
    ;[this.ledger.value, this.marks.value, this.items.value] = this.placeholders
  }

  dispose(): void {
    this.release()
    for (const texture of this.placeholders) texture.dispose()
  }
}
