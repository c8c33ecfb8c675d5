import { DataTexture, Vector3, Vector4 } from 'three'
import type { RenderTarget, Texture, WebGLRenderer, WebGLRenderTarget } from 'three'
import { borrow, borrowOffscreen } from '../../../webgl/rendererState.ts'
import { glTexture } from '../../../webgl/threeInternals.ts'
import { lastColumn, lastRow, type GridSize, type TerrainRectangle } from '../../ground/rectangle.ts'
import { anisotropyOn, rendererNameOf } from '../anisotropy.ts'
import type { PassName, TerrainDevice, TextureArea } from '../TerrainBackend.ts'
import type { Passes } from './passes.ts'

/** Returns what takes the renderer back to the frame that it is in the middle of. */
function markFrame(renderer: WebGLRenderer): () => void {
  const bound = [
    renderer.getRenderTarget(),
    renderer.getActiveCubeFace(),
    renderer.getActiveMipmapLevel(),
  ] as const
  const viewport = renderer.getCurrentViewport(new Vector4())
  return () => {
    renderer.setRenderTarget(...bound)
    // An ArrayCamera's viewport is not the target's.
    renderer.state.viewport(viewport)
  }
}

const isArray = (texture: Texture): boolean => 'isDataArrayTexture' in texture

export class WebGLDevice implements TerrainDevice {
  /** three makes its capabilities anew when a lost context is restored. */
  readonly context: object
  readonly anisotropy: number
  readonly #renderer: WebGLRenderer
  readonly #gl: WebGL2RenderingContext
  readonly #passes: Passes
  readonly #viewport = new Vector4()
  #resume: (() => void) | undefined
  #framebuffers: { read: WebGLFramebuffer; draw: WebGLFramebuffer } | undefined

  constructor(renderer: WebGLRenderer, passes: Passes) {
    this.#renderer = renderer
    this.#gl = renderer.getContext() as WebGL2RenderingContext
    this.#passes = passes
    this.context = renderer.capabilities
    this.anisotropy = anisotropyOn(rendererNameOf(this.#gl))
  }

  get isLost(): boolean {
    return this.context !== this.#renderer.capabilities || this.#gl.isContextLost()
  }

  get maxTextureSize(): number {
    return this.#renderer.capabilities.maxTextureSize
  }

  get pixelRatio(): number {
    return this.#renderer.getPixelRatio()
  }

  viewportSize(): GridSize {
    return this.#renderer.getCurrentViewport(this.#viewport)
  }

  write(texture: Texture, area: TextureArea, values: Float32Array | Uint32Array): void {
    const source = new DataTexture(values, area.width, area.height)
    // The copy binds its target to the first unit. Before three 0.184 it then writes to whichever is active.
    this.#renderer.state.activeTexture(this.#gl.TEXTURE0)
    this.#renderer.copyTextureToTexture(source, texture, null, new Vector3(area.column, area.row, area.layer))
  }

  draw(pass: PassName, target: RenderTarget, { width, height }: GridSize, layer = 0): void {
    this.#resume ??= markFrame(this.#renderer)
    target.viewport.set(0, 0, width, height)
    this.#renderer.setRenderTarget(target as WebGLRenderTarget, layer)
    borrow(this.#renderer, () => this.#passes.run(this.#renderer, pass))
  }

  copy(source: Texture, from: { column: number; row: number }, texture: Texture, area: TextureArea): void {
    const gl = this.#gl
    const renderer = this.#renderer
    const { column, row, layer, width, height } = area
    renderer.initTexture(texture)
    this.#attach('read', source, 0)
    renderer.state.bindTexture(
      isArray(texture) ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D,
      glTexture(renderer, texture),
    )
    if (isArray(texture))
      gl.copyTexSubImage3D(gl.TEXTURE_2D_ARRAY, 0, column, row, layer, from.column, from.row, width, height)
    else gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, column, row, from.column, from.row, width, height)
    renderer.state.unbindTexture()
    this.#unbind()
  }

  /** A linear blit to half the size takes the mean of each four texels. `generateMipmap` would redo them all. */
  reduce(texture: Texture, area: TerrainRectangle): void {
    const gl = this.#gl
    const sizes = texture.mipmaps as GridSize[]
    for (let level = 1; level < sizes.length; level++) {
      const [west, east] = [area.column >> level, (lastColumn(area) >> level) + 1]
      const [north, south] = [area.row >> level, (lastRow(area) >> level) + 1]
      // A side that is down to one texel shrinks no further.
      const across = sizes[level - 1].width / sizes[level].width
      const down = sizes[level - 1].height / sizes[level].height
      this.#attach('read', texture, level - 1)
      this.#attach('draw', texture, level)
      gl.blitFramebuffer(
        west * across,
        north * down,
        east * across,
        south * down,
        west,
        north,
        east,
        south,
        gl.COLOR_BUFFER_BIT,
        gl.LINEAR,
      )
    }
    this.#unbind()
  }

  betweenFrames(work: () => void): void {
    borrowOffscreen(this.#renderer, work)
  }

  finish(): void {
    if (this.#framebuffers) {
      this.#gl.deleteFramebuffer(this.#framebuffers.read)
      this.#gl.deleteFramebuffer(this.#framebuffers.draw)
    }
    this.#resume?.()
    this.#resume = this.#framebuffers = undefined
  }

  #attach(role: 'read' | 'draw', texture: Texture, level: number): void {
    const gl = this.#gl
    const target = role === 'read' ? gl.READ_FRAMEBUFFER : gl.DRAW_FRAMEBUFFER
    this.#framebuffers ??= { read: gl.createFramebuffer(), draw: gl.createFramebuffer() }
    this.#renderer.state.bindFramebuffer(target, this.#framebuffers[role])
    gl.framebufferTexture2D(
      target,
      gl.COLOR_ATTACHMENT0,
      gl.TEXTURE_2D,
      glTexture(this.#renderer, texture),
      level,
    )
  }

  #unbind(): void {
    this.#renderer.state.bindFramebuffer(this.#gl.READ_FRAMEBUFFER, null)
    this.#renderer.state.bindFramebuffer(this.#gl.DRAW_FRAMEBUFFER, null)
  }
}
