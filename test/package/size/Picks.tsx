import { PickableScene, useDeepPick } from 'pickable-scene'

function Box() {
  useDeepPick(5, { onPick: (hits) => document.body.append(`Hits: ${hits.length}`) })
  return (
    <mesh>
      <boxGeometry />
    </mesh>
  )
}

export default function App() {
  return (
    <PickableScene style={{ height: '100vh' }}>
      <Box />
    </PickableScene>
  )
}
