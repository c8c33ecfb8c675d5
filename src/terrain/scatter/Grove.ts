import { MathUtils, Vector3, type Object3D } from 'three'
import { show } from '../../units/PickError.ts'
import { checkChoice, checkNumber } from '../check.ts'
import { TerrainError } from '../TerrainError.ts'
import { meshesOf, PlantMesh, type Pose } from './PlantMesh.ts'
import { Planting } from './Planting.ts'
import type { Plot } from './Plot.ts'
import type { ScatterOptions } from './scatter.ts'
import { randomAt, type Area } from './sites.ts'

export interface GroveOptions extends ScatterOptions {
  /** Whether each copy gets a random heading. Default false. */
  turn?: boolean
  /** `[least, most]`: the range of each copy's random scale. Default `[1, 1]`. */
  sizes?: readonly number[]
}

/** Which of a square's random numbers these are. */
const [HEADING_DRAW, SIZE_DRAW] = [-2, -3]

function checkPose({ turn = false, sizes = [1, 1] }: GroveOptions): void {
  checkChoice("<Scatter>'s turn", turn, [true, false])
  if (sizes?.length !== 2)
    throw new TerrainError('invalid-option', `<Scatter>'s sizes must be [least, most]; got ${show(sizes)}.`)
  sizes.forEach((size, i) => checkNumber(`<Scatter>'s sizes[${i}]`, size, { min: 0 }))
}

function poseOf({ seed = 0, turn = false, sizes: [least, most] = [1, 1] }: GroveOptions): Pose {
  const size = new Vector3()
  return ({ x, y, z, column, row }, matrix) => {
    const heading = turn ? 2 * Math.PI * randomAt(column, row, seed, HEADING_DRAW) : 0
    size.setScalar(MathUtils.lerp(least, most, randomAt(column, row, seed, SIZE_DRAW)))
    return matrix.makeRotationY(heading).scale(size).setPosition(x, y, z)
  }
}

/** Fills `parent` with instances of the meshes beneath `model`, one at each point of a scatter. */
export class Grove {
  readonly #planting: Planting
  readonly #parent: Object3D
  readonly #model: Object3D
  readonly #options: () => GroveOptions
  #meshes: PlantMesh[] = []

  constructor(plot: Plot, parent: Object3D, model: Object3D, options: () => GroveOptions) {
    this.#planting = new Planting(plot)
    this.#parent = parent
    this.#model = model
    this.#options = options
  }

  /** Follows a change of the ground in an area, or of all of it. */
  replant(area?: Area): void {
    const options = this.#options()
    checkPose(options)
    const places = area && this.#planting.replant(area, options)
    if (places?.length === 0) return
    if (!area) this.#planting.replantAll(options)
    const earlier = this.#meshes
    this.followModel()
    const kept = this.#meshes.filter((mesh) => earlier.includes(mesh))
    for (const mesh of kept) mesh.write(this.#planting.plants, poseOf(options), places)
  }

  /** Cheap when nothing has changed. */
  followModel(): void {
    const { plants } = this.#planting
    const earlier = this.#meshes
    this.#meshes = meshesOf(this.#model).map(({ model, offset }) => {
      const kept = earlier.find((mesh) => mesh.serves(model, offset, plants.length))
      kept?.followModel()
      if (kept) return kept
      const mesh = new PlantMesh(model, offset, plants.length)
      mesh.write(plants, poseOf(this.#options()))
      this.#parent.add(mesh.instances)
      return mesh
    })
    for (const mesh of earlier) if (!this.#meshes.includes(mesh)) mesh.dispose()
  }

  dispose(): void {
    for (const mesh of this.#meshes.splice(0)) mesh.dispose()
  }
}
