import { altitudeAt, TRAILHEAD } from './tileServer.ts'

/** In degrees: about 50 m. */
const STRIDE = 0.0005

/** Walks from the trailhead towards a bearing, in radians east of north, by the gentlest way. */
function walk(bearing: number): number[][] {
  const path = [TRAILHEAD]
  let heading = bearing
  for (let step = 0; step < 110; step++) {
    const [longitude, latitude] = path[step]
    const placeAt = (way: number): [number, number] => [
      longitude + 1.4 * STRIDE * Math.sin(way),
      latitude + STRIDE * Math.cos(way),
    ]
    const effortOf = (way: number): number =>
      Math.abs(altitudeAt(...placeAt(way)) - altitudeAt(longitude, latitude)) + 7 * (way - bearing) ** 2
    heading = [heading - 0.35, heading, heading + 0.35].reduce((a, b) => (effortOf(b) < effortOf(a) ? b : a))
    path.push(placeAt(heading))
  }
  return path
}

/** GeoJSON lines, each with a name. */
export function createTrails(): { type: string; features: object[] } {
  const bearings = { 'North Ridge Trail': 0.2, 'Sunrise Path': 1.7, 'Valley Way': 3.4, 'Old Quarry Road': 5 }
  const features = Object.entries(bearings).map(([name, bearing]) => ({
    type: 'Feature',
    properties: { name },
    geometry: { type: 'LineString', coordinates: walk(bearing) },
  }))
  return { type: 'FeatureCollection', features }
}
