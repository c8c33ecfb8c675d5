import type { ThreeEvent } from '@react-three/fiber'
import type { Object3D } from 'three'
import type { PickHit } from '../../units/hit.ts'

// In a canvas with a <Picking>, every event has these fields. R3F's type must say so, or a handler that takes
// a PickEvent would not fit R3F's props.
declare module '@react-three/fiber' {
  interface Intersection {
    /** Only in a canvas with a `<Picking>`. */
    key: string
    /** Only in a canvas with a `<Picking>`. */
    owner: Object3D
    /** Only in a canvas with a `<Picking>`. To read it, type the event as `PickEvent<T>`. */
    data: never
    /** Only in a canvas with a `<Picking>`. */
    pixelDistance: number
  }
}

/** What a mesh's handler gets in a canvas with a `<Picking>`: R3F's event, which is also a hit. */
export type PickEvent<T = unknown, Native = MouseEvent> = Omit<ThreeEvent<Native>, 'data'> & PickHit<T>
