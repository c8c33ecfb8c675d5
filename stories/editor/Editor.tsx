import { loadTerrain, PickableScene, useDeepPick, useTerrainBrush, type Terrain } from 'pickable-scene'
import { useRef, useState, type ReactElement } from 'react'
import type { Vector3 } from 'three'
import { DropZone } from '../stage/DropZone.tsx'
import { Panel } from '../stage/Panel.tsx'
import { EditorScene } from './EditorScene.tsx'
import { download, EXPORTS } from './files.ts'
import { makeSandbank } from './sandbank.ts'
import { Toolbox } from './Toolbox.tsx'
import { brushOf, buildRoad, type ToolSettings } from './tools.ts'
import { useUndoKeys } from './useUndoKeys.ts'

export interface EditorProps {
  /** Metres between trees. */
  treeSpacing: number
}

export function Editor({ treeSpacing }: EditorProps): ReactElement {
  const terrain = useRef<Terrain>(null)
  // Opening a file counts up, because a terrain keeps its edits when it is given the same heights again.
  const [{ ground, opened }, setFile] = useState(() => ({ ground: makeSandbank(), opened: 0 }))
  const [settings, setSettings] = useState<ToolSettings>({
    tool: 'Raise',
    radius: 24,
    strength: 0.5,
    texture: 'sand',
  })
  const [stops, setStops] = useState<Vector3[]>([])
  const [problem, setProblem] = useState('')
  const history = useTerrainBrush(terrain, brushOf(settings))
  useUndoKeys(history)
  useDeepPick(1, {
    enabled: settings.tool === 'Road',
    filter: (object) => object === terrain.current,
    onPick: ([hit]) => hit && setStops((earlier) => [...earlier, hit.point]),
  })

  function finishRoad(): void {
    history.record(...buildRoad(terrain.current!, stops))
    setStops([])
  }

  function attempt(work: () => Promise<void>): void {
    setProblem('')
    work().catch((error: Error) => setProblem(error.message))
  }

  const open = (file: File): void =>
    attempt(async () => setFile({ ground: await loadTerrain(file), opened: opened + 1 }))

  return (
    <DropZone accept=".zip" onFile={open}>
      <PickableScene
        shadows="percentage"
        frameloop="demand"
        camera={{ position: [0, 170, 260], fov: 38, near: 2, far: 6000 }}
      >
        <EditorScene key={opened} ref={terrain} ground={ground} stops={stops} treeSpacing={treeSpacing} />
      </PickableScene>
      <Panel title="Island editor">
        <p>
          {settings.tool === 'Road'
            ? 'Click along the way that the road should take.'
            : 'Drag over the ground. The right button orbits, and Ctrl+Z undoes.'}
        </p>
        <Toolbox settings={settings} textures={ground.database!.getTextures()} onChange={setSettings} />
        {stops.length > 0 && (
          <div className="editor-buttons">
            <button disabled={stops.length < 2} onClick={finishRoad}>
              Build the road
            </button>
            <button onClick={() => setStops([])}>Cancel</button>
          </div>
        )}
        <h2>History</h2>
        <div className="editor-buttons">
          <button disabled={!history.canUndo} onClick={history.undo}>
            Undo
          </button>
          <button disabled={!history.canRedo} onClick={history.redo}>
            Redo
          </button>
        </div>
        <h2>Save and export</h2>
        <div className="editor-buttons">
          {Object.entries(EXPORTS).map(([label, [name, write]]) => (
            <button
              key={label}
              onClick={() => attempt(async () => download(name, await write(terrain.current!)))}
            >
              {label}
            </button>
          ))}
        </div>
        {problem && <p role="alert">{problem}</p>}
      </Panel>
    </DropZone>
  )
}
