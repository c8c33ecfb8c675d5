import { Environment, useAnimations } from '@react-three/drei'
import { useEffect, useMemo, type ReactElement } from 'react'
import { Box3, Sphere } from 'three'
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js'
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js'
import { GLTFLoader, type GLTF } from 'three/addons/loaders/GLTFLoader.js'

/** Reads a .glb, plain or compressed with Draco or meshopt. The decoders are those that three ships. */
export async function readModel(file: File): Promise<GLTF> {
  const draco = new DRACOLoader()
  try {
    const loader = new GLTFLoader().setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder)
    return await loader.parseAsync(await file.arrayBuffer(), '')
  } finally {
    draco.dispose()
  }
}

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
      <group position={center.clone().negate()}>
        <primitive object={gltf.scene} />
      </group>
      {/* glTF's default material is a metal, which is black with nothing to reflect. */}
      <Environment resolution={16} environmentIntensity={0.5}>
        <color attach="background" args={['#8a8f99']} />
      </Environment>
    </group>
  )
}
