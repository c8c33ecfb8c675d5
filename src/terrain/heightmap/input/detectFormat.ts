import { MAX_HEADERLESS_BYTES, type HeightmapFormat, type HeightmapOptions } from '../Heightmap.ts'
import type { Load } from '../Load.ts'
import type { ByteSource } from './ByteSource.ts'

const HEAD_BYTES = 2048

/** Each pattern is matched against the hex of the first 16 bytes. */
const SIGNATURES: [RegExp, HeightmapFormat][] = [
  [/^89504e470d0a1a0a/, 'png'],
  [/^(49492[ab]00|4d4d002[ab])/, 'tiff'],
  [/^ffd8ff(e.|db|c[0-4]|fe)/, 'jpeg'],
  [/^52494646.{8}57454250/, 'webp'],
]

const FOREIGN_BYTES: [RegExp, string][] = [
  [/^1f8b08/, 'is a gzip archive. Unpack it, or serve it with Content-Encoding: gzip.'],
  [/^504b0304/, 'is a zip archive. Unpack it and load the file inside.'],
  [/^(377abcaf271c|526172211a07|425a683.314159|fd377a585a00)/, 'is an archive. Unpack it first.'],
  [/^762f3101/, 'is an OpenEXR image. Export it as TIFF or 16-bit PNG.'],
  [/^(474946383[79]61|38425053|.{8}66747970)/, 'is a GIF, PSD, AVIF or HEIC image. Export it as PNG.'],
  [/^(89484446|4344460[125]|454846415f)/, 'is a NetCDF, HDF or Erdas file. Convert it with gdal_translate.'],
  [/^(fffe((0[9ad]|[2-7].)00){7}|feff(00(0[9ad]|[2-7].)){7})/, 'is text in UTF-16. Save it as UTF-8.'],
]

const FOREIGN_TEXT: [RegExp, string][] = [
  [
    /^\s*<(!doctype|html|head|body|meta|title|script|div|h1|!--)/i,
    'is an HTML page, which many servers send in place of a missing file. Check the URL.',
  ],
  [/^\s*(<\?xml|\{\s*"\w+"\s*:)/, "is XML or JSON, perhaps a server's error message. Check the URL."],
  [/^version https:\/\/git-lfs/, 'is a Git LFS pointer. Run `git lfs pull`.'],
]

const ENDINGS: [RegExp, HeightmapFormat][] = [
  [/\.png$/i, 'png'],
  [/\.(geo|g)?tiff?$/i, 'tiff'],
  [/\.jpe?g$/i, 'jpeg'],
  [/\.webp$/i, 'webp'],
  [/\.asc$/i, 'asc'],
  [/\.hgt$/i, 'hgt'],
  [/\.(raw|r16|r32)$/i, 'raw'],
]

/** The signatures so short that two heights may spell them: JPEG, TIFF, gzip and zip. */
const SHORT_SIGNATURE = /^(ffd8ff|4949|4d4d|1f8b08|504b0304)/
/** Grids whose width, sample type and place are in a second file. */
const WITH_SIDE_FILE = /\.(bil|bip|bsq|flt)$/i
/** An ending that names some format. `.bin` and `.dat` name none. */
const TELLING_ENDING = /[^/]\.(?!(bin|dat)$)[a-z]\w{1,4}$/i

const lookUp = <T>(table: [RegExp, T][], text: string): T | undefined =>
  table.find(([pattern]) => pattern.test(text))?.[1]

interface Head {
  hex: string
  text: string
}

async function readHead(file: ByteSource, load: Load): Promise<Head> {
  const head = await file.read(0, HEAD_BYTES)
  if (head.length === 0) throw load.error('invalid-file', 'is empty.')
  const hex = Array.from(head.subarray(0, 16), (byte) => byte.toString(16).padStart(2, '0')).join('')
  return { hex, text: new TextDecoder().decode(head) }
}

function provenFormat({ hex, text }: Head, load: Load): HeightmapFormat | undefined {
  const foreign = lookUp(FOREIGN_BYTES, hex) ?? lookUp(FOREIGN_TEXT, text)
  if (foreign) throw load.error('unsupported-format', foreign)
  return lookUp(SIGNATURES, hex) ?? (/^[\s"]*n(cols|rows)\b/im.test(text) ? 'asc' : undefined)
}

/** The format that a file's first bytes prove, if any. Refuses files that are plainly something else. */
export const formatOfBytes = async (file: ByteSource, load: Load): Promise<HeightmapFormat | undefined> =>
  provenFormat(await readHead(file, load), load)

/** The side of the square of 16-bit samples that a file would hold, or NaN. */
async function squareSideOf(file: ByteSource): Promise<number> {
  if (file.size > MAX_HEADERLESS_BYTES) return NaN
  // A download's announced size may be that of its compressed form.
  const length = file.blob?.size ?? (await file.read(0, MAX_HEADERLESS_BYTES + 1)).length
  const side = Math.sqrt(length / 2)
  return Number.isInteger(side) ? side : NaN
}

function formatOfSide(side: number): HeightmapFormat | undefined {
  if (side === 1201 || side === 3601) return 'hgt'
  // Terrain tools write sides of 2ⁿ or 2ⁿ + 1. Any other file of such a size is a rare accident.
  return side > 32 && [side, side - 1].some((n) => Number.isInteger(Math.log2(n))) ? 'raw' : undefined
}

/** The bytes outrank the name, since files get renamed; the formats with no header have only a name or a size. */
export async function detectFormat(
  file: ByteSource,
  names: string[],
  options: HeightmapOptions,
  load: Load,
): Promise<HeightmapFormat> {
  const head = await readHead(file, load)
  const named = options.format ?? names.map((name) => lookUp(ENDINGS, name)).find(Boolean)
  const isHeaderless = named === 'raw' || named === 'hgt'
  if (isHeaderless && SHORT_SIGNATURE.test(head.hex)) {
    const isAsked = options.format !== undefined && options.width !== undefined
    if (isAsked || (await squareSideOf(file)) > 1) return named
  }

  const proven = provenFormat(head, load)
  if (proven && options.format && proven !== options.format) {
    throw load.error('invalid-option', `is '${proven}', but format is '${options.format}'. Leave format out.`)
  }
  if (proven) return proven
  if (isHeaderless || named === 'asc') return named
  if (named) {
    const problem = `does not begin as a ${named.toUpperCase()} does: it is corrupt or truncated.`
    throw load.error('invalid-file', problem)
  }

  if (names.some((name) => WITH_SIDE_FILE.test(name))) {
    throw load.error(
      'unsupported-format',
      'keeps its layout and place in a .hdr file, which is not read. Convert it with gdal_translate, or pass ' +
        "its width and format: 'hgt' for 16-bit metres or 'raw' for floats.",
    )
  }
  if (options.width !== undefined || options.littleEndian !== undefined) return 'raw'
  const hasEnding = names.some((name) => TELLING_ENDING.test(name.replace(/^\w+:\/\/[^/]*/, '')))
  const guessed = hasEnding ? undefined : formatOfSide(await squareSideOf(file))
  if (guessed) return guessed
  throw load.error(
    'unsupported-format',
    "is in no known format: PNG, TIFF, JPEG, WebP or an ESRI ASCII grid. For a file with no header, pass format: 'raw' or 'hgt'.",
  )
}
