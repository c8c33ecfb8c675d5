import { viewOf } from '../input/ByteSource.ts'

const CRC_TABLE = new Int32Array(256).map((_, byte) => {
  let crc = byte
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1
  return crc
})

function crcOf(bytes: Uint8Array): number {
  let crc = -1
  for (let at = 0; at < bytes.length; at++) crc = CRC_TABLE[(crc ^ bytes[at]) & 255] ^ (crc >>> 8)
  return ~crc
}

/**
 * The bodies of a PNG's chunks of one type. Throws if one is damaged. fast-png's own check adds a third to its
 * time, and also refuses a file for damage to a comment.
 */
export function checkedChunks(bytes: Uint8Array, type: string): Uint8Array[] {
  const view = viewOf(bytes)
  const found: Uint8Array[] = []
  for (let at = 8; at + 12 <= bytes.length; at += view.getUint32(at) + 12) {
    const name = String.fromCharCode(...bytes.subarray(at + 4, at + 8))
    if (name === 'IEND') return found
    const end = at + 8 + view.getUint32(at)
    if (name !== type || end + 4 > bytes.length) continue
    if (crcOf(bytes.subarray(at + 4, end)) !== view.getInt32(end)) throw new Error(`its ${type} is damaged`)
    found.push(bytes.subarray(at + 8, end))
  }
  throw new Error(`it breaks off after ${bytes.length} bytes`)
}
