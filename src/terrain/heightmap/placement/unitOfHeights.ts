import { codeIn, METRE } from '../../geo/geoKeys.ts'
import type { GeoKeys } from '../../geo/Georeference.ts'
import { loadCrsLibraries } from '../../geo/projections.ts'
import type { Heights } from '../decode/toHeights.ts'

/** Metres in the units that a band or a vertical CRS is labelled with. The first match counts. */
const UNIT_NAMES: [RegExp, number][] = [
  [/\b(ftus|us.?ft|f(oo|ee)t.?us|us.survey.f(oo|ee)t)\b/i, 1200 / 3937],
  [/\b(ft|f(oo|ee)t)\b/i, 0.3048],
  [/^(mm|millimet(re|er)s?)\b/i, 0.001],
  [/^(cm|centimet(re|er)s?)\b/i, 0.01],
  [/^(dm|decimet(re|er)s?)\b/i, 0.1],
  [/^(km|kilomet(re|er)s?)\b/i, 1000],
  [/^(in|inch(es)?)$/i, 0.0254],
  [/^(yd|yards?)\b/i, 0.9144],
  [/^(fath|fathoms?)\b/i, 1.8288],
  [/\b(m|masl|met(re|er)s?)\b/i, 1],
]
/** Labels that name no unit. */
const NO_UNIT = /^(none|unknown|unspecified|elevation|height|-|1)$/i

const unitNamed = (name: string | undefined): number | undefined =>
  UNIT_NAMES.find(([pattern]) => name !== undefined && pattern.test(name))?.[1]

/** Metres in the unit with this EPSG code. */
export async function unitWithCode(code: number | undefined): Promise<number | undefined> {
  if (code === undefined) return undefined
  return code === METRE ? 1 : (await loadCrsLibraries()).unit(code)
}

async function unitInKeys(keys: GeoKeys): Promise<number | undefined> {
  const verticalCrs = codeIn(keys.VerticalCSTypeGeoKey)
  // A compound CRS is cited as "horizontal + vertical".
  const citation = keys.VerticalCitationGeoKey ?? String(keys.GTCitationGeoKey).split(' + ')[1]
  return (
    (await unitWithCode(codeIn(keys.VerticalUnitsGeoKey))) ??
    (verticalCrs && (await loadCrsLibraries()).unitOfVerticalCrs(verticalCrs)) ??
    unitNamed(citation?.toString())
  )
}

/**
 * Metres in the unit of a file's heights. If that cannot be known they stay as they are, and `doubt` says why.
 * `linearUnit` is the metres in the unit of its cells.
 */
export async function unitOfHeights(
  { facts: { unitName, geoKeys = {} }, normalized, isWebTile }: Heights,
  linearUnit = 1,
): Promise<{ metres: number; doubt?: string }> {
  if (normalized || isWebTile) return { metres: 1 }
  const metres = unitNamed(unitName) ?? (await unitInKeys(geoKeys))
  if (metres) return { metres }

  if (unitName && !NO_UNIT.test(unitName)) {
    const cure = 'Give the terrain a heightScale: the metres in one such unit.'
    return { metres: 1, doubt: `has heights in ${JSON.stringify(unitName)}, which is no known unit. ${cure}` }
  }
  // Beside cells in kilometres, heights are in metres. Beside feet, both are common.
  if (linearUnit === 1 || linearUnit >= 1000) return { metres: 1 }
  const unit = Math.abs(linearUnit - 0.3048) < 0.001 ? 'feet' : `units of ${linearUnit} m`
  return {
    metres: 1,
    doubt:
      `has cells in ${unit}, and names no unit for its heights. Give the terrain ` +
      `heightScale: ${Number(linearUnit.toFixed(4))} if they are ${unit} too, or heightScale: 1 if they are metres.`,
  }
}
