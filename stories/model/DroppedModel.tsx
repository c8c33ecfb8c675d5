import { Environment, useAnimations } from '@react-three/drei'
import { Pickable } from 'pickable-scene'
import { useEffect, useMemo, type ReactElement } from 'react'
import { Box3, Sphere } from 'three'
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js'

/** A glTF scene, centred and scaled to a radius of 3, playing its first clip. */
export function DroppedModel({ gltf, animate }: { gltf: GLTF; animate: boolean }): ReactElement {
  const { actions, names } = useAnimations(gltf.animations, gltf.scene)
  const { center, radius } = useMemo(
    () => new Box3().setFromObject(gltf.scene).getBoundingSphere(new Sphere()),
    [gltf],
  )
  useEffect(() => {
    const action = animate ? actions[names[0]]?.play() : undefined
    return () => void action?.stop()
  }, [actions, names, animate])

  return (
    <group scale={3 / radius}>
      {/* `rigid` promises that no part moves, so that a pick need not look at each of them. */}
      <Pickable rigid={names.length === 0} position={center.clone().negate()}>
        <primitive object={gltf.scene} />
      </Pickable>
      {/* glTF's default material is a metal, which is black with nothing to reflect. */}
      <Environment resolution={16} environmentIntensity={0.5}>
        <color attach="background" args={['#8a8f99']} />
      </Environment>
    </group>
  )
}
