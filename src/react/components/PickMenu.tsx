import { context } from '@react-three/fiber'
import { useContext, useEffect, useState, type ReactElement } from 'react'
import type { ColorRepresentation } from 'three'
import type { PickOptions } from '../../picking/Picker.ts'
import type { PickHit } from '../../units/hit.ts'
import { useKeyboardCursor } from '../input/useGesture.ts'
import { openMenu } from '../overlay/menu.ts'
import { BackendContext, useScope } from '../scope/context.ts'
import type { PointerTarget } from '../scope/PointerTarget.ts'
import { guard, logFailure } from '../state/failures.ts'
import { useLatest } from '../state/useLatest.ts'
import { HighlightWith } from './Highlight.tsx'

export interface PickMenuProps<T = unknown> extends Omit<PickOptions, 'signal'> {
  /** The most rows, from 1 to 1024. Default 10. */
  depth?: number
  /** A row's text, which is never read as HTML. Where it gives none: the owner's name or type, and the unit's number. */
  label?: (hit: PickHit<T>) => string | number | null | undefined
  /** Gets the hit of the chosen row. Default: none. */
  onSelect?: (hit: PickHit<T>) => void
  /** Gets the hit of the row that the pointer or the keyboard is on, and null on closing. Default: none. */
  onHover?: (hit: PickHit<T> | null) => void
  /** The colour that marks the row's unit in the scene. Default: that of `<Highlight>`. */
  color?: ColorRepresentation
  /** Added to the menu's class, `pick-menu`. Rows are `pick-menu-item`, and the active one has focus. */
  className?: string
  /** What a screen reader calls the menu. Default "Select other". */
  'aria-label'?: string
}

function defaultLabel({ owner, object, instanceId, batchId, index, featureId }: PickHit): string {
  const number = owner === object ? (featureId ?? instanceId ?? batchId ?? index) : undefined
  return `${owner.name || object.name || owner.type}${number === undefined ? '' : ` ${number}`}`
}

/** The "select other" list of CAD tools: everything under a right click or a long press. It goes in the scene. */
export function PickMenu<T = unknown>({
  depth = 10,
  label: labelOf,
  onSelect,
  onHover,
  color,
  className: classes,
  'aria-label': menuName = 'Select other',
  ...options
}: PickMenuProps<T>): ReactElement | null {
  const scope = useScope('<PickMenu>')
  const latest = useLatest({
    label: labelOf,
    className: classes,
    name: menuName,
    onSelect,
    onHover,
    options: { ...options, depth },
  })
  const [active, setActive] = useState<PickHit<T> | null>(null)

  useKeyboardCursor(scope, true)
  useEffect(() => {
    /** The gesture whose pick is under way. Any later press withdraws it. */
    let asking: MouseEvent | undefined
    let shown: { target: PointerTarget; close: () => void } | undefined

    function hover(hit: PickHit<T> | null): void {
      setActive(hit)
      guard(() => latest.current.onHover?.(hit))
    }

    async function open(event: MouseEvent, target: PointerTarget): Promise<void> {
      shown?.close()
      asking = event
      const point = target.locate(event)
      if (!point) return
      const { hits } = await target.picker.pick<T>({ ...point, ...latest.current.options })
      if (asking !== event || hits.length === 0 || !scope.targets.has(target)) return

      const { label, className, name } = latest.current
      const close = openMenu(target, {
        at: event,
        labels: hits.map((hit) => String(label?.(hit) ?? defaultLabel(hit))),
        name,
        className,
        onActive: (row) => hover(hits[row]),
        onClose(row) {
          hover(null)
          if (row !== undefined) guard(() => latest.current.onSelect?.(hits[row]))
        },
      })
      shown = { target, close }
    }

    const stops = [
      scope.onGesture('contextmenu', (event, target) => void open(event, target).catch(logFailure)),
      scope.onPress((step) => step === 'down' && (asking = undefined)),
      scope.subscribe(() => shown && !scope.targets.has(shown.target) && shown.close()),
    ]
    return () => {
      stops.forEach((stop) => stop())
      asking = undefined
      shown?.close()
    }
  }, [scope, latest])

  // Under a test's fake picker there is no scene to mark.
  const [layer, createBackend] = [useContext(context), useContext(BackendContext)]
  if (layer === null || createBackend === null) return null
  return <HighlightWith of={active} color={color} createBackend={createBackend} />
}
