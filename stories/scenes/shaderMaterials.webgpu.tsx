// The materials of shaderMaterials.tsx, in TSL.
import { useFrame } from '@react-three/fiber'
import { useEffect, useState, type ReactElement } from 'react'
import { mix, positionGeometry, sRGBTransferEOTF, uniform, uv, vec3 } from 'three/tsl'
import { DoubleSide, MeshBasicNodeMaterial, type Material, type Node } from 'three/webgpu'
import type { FlagMaterialProps } from './shaderMaterials.tsx'

const fromSRGB = (color: Node<'vec3'>): Node<'vec3'> => sRGBTransferEOTF(color) as Node<'vec3'>

function Attached({ material }: { material: Material }): ReactElement {
  useEffect(() => () => material.dispose(), [material])
  return <primitive object={material} attach="material" />
}

function createFlag() {
  const [time, lift] = [uniform(0), uniform(0)]
  const phase = positionGeometry.x.mul(3).add(time.mul(2))
  const wave = phase.sin().mul(0.2)
  const material = new MeshBasicNodeMaterial({ side: DoubleSide })
  material.positionNode = positionGeometry.add(vec3(0, lift.add(wave), wave))
  material.colorNode = fromSRGB(vec3(0.96, 0.45, 0.36).mul(phase.cos().mul(0.2).add(0.8)))
  return { material, time, lift }
}

export function FlagMaterial({ lift, animate }: FlagMaterialProps): ReactElement {
  const [flag] = useState(createFlag)
  useFrame((_, delta) => {
    Object.assign(flag.lift, { value: lift })
    if (animate) Object.assign(flag.time, { value: flag.time.value + delta })
  })
  return <Attached material={flag.material} />
}

function createSieve(): Material {
  const material = new MeshBasicNodeMaterial({ side: DoubleSide })
  material.maskNode = uv().mul(3).fract().sub(0.5).length().greaterThanEqual(0.38)
  material.colorNode = fromSRGB(mix(vec3(0.25, 0.5, 0.92), vec3(0.5, 0.76, 1), uv().y))
  return material
}

export function SieveMaterial(): ReactElement {
  const [material] = useState(createSieve)
  return <Attached material={material} />
}
