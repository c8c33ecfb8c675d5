import {
  Pickable,
  PickableScene,
  useDeepPick,
  useHoverPick,
  useRegionPick,
  type Picker,
  type PickEvent,
  type PickHit,
  type PickStats,
} from 'pickable-scene'
import { useRef, type ReactElement } from 'react'
import type { Group } from 'three'

interface Door {
  width: number
}

export function Typed(): ReactElement {
  const { hits, pick } = useDeepPick<Door>(5, { onPick: (all, event) => event.shiftKey && all[0].data.width })
  useDeepPick(5, { onPick: (_, event: MouseEvent) => event.preventDefault() })
  const widths: (number | undefined)[] = [
    hits[0].data.width,
    useHoverPick<Door>()?.data.width,
    useRegionPick<Door>().units[0].data.width,
  ]

  // @ts-expect-error The depth is the first argument.
  useDeepPick(5, { depth: 3 })
  // @ts-expect-error No such trigger.
  useDeepPick(5, { on: 'press' })
  // @ts-expect-error A place needs both coordinates.
  void pick({ x: 1 })

  return (
    <PickableScene ref={useRef<HTMLCanvasElement>(null)} meshEvents="gpu" onClick={pick} shadows>
      <Pickable ref={useRef<Group>(null)} data={(unit) => widths[unit.instanceId ?? 0]} position={[0, 1, 0]}>
        <mesh onClick={pick} />
        <mesh
          onPointerOver={(event: PickEvent<Door, PointerEvent>) => event.data?.width ?? event.terrain?.slope}
        />
      </Pickable>
    </PickableScene>
  )
}

export function eventsAreWhole(event: PickEvent<Door>): [PickHit<Door>, number] {
  return [event, event.data.width]
}

export function useWholeEvent(): boolean {
  useDeepPick(5, { onPick: (_, event) => event.clientX.toFixed() })
  return useRegionPick({ timeLimit: 50 }).complete
}

export function fakePick(hits: PickHit<never>[], stats: PickStats): Picker['pick'] {
  return async () => ({ hits, complete: true, stats })
}
