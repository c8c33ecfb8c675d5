import type { Box3, Matrix4, Vector3 } from 'three'
import type { Deadline } from '../tasks/Deadline.ts'
import { Planes } from './Planes.ts'

const corners = new Float64Array(6)

/** The part of the world that a rectangle of the screen shows. Its tests err towards "touches". */
export class PickFrustum {
  readonly planes = new Planes()
  /** When a search for what it touches is given up. */
  readonly deadline: Deadline | undefined

  constructor(deadline?: Deadline) {
    this.deadline = deadline
  }

  /** Takes a rectangle in NDC. There is no near or far plane, so depth conventions do not matter. */
  setFromClip(viewProjection: Matrix4, left: number, right: number, bottom: number, top: number): this {
    const m = viewProjection.elements
    const setPlane = (plane: number, row: number, sign: number, edge: number): void => {
      const [x, y, z, w] = [0, 4, 8, 12].map((at) => sign * m[at + row] + edge * m[at + 3])
      this.planes.set(plane, x, y, z, w, Math.abs(m[12 + row]) + Math.abs(edge * m[15]))
    }
    setPlane(0, 0, 1, -left)
    setPlane(1, 0, -1, right)
    setPlane(2, 1, 1, -bottom)
    setPlane(3, 1, -1, top)
    // Clip w is positive. Without this, a box behind the eye could straddle all four sides.
    setPlane(4, 0, 0, 1)
    return this
  }

  touchesBox(box: Box3, matrixWorld: Matrix4): boolean {
    box.min.toArray(corners)
    box.max.toArray(corners, 3)
    return !box.isEmpty() && this.planes.touchesBox(corners, matrixWorld.elements)
  }

  /** In world space. */
  touchesSphere({ x, y, z }: Vector3, radius: number): boolean {
    return this.planes.touchesSphere(x, y, z, radius)
  }
}
