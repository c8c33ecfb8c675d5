import { useInsertionEffect, useRef, type RefObject } from 'react'

/** The newest committed value, for listeners that outlive a render. Set before any other effect reads it. */
export function useLatest<T>(value: T): RefObject<T> {
  const ref = useRef(value)
  useInsertionEffect(() => {
    ref.current = value
  })
  return ref
}
