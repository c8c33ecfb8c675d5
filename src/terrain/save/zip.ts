// Zip archives through fflate, with the checksums that it writes and does not read.
import { unzipSync, Zip, ZipDeflate } from 'fflate'
import type { Steps } from '../../tasks/steps.ts'
import { crc32 } from '../crc32.ts'
import { viewOf, type Bytes } from '../heightmap/input/ByteSource.ts'

/** How much is compressed between two pauses. */
const CHUNK_BYTES = 2 ** 17
/** One date for all files, so that the same terrain gives the same bytes. */
const FILE_DATE = '2000-01-01T00:00:00'

export function* writeZip(files: Map<string, Uint8Array>): Steps<Blob> {
  const parts: Bytes[] = []
  const zip = new Zip((error, part) => {
    if (error) throw error
    parts.push(part as Bytes)
  })
  for (const [name, bytes] of files) {
    const entry = Object.assign(new ZipDeflate(name, { level: 3 }), { mtime: FILE_DATE })
    zip.add(entry)
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      entry.push(bytes.subarray(at, at + CHUNK_BYTES), at + CHUNK_BYTES >= bytes.length)
      yield
    }
  }
  zip.end()
  return new Blob(parts, { type: 'application/zip' })
}

export interface ZipEntry {
  name: string
  /** Bytes, once inflated. */
  size: number
  /** Throws if the file is damaged. */
  read(): Bytes
}

/** The CRC-32 of each file, in the order of the central directory (PKWARE's APPNOTE, 4.3.12 and 4.3.16). */
function storedChecksums(archive: Uint8Array, count: number): number[] {
  const view = viewOf(archive)
  let end = archive.length - 22
  while (view.getUint32(end, true) !== 0x06054b50) end--
  let record = view.getUint32(end + 16, true)
  return Array.from({ length: count }, () => {
    const checksum = view.getInt32(record + 16, true)
    const [name, extra, comment] = [28, 30, 32].map((field) => view.getUint16(record + field, true))
    record += 46 + name + extra + comment
    return checksum
  })
}

/** The files of an archive, none of which is inflated until it is read. */
export function listZip(archive: Uint8Array): ZipEntry[] {
  const files: Omit<ZipEntry, 'read'>[] = []
  unzipSync(archive, {
    filter({ name, originalSize }) {
      if (files.push({ name, size: originalSize }) > 0xffff) throw new Error('it lists too many files')
      return false
    },
  })
  const checksums = storedChecksums(archive, files.length)
  return files.map(({ name, size }, place) => ({
    name,
    size,
    read() {
      let met = 0
      const bytes = unzipSync(archive, { filter: () => met++ === place })[name]
      if (bytes.length !== size || crc32(bytes) !== checksums[place]) throw new Error(`${name} is damaged`)
      return bytes as Bytes
    },
  }))
}
