/** The WGS 84 ellipsoid: its equatorial radius in metres, and its eccentricity squared. */
const RADIUS = 6378137
const ECCENTRICITY_SQUARED = 0.00669437999014

/** The `[x, z]` size in metres of a cell that spans so many degrees at a latitude. */
export function degreesToMetres(east: number, north: number, latitude: number): [number, number] {
  const radians = Math.PI / 180
  const w = 1 - ECCENTRICITY_SQUARED * Math.sin(latitude * radians) ** 2
  const parallelRadius = (RADIUS * Math.cos(latitude * radians)) / Math.sqrt(w)
  const meridianRadius = (RADIUS * (1 - ECCENTRICITY_SQUARED)) / w ** 1.5
  return [east * radians * parallelRadius, north * radians * meridianRadius]
}
