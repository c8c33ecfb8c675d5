import { crsCodeOf } from './geoKeys.ts'
import type { GeoKeys } from './Georeference.ts'

/** The oblique Mercator systems that count from the projection's centre, and that method's own code. */
const FROM_CENTRE = [
  2056, 2057, 8065, 20050, 21780, 21781, 21782, 23700, 29700, 29702, 29871, 29872, 29873, 9815,
]

const POLAR_STEREOGRAPHIC = 15

/** Corrects a PROJ string from geotiff-geokeys-to-proj4 where it disagrees with GDAL. Undefined if it cannot. */
export function mendDefinition(definition: string, keys: GeoKeys): string | undefined {
  const method = /\+proj=(\w+)/.exec(definition)?.[1]
  // proj4 does not read the parameters as they are given for Laborde's method.
  if (method === 'labrd') return undefined

  let text = definition
  // A unit key's length comes as a factor, and would be applied on top of the code's own unit.
  if (keys.ProjLinearUnitsGeoKey !== undefined) text = text.replace(/ \+to_meter=\S+/, '')
  // The standard parallel of these two has the wrong name.
  if ((method === 'merc' || method === 'eqc') && text.includes('+lat_1=')) {
    text = text.replace(/ \+lat_ts\S*/, '').replace('+lat_1=', '+lat_ts=')
  }
  // A polar projection's meridian is lost, and its key for the latitude of origin holds the standard parallel.
  if (keys.ProjCoordTransGeoKey === POLAR_STEREOGRAPHIC && crsCodeOf(keys) === undefined) {
    const parallel = Number(keys.ProjNatOriginLatGeoKey)
    const meridian = Number(keys.ProjStraightVertPoleLongGeoKey ?? keys.ProjNatOriginLongGeoKey ?? 0)
    text += ` +lon_0=${meridian} +lat_0=${Math.sign(parallel) * 90} +lat_ts=${parallel}`
  }
  // GDAL draws this one on a sphere.
  if (method === 'eqc') text = text.replace(/\+a=(\S+) \+b=\S+/, '+a=$1 +b=$1')
  // The two variants of this one are not told apart.
  if (method === 'omerc' && !FROM_CENTRE.includes(crsCodeOf(keys) ?? Number(keys.ProjCoordTransGeoKey))) {
    text += ' +no_uoff'
  }
  return text
}
