import type { GeoTIFFImage } from 'geotiff'
import { checkSize, reportDecoded, type Decoder, type Raster } from '../decode/Raster.ts'
import type { Load } from '../Load.ts'
import { readBands } from './tiffBands.ts'
import { CONVERT } from './tiffDecoder.ts'
import { readTiffGeo, type TiffGeo } from './tiffGeo.ts'
import { chooseImage, findMask, FLOAT, openTiff, otherImagesOf, tagsOf, UNSIGNED } from './tiffImages.ts'

/** Photometric interpretations. From CMYK on they are other colour spaces than grey and RGB. */
const [WHITE_IS_ZERO, RGB, PALETTE, CMYK] = [0, 2, 3, 5]

/** Which bands to read, and what they hold: the first band, or the colours of a picture, then any alpha. */
function chooseBands(
  image: GeoTIFFImage,
  geo: TiffGeo,
): { bands: number[]; white?: number; measured: boolean } {
  const { PhotometricInterpretation: photometric, ExtraSamples: extras = [] } = tagsOf(image)
  const [count, bits] = [image.getSamplesPerPixel(), image.getBitsPerSample()]
  const white = image.getSampleFormat() === UNSIGNED && bits <= 16 ? 2 ** bits - 1 : undefined
  const alphaAt = Array.from(extras).findIndex((meaning) => meaning !== 0)
  const alpha = alphaAt >= 0 ? [count - extras.length + alphaAt] : []
  // GDAL may tag the three bytes of an RGB code as grey bands.
  const isColour = white && count >= 3 && (photometric === RGB || bits === 8)
  if (isColour) return { bands: [0, 1, 2, ...alpha], white, measured: false }
  return { bands: [0, ...alpha], white, measured: geo.isFromGis || !white }
}

/** A picture's samples may be indices into a palette, or run from white to black. */
function asSeen(picture: Raster, image: GeoTIFFImage): Raster {
  const { PhotometricInterpretation: photometric, ColorMap: colourMap } = tagsOf(image)
  const { samples, channels, white = 0 } = picture
  if (photometric === WHITE_IS_ZERO) {
    for (let at = 0; at < samples.length; at += channels) samples[at] = white - samples[at]
  }
  if (photometric !== PALETTE || !colourMap) return picture
  const colours = new Uint16Array((samples.length / channels) * 3).map(
    (_, at) => colourMap[(at % 3) * (white + 1) + samples[Math.floor(at / 3) * channels]],
  )
  return { ...picture, channels: 3, samples: colours, white: 65535 }
}

function checkSamples(image: GeoTIFFImage, load: Load): void {
  const { PhotometricInterpretation: photometric = 0, BitsPerSample: depths = [] } = tagsOf(image)
  if (photometric >= CMYK) {
    throw load.error('unsupported-format', 'is a YCbCr, CMYK or Lab picture. Save it as grey or RGB.')
  }
  const [format, bits] = [image.getSampleFormat(), image.getBitsPerSample()]
  const isPacked = format === UNSIGNED && bits > 0 && bits < 16 && depths.length === 1
  const isWhole = format <= FLOAT && (format === FLOAT ? [16, 32, 64] : [8, 16, 32]).includes(bits)
  if ((isPacked || isWhole) && Array.from(depths).every((other) => other === bits)) return
  throw load.error('unsupported-format', `has ${bits}-bit samples of a kind that is not read. ${CONVERT}`)
}

/** The first image of the file, or the overview of it that `maxSize` asks for. */
export const decodeTiff: Decoder = (file, options, load) =>
  load.decode('TIFF', async () => {
    const tiff = await openTiff(file, load)
    const full = await tiff.getImage()
    // Before the other directories are read, which may lie at the end of the file.
    if (options.maxSize === undefined) checkSize(full.getWidth(), full.getHeight(), options, load)
    const others = await otherImagesOf(tiff, full)
    const image = chooseImage(full, others, options.maxSize)
    const [width, height] = [image.getWidth(), image.getHeight()]
    checkSize(width, height, options, load)
    checkSamples(image, load)

    const geo = readTiffGeo(full, load)
    const { bands, white, measured } = chooseBands(full, geo)
    const maskImage = findMask(image, others)
    const samples = await readBands(image, bands, geo.noData, file, load, (done) => reportDecoded(load, done))
    const mask = maskImage && (await readBands(maskImage, [0], undefined, file, load))
    const { noData, scale, offset, turn, facts } = geo
    const raster: Raster = {
      width,
      height,
      channels: bands.length,
      samples,
      mask,
      white,
      measured,
      unitless: image.getSampleFormat() === FLOAT && !geo.hasUnits,
      noData,
      scale,
      offset,
      turn,
      facts,
    }
    return measured || bands.length > 2 ? raster : asSeen(raster, full)
  })
