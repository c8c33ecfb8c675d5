// drei's <Instance> and <Point> are objects that draw nothing: each is one member of an <Instances> or <Points>.
import type { Object3D } from 'three'
import { itemObjectsOf } from '../../scene/kinds/libraries.ts'
import type { Marked, UnitIds } from '../../units/unit.ts'
import { drawerOf } from './paths.ts'

/** The member that has these ids, if the object has members. */
export function memberAt(object: Object3D, { instanceId, index }: UnitIds): Object3D | undefined {
  return itemObjectsOf(object)?.[instanceId ?? index ?? -1]?.current ?? undefined
}

/** Names members, as mesh events do, by the object that draws them and their number in it, as picks do. */
export function asDrawn(marks: readonly Marked[]): Marked[] {
  const numbers = new Map<Object3D, Map<Object3D | null, number>>()
  return marks.map((mark) => {
    const object = mark.object && drawerOf(mark.object)
    if (object === mark.object) return mark
    if (!numbers.has(object)) {
      numbers.set(object, new Map(itemObjectsOf(object)?.map(({ current }, at) => [current, at])))
    }
    const at = numbers.get(object)!.get(mark.object)
    return at === undefined ? mark : { object, ['isPoints' in object ? 'index' : 'instanceId']: at }
  })
}
