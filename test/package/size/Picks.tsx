import { PickableScene, useDeepPick } from 'pickable-scene'

function Box() {
  useDeepPick(5, { onPick: (hits) => console.log(hits) })
  return (
    <mesh>
      <boxGeometry />
    </mesh>
  )
}

export default function App() {
  return (
    <PickableScene>
      <Box />
    </PickableScene>
  )
}
