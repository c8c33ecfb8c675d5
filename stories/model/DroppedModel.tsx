import { useAnimations } from '@react-three/drei'
import { Pickable } from 'pickable-scene'
import { useEffect, useMemo, type ReactElement } from 'react'
import { Box3, DataTexture, EquirectangularReflectionMapping, Sphere } from 'three'
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js'

/** An even grey all round. glTF's default material is a metal, which is black with nothing to reflect. */
const SURROUNDINGS = Object.assign(new DataTexture(new Uint8Array(64 * 32 * 4).fill(35), 64, 32), {
  mapping: EquirectangularReflectionMapping,
  needsUpdate: true,
})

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
    <>
      <group scale={3 / radius}>
        {/* `rigid` promises that no part moves, so that a pick need not look at each of them. */}
        <Pickable rigid={names.length === 0} position={center.clone().negate()}>
          <primitive object={gltf.scene} />
        </Pickable>
      </group>
      <primitive object={SURROUNDINGS} attach="environment" />
    </>
  )
}
