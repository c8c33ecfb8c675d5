import type { HeightmapFormat, HeightmapOptions } from './Heightmap.ts'
import type { InputFile } from './InputFile.ts'
import type { Task } from './Task.ts'

const HEAD_BYTES = 2048

/** Each pattern is matched against the hex of the first 16 bytes. */
const SIGNATURES: [RegExp, HeightmapFormat][] = [
  [/^89504e470d0a1a0a/, 'png'],
  [/^(49492[ab]00|4d4d002[ab])/, 'tiff'],
  [/^ffd8ff[c-f]/, 'jpeg'],
  [/^52494646.{8}57454250/, 'webp'],
]

const FOREIGN_BYTES: [RegExp, string][] = [
  [/^1f8b08/, 'is a gzip archive. Unpack it, or serve it with Content-Encoding: gzip.'],
  [/^504b0304/, 'is a zip archive. Unpack it and load the file inside.'],
  [/^(377abcaf271c|526172211a07|425a683.314159|fd377a585a00)/, 'is an archive. Unpack it first.'],
  [/^762f3101/, 'is an OpenEXR image. Export it as TIFF or 16-bit PNG.'],
  [/^(474946383[79]61|38425053|.{8}66747970)/, 'is a GIF, PSD, AVIF or HEIC image. Export it as PNG.'],
  [/^(89484446|4344460[125]|454846415f)/, 'is a NetCDF, HDF or Erdas file. Convert it with gdal_translate.'],
  [/^(fffe([0-7].00){7}|feff(00[0-7].){7})/, 'is text in UTF-16. Save it as UTF-8.'],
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

const lookUp = <T>(table: [RegExp, T][], text: string): T | undefined =>
  table.find(([pattern]) => pattern.test(text))?.[1]

/** The format that a file's first bytes prove, if any. Refuses files that are plainly something else. */
export async function formatOfBytes(file: InputFile, task: Task): Promise<HeightmapFormat | undefined> {
  const head = await file.read(0, HEAD_BYTES)
  if (head.length === 0) throw task.error('invalid-file', 'is empty.')
  const hex = Array.from(head.subarray(0, 16), (byte) => byte.toString(16).padStart(2, '0')).join('')
  const text = new TextDecoder().decode(head)
  const foreign = lookUp(FOREIGN_BYTES, hex) ?? lookUp(FOREIGN_TEXT, text)
  if (foreign) throw task.error('unsupported-format', foreign)
  return lookUp(SIGNATURES, hex) ?? (/^[\s"]*n(cols|rows)\b/im.test(text) ? 'asc' : undefined)
}

/** The bytes outrank the name, since files get renamed; the formats with no header have only a name or a size. */
export async function detectFormat(
  file: InputFile,
  name: string,
  options: HeightmapOptions,
  task: Task,
): Promise<HeightmapFormat> {
  if (options.format === 'raw' || options.format === 'hgt') {
    await formatOfBytes(file, task)
    return options.format
  }
  const proven = await formatOfBytes(file, task)
  if (proven && options.format && proven !== options.format) {
    throw task.error('invalid-option', `is '${proven}', but format is '${options.format}'. Leave format out.`)
  }
  if (proven) return proven

  const named = options.format ?? lookUp(ENDINGS, name)
  if (named === 'raw' || named === 'hgt' || named === 'asc') return named
  if (named) {
    throw task.error(
      'invalid-file',
      `does not begin as a ${named.toUpperCase()} does: it is corrupt or truncated.`,
    )
  }
  if (options.width !== undefined || options.littleEndian !== undefined) return 'raw'

  const side = Math.sqrt((await file.readAll()).length / 2)
  if (side === 1201 || side === 3601) return 'hgt'
  // Terrain tools write sides of 2ⁿ or 2ⁿ + 1. Any other file of such a size is a rare accident.
  if (side > 32 && [side, side - 1].some((n) => Number.isInteger(Math.log2(n)))) return 'raw'
  throw task.error(
    'unsupported-format',
    "is in no known format: PNG, TIFF, JPEG, WebP or an ESRI ASCII grid. For a file with no header, pass format: 'raw' or 'hgt'.",
  )
}
