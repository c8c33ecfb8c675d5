import { crc32 } from '../../crc32.ts'
import { viewOf } from '../input/ByteSource.ts'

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
    if (crc32(bytes.subarray(at + 4, end)) !== view.getInt32(end)) throw new Error(`its ${type} is damaged`)
    found.push(bytes.subarray(at + 8, end))
  }
  throw new Error(`it breaks off after ${bytes.length} bytes`)
}
