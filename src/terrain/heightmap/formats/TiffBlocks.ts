import type { BaseDecoder, GeoTIFFImage } from 'geotiff'
import type { Task } from '../Task.ts'
import { isReadable, littleEndianCopy, readSamples, type SampleType } from './samples.ts'
import { tagsOf } from './tiffDirectory.ts'

const KINDS = [undefined, 'uint', 'int', 'float'] as const
const UNCOMPRESSED = 1
const [INTEGER_PREDICTOR, FLOAT_PREDICTOR] = [2, 3]
export const CONVERT = 'Convert it with gdal_translate -ot Float32 -co COMPRESS=DEFLATE.'
/** Blocks up to this many bytes decompress within a few frames, even from LZW. */
const PAGE_BLOCK_BYTES = 2 ** 21
/** A block may overhang the image, but no real one holds more than the largest grid of doubles. */
const MAX_BLOCK_BYTES = 2 ** 30

/** Gives `count` pixels from the start of one of a block's rows. */
export type BlockRow = (row: number, count: number) => Promise<ArrayLike<number>>

/**
 * The strips or tiles of one TIFF image. geotiff's `readRasters` does them all in one task, and undoes predictors
 * in the wrong byte order in big-endian files, so its decompressors and predictors are called separately here.
 */
export class TiffBlocks {
  readonly width: number
  readonly height: number
  readonly type: SampleType
  /** Samples to a pixel in one block: 1 where each band has its own blocks. */
  readonly interleaved: number
  readonly compression: number
  private readonly image: GeoTIFFImage
  private readonly bytes: Uint8Array
  private readonly task: Task
  private readonly rowBytes: number
  private readonly offsets: ArrayLike<number>
  private readonly lengths: ArrayLike<number>
  private readonly predictor: number
  private decoders: Promise<BaseDecoder[]> | undefined

  constructor(image: GeoTIFFImage, bytes: Uint8Array, task: Task) {
    const tags = tagsOf(image)
    const [kind, bits] = [KINDS[image.getSampleFormat()], image.getBitsPerSample() || 1]
    const mixed = Array.from(tags.BitsPerSample ?? []).some((other) => other !== bits)
    if (!kind || mixed || !isReadable({ kind, bits, littleEndian: true })) {
      throw task.error(
        'unsupported-format',
        `has ${mixed ? 'mixed' : `${bits}-bit ${kind ?? 'complex'}`} samples. ${CONVERT}`,
      )
    }
    this.image = image
    this.bytes = bytes
    this.task = task
    this.width = image.getTileWidth()
    this.height = image.getTileHeight()
    this.type = { kind, bits, littleEndian: image.littleEndian }
    this.interleaved = image.planarConfiguration === 1 ? image.getSamplesPerPixel() : 1
    this.rowBytes = Math.ceil((this.width * this.interleaved * bits) / 8)
    this.compression = tags.Compression ?? UNCOMPRESSED
    this.predictor = this.compression === UNCOMPRESSED ? 1 : (tags.Predictor ?? 1)
    this.offsets = tags.StripOffsets ?? tags.TileOffsets ?? []
    this.lengths = tags.StripByteCounts ?? tags.TileByteCounts ?? []
    if (this.predictor === INTEGER_PREDICTOR && bits === 64) {
      throw task.error('unsupported-format', `has 64-bit samples with predictor 2. ${CONVERT}`)
    }
    this.checkExtent()
  }

  /** The rows of the block whose first pixel is at `x`, `y`, or undefined if a sparse file leaves it out. */
  async open(x: number, y: number, band: number): Promise<BlockRow | undefined> {
    const index = this.indexOf(x, y, band)
    if (this.lengths[index] === 0) return undefined
    const [decompressor, predictor] = await (this.decoders ??= this.loadDecoders())
    const stored = this.bytes.subarray(this.offsets[index], this.offsets[index] + this.lengths[index])
    const block = await this.task.decode('TIFF', () => this.decompress(stored, decompressor))
    const rows = Math.min(this.height, this.image.getHeight() - y)
    if (block.length < rows * this.rowBytes) throw this.task.truncated(`block ${index} lacks pixels`)

    const { type, rowBytes, interleaved } = this
    const native = { ...type, littleEndian: true }
    return async (row, count) => {
      const bytes = block.subarray(row * rowBytes, (row + 1) * rowBytes)
      if (this.predictor === 1) return readSamples(bytes, type, count * interleaved)
      // The float predictor has a byte order of its own, whatever the file's.
      const { buffer } = littleEndianCopy(bytes, this.predictor === FLOAT_PREDICTOR ? native : type)
      const restored = await this.task.decode('TIFF', () => predictor.decode(buffer))
      return readSamples(new Uint8Array(restored), native, count * interleaved)
    }
  }

  private indexOf(x: number, y: number, band: number): number {
    const across = Math.ceil(this.image.getWidth() / this.width)
    const down = Math.ceil(this.image.getHeight() / this.height)
    return (band * down + Math.floor(y / this.height)) * across + Math.floor(x / this.width)
  }

  private checkExtent(): void {
    const { image, offsets, lengths, bytes, task } = this
    const blockBytes = this.rowBytes * this.height
    const count = this.indexOf(0, 0, image.getSamplesPerPixel() / this.interleaved)
    if (!(
      blockBytes > 0 &&
      blockBytes <= MAX_BLOCK_BYTES &&
      count <= Math.min(offsets.length, lengths.length)
    )) {
      throw task.error('invalid-file', 'is a corrupt TIFF: its strips or tiles do not match its size.')
    }
    let end = 0
    for (let index = 0; index < count; index++) end = Math.max(end, offsets[index] + lengths[index])
    if (end > bytes.length) throw task.truncated(`it has ${bytes.length} of at least ${end} bytes`)
  }

  private async loadDecoders(): Promise<BaseDecoder[]> {
    const { getDecoder } = await import('./geotiffReader.ts')
    const tags = tagsOf(this.image)
    const parameters = {
      tileWidth: this.width,
      tileHeight: this.height,
      predictor: 1,
      bitsPerSample: Array.from({ length: this.interleaved }, () => this.type.bits),
      planarConfiguration: this.image.planarConfiguration,
      samplesPerPixel: this.interleaved,
      JPEGTables: tags.JPEGTables,
      LercParameters: tags.LercParameters,
    }
    try {
      return await Promise.all([
        getDecoder(this.compression, parameters),
        getDecoder(UNCOMPRESSED, { ...parameters, tileHeight: 1, predictor: this.predictor }),
      ])
    } catch (cause) {
      const problem = `uses TIFF compression ${this.compression}, for which no decoder could be loaded.`
      throw this.task.error('unsupported-format', `${problem} ${CONVERT}`, cause)
    }
  }

  private async decompress(stored: Uint8Array, decoder: BaseDecoder): Promise<Uint8Array> {
    if (this.compression === UNCOMPRESSED) return stored
    const copy = (): ArrayBuffer => new Uint8Array(stored).buffer
    if (this.rowBytes * this.height > PAGE_BLOCK_BYTES && typeof Worker !== 'undefined') {
      const { decodeInWorker } = await import('./tiffWorker.ts')
      const block = await decodeInWorker(copy(), this.compression, decoder.parameters, this.task.signal)
      if (block) return new Uint8Array(block)
    }
    return new Uint8Array(await decoder.decode(copy()))
  }
}
