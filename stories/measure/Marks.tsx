import { Html } from '@react-three/drei'
import { useThree } from '@react-three/fiber'
import { Pickable, useSnap, Highlight, type SnapKind, type SnapOptions } from 'pickable-scene'
import { useRef, type ReactElement } from 'react'
import { Quaternion, Vector3, type Mesh } from 'three'

export const KIND_COLORS: Record<SnapKind, string> = {
  vertex: '#ff5d5d',
  midpoint: '#6dff8a',
  edge: '#5dc8ff',
  surface: '#ffffff',
}

/** Draws a mark after all else, and over it. */
const ON_TOP = { depthTest: false, transparent: true, toneMapped: false }

function Rod({ ends: [from, to], color }: { ends: Vector3[]; color: string }): ReactElement {
  const span = to.clone().sub(from)
  const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), span.clone().normalize())
  return (
    <mesh position={from.clone().lerp(to, 0.5)} quaternion={turn} scale-y={span.length()}>
      <cylinderGeometry args={[0.035, 0.035, 1, 6]} />
      <meshBasicMaterial color={color} {...ON_TOP} />
    </mesh>
  )
}

/** A marker that follows the snap, with the edge that it lies on and an outline of the part. */
export function SnapMarker(options: SnapOptions): ReactElement {
  const marker = useRef<Mesh>(null)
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
        <mesh
          ref={marker}
          name={`${kind} marker`}
          visible={!!snapped}
          scale={kind === 'surface' ? 0.5 : 1}
          renderOrder={2}
        >
          <octahedronGeometry args={[0.2]} />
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
        <mesh key={at} position={end} renderOrder={1}>
          <sphereGeometry args={[0.11, 12, 8]} />
          <meshBasicMaterial color="#ffe14d" {...ON_TOP} />
        </mesh>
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
