import { PickableScene, SplatTerrain, TextureDatabase } from 'pickable-scene'
import type { BiomeRules, Terrain, TerrainSample } from 'pickable-scene'
import { useEffect, useMemo, useState, useSyncExternalStore, type ReactElement } from 'react'
import type { Vector3 } from 'three'
import { Panel } from '../stage/Panel.tsx'
import { Daylight, islandCanvas } from './Daylight.tsx'
import { GroundReport } from './GroundReport.tsx'
import { BIOME_NAMES, ISLAND_RULES, makeIsland } from './island.ts'
import { RuleRows } from './RuleRows.tsx'
import { Sea } from './Sea.tsx'

/** Colours with grain need no image, so the whole database can be saved. */
const TEXTURES = {
  sand: { color: '#dfcda5', grain: 0.15 },
  dunes: { color: '#deb171', grain: 0.25 },
  grass: { color: '#74923b', grain: 0.5 },
  moss: { color: '#3e5e2a', grain: 0.7 },
  heath: { color: '#797744', grain: 0.6 },
  clay: { color: '#c38a53', grain: 0.4 },
  scree: { color: '#878176', grain: 0.7 },
  rock: { color: '#706b66', grain: 1 },
  sandstone: { color: '#a86c48', grain: 0.8 },
  snow: { color: '#f2f5fa', grain: 0.1 },
}

export interface RuleEditorProps {
  debug?: 'biome' | 'texture' | 'slope' | 'rule'
}

/** The ground at a place, kept up to date as the rules change. */
function useGroundAt(terrain: Terrain | null, place?: Vector3): TerrainSample | null {
  const [ground, setGround] = useState<TerrainSample | null>(null)
  useEffect(() => {
    if (!terrain || !place) return undefined
    const sample = (): void => setGround(terrain.sample(place.x, place.z))
    sample()
    terrain.addEventListener('change', sample)
    return () => terrain.removeEventListener('change', sample)
  }, [terrain, place])
  return ground
}

export function RuleEditor({ debug }: RuleEditorProps): ReactElement {
  const island = useMemo(() => makeIsland(1, 257), [])
  const [database, setDatabase] = useState(() =>
    TextureDatabase.from({ textures: TEXTURES, biomes: ISLAND_RULES }),
  )
  const [biome, setBiome] = useState(BIOME_NAMES.indexOf('tundra'))
  const [error, setError] = useState('')
  const [terrain, setTerrain] = useState<Terrain | null>(null)
  const [place, setPlace] = useState<Vector3>()
  const ground = useGroundAt(terrain, place)
  const json = useSyncExternalStore(
    (listener) => database.subscribe(listener),
    () => JSON.stringify(database, null, 2),
  )

  function attempt(edit: () => void): void {
    try {
      edit()
      setError('')
    } catch (refusal) {
      setError((refusal as Error).message)
    }
  }

  function inspect({ point, delta }: { point: Vector3; delta: number }): void {
    // R3F also calls the end of an orbit a click.
    if (delta > 4) return
    setPlace(point)
    setBiome(terrain?.sample(point.x, point.z)?.biome ?? biome)
  }

  async function open(file?: File): Promise<void> {
    const text = await file?.text()
    if (text !== undefined) attempt(() => setDatabase(TextureDatabase.fromJSON(text)))
  }

  return (
    <>
      <PickableScene {...islandCanvas([-100, 620, 1150])}>
        <SplatTerrain
          ref={setTerrain}
          {...island}
          database={database}
          biomeBlend={6}
          debug={debug}
          onClick={inspect}
        />
        {place && (
          <mesh position={place}>
            <sphereGeometry args={[6]} />
            <meshBasicMaterial color="#ffb02e" depthTest={false} transparent />
          </mesh>
        )}
        <Sea island={island} />
        <Daylight target={[-150, 0, 0]} />
      </PickableScene>
      <Panel title="Rule editor">
        <label>
          Biome
          <select value={biome} onChange={(event) => setBiome(Number(event.target.value))}>
            {BIOME_NAMES.map((name, id) => (
              <option key={name} value={id}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <RuleRows
          rules={database.getBiome(biome)}
          textures={database.getTextures().map((texture) => texture.name)}
          chosen={ground?.biome === biome ? ground.rule : undefined}
          onChange={(rules: BiomeRules) => attempt(() => database.setRules(biome, rules))}
        />
        {error && <p role="alert">{error}</p>}
        <h2>JSON</h2>
        <a
          download="terrain-rules.json"
          href={`data:application/json,${encodeURIComponent(json)}`}
          style={{ color: 'inherit' }}
        >
          Save terrain-rules.json
        </a>
        <input
          type="file"
          accept=".json"
          aria-label="Open saved rules"
          onChange={(event) => void open(event.target.files?.[0])}
        />
      </Panel>
      <Panel title="Inspect" side="right">
        {ground ? (
          <GroundReport ground={ground} biomeNames={BIOME_NAMES} />
        ) : (
          <p>Click the ground to see which rule chose it.</p>
        )}
      </Panel>
    </>
  )
}
