import { addAfterEffect } from '@react-three/fiber'
import { useEffect, useInsertionEffect, useMemo, useState, useSyncExternalStore } from 'react'
import type { PickOptions, RegionOptions } from '../../picking/Picker.ts'
import { defaultsOf } from '../../picking/request/toolRequest.ts'
import type { Unit } from '../../units/unit.ts'
import { regionDrag } from '../input/regionDrag.ts'
import { useDrag } from '../input/useDrag.ts'
import { useGesture } from '../input/useGesture.ts'
import { useScope } from '../scope/context.ts'
import { wholePickerOf } from '../scope/wholePicker.ts'
import { checkChoice } from '../state/checkChoice.ts'
import { guard } from '../state/failures.ts'
import { useLatest } from '../state/useLatest.ts'
import { createInOrder } from '../tools/inOrder.ts'
import { unitsOf, type Selectable } from '../tools/selectable.ts'
import { createSelectionStore, type SelectionStore } from '../tools/SelectionStore.ts'

export interface SelectionOptions<T = unknown>
  extends Omit<RegionOptions, 'signal'>, Pick<PickOptions, 'radius'> {
  /** What a drag draws. Default `'box'`. */
  shape?: 'box' | 'lasso'
  /** Whether a press starts a region. A finger has no keys, so give it a button. Default: when Shift is held. */
  when?: (event: PointerEvent) => boolean
  /** True makes every click toggle, as Shift and Ctrl do. Default false. */
  toggles?: boolean
  /** False ignores the pointer and the keys; the methods still work. Default true. */
  enabled?: boolean
  /** Gets the units after each change, whatever caused it. Default: none. */
  onChange?: (units: Unit<T>[]) => void
}

/** The methods take one unit or any iterable of them. All but `has` keep their identity. */
export interface UnitSelection<T = unknown> {
  /** In the order in which they were selected. */
  units: Unit<T>[]
  /** Whether the unit is selected, or all of a list. */
  has: (units: Selectable | Iterable<Selectable>) => boolean
  set: (units: Selectable | Iterable<Selectable>) => void
  add: (units: Selectable | Iterable<Selectable>) => void
  remove: (units: Selectable | Iterable<Selectable>) => void
  toggle: (units: Selectable | Iterable<Selectable>) => void
  clear: () => void
}

/** After a check of the selected units, the next waits this many times as long as that one took. */
const REST_PER_WORK = 10

/** Keeps the store true to the scene after each drawn frame, and costs nothing while it is empty. */
function followScene(store: SelectionStore): () => void {
  let stopFrames: (() => void) | undefined
  let timer: ReturnType<typeof setTimeout> | undefined
  let rest = 0

  function refresh(): void {
    timer = undefined
    const start = performance.now()
    guard(() => store.refresh())
    rest = (performance.now() - start) * REST_PER_WORK
  }

  function follow(wanted: boolean): void {
    if (wanted === Boolean(stopFrames)) return
    stopFrames?.()
    stopFrames = wanted ? addAfterEffect(() => void (timer ??= setTimeout(refresh, rest))) : undefined
  }

  const unsubscribe = store.subscribe(() => follow(!store.isEmpty()))
  follow(!store.isEmpty())
  return () => {
    unsubscribe()
    follow(false)
    clearTimeout(timer)
  }
}

/** An Escape that something has used, or that ends typing, is not the selection's. */
function isFreeEscape(event: KeyboardEvent): boolean {
  const element = event.composedPath()[0] as HTMLElement
  const isTyping =
    element.isContentEditable ||
    element.matches?.(
      'textarea, select, input:not([type=checkbox], [type=radio], [type=range], [type=button])',
    )
  return event.key === 'Escape' && !event.defaultPrevented && !isTyping
}

/** A selection that clicks, drags, keys and the app all edit, and that follows the scene. */
export function useSelection<T = unknown>({
  shape = 'box',
  when = (event) => event.shiftKey,
  toggles = false,
  enabled = true,
  onChange,
  radius,
  ...query
}: SelectionOptions<T> = {}): UnitSelection<T> {
  checkChoice('useSelection: shape', shape, ['box', 'lasso'])
  const scope = useScope('useSelection')
  const latest = useLatest({ onChange, query })
  const [store] = useState(createSelectionStore)
  const [edits] = useState(createInOrder)
  const units = useSyncExternalStore(store.subscribe, store.units, store.units) as Unit<T>[]

  const methods = useMemo(() => {
    function read(given: Selectable | Iterable<Selectable>): Unit[] {
      const picker = scope.current()?.picker
      return unitsOf(given, latest.current.query.groupBy ?? (picker && defaultsOf(picker).groupBy))
    }
    function replace(given: Unit[]): void {
      edits.forget()
      store.set(given)
    }
    const edit: Omit<UnitSelection, 'units' | 'has'> = {
      set: (given) => replace(read(given)),
      add: (given) => store.add(read(given)),
      remove: (given) => store.remove(read(given)),
      toggle: (given) => store.toggle(read(given)),
      clear: () => replace([]),
    }
    return { read, edit }
  }, [scope, store, edits, latest])

  useGesture(scope, enabled ? 'click' : undefined, (event, target) => {
    const point = target.locate(event)
    if (!point) return
    const isToggle = toggles || event.shiftKey || event.ctrlKey || event.metaKey
    edits.add(target.picker.pick({ ...point, ...query, radius, depth: 1 }), ({ hits }) =>
      isToggle ? store.toggle(hits.slice(0, 1)) : store.set(hits.slice(0, 1)),
    )
  })

  useDrag(scope, {
    enabled,
    claim(down, target) {
      if (!when(down)) return undefined
      return regionDrag(down, target, {
        shape,
        outline: true,
        onRegion(region, up) {
          edits.add(wholePickerOf(target).pickRegion({ ...latest.current.query, ...region }), (result) =>
            down.altKey || up.altKey ? store.remove(result.units) : store.add(result.units),
          )
        },
      })
    },
  })

  useEffect(() => {
    if (!enabled) return undefined
    const page = scope.current()?.document ?? document
    function onKey(event: KeyboardEvent): void {
      if (isFreeEscape(event)) methods.edit.clear()
    }
    page.addEventListener('keydown', onKey)
    return () => page.removeEventListener('keydown', onKey)
  }, [scope, enabled, methods])

  useEffect(() => followScene(store), [store])
  useEffect(() => () => edits.forget(), [edits])
  // Ahead of other effects, so that it hears of a selection that one of them makes.
  useInsertionEffect(() => {
    let told = store.units()
    return store.subscribe(() => {
      if (told === store.units()) return
      told = store.units()
      guard(() => latest.current.onChange?.(told as Unit<T>[]))
    })
  }, [store, latest])

  return useMemo(() => {
    function has(given: Selectable | Iterable<Selectable>): boolean {
      const asked = methods.read(given)
      return asked.length > 0 && asked.every(({ key }) => store.has(key))
    }
    return { units, has, ...methods.edit }
  }, [units, methods, store])
}
