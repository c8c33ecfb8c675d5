import type { ReactElement } from 'react'
import type { TiledTerrain as Tiled } from '../../terrain/tiles/TiledTerrain.ts'
import { webglBackend } from '../../terrain/webgl.ts'
import { TiledTerrainElement, type TiledTerrainProps } from './TiledTerrainElement.tsx'

/** What the component's `ref` holds. */
export type TiledTerrain = Tiled

/**
 * Ground that is loaded in tiles as the camera moves, from a URL or a function. It never suspends. Props are
 * compared by content, and an inline function rebuilds nothing: give a new `key` for another world.
 */
export function TiledTerrain(props: TiledTerrainProps): ReactElement {
  return <TiledTerrainElement backend={webglBackend} props={props} />
}
