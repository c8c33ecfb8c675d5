export type Point = [x: number, y: number]

export interface Ellipsoid {
  /** At the equator, in metres. */
  radius: number
  eccentricitySquared: number
}

/** Between the coordinates of a CRS and longitude and latitude in degrees. A point that has no place gives NaN. */
export interface Conversion {
  toLonLat(point: Point): Point
  fromLonLat(point: Point): Point
}

/** All that is needed of a CRS. */
export interface Projection {
  /** Metres in one unit of its coordinates. Undefined if they are angles. */
  linearUnit: number | undefined
  ellipsoid: Ellipsoid
  /** To and from angles on its own ellipsoid. */
  own: Conversion
  /** To and from WGS 84. Undefined on other worlds, and where the shift from its datum is not known. */
  wgs84: Conversion | undefined
}

export const WGS84: Ellipsoid = { radius: 6378137, eccentricitySquared: 0.00669437999014 }
const RADIANS = Math.PI / 180

const unchanged: Conversion = { toLonLat: (point) => point, fromLonLat: (point) => point }

const mercator: Conversion = {
  toLonLat: ([x, y]) => [x / WGS84.radius / RADIANS, Math.atan(Math.sinh(y / WGS84.radius)) / RADIANS],
  fromLonLat: ([lon, lat]) => [
    lon * RADIANS * WGS84.radius,
    Math.asinh(Math.tan(lat * RADIANS)) * WGS84.radius,
  ],
}

export const GEOGRAPHIC: Projection = {
  linearUnit: undefined,
  ellipsoid: WGS84,
  own: unchanged,
  wgs84: unchanged,
}

export const WEB_MERCATOR: Projection = { linearUnit: 1, ellipsoid: WGS84, own: mercator, wgs84: mercator }

/** `angle` plus the whole turns that bring it nearest to `reference`, in degrees. */
export const nearestTurn = (angle: number, reference: number): number =>
  angle - 360 * Math.round((angle - reference) / 360)

function toCartesian([lon, lat]: Point, { radius, eccentricitySquared }: Ellipsoid): number[] {
  const [sin, cos] = [Math.sin(lat * RADIANS), Math.cos(lat * RADIANS)]
  const normal = radius / Math.sqrt(1 - eccentricitySquared * sin ** 2)
  return [
    normal * cos * Math.cos(lon * RADIANS),
    normal * cos * Math.sin(lon * RADIANS),
    normal * (1 - eccentricitySquared) * sin,
  ]
}

/** Metres on the ground for one unit along each axis of a CRS, at a point. NaN if the point has no place. */
export function groundScaleAt({ own, ellipsoid, linearUnit }: Projection, [x, y]: Point): Point {
  // About 100 m: short enough to be straight, and long enough to drown a projection's rounding.
  const reach = linearUnit ? 100 / linearUnit : 0.001
  const scaleAlong = (dx: number, dy: number): number => {
    const from = toCartesian(own.toLonLat([x - dx, y - dy]), ellipsoid)
    const to = toCartesian(own.toLonLat([x + dx, y + dy]), ellipsoid)
    return Math.hypot(...from.map((value, axis) => value - to[axis])) / (2 * reach)
  }
  return Math.abs(own.toLonLat([x, y])[1]) <= 90 ? [scaleAlong(reach, 0), scaleAlong(0, reach)] : [NaN, NaN]
}
