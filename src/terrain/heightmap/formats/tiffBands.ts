import type { GeoTIFFImage, Pool } from 'geotiff'
import type { Samples } from '../decode/Raster.ts'
import { MAX_BYTES, type Bytes, type ByteSource } from '../input/ByteSource.ts'
import type { Load } from '../Load.ts'
import { blockDecoderOf, CONVERT, type BlockDecoder } from './tiffDecoder.ts'
import { FLOAT, sourceOf, tagsOf } from './tiffImages.ts'

/** A tile may overhang the image, but no real one holds more than the largest grid of doubles. */
const MAX_BLOCK_BYTES = 2 ** 30

/** The part of the file that holds an image's strips or tiles. One read of it is one range request. */
async function readBlocks(
  image: GeoTIFFImage,
  file: ByteSource,
  load: Load,
): Promise<{ start: number; bytes: Bytes }> {
  const tags = tagsOf(image)
  const offsets = tags.StripOffsets ?? tags.TileOffsets ?? []
  const lengths = tags.StripByteCounts ?? tags.TileByteCounts ?? []
  const [across, down] = [image.getTileWidth(), image.getTileHeight()]
  const planes = image.planarConfiguration === 1 ? 1 : image.getSamplesPerPixel()
  const count = Math.ceil(image.getWidth() / across) * Math.ceil(image.getHeight() / down) * planes
  const blockBytes = across * down * image.getBytesPerPixel()
  if (!(blockBytes <= MAX_BLOCK_BYTES && count <= Math.min(offsets.length, lengths.length))) {
    throw load.error('invalid-file', 'is a corrupt TIFF: its strips or tiles do not match its size.')
  }

  let [start, end] = [Infinity, 0]
  for (let index = 0; index < count; index++) {
    if (lengths[index] === 0) continue
    start = Math.min(start, offsets[index])
    end = Math.max(end, offsets[index] + lengths[index])
  }
  if (end === 0) return { start: 0, bytes: new Uint8Array(0) }
  if (end - start > MAX_BYTES)
    throw load.error('too-large', `has over ${MAX_BYTES} bytes of samples. ${CONVERT}`)
  const bytes = await file.read(start, end - start)
  if (start + bytes.length < end) throw load.truncated(`it should have at least ${end} bytes`)
  return { start, bytes }
}

/** `readRasters` moves each sample through a DataView, which takes as long as decompressing it. */
async function copyBlocks(
  image: GeoTIFFImage,
  decoder: BlockDecoder,
  load: Load,
  onProgress?: (fraction: number) => void,
): Promise<Samples> {
  const [width, height] = [image.getWidth(), image.getHeight()]
  const [across, down] = [image.getTileWidth(), image.getTileHeight()]
  const samples = image.getArrayForSample(0, width * height)
  for (let top = 0; top < height; top += down) {
    load.throwIfAborted()
    onProgress?.(top / height)
    for (let left = 0; left < width; left += across) {
      const { data } = await image.getTileOrStrip(left / across, top / down, 0, decoder)
      const block = image.getArrayForSample(0, data as ArrayBuffer)
      const [columns, rows] = [Math.min(across, width - left), Math.min(down, height - top)]
      if (block.length < (rows - 1) * across + columns) throw load.truncated('a strip or tile lacks pixels')
      for (let y = 0; y < rows; y++) {
        samples.set(block.subarray(y * across, y * across + columns), (top + y) * width + left)
      }
    }
  }
  return samples
}

/** Some bands of an image, interleaved. The blocks that a sparse file leaves out hold `noData`, or else 0. */
export async function readBands(
  image: GeoTIFFImage,
  bands: number[],
  noData: number | undefined,
  file: ByteSource,
  load: Load,
  onProgress?: (fraction: number) => void,
): Promise<Samples> {
  const { start, bytes } = await readBlocks(image, file, load)
  const decoder = await blockDecoderOf(image, load)
  image.source = sourceOf(async (offset, length) =>
    bytes.buffer.slice(offset - start, offset - start + length),
  )
  // The decoder gives little-endian samples, as geotiff's own unpacking and filling do.
  image.littleEndian = true
  // geotiff would fill with 0 for NaN. Infinity is no data as well.
  image.getGDALNoData = () => (Number.isNaN(noData) ? Infinity : (noData ?? null))

  const isPlain =
    image.getSamplesPerPixel() === 1 &&
    !(image.getSampleFormat() === FLOAT && image.getBitsPerSample() === 16)
  if (isPlain) return copyBlocks(image, decoder, load, onProgress)
  return image.readRasters({
    samples: bands,
    interleave: true,
    pool: { bindParameters: () => decoder } as unknown as Pool,
  })
}
