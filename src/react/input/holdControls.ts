import type { RootStore } from '@react-three/fiber'

interface Controls {
  enabled?: boolean
  isTransformControls?: boolean
}

const holds = new WeakMap<Controls, { count: number; letGo: () => void }>()

/** Makes `enabled` read false. What the app assigns meanwhile is kept, and applies from the release on. */
function disable(controls: Controls): () => void {
  let wanted = controls.enabled
  controls.enabled = false
  const own = Object.getOwnPropertyDescriptor(controls, 'enabled')
  Object.defineProperty(controls, 'enabled', {
    configurable: true,
    enumerable: own?.enumerable,
    get: () => false,
    set(value: boolean) {
      wanted = value
    },
  })
  return () => {
    if (own) Object.defineProperty(controls, 'enabled', own)
    else delete controls.enabled
    controls.enabled = wanted
  }
}

/** Holds a layer's default controls still, and returns the function that lets them go. */
export function holdControls(layer: RootStore | undefined): () => void {
  const controls = layer?.getState().controls as Controls | null | undefined
  if (!controls || !('enabled' in controls) || controls.isTransformControls) return () => {}
  const hold = holds.get(controls) ?? { count: 0, letGo: disable(controls) }
  holds.set(controls, hold)
  hold.count++
  return () => {
    if (--hold.count > 0) return
    holds.delete(controls)
    hold.letGo()
  }
}
