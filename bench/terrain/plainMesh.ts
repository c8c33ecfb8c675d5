import { PlaneGeometry } from 'three'
import type { Hills } from './hills.ts'

/** The same triangles as a terrain of these heights has at full resolution. */
export function plainGeometry({ width, height, data }: Hills): PlaneGeometry {
  const geometry = new PlaneGeometry(width - 1, height - 1, width - 1, height - 1).rotateX(-Math.PI / 2)
  data.forEach((altitude, i) => geometry.attributes.position.setY(i, altitude))
  geometry.computeVertexNormals()
  return geometry
}
