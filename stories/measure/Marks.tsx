import { Html } from '@react-three/drei'
import { useFrame, useThree } from '@react-three/fiber'
import { Pickable, useSnap, Highlight, type SnapKind, type SnapOptions } from 'pickable-scene'
import { useRef, type ReactElement, type RefObject } from 'react'
import { Quaternion, Vector3, type Mesh } from 'three'

export const KIND_COLORS: Record<SnapKind, string> = {
  vertex: '#ff5d5d',
  midpoint: '#6dff8a',
  edge: '#5dc8ff',
  surface: '#ffffff',
}

/** Draws a mark after all else, and over it. */
const ON_TOP = { depthTest: false, transparent: true, toneMapped: false }

/** Scales a mesh so that its units are CSS pixels, on any screen and at any zoom. A rod keeps its `length`. */
function usePixelScale(length?: number): RefObject<Mesh | null> {
  const mesh = useRef<Mesh>(null)
  useFrame(({ camera, size }) => {
    if (!mesh.current) return
    const distance = mesh.current.position.distanceTo(camera.position)
    const pixel = (2 * distance) / (camera.projectionMatrix.elements[5] * size.height)
    mesh.current.scale.set(pixel, length ?? pixel, pixel)
  })
  return mesh
}

function End({ at }: { at: Vector3 }): ReactElement {
  return (
    <mesh ref={usePixelScale()} position={at} renderOrder={3}>
      <sphereGeometry args={[4, 12, 8]} />
      <meshBasicMaterial color="#ffe14d" {...ON_TOP} />
    </mesh>
  )
}

function Rod({ ends: [from, to], color }: { ends: Vector3[]; color: string }): ReactElement {
  const span = to.clone().sub(from)
  const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), span.clone().normalize())
  return (
    <mesh ref={usePixelScale(span.length())} position={from.clone().lerp(to, 0.5)} quaternion={turn}>
      <cylinderGeometry args={[1.25, 1.25, 1, 6]} />
      <meshBasicMaterial color={color} {...ON_TOP} />
    </mesh>
  )
}

/** A marker that follows the snap, with the edge that it lies on and an outline of the part. */
export function SnapMarker(options: SnapOptions): ReactElement {
  const marker = usePixelScale()
  const invalidate = useThree((state) => state.invalidate)
  const snapped = useSnap({
    ...options,
    onMove(live) {
      if (live) marker.current?.position.copy(live.point)
      invalidate()
    },
  })
  const kind = snapped?.kind ?? 'surface'
  return (
    <>
      <Pickable disabled>
        <mesh ref={marker} name={`${kind} marker`} visible={!!snapped} renderOrder={2}>
          <octahedronGeometry args={[kind === 'surface' ? 5 : 10]} />
          <meshBasicMaterial color={KIND_COLORS[kind]} {...ON_TOP} />
        </mesh>
        {snapped?.edge && <Rod ends={snapped.edge} color={KIND_COLORS[kind]} />}
      </Pickable>
      <Highlight of={snapped?.hit} color="white" opacity={0} outlineWidth={1.5} through={false} />
    </>
  )
}

/** The one or two ends of a measurement, and the distance between them. */
export function Ruler({ ends }: { ends: Vector3[] }): ReactElement {
  const [from, to] = ends
  return (
    <Pickable disabled>
      {ends.map((end, at) => (
        <End key={at} at={end} />
      ))}
      {to && <Rod ends={ends} color="#ffe14d" />}
      {to && (
        <Html
          center
          position={from.clone().lerp(to, 0.5)}
          zIndexRange={[0, 0]}
          style={{ pointerEvents: 'none' }}
        >
          <b
            style={{
              padding: '2px 6px',
              borderRadius: 4,
              background: '#ffe14d',
              color: '#222',
              font: '600 13px system-ui',
              whiteSpace: 'nowrap',
            }}
          >
            {from.distanceTo(to).toFixed(2)} cm
          </b>
        </Html>
      )}
    </Pickable>
  )
}
