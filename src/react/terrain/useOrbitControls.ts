import { useFrame, useThree } from '@react-three/fiber'
import { useLayoutEffect, useMemo } from 'react'
import { OrbitControls } from 'three/addons/controls/OrbitControls.js'

/** Damped controls for the canvas's camera that stay above the horizon. They are R3F's default ones while mounted. */
export function useOrbitControls(): OrbitControls {
  const camera = useThree((state) => state.camera)
  const element = useThree(
    (state) => (state.events.connected as HTMLElement | undefined) || state.gl.domElement,
  )
  const get = useThree((state) => state.get)
  const controls = useMemo(
    () => Object.assign(new OrbitControls(camera), { enableDamping: true, maxPolarAngle: Math.PI / 2 }),
    [camera],
  )

  useLayoutEffect(() => {
    const { controls: before, set, invalidate } = get()
    const redraw = (): void => invalidate()
    controls.connect(element)
    controls.addEventListener('change', redraw)
    set({ controls })
    return () => {
      set({ controls: before })
      controls.removeEventListener('change', redraw)
      controls.dispose()
    }
  }, [controls, element, get])

  // Before the user's own frame callbacks, which may read the camera.
  useFrame(() => controls.enabled && controls.update(), -1)
  return controls
}
