import { PickProvider, SplatTerrain, loadHeightmap, useDeepPick, type LoadedHeightmap } from 'pickable-scene'
import { Component, useEffect, useState, type ReactElement, type ReactNode } from 'react'
import { DropZone } from '../stage/DropZone.tsx'
import { Panel } from '../stage/Panel.tsx'
import { FileSettings, type Settings } from './FileSettings.tsx'
import { GroundReport } from './GroundReport.tsx'
import { makeIsland } from './island.ts'

const ENDINGS = '.png,.tif,.tiff,.hgt,.asc,.txt,.raw,.r16,.r32,.bil,.jpg,.jpeg,.webp'

export interface FileViewerProps {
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

/** A terrain that refuses its heightmap throws, as a failed render does. */
class Refusals extends Component<{ onRefusal: (message: string) => void; children: ReactNode }> {
  override state = { refused: false }
  static getDerivedStateFromError = (): object => ({ refused: true })

  override componentDidCatch(error: Error): void {
    this.props.onRefusal(error.message)
  }

  override render(): ReactNode {
    return this.state.refused ? null : this.props.children
  }
}

interface AttemptProps extends FileViewerProps {
  file: File
  settings: Settings
  onSettings: (settings: Settings) => void
}

/** One file with one set of options. All that it shows goes when either changes. */
function Attempt({ file, settings, onSettings, exaggeration }: AttemptProps): ReactElement {
  const { format, encoding, width, maxSize, size, heightScale } = settings
  const [progress, setProgress] = useState(0)
  const [heightmap, setHeightmap] = useState<LoadedHeightmap>()
  const [failure, setFailure] = useState<string>()

  useEffect(() => {
    const controller = new AbortController()
    const { signal } = controller
    loadHeightmap(file, { format, encoding, width, maxSize, signal, onProgress: setProgress }).then(
      setHeightmap,
      (error: Error) => signal.aborted || setFailure(error.message),
    )
    return () => controller.abort()
  }, [file, format, encoding, width, maxSize])

  const { size: sizeNeed, heightScale: scaleNeed } = heightmap?.needs ?? {}
  const refusal = failure ?? (size ? undefined : sizeNeed) ?? (heightScale ? undefined : scaleNeed)
  const shown = refusal === undefined ? heightmap : undefined
  return (
    <PickProvider>
      {shown && (
        <Refusals onRefusal={setFailure}>
          <SplatTerrain
            heightmap={shown}
            size={size ? [size, (size * (shown.height - 1)) / (shown.width - 1)] : undefined}
            heightScale={heightScale}
            scale-y={exaggeration}
            canvas={{ frameloop: 'demand', style: { background: '#222834' } }}
          />
        </Refusals>
      )}
      <Panel title={file.name}>
        {!shown && refusal === undefined && <progress aria-label="Loading" value={progress} />}
        {refusal !== undefined && <p role="alert">{refusal}</p>}
        {shown && (
          <small>
            {shown.width}×{shown.height} samples, from {shown.min.toFixed(1)} to {shown.max.toFixed(1)}
          </small>
        )}
        <FileSettings settings={settings} refusal={refusal} onChange={onSettings} />
        {shown ? <Inspector /> : <p>Drop an elevation file here.</p>}
      </Panel>
    </PickProvider>
  )
}

export function FileViewer({ exaggeration }: FileViewerProps): ReactElement {
  const [opened, setOpened] = useState(() => ({ file: sampleFile(), settings: {}, attempt: 0 }))
  const open = (file: File, settings: Settings): void =>
    setOpened(({ attempt }) => ({ file, settings, attempt: attempt + 1 }))
  return (
    <DropZone accept={ENDINGS} onFile={(file) => open(file, {})}>
      <Attempt
        key={opened.attempt}
        file={opened.file}
        settings={opened.settings}
        onSettings={(settings) => open(opened.file, settings)}
        exaggeration={exaggeration}
      />
    </DropZone>
  )
}
