import type { ThreeElements } from '@react-three/fiber'
import type { ReactElement, Ref } from 'react'
import type { TerrainBackend } from '../../terrain/render/TerrainBackend.ts'
import { lookNames, sourceNames, type TiledTerrainOptions } from '../../terrain/tiles/options.ts'
import type { TiledTerrain } from '../../terrain/tiles/TiledTerrain.ts'
import { GROUP_DEFAULTS } from './groupDefaults.ts'
import { useTiledTerrain, type TileListeners } from './useTiledTerrain.ts'

export interface TiledTerrainProps
  extends TiledTerrainOptions, TileListeners, Omit<ThreeElements['group'], 'ref' | 'args'> {
  /** The terrain. It is another when a prop changes that says which tiles there are. */
  ref?: Ref<TiledTerrain>
}

interface TiledTerrainElementProps {
  backend: TerrainBackend
  props: TiledTerrainProps
}

const LISTENERS = ['onTileLoad', 'onTileUnload', 'onError']

function InScene({ backend, props }: TiledTerrainElementProps): ReactElement {
  const names = [...sourceNames(), ...lookNames()]
  // Each option is present even if undefined, so that one which is taken away goes back to its default.
  const options = { ...Object.fromEntries(names.map((name) => [name, props[name]])), tiles: props.tiles }
  const group = Object.entries(props).filter(([name]) => !(name in options) && !LISTENERS.includes(name))
  const terrain = useTiledTerrain(backend, options, props)
  return <primitive object={terrain} {...GROUP_DEFAULTS} {...Object.fromEntries(group)} />
}

/** An entry point's `<TiledTerrain>` is this, with its back end. */
export function TiledTerrainElement({ backend, props }: TiledTerrainElementProps): ReactElement {
  const source = sourceNames().map((name) => (typeof props[name] === 'function' ? 'a function' : props[name]))
  return <InScene key={JSON.stringify(source)} backend={backend} props={props} />
}
