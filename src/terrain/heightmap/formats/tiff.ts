import type { HeightmapOptions } from '../Heightmap.ts'
import type { InputFile } from '../InputFile.ts'
import { checkSize, type Raster } from '../Raster.ts'
import type { Task } from '../Task.ts'
import { CONVERT, TiffBlocks } from './TiffBlocks.ts'
import { chooseChannels, openBlock } from './tiffChannels.ts'
import { findMask, openDirectory, tagsOf } from './tiffDirectory.ts'
import { readGeoreference } from './tiffGeo.ts'

/** Photometric interpretations from here on are other colour spaces than grey and RGB. */
const CMYK = 5
const LERC = 34887
const LERC_HOLES = `is LERC with NaN for no data, which decodes as 0. Pass noData: 0 for holes, or NaN for heights of 0. Or: ${CONVERT}`
/** The orientations whose rows run from the right. */
const MIRRORED = [2, 3]
/** The orientations whose first row is the bottom. */
const UPSIDE_DOWN = [3, 4]

/** The first image of the file, at full size. */
export async function openTiff(
  file: InputFile,
  task: Task,
  _name: string,
  options: HeightmapOptions,
): Promise<Raster> {
  const tiff = await task.decode('TIFF', () => openDirectory(file, task))
  const image = await task.decode('TIFF', () => tiff.getImage())
  const [width, height] = [image.getWidth(), image.getHeight()]
  checkSize(width, height, task)
  const tags = tagsOf(image)
  if ((tags.PhotometricInterpretation ?? 0) >= CMYK) {
    throw task.error('unsupported-format', 'is a YCbCr, CMYK or Lab picture. Save it as grey or RGB.')
  }

  const bytes = await file.readAll()
  const blocks = await task.decode('TIFF', () => new TiffBlocks(image, bytes, task))
  const geo = await task.decode('TIFF', () => readGeoreference(image, task))
  const { channels, white, measured } = await task.decode('TIFF', () => chooseChannels(image, blocks, geo))
  const maskImage = await task.decode('TIFF', () => findMask(tiff, image))
  if (maskImage && channels.length % 2 === 1) {
    const mask = await task.decode('TIFF', () => new TiffBlocks(maskImage, bytes, task))
    if (mask.width !== blocks.width || mask.height !== blocks.height) {
      throw task.error('unsupported-format', `has a mask in other blocks than its heights. ${CONVERT}`)
    }
    channels.push({ blocks: mask, band: 0, absent: 0 })
  }

  // geotiff drops the mask in which LERC keeps NaN.
  const zeroIsAmbiguous =
    blocks.compression === LERC && Number.isNaN(geo.noData) && options.noData === undefined
  const orientation = Number(tags.Orientation)
  const mirrored = geo.cellSize ? geo.eastFirst : MIRRORED.includes(orientation)
  const upsideDown = geo.cellSize ? geo.southUp : UPSIDE_DOWN.includes(orientation)
  return {
    width,
    height,
    channels: channels.length,
    white,
    measured,
    unitless: blocks.type.kind === 'float' && !geo.present,
    masked: channels.length % 2 === 0,
    noData: geo.noData,
    scale: geo.scale,
    offset: geo.offset,
    cellSize: geo.cellSize,
    async read(sink) {
      let done = 0
      for (let top = 0; top < height; top += blocks.height) {
        for (let left = 0; left < width; left += blocks.width) {
          const count = Math.min(blocks.width, width - left)
          const rowOf = await openBlock(channels, left, top, count)
          for (let y = top; y < Math.min(top + blocks.height, height); y++) {
            const cell = (upsideDown ? height - 1 - y : y) * width + (mirrored ? width - 1 - left : left)
            const pixels = await rowOf(y - top)
            if (zeroIsAmbiguous && pixels.includes(0)) throw task.error('unsupported-format', LERC_HOLES)
            sink(pixels, cell, mirrored ? -1 : 1)
            done += count
            await task.pause(done / (width * height))
          }
        }
      }
    },
  }
}
