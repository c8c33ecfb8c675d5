import { Canvas } from '@react-three/fiber'

export default function App() {
  return (
    <Canvas style={{ height: '100vh' }}>
      <mesh onClick={({ intersections }) => document.body.append(`Hits: ${intersections.length}`)}>
        <boxGeometry />
      </mesh>
    </Canvas>
  )
}
