import { ZipPassThrough } from 'fflate'

/** The checksum of PNG and zip, as a signed number. fflate exports it only as a part of a zip entry. */
export function crc32(bytes: Uint8Array): number {
  const entry = Object.assign(new ZipPassThrough(''), { ondata() {} })
  entry.push(bytes, true)
  return entry.crc
}
