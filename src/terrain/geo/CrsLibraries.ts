import type { toProj4 } from 'geotiff-geokeys-to-proj4'
import proj4 from 'proj4'
import { baseCrsOf } from './datums.ts'
import { codeIn, crsCodeOf, isProjected, wellKnownTextOf } from './geoKeys.ts'
import type { GeoKeys } from './Georeference.ts'
import { mendDefinition } from './mendDefinition.ts'
import { WEB_MERCATOR, WGS84, type Conversion, type Point, type Projection } from './Projection.ts'

/** What proj4 works out from a definition. Its own types leave these out. */
interface Parsed {
  projName: string
  a: number
  es: number
  to_meter?: number
  datum_params?: unknown[] | null
}

/** A definition that proj4 reads, and the factor that turns a file's coordinates into its own. */
interface Definition {
  text: string
  factor: number
}

const parse = (text: string): Parsed => new proj4.Proj(text) as unknown as Parsed

function conversionOf({ text, factor }: Definition, target: string): Conversion {
  const converter = proj4(text, target)
  // South Africa's grids count west and south. Axes that are only swapped are stored east first in a GeoTIFF.
  const toOwn = text.includes('+axis=ws') ? -factor : factor
  const convert = (direction: 'forward' | 'inverse', point: Point): Point => {
    try {
      const [x, y] = converter[direction](point)
      return [x, y]
    } catch {
      // proj4 throws for some points that a projection cannot show.
      return [NaN, NaN]
    }
  }
  return {
    toLonLat: ([x, y]) => convert('forward', [x * toOwn, y * toOwn]),
    fromLonLat(point) {
      const [x, y] = convert('inverse', point)
      return [x / toOwn, y / toOwn]
    },
  }
}

/** Reads GeoTIFF keys with geotiff-geokeys-to-proj4 and proj4. */
export class CrsLibraries {
  private readonly toProj4: (keys: GeoKeys) => ReturnType<typeof toProj4>

  constructor(lookUp: typeof toProj4) {
    this.toProj4 = lookUp
  }

  /** Metres in the unit that has this EPSG code. */
  unit(code: number): number | undefined {
    const { errors, conversionParameters } = this.toProj4({ VerticalUnitsGeoKey: code })
    return errors.verticalCsUnitsNotSupported ? undefined : conversionParameters.z
  }

  /** Metres in the unit of the vertical CRS that has this EPSG code. */
  unitOfVerticalCrs(code: number): number | undefined {
    const { errors, conversionParameters } = this.toProj4({ VerticalCSTypeGeoKey: code })
    return errors.verticalCsNotSupported ? undefined : Math.abs(conversionParameters.z)
  }

  projectionOf(keys: GeoKeys): Projection | undefined {
    const wellKnown = crsCodeOf(keys) ? undefined : wellKnownTextOf(keys)
    if (wellKnown?.includes('Mercator_Auxiliary_Sphere')) return WEB_MERCATOR
    // proj4 misreads some of ESRI's names for parameters, so the keys come first.
    const text = codeIn(keys.ProjCoordTransGeoKey) ? undefined : wellKnown
    try {
      const definition = text ? fromWellKnownText(text) : this.fromKeys(keys)
      return definition && this.build(definition, keys)
    } catch {
      // proj4 throws for a method that it lacks.
      return undefined
    }
  }

  private fromKeys(keys: GeoKeys): Definition | undefined {
    const code = crsCodeOf(keys)
    const { ProjLinearUnitsGeoKey, ProjLinearUnitSizeGeoKey } = keys
    // A code says it all but for the unit. Beside a geographic code, the library would pass over a projected one.
    const relevant = code
      ? { ProjectedCSTypeGeoKey: code, ProjLinearUnitsGeoKey, ProjLinearUnitSizeGeoKey }
      : keys
    const { proj4: found, errors, isGCS, conversionParameters } = this.toProj4(relevant)
    const lacksMethod = isGCS && !code && isProjected(keys)
    if (errors.CRSNotSupported || lacksMethod) return undefined
    const text = mendDefinition(found, keys)
    return text === undefined ? undefined : { text, factor: conversionParameters.x }
  }

  private build(definition: Definition, keys: GeoKeys): Projection {
    const { projName, a, es, to_meter: toMetres = 1 } = parse(definition.text)
    const angles = `+proj=longlat +a=${a} +b=${a * Math.sqrt(1 - es)}`
    const shifted = this.withDatumShift(definition, keys)
    return {
      linearUnit: projName === 'longlat' ? undefined : toMetres * definition.factor,
      // A sphere of this radius is a way to draw WGS 84, not another world.
      ellipsoid: a === WGS84.radius ? WGS84 : { radius: a, eccentricitySquared: es },
      own: conversionOf(definition, angles),
      wgs84: shifted && conversionOf(shifted, 'WGS84'),
    }
  }

  /** Where a datum has several shifts the first library gives none, which puts Britain 100 m out. proj4 has one. */
  private withDatumShift(definition: Definition, keys: GeoKeys): Definition | undefined {
    const { a, es, datum_params: ownShift } = parse(definition.text)
    if (Math.abs(a / WGS84.radius - 1) > 0.01) return undefined
    if (ownShift) return definition

    const base = baseCrsOf(keys)
    const isItsBase = base && parse(this.toProj4({ GeographicTypeGeoKey: base }).proj4).a === a
    const shifted = { ...definition, text: `${definition.text} +datum=EPSG_${base}` }
    if (isItsBase && definition.text.startsWith('+') && parse(shifted.text).datum_params) return shifted

    const isModern = a === WGS84.radius || es === 0
    const namesDatum =
      crsCodeOf(keys) ?? codeIn(keys.GeographicTypeGeoKey) ?? codeIn(keys.GeogGeodeticDatumGeoKey)
    return isModern || !namesDatum ? definition : undefined
  }
}

function fromWellKnownText(text: string): Definition {
  // proj4 takes every angle for degrees.
  const radians = text.startsWith('GEOGCS') && /UNIT\["[^"]*",([\d.e-]+)/i.exec(text)?.[1]
  return { text, factor: radians ? Number((Number(radians) * (180 / Math.PI)).toPrecision(10)) : 1 }
}
