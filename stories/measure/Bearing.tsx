import { useEffect, useMemo, type ReactElement } from 'react'
import { DoubleSide, ExtrudeGeometry, Path, Plane, Shape, Vector3, type BufferGeometry } from 'three'

const BOLTS = [
  [-4.5, -2],
  [-4.5, 2],
  [4.5, -2],
  [4.5, 2],
]

const circle = (x: number, y: number, radius: number): Path => new Path().absarc(x, y, radius, 0, Math.PI * 2)

/** As from a CAD program's STL file, no two triangles share a vertex. */
function extrude(shape: Shape, depth: number): BufferGeometry {
  return new ExtrudeGeometry(shape, { depth, bevelEnabled: false, curveSegments: 12 })
}

function createParts(): { base: BufferGeometry; housing: BufferGeometry } {
  const plate = new Shape().moveTo(-6, -3).lineTo(6, -3).lineTo(6, 3).lineTo(-6, 3)
  const upright = new Shape().moveTo(-3, 1).lineTo(3, 1).lineTo(3, 2).lineTo(2, 3)
  upright.absarc(0, 4, 2, 0, Math.PI).lineTo(-2, 3).lineTo(-3, 2)
  upright.holes.push(circle(0, 4, 1.2))
  return { base: extrude(plate, 1).rotateX(-Math.PI / 2), housing: extrude(upright, 3).translate(0, 0, -1.5) }
}

/** A bearing block, in centimetres. What lies beyond `section` along z is cut away. */
export function Bearing({ section }: { section: number }): ReactElement {
  const parts = useMemo(() => createParts(), [])
  useEffect(() => () => Object.values(parts).forEach((geometry) => geometry.dispose()), [parts])
  const clippingPlanes = useMemo(() => [new Plane(new Vector3(0, 0, -1), section)], [section])
  const paint = (color: string, flatShading = true): ReactElement => (
    <meshStandardMaterial {...{ color, clippingPlanes, flatShading }} roughness={0.6} side={DoubleSide} />
  )
  return (
    <>
      <mesh name="Base" geometry={parts.base}>
        {paint('#5f7186')}
      </mesh>
      <mesh name="Housing" geometry={parts.housing}>
        {paint('#3f8f8a')}
      </mesh>
      <mesh name="Shaft" position={[0, 4, 0]} rotation-x={Math.PI / 2}>
        <cylinderGeometry args={[0.8, 0.8, 7, 24]} />
        {paint('#c9ced6', false)}
      </mesh>
      {BOLTS.map(([x, z]) => (
        <mesh key={`${x},${z}`} name="Bolt" position={[x, 1.25, z]}>
          <cylinderGeometry args={[0.6, 0.6, 0.5, 6]} />
          {paint('#c79a55')}
        </mesh>
      ))}
    </>
  )
}
