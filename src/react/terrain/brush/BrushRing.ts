import { DoubleSide, Mesh, MeshBasicMaterial, RingGeometry, type Vector3 } from 'three'
import { lidAt } from '../../../terrain/edit/aimAtGround.ts'
import type { Terrain } from '../../../terrain/Terrain.ts'
import { TerrainObject } from '../../../terrain/TerrainObject.ts'
import { storePickOptions } from '../../../units/pickOptions.ts'

/** The ring's inner radius, as a share of the brush's. */
const INNER_RADIUS = 0.94
const SEGMENTS = 96

/** The outline of a brush. It lies on the ground, shows through whatever stands there, and is never hit. */
export class BrushRing {
  readonly #circle = new RingGeometry(INNER_RADIUS, 1, SEGMENTS)
  readonly #mesh = new Mesh(
    this.#circle.clone(),
    new MeshBasicMaterial({
      side: DoubleSide,
      forceSinglePass: true,
      transparent: true,
      opacity: 0.85,
      depthTest: false,
      depthWrite: false,
      fog: false,
      toneMapped: false,
    }),
  )

  constructor() {
    Object.assign(this.#mesh, { name: 'brush ring', frustumCulled: false, renderOrder: 1, raycast() {} })
    storePickOptions(this.#mesh, { disabled: true })
  }

  show(terrain: Terrain, centre: Vector3, radius: number): void {
    const { field } = TerrainObject.stateOf(terrain).ground.grids
    const circle = this.#circle.attributes.position
    const { position } = this.#mesh.geometry.attributes
    for (let i = 0; i < circle.count; i++) {
      const [east, south] = [radius * circle.getX(i), radius * circle.getY(i)]
      position.setXYZ(i, east, lidAt(field, centre.x + east, centre.z + south) - centre.y, south)
    }
    position.needsUpdate = true
    this.#mesh.position.copy(centre)
    if (this.#mesh.parent !== terrain) terrain.add(this.#mesh)
  }

  hide(): void {
    this.#mesh.removeFromParent()
  }

  /** It may be shown again afterwards. */
  dispose(): void {
    this.hide()
    this.#mesh.geometry.dispose()
    this.#mesh.material.dispose()
  }
}
