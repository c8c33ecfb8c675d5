import { Pickable } from 'pickable-scene'
import { memo, type ReactElement } from 'react'
import { BoxGeometry, DoubleSide, type Plane } from 'three'
import type { BuildingElement } from './elements.ts'

const CUBE = new BoxGeometry()

/** Each element is a group of meshes, which carries it as `data`. */
export const Building = memo(function Building(props: {
  elements: BuildingElement[]
  section: Plane
}): ReactElement[] {
  return props.elements.map((element) => (
    <Pickable
      key={element.name}
      name={element.name}
      data={element}
      position={element.position}
      rotation-y={element.turn}
    >
      {element.blocks.map(({ at, size, color, glass = false }, i) => (
        <mesh key={i} geometry={CUBE} position={at} scale={size}>
          <meshLambertMaterial
            color={color}
            transparent={glass}
            opacity={glass ? 0.25 : 1}
            depthWrite={!glass}
            side={glass ? undefined : DoubleSide}
            clippingPlanes={[props.section]}
          />
        </mesh>
      ))}
    </Pickable>
  ))
})
