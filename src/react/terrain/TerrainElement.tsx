import { context, type ThreeElements } from '@react-three/fiber'
import { useContext, type ComponentType, type ReactElement, type Ref } from 'react'
import type { TerrainChange } from '../../terrain/edit/Edit.ts'
import { OPTION_NAMES, type TerrainOptions } from '../../terrain/options.ts'
import type { TerrainBackend } from '../../terrain/render/TerrainBackend.ts'
import type { Terrain } from '../../terrain/Terrain.ts'
import type { PickableSceneProps } from '../components/PickableScene.tsx'
import { Framing } from './Framing.tsx'
import { GROUP_DEFAULTS } from './groupDefaults.ts'
import { useTerrain } from './useTerrain.ts'

export interface SplatTerrainProps extends TerrainOptions, Omit<ThreeElements['group'], 'ref' | 'args'> {
  /** The terrain, which stays the same object while the component is mounted. */
  ref?: Ref<Terrain>
  /** Outside a canvas, the props of the `<PickableScene>` that it brings. Default: none. */
  canvas?: Omit<PickableSceneProps, 'children'>
  /** Gets the rectangle of samples that each edit, undo or redo changed. Default: none. */
  onEdit?: (change: TerrainChange) => void
  /** Gets each failure that the terrain outlives, such as a map added to its database that gives 404. Default: none. */
  onError?: (error: unknown) => void
}

interface TerrainElementProps {
  backend: TerrainBackend
  /** The canvas that a lone terrain brings, whose renderer suits the back end. */
  Scene: ComponentType<PickableSceneProps>
  props: SplatTerrainProps
}

const OWN_PROPS: readonly string[] = [...OPTION_NAMES, 'canvas', 'onEdit', 'onError']

function InScene({
  backend,
  props,
  isFramed,
}: Omit<TerrainElementProps, 'Scene'> & { isFramed: boolean }): ReactElement {
  // Each option is present even if undefined, so that one which is taken away goes back to its default.
  const options = {
    ...Object.fromEntries(OPTION_NAMES.map((name) => [name, props[name]])),
    heightmap: props.heightmap,
  }
  const group = Object.fromEntries(Object.entries(props).filter(([name]) => !OWN_PROPS.includes(name)))
  const terrain = useTerrain(backend, options, props)
  return (
    <>
      <primitive object={terrain} {...GROUP_DEFAULTS} {...group} />
      {isFramed && <Framing terrain={terrain} given={props.canvas?.camera ?? {}} />}
    </>
  )
}

/** An entry point's `<SplatTerrain>` is this, with its back end. */
export function TerrainElement({ backend, Scene, props }: TerrainElementProps): ReactElement {
  if (useContext(context)) return <InScene backend={backend} props={props} isFramed={false} />
  const { camera, style, ...canvas } = props.canvas ?? {}
  return (
    <Scene
      shadows="percentage"
      {...canvas}
      camera={camera ?? (canvas.orthographic ? undefined : { fov: 35 })}
      // The ratio only counts in a parent that has no height of its own.
      style={{ aspectRatio: '16 / 9', ...style }}
    >
      <InScene backend={backend} props={props} isFramed />
    </Scene>
  )
}
