import type { Object3D } from 'three'
import type { Deadline } from '../../tasks/Deadline.ts'
import type { PickEngine, PickRenderer, QueryOptions } from '../Picker.ts'
import type { View } from '../view/View.ts'

/** One try at a pick or a region: what was asked, of which scene, through the camera as it then stood. */
export interface Query {
  readonly renderer: PickRenderer
  readonly scene: Object3D
  readonly view: View
  readonly options: QueryOptions
  readonly engine: PickEngine
  /** Whether the answer is needed within this task, so that the GPU is waited for by blocking. */
  readonly blocking: boolean
  /** The number of the renderer's last frame. */
  readonly frame?: number
  /** Set by `timeLimit`. */
  readonly deadline?: Deadline
}
