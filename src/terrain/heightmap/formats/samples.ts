import { DataUtils } from 'three'

export interface SampleType {
  kind: 'uint' | 'int' | 'float'
  bits: number
  littleEndian: boolean
}

type Viewer = new (buffer: ArrayBuffer) => ArrayLike<number>

const VIEWERS: Record<string, Viewer | undefined> = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
}

export function isReadable({ kind, bits }: SampleType): boolean {
  return kind + bits in VIEWERS || (kind === 'uint' && bits > 0 && bits < 16) || kind + bits === 'float16'
}

/** A copy of samples with the least significant byte first, as typed arrays have it wherever WebGL runs. */
export function littleEndianCopy(
  bytes: Uint8Array,
  { bits, littleEndian }: SampleType,
): Uint8Array<ArrayBuffer> {
  if (littleEndian || bits <= 8) return new Uint8Array(bytes)
  const copy = new Uint8Array(bytes.length)
  const last = bits / 8 - 1
  for (let at = 0; at < copy.length; at++) copy[at] = bytes[at ^ last]
  return copy
}

/** Samples that do not fill whole bytes are packed from the most significant bit, in PNG and TIFF alike. */
function unpack(bytes: Uint8Array, bits: number, count: number): Uint16Array {
  const samples = new Uint16Array(count)
  for (let index = 0, bit = 0; index < count; index++, bit += bits) {
    const at = bit >> 3
    const window = (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2]
    samples[index] = (window >> (24 - (bit & 7) - bits)) & ((1 << bits) - 1)
  }
  return samples
}

/** The first `count` samples of a row, whose type `isReadable`. */
export function readSamples(row: Uint8Array, type: SampleType, count: number): ArrayLike<number> {
  const { kind, bits } = type
  if (bits % 8 !== 0) return unpack(row, bits, count)
  const { buffer } = littleEndianCopy(row.subarray(0, (count * bits) / 8), type)
  const Samples = VIEWERS[kind + bits]
  return Samples
    ? new Samples(buffer)
    : Float32Array.from(new Uint16Array(buffer), (half) => DataUtils.fromHalfFloat(half))
}

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
