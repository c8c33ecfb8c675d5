// Objects with no instances: meshes, lines, points and sprites.
import { Vector3, type Line, type Mesh, type Points, type Sprite } from 'three'
import { touchedPoints, touchedTriangles, touchesObject } from '../../spatial/cull.ts'
import { verticesOf } from '../../spatial/Vertices.ts'
import { gathered, lineMargin } from './culling.ts'
import { SINGLE_ITEM, WHOLE, type ObjectKind } from './ObjectKind.ts'

export const meshOrLine: ObjectKind<Mesh | Line> = {
  ...SINGLE_ITEM,
  cull(object, materials, window, padding) {
    const margin = lineMargin(object, materials, window)
    const frustum = window.frustum(margin)
    if (!touchesObject(frustum, object, padding)) return undefined
    const faces = margin === 0 && touchedTriangles(frustum, object as Mesh, padding)
    if (!faces) return WHOLE
    return faces.length > 0 ? { faces } : undefined
  },
}

export const points: ObjectKind<Points> = {
  ...SINGLE_ITEM,
  cull(object, [material], window, padding) {
    // Groups go by position in the geometry, which copying the survivors would change.
    if (Array.isArray(object.material)) return WHOLE
    const { pixels, world } = window.pointReach(material)
    const touched = touchedPoints(window.frustum(pixels), object, padding, world)
    return touched ? gathered(object, touched, object.geometry.attributes.position.count) : WHOLE
  },
}

export const sprite: ObjectKind<Sprite> = {
  ...SINGLE_ITEM,
  shape: 'sprite',
  cull({ matrixWorld, center, geometry }, [material], window, padding) {
    const box = verticesOf(geometry.attributes.position)?.box
    if (!box) return WHOLE
    const across = Math.max(-box[0], box[3]) + Math.abs(center.x - 0.5)
    const up = Math.max(-box[1], box[4]) + Math.abs(center.y - 0.5)
    const place = new Vector3().setFromMatrixPosition(matrixWorld)
    const scale = matrixWorld.getMaxScaleOnAxis() * Math.abs(window.spriteScale(material, place))
    const radius = (Math.hypot(across, up) + padding) * scale
    return window.frustum(0).touchesSphere(place, radius) ? WHOLE : undefined
  },
}
