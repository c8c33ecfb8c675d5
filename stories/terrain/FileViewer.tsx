import {
  PickProvider,
  SplatTerrain,
  loadHeightmap,
  useDeepPick,
  type Heightmap,
  type HeightmapOptions,
} from 'pickable-scene'
import { useEffect, useState, type ReactElement } from 'react'
import { DropZone } from '../stage/DropZone.tsx'
import { Panel } from '../stage/Panel.tsx'
import { GroundReport } from './GroundReport.tsx'
import { makeIsland } from './island.ts'

const ENDINGS = '.png,.tif,.tiff,.hgt,.asc,.txt,.raw,.r16,.r32,.jpg,.jpeg,.webp'

export interface FileViewerProps extends Pick<HeightmapOptions, 'width' | 'littleEndian'> {
  encoding?: 'gray' | 'terrain-rgb' | 'terrarium'
  /** Metres between samples, for a file of real heights that does not say. */
  cellSize: number
  /** Stretches the relief without moving the snow line. */
  exaggeration: number
}

/** An ESRI ASCII grid, to have something to show before a file is dropped. */
function sampleFile(): File {
  const { width, height, data } = makeIsland(2, 257).heightmap
  const header = `ncols ${width}\nnrows ${height}\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\nNODATA_value -9999\n`
  const heights = Array.from(data, (altitude) => (altitude < -1 ? -9999 : (altitude * 7.5).toFixed(1)))
  return new File([header, heights.join(' ')], 'island.asc')
}

function Inspector(): ReactElement {
  const ground = useDeepPick(1).hits[0]?.terrain
  return ground ? <GroundReport ground={ground} /> : <p>Drop an elevation file here, or click the ground.</p>
}

export function FileViewer({
  encoding,
  width,
  littleEndian,
  cellSize,
  exaggeration,
}: FileViewerProps): ReactElement {
  const [file, setFile] = useState(sampleFile)
  const [heightmap, setHeightmap] = useState<Heightmap>()
  const [status, setStatus] = useState<{ progress?: number; error?: string }>({ progress: 0 })

  useEffect(() => {
    const controller = new AbortController()
    const { signal } = controller
    loadHeightmap(file, {
      encoding,
      width,
      littleEndian,
      signal,
      onProgress: (progress) => setStatus({ progress }),
    }).then(
      (loaded) => {
        setHeightmap(loaded)
        setStatus({})
      },
      (error: Error) => signal.aborted || setStatus({ error: error.message }),
    )
    return () => controller.abort()
  }, [file, encoding, width, littleEndian])

  return (
    <PickProvider>
      <DropZone accept={ENDINGS} onFile={setFile}>
        {heightmap && (
          <SplatTerrain
            heightmap={{ ...heightmap, cellSize: heightmap.cellSize ?? [cellSize, cellSize] }}
            scale-y={exaggeration}
            canvas={{ frameloop: 'demand', style: { background: '#222834' } }}
          />
        )}
      </DropZone>
      <Panel title={file.name}>
        {status.progress !== undefined && <progress aria-label="Loading" value={status.progress} />}
        {status.error !== undefined && <p role="alert">{status.error}</p>}
        {heightmap && status.progress === undefined && status.error === undefined && (
          <small>
            {heightmap.width}×{heightmap.height} samples, from {heightmap.min?.toFixed(1)} to{' '}
            {heightmap.max?.toFixed(1)}
          </small>
        )}
        <Inspector />
      </Panel>
    </PickProvider>
  )
}
