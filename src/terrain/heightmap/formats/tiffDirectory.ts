import type { GeoTIFF, GeoTIFFImage } from 'geotiff'
import type { InputFile } from '../InputFile.ts'
import type { Task } from '../Task.ts'

const MASK_SUBFILE = 4

type NumberTag = 'Compression' | 'Orientation' | 'PhotometricInterpretation' | 'Predictor'
type ListTag =
  | `${'Strip' | 'Tile'}${'Offsets' | 'ByteCounts'}`
  | 'BitsPerSample'
  | 'ColorMap'
  | 'ExtraSamples'
  | 'JPEGTables'
  | 'LercParameters'
type Tags = Partial<Record<NumberTag, number> & Record<ListTag, Uint32Array>>

/** The tags of an image from `openDirectory`, which defers none. */
export const tagsOf = (image: GeoTIFFImage): Tags => image.fileDirectory.toObject()

export async function openDirectory(file: InputFile, task: Task): Promise<GeoTIFF> {
  const { GeoTIFF } = await import('./geotiffReader.ts')
  const fetch = async ([{ offset, length }]: { offset: number; length: number }[]): Promise<
    ArrayBuffer[]
  > => {
    const bytes = await file.read(offset, length)
    if (bytes.length === 0) throw task.truncated('its TIFF directory is missing')
    return [new Uint8Array(bytes).buffer]
  }
  const tiff = await GeoTIFF.fromSource({ fetch } as GeoTIFF['source'])
  // geotiff reads the tags that it defers as little-endian, whatever the file's byte order.
  tiff.parser.eager = true
  return tiff
}

/** GDAL writes a file's no-data mask as the image after it, before any overviews. */
export async function findMask(tiff: GeoTIFF, image: GeoTIFFImage): Promise<GeoTIFFImage | undefined> {
  if (image.fileDirectory.nextIFDByteOffset === 0) return undefined
  const next = await tiff.getImage(1)
  const fits = next.getWidth() === image.getWidth() && next.getHeight() === image.getHeight()
  return fits && next.fileDirectory.getValue('NewSubfileType') === MASK_SUBFILE ? next : undefined
}
