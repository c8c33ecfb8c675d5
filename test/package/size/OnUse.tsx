// The page's query chooses one of the things whose code is downloaded on use.
import { PickableScene, useDeepPick } from 'pickable-scene'
import { Highlight } from 'pickable-scene/webgpu'
import { useState } from 'react'

const choice = location.search.slice(1)

function Wall({ note }) {
  const [mesh, setMesh] = useState(null)
  useDeepPick(5, { enabled: choice === 'cpu', onPick: (hits) => note(`picked ${hits.length}`) })
  const handlers = choice === 'gpu' && {
    onPointerOver: () => note('Over'),
    onPointerDown: () => note('Down'),
    onPointerUp: () => note('Up'),
    onClick: () => note('Click'),
    onPointerOut: () => note('Out'),
  }
  return (
    <>
      <mesh ref={setMesh} onAfterRender={() => note('drawn')} {...handlers}>
        <planeGeometry args={[5, 5]} />
      </mesh>
      {choice === 'highlight' && <Highlight of={mesh} color="lime" opacity={1} outlineWidth={2} />}
    </>
  )
}

export default function App() {
  const [log, setLog] = useState([])
  const note = (entry) => setLog((old) => (entry === 'drawn' && old.length > 0 ? old : [...old, entry]))
  return (
    <>
      <PickableScene
        frameloop="demand"
        engine={choice === 'cpu' ? 'cpu' : 'gpu'}
        meshEvents={choice === 'gpu' ? 'gpu' : 'raycast'}
        style={{ height: '100vh' }}
      >
        <Wall note={note} />
      </PickableScene>
      <output style={{ position: 'fixed', top: 0 }}>{log.join(', ')}</output>
    </>
  )
}
