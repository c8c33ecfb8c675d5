import { MathUtils, PlaneGeometry, Vector3, type PerspectiveCamera } from 'three'
import type { Hills } from './hills.ts'

/** A grid of every `stride`th sample. At 1, it has the triangles of a terrain at full resolution. */
export function plainGeometry({ width, height, data }: Hills, stride = 1): PlaneGeometry {
  const [across, down] = [(width - 1) / stride, (height - 1) / stride]
  const geometry = new PlaneGeometry(width - 1, height - 1, across, down).rotateX(-Math.PI / 2)
  const { position } = geometry.attributes
  for (let i = 0; i < position.count; i++)
    position.setY(i, data[stride * (Math.floor(i / (across + 1)) * width + (i % (across + 1)))])
  geometry.computeVertexNormals()
  return geometry
}

/** The coarsest grid that strays from no sample by more than `error`, as a share of the height of the view. */
export function coarsestGeometry(hills: Hills, camera: PerspectiveCamera, error: number): PlaneGeometry {
  const { width, height, data } = hills
  const allowedPerUnit = error * 2 * Math.tan((camera.fov * MathUtils.DEG2RAD) / 2)
  const point = new Vector3()
  const fits = (stride: number): boolean =>
    data.every((altitude, i) => {
      const [x, z] = [i % width, Math.floor(i / width)]
      const [u, v] = [(x % stride) / stride, (z % stride) / stride]
      const corner = (east: number, south: number): number =>
        data[i + stride * (east - u + (south - v) * width)] ?? 0
      const apex = u + v > 1 ? corner(1, 1) : corner(0, 0)
      const [toEast, toSouth] = u + v > 1 ? [1 - v, 1 - u] : [u, v]
      const drawn = apex + toEast * (corner(1, 0) - apex) + toSouth * (corner(0, 1) - apex)
      point.set(x - (width - 1) / 2, altitude, z - (height - 1) / 2)
      return Math.abs(drawn - altitude) <= allowedPerUnit * point.distanceTo(camera.position)
    })
  return plainGeometry(hills, [16, 8, 4, 2].find(fits) ?? 1)
}
