import { Canvas } from '@react-three/fiber'

export default function App() {
  return (
    <Canvas>
      <mesh onClick={({ intersections }) => console.log(intersections)}>
        <boxGeometry />
      </mesh>
    </Canvas>
  )
}
