import type { ThreeEvent } from '@react-three/fiber'
import type { PickHit } from '../../units/hit.ts'

/**
 * What a mesh's handler gets under `meshEvents="gpu"`: R3F's event, with the fields of a hit. They are typed
 * as optional so that a handler of this type fits R3F's props.
 */
export type PickEvent<T = unknown, Native = MouseEvent> = ThreeEvent<Native> &
  Partial<
    Pick<PickHit<T>, 'data' | 'key' | 'owner' | 'featureId' | 'terrain' | 'worldNormal' | 'pixelDistance'>
  >
