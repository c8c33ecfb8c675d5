'use client'

import { PickableScene, PickProvider, SplatTerrain, useDeepPick } from 'pickable-scene'

function HitList() {
  const { hits } = useDeepPick(5)
  const names = hits.map(({ object, terrain }) =>
    terrain ? `${terrain.texture} at ${terrain.altitude.toFixed(1)}` : object.name,
  )
  return <output style={{ position: 'fixed', top: 0 }}>{names.join(', ')}</output>
}

/** The page's query names the heightmap, if there is one. */
function Ground() {
  if (!location.search) return null
  return (
    <SplatTerrain
      heightmap={location.search.slice(1)}
      size={[200, 200]}
      heightScale={10}
      textures={{ grass: { color: 'green' } }}
      biomes={{ 0: { altitude: [{ texture: 'grass' }] } }}
    />
  )
}

/** Two small boxes over a terrain, seen from above. */
export default function App() {
  return (
    <PickProvider>
      <PickableScene camera={{ position: [0, 100, 0] }} style={{ height: '100vh' }}>
        <ambientLight intensity={3} />
        <Ground />
        {['lower', 'upper'].map((name, level) => (
          <mesh key={name} name={name} position-y={30 + level * 20}>
            <boxGeometry args={[8, 8, 8]} />
          </mesh>
        ))}
      </PickableScene>
      <HitList />
    </PickProvider>
  )
}
