import type { Steps } from '../../tasks/steps.ts'
import { TileFile } from './TileFile.ts'
import type { TileGround } from './TileGround.ts'
import type { TileData, TileSource } from './TileSource.ts'
import { idOf, type TileKey } from './Tiling.ts'

/** Stands for the objects of a tile, so that even those which failed do not pile up. */
const RECORD_BYTES = 2048

/** An image is held as it was decoded, and on the GPU with its mipmaps. */
const IMAGE_PIXEL_BYTES = 10

/** All that is known of one square of the quadtree. */
export class Tile {
  readonly key: TileKey
  readonly id: string
  readonly heights: TileFile<TileData>
  /** Undefined if the terrain has none. */
  readonly imagery: TileFile<ImageBitmap> | undefined
  readonly files: TileFile[]
  /** Made when it is first drawn or sampled. */
  ground: TileGround | undefined
  #unfinishedGround: Steps<TileGround> | undefined

  constructor(key: TileKey, source: TileSource) {
    const { loadImagery } = source
    this.key = key
    this.id = idOf(key)
    this.heights = new TileFile((signal) => source.load(key, signal))
    this.imagery = loadImagery && new TileFile((signal) => loadImagery(key, signal))
    this.files = this.imagery ? [this.heights, this.imagery] : [this.heights]
  }

  get data(): TileData | undefined {
    return this.heights.content
  }

  get isSettled(): boolean {
    return this.files.every((file) => file.isSettled)
  }

  /** Whether forgetting it loses nothing. */
  get isBlank(): boolean {
    return !this.ground && this.files.every(({ content, failures }) => !content && failures === 0)
  }

  /** The bytes that its files take. */
  get loadedBytes(): number {
    const image = this.imagery?.content
    const imageBytes = image ? IMAGE_PIXEL_BYTES * image.width * image.height : 0
    return (this.data?.heights.byteLength ?? 0) + (this.data?.biomes?.data.byteLength ?? 0) + imageBytes
  }

  get bytes(): number {
    return RECORD_BYTES + this.loadedBytes + (this.ground?.bytes ?? 0)
  }

  /** Works on its ground until that is made, or until the deadline. The next call goes on from there. */
  makeGround(start: () => Steps<TileGround>, deadline: number): TileGround | undefined {
    while (!this.ground && performance.now() <= deadline) {
      const step = (this.#unfinishedGround ??= start()).next()
      if (!step.done) continue
      this.ground = step.value
      this.#unfinishedGround = undefined
    }
    return this.ground
  }

  dropGround(): void {
    this.ground?.dispose()
    this.ground = this.#unfinishedGround = undefined
  }
}
