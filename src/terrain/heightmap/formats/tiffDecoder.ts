// geotiff's decompressors and predictors, with mends for where they disagree with libtiff.
import { getDecoder, type BaseDecoder, type GeoTIFFImage } from 'geotiff'
import { reasonOf, type Load } from '../Load.ts'
import { swapBytes } from './byteOrder.ts'
import { tagsOf } from './tiffImages.ts'

export const CONVERT = 'Convert it with gdal_translate -ot Float32 -co COMPRESS=DEFLATE.'

const [UNCOMPRESSED, DEFLATE, LERC, ZSTANDARD] = [1, 8, 34887, 50000]
const [NO_PREDICTOR, INTEGER_PREDICTOR, FLOAT_PREDICTOR] = [1, 2, 3]
/** The compression that may be wrapped round LERC, by the second of its parameters. */
const AROUND_LERC = [UNCOMPRESSED, DEFLATE, ZSTANDARD]

type Parameters = BaseDecoder['parameters']
type Decompress = (block: ArrayBufferLike) => ArrayBufferLike | Promise<ArrayBufferLike>

export interface BlockDecoder {
  decode(block: ArrayBufferLike): Promise<ArrayBufferLike>
}

async function decompressorOf(compression: number, parameters: Parameters, load: Load): Promise<Decompress> {
  try {
    const decoder = await getDecoder(compression, parameters)
    return (block) => decoder.decodeBlock(block)
  } catch (cause) {
    const problem =
      compression === ZSTANDARD
        ? `uses Zstandard, whose WebAssembly decoder could not start (${reasonOf(cause)}). A Content Security ` +
          "Policy must allow script-src 'wasm-unsafe-eval' and connect-src data:."
        : `uses TIFF compression ${compression}, for which no decoder could be loaded. ${CONVERT}`
    throw load.error('unsupported-format', problem, cause)
  }
}

/** geotiff drops LERC's mask, in which libtiff keeps NaN, or the alpha band of bytes. */
async function lercDecompressor(
  image: GeoTIFFImage,
  parameters: Parameters,
  load: Load,
): Promise<Decompress> {
  const around = AROUND_LERC[tagsOf(image).LercParameters?.[1] ?? 0]
  const [unwrap, { decodeLerc }] = await Promise.all([
    decompressorOf(around, parameters, load),
    import('./lerc.ts'),
  ])
  const bands = image.planarConfiguration === 1 ? image.getSamplesPerPixel() : 1
  return async (block) => {
    const { pixels, mask, dimCount } = decodeLerc(await unwrap(block))
    const [stored] = pixels
    if (!mask && dimCount === bands) return stored.buffer
    const count = stored.length / dimCount
    const samples = image.getArrayForSample(0, count * bands)
    for (let pixel = 0; pixel < count; pixel++) {
      const isValid = !mask || mask[pixel] !== 0
      for (let band = 0; band < bands; band++) {
        const value = band < dimCount ? stored[pixel * dimCount + band] : 255
        // An array of integers takes NaN as 0.
        samples[pixel * bands + band] = isValid ? value : NaN
      }
    }
    return samples.buffer
  }
}

/** geotiff lacks the integer predictor for 64 bits, which GDAL writes for doubles. */
function sumLongRows(block: ArrayBufferLike, rowLength: number, bands: number): ArrayBufferLike {
  const samples = new BigUint64Array(block)
  for (let at = 0; at < samples.length; at++) if (at % rowLength >= bands) samples[at] += samples[at - bands]
  return block
}

/** Decodes a strip or tile to little-endian samples. geotiff undoes predictors as if every file were that. */
export async function blockDecoderOf(image: GeoTIFFImage, load: Load): Promise<BlockDecoder> {
  const { Compression: compression = UNCOMPRESSED, Predictor = NO_PREDICTOR } = tagsOf(image)
  const predictor = compression === UNCOMPRESSED || compression === LERC ? NO_PREDICTOR : Predictor
  const bits = image.getBitsPerSample()
  const bands = image.planarConfiguration === 1 ? image.getSamplesPerPixel() : 1
  const parameters = {
    tileWidth: image.getTileWidth(),
    tileHeight: image.getTileHeight(),
    predictor,
    bitsPerSample: Array<number>(bands).fill(bits),
    planarConfiguration: image.planarConfiguration,
    samplesPerPixel: bands,
    JPEGTables: image.fileDirectory.getValue('JPEGTables'),
  }
  const decompress = await (compression === LERC
    ? lercDecompressor(image, parameters, load)
    : decompressorOf(compression, parameters, load))
  const unpredict = await getDecoder(UNCOMPRESSED, parameters)
  // The float predictor has a byte order of its own, whatever the file's.
  const needsSwap = !image.littleEndian && bits % 8 === 0 && predictor !== FLOAT_PREDICTOR
  return {
    async decode(stored) {
      const block = await decompress(stored)
      if (needsSwap) swapBytes(new Uint8Array(block), bits / 8)
      const isLong = predictor === INTEGER_PREDICTOR && bits === 64
      return isLong ? sumLongRows(block, parameters.tileWidth * bands, bands) : unpredict.decode(block)
    },
  }
}
