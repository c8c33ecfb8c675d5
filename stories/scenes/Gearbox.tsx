import type { ThreeElements } from '@react-three/fiber'
import { Pickable } from 'pickable-scene'
import { useMemo, type ReactElement } from 'react'
import { BoxGeometry, Shape } from 'three'

type GearProps = ThreeElements['mesh'] & { teeth: number; color: string }

/** The radius of a gear, for each of its teeth. */
const PITCH = 0.06
const HOUSING = new BoxGeometry(4.6, 3, 2.4)

function Gear({ teeth, color, ...props }: GearProps): ReactElement {
  const shape = useMemo(() => {
    const outline = new Shape()
    for (let corner = 0; corner < teeth * 4; corner++) {
      const angle = (corner / (teeth * 4)) * Math.PI * 2
      const radius = teeth * PITCH + (corner % 4 < 2 ? 0.08 : -0.08)
      outline[corner === 0 ? 'moveTo' : 'lineTo'](Math.cos(angle) * radius, Math.sin(angle) * radius)
    }
    return outline
  }, [teeth])
  return (
    <mesh {...props}>
      <extrudeGeometry args={[shape, { depth: 0.22, bevelSize: 0.015, bevelThickness: 0.015 }]} />
      <meshStandardMaterial color={color} roughness={0.45} metalness={0.2} />
    </mesh>
  )
}

function Shaft(props: ThreeElements['mesh']): ReactElement {
  return (
    <mesh rotation-x={Math.PI / 2} {...props}>
      <cylinderGeometry args={[0.11, 0.11, 3.2]} />
      <meshStandardMaterial color="#cfd6e2" roughness={0.35} metalness={0.2} />
    </mesh>
  )
}

/** Named parts behind one another, in a glass housing. */
export function Gearbox(): ReactElement {
  return (
    <group>
      <mesh name="Housing" geometry={HOUSING}>
        <meshStandardMaterial color="#9cc4ff" transparent opacity={0.12} depthWrite={false} />
      </mesh>
      <Pickable disabled>
        <lineSegments>
          <edgesGeometry args={[HOUSING]} />
          <lineBasicMaterial color="#7f9cc9" />
        </lineSegments>
      </Pickable>
      <Shaft name="Input shaft" position-x={-0.84} />
      <Shaft name="Output shaft" position-x={0.84} />
      <Gear name="First pinion" teeth={9} color="#f0715c" position={[-0.84, 0, 0.6]} />
      <Gear name="First wheel" teeth={19} color="#4f9cf0" position={[0.84, 0, 0.6]} />
      <Gear name="Second pinion" teeth={14} color="#52c79a" position={[-0.84, 0, -0.1]} />
      <Gear name="Second wheel" teeth={14} color="#b48cf2" position={[0.84, 0, -0.1]} />
      <Gear name="Third wheel" teeth={19} color="#e9c453" position={[-0.84, 0, -0.8]} />
      <Gear name="Third pinion" teeth={9} color="#ee86b7" position={[0.84, 0, -0.8]} />
    </group>
  )
}
