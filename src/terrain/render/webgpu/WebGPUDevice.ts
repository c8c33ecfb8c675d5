import {
  Box2,
  RenderTarget,
  Vector2,
  Vector3,
  type ColorSpace,
  type DataArrayTexture,
  type Texture,
} from 'three'
import type { Renderer } from 'three/webgpu'
import { withLoans } from '../../../scene/withFields.ts'
import { glOf, isCompatibilityMode, hasStoppedDrawing } from '../../../webgpu/threeInternals.ts'
import {
  between,
  lastColumn,
  lastRow,
  tilesOf,
  type GridSize,
  type TerrainRectangle,
} from '../../ground/rectangle.ts'
import { anisotropyOn, rendererNameOf } from '../anisotropy.ts'
import { TILE_SIDE } from '../BakedTextures.ts'
import type { TerrainDevice, TextureArea } from '../TerrainBackend.ts'
import type { Pass, Passes } from './Passes.ts'
import { gpuOf, openViewportOf, writeTexels } from './threeInternals.ts'
import { reduction } from './tsl/inputs.ts'

const CORNER = { column: 0, row: 0 }

function nameOf(renderer: Renderer): string {
  const gl = glOf(renderer)
  if (gl) return rendererNameOf(gl)
  const { adapterInfo } = gpuOf(renderer)
  return `${adapterInfo?.architecture} ${adapterInfo?.description}`
}

/** Returns what takes the renderer back to the frame that it is in the middle of. */
function leaveFrame(renderer: Renderer): () => void {
  const bound = [
    renderer.getRenderTarget(),
    renderer.getActiveCubeFace(),
    renderer.getActiveMipmapLevel(),
  ] as const
  const [outputs, renderObject] = [renderer.getMRT(), renderer.getRenderObjectFunction()]
  renderer.setMRT(null)
  renderer.setRenderObjectFunction(null)
  return () => {
    renderer.setRenderTarget(...bound)
    renderer.setMRT(outputs)
    renderer.setRenderObjectFunction(renderObject)
  }
}

/** For WebGPURenderer, on WebGPU or on its WebGL 2 fallback. */
export class WebGPUDevice implements TerrainDevice {
  /** The renderer, which never takes up a restored context. */
  readonly context: object
  readonly anisotropy: number
  readonly maxTextureSize: number
  readonly #renderer: Renderer
  readonly #passes: Passes
  /** For `reduce`, by colour space, until `finish`. */
  readonly #scratch = new Map<string, RenderTarget>()
  #resume: (() => void) | undefined

  constructor(renderer: Renderer, passes: Passes) {
    const gl = glOf(renderer)
    this.context = this.#renderer = renderer
    this.#passes = passes
    this.anisotropy = anisotropyOn(nameOf(renderer))
    this.maxTextureSize = gl
      ? Number(gl.getParameter(gl.MAX_TEXTURE_SIZE))
      : gpuOf(renderer).limits.maxTextureDimension2D
  }

  get isLost(): boolean {
    return hasStoppedDrawing(this.#renderer)
  }

  get pixelRatio(): number {
    return this.#renderer.getPixelRatio()
  }

  viewportSize(): GridSize {
    return openViewportOf(this.#renderer)
  }

  write(texture: Texture, area: TextureArea, values: Float32Array | Uint32Array): void {
    this.#allocate(texture)
    writeTexels(this.#renderer, texture, area, values)
  }

  draw(pass: Pass, target: RenderTarget, { width, height }: GridSize, layer = 0): void {
    const renderer = this.#renderer
    const { texture } = target
    this.#resume ??= leaveFrame(renderer)
    // A viewport is counted from the top, and on WebGL a target's first rows are at the bottom.
    target.viewport.set(0, glOf(renderer) ? target.height - height : 0, width, height)
    renderer.setRenderTarget(target, layer)
    // three gives an array room for mipmaps only if the first draw into it asks for them.
    const mipmaps = { generateMipmaps: texture.isArrayTexture, mipmapsAutoUpdate: texture.generateMipmaps }
    withLoans(
      [
        [renderer, { autoClear: false, opaque: true }],
        [texture, mipmaps],
      ],
      () => this.#passes.run(renderer, pass, target),
    )
  }

  copy(
    source: Texture,
    from: { column: number; row: number },
    texture: Texture,
    area: TextureArea,
    level = 0,
  ): void {
    const first = new Vector2(from.column, from.row)
    const region = new Box2(first, new Vector2(area.width, area.height).add(first))
    this.#allocate(texture)
    this.#renderer.copyTextureToTexture(
      source,
      texture,
      region,
      new Vector3(area.column, area.row, area.layer),
      0,
      level,
    )
  }

  /** No pass can read one level of a texture while it draws to another, so each tile is drawn apart and copied in. */
  reduce(texture: Texture, area: TerrainRectangle): void {
    const colorSpace = texture.colorSpace as ColorSpace
    const scratch =
      this.#scratch.get(colorSpace) ??
      new RenderTarget(TILE_SIDE, TILE_SIDE, { colorSpace, depthBuffer: false })
    this.#scratch.set(colorSpace, scratch)
    this.#passes.reduced = texture
    for (let level = 1; level < texture.mipmaps.length; level++) {
      const stale = between(
        area.column >> level,
        area.row >> level,
        lastColumn(area) >> level,
        lastRow(area) >> level,
      )
      for (const tile of tilesOf(stale, TILE_SIDE)) {
        reduction.level.value = level - 1
        reduction.origin.value.set(tile.column, tile.row)
        this.draw('reduce', scratch, tile)
        this.copy(scratch.texture, CORNER, texture, { ...tile, layer: 0 }, level)
      }
    }
  }

  /** This renderer sets all its state for each draw. */
  betweenFrames(work: () => void): void {
    work()
  }

  finish(): void {
    this.#resume?.()
    this.#resume = this.#passes.reduced = undefined
    for (const scratch of this.#scratch.values()) scratch.dispose()
    this.#scratch.clear()
  }

  #allocate(texture: Texture): void {
    const { isDataArrayTexture, image } = texture as DataArrayTexture
    // In that mode a texture of one layer cannot be read as an array.
    if (isDataArrayTexture && image.depth === 1 && isCompatibilityMode(this.#renderer)) image.depth = 2
    this.#renderer.initTexture(texture)
  }
}
