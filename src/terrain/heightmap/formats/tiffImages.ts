import { GeoTIFF, type GeoTIFFImage } from 'geotiff'
import { isWithinLimit } from '../decode/Raster.ts'
import type { ByteSource } from '../input/ByteSource.ts'
import type { Load } from '../Load.ts'

/** Sample formats. */
export const [UNSIGNED, FLOAT] = [1, 3]
/** Bits of an image's NewSubfileType. */
const [OVERVIEW, MASK] = [1, 4]
/** More than any file has overviews and masks. A corrupt file's directories may form a ring. */
const MAX_IMAGES = 64

type NumberTag = 'Compression' | 'NewSubfileType' | 'Orientation' | 'PhotometricInterpretation' | 'Predictor'
type ListTag =
  | `${'Strip' | 'Tile'}${'Offsets' | 'ByteCounts'}`
  | `Model${'PixelScale' | 'Tiepoint' | 'Transformation'}`
  | 'BitsPerSample'
  | 'ColorMap'
  | 'ExtraSamples'
  | 'LercParameters'
type TextTag = 'GDAL_METADATA' | 'GDAL_NODATA'
type Tags = Partial<Record<NumberTag, number> & Record<ListTag, ArrayLike<number>> & Record<TextTag, string>>

/** The tags of an image from `openTiff`, which defers none. */
export const tagsOf = (image: GeoTIFFImage): Tags => image.fileDirectory.toObject()

/** What geotiff reads a file through. */
export const sourceOf = (read: (offset: number, length: number) => Promise<ArrayBuffer>): GeoTIFF['source'] =>
  ({
    fetch: (slices) => Promise.all(slices.map(({ offset, length }) => read(offset, length))),
  }) as GeoTIFF['source']

export async function openTiff(file: ByteSource, load: Load): Promise<GeoTIFF> {
  const tiff = await GeoTIFF.fromSource(
    sourceOf(async (offset, length) => {
      const bytes = await file.read(offset, length)
      if (bytes.length === 0) throw load.truncated('its TIFF directory is missing')
      return bytes.buffer
    }),
  )
  // geotiff reads the tags that it defers as little-endian, whatever the file's byte order.
  tiff.parser.eager = true
  return tiff
}

const kindOf = (image: GeoTIFFImage): number => (tagsOf(image).NewSubfileType ?? 0) & (OVERVIEW | MASK)

/** The overviews and masks of the first image, in whatever order they follow it. */
export async function otherImagesOf(tiff: GeoTIFF, first: GeoTIFFImage): Promise<GeoTIFFImage[]> {
  const others: GeoTIFFImage[] = []
  for (let last = first; last.fileDirectory.nextIFDByteOffset !== 0 && others.length < MAX_IMAGES;) {
    last = await tiff.getImage(others.length + 1)
    if (kindOf(last) === 0) break
    others.push(last)
  }
  return others
}

/** The largest image within `maxSize`. If that is under half of it, or there is none, the next one up. */
export function chooseImage(full: GeoTIFFImage, others: GeoTIFFImage[], maxSize = Infinity): GeoTIFFImage {
  const sideOf = (image: GeoTIFFImage): number => Math.max(image.getWidth(), image.getHeight())
  const images = [full, ...others.filter((image) => kindOf(image) === OVERVIEW)]
  images.sort((a, b) => sideOf(b) - sideOf(a))
  const within = images.find((image) => sideOf(image) <= maxSize)
  const above = images.findLast((image) => sideOf(image) > maxSize)
  if (!within || !above) return within ?? above ?? full
  const isCoarse = sideOf(within) < Math.floor(maxSize / 2)
  return isCoarse && isWithinLimit(above.getWidth(), above.getHeight(), maxSize) ? above : within
}

export const findMask = (image: GeoTIFFImage, others: GeoTIFFImage[]): GeoTIFFImage | undefined =>
  others.find(
    (other) =>
      kindOf(other) & MASK &&
      other.getWidth() === image.getWidth() &&
      other.getHeight() === image.getHeight(),
  )
