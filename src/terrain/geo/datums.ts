import { codeIn, crsCodeOf } from './geoKeys.ts'
import type { GeoKeys } from './Georeference.ts'

/** Projected systems whose code does not follow the rule below: the first and last code, and their base. */
const EXCEPTIONS = [
  [2039, 2039, 4141], // Israel
  [2056, 2056, 4150], // Switzerland
  [2100, 2100, 4121], // Greece
  [3003, 3004, 4265], // Italy
  [3405, 3406, 4756], // Vietnam
  [5513, 5514, 4156], // Czechia and Slovakia
  [21781, 21782, 4149], // Switzerland
  [27561, 27574, 4807], // France
  [31254, 31259, 4312], // Austria
  [32000, 32099, 4267], // US state planes on NAD27
]

/** The EPSG code of the geographic CRS that a file's CRS most likely rests on, which stands for its datum. */
export function baseCrsOf(keys: GeoKeys): number | undefined {
  const stated = codeIn(keys.GeographicTypeGeoKey)
  const code = crsCodeOf(keys)
  if (stated || !code) return stated
  const exception = EXCEPTIONS.find(([first, last]) => code >= first && code <= last)
  if (exception) return exception[2]
  // EPSG numbered its first projected systems after their base: 27700 rests on 4277.
  return code >= 20000 && code < 31900 ? 4000 + Math.floor(code / 100) : code
}
