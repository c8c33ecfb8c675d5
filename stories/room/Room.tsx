import { Pickable } from 'pickable-scene'
import type { ReactElement } from 'react'
import { BoxGeometry, EdgesGeometry } from 'three'
import { baseHeights, ROOM, type Crate } from './crates.ts'

const WALL_HEIGHT = 3
const CRATE_EDGES = new EdgesGeometry(new BoxGeometry(1.004, 1.004, 1.004))

/** A floor, two walls, and the crates. A hit on a crate has it as its `data`, and its object is named "crate". */
export function Room({ crates }: { crates: Crate[] }): ReactElement {
  const bases = baseHeights(crates)
  return (
    <>
      <mesh rotation-x={-Math.PI / 2}>
        <planeGeometry args={[ROOM.width, ROOM.depth]} />
        <meshLambertMaterial color="#7c8494" />
      </mesh>
      <mesh position={[0, WALL_HEIGHT / 2, -ROOM.depth / 2]}>
        <planeGeometry args={[ROOM.width, WALL_HEIGHT]} />
        <meshLambertMaterial color="#c4c9d4" />
      </mesh>
      <mesh position={[-ROOM.width / 2, WALL_HEIGHT / 2, 0]} rotation-y={Math.PI / 2}>
        <planeGeometry args={[ROOM.depth, WALL_HEIGHT]} />
        <meshLambertMaterial color="#c4c9d4" />
      </mesh>
      {crates.map((crate, at) => (
        <Pickable key={crate.id} data={crate}>
          <mesh name="crate" position={[crate.x, bases[at] + crate.size / 2, crate.z]} scale={crate.size}>
            <boxGeometry />
            <meshLambertMaterial color={crate.color} />
            <Pickable disabled>
              <lineSegments geometry={CRATE_EDGES}>
                <lineBasicMaterial color="#2b2620" />
              </lineSegments>
            </Pickable>
          </mesh>
        </Pickable>
      ))}
    </>
  )
}
