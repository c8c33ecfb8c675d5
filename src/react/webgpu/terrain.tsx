// Apart from the other components, so that an app with no terrain bundles none of its nodes.
import type { ReactElement } from 'react'
import type { TiledTerrain as Tiled } from '../../terrain/tiles/TiledTerrain.ts'
import { webgpuBackend } from '../../terrain/webgpu.ts'
import { TerrainElement, type SplatTerrainProps } from '../terrain/TerrainElement.tsx'
import { TiledTerrainElement, type TiledTerrainProps } from '../terrain/TiledTerrainElement.tsx'
import { PickableScene } from './components.tsx'

/**
 * Textured ground from heights and rules. Props are compared by content, and only a new file suspends.
 * Outside a canvas it brings its own, with light, orbit controls and a camera that frames it.
 */
export function SplatTerrain(props: SplatTerrainProps): ReactElement {
  return <TerrainElement backend={webgpuBackend} Scene={PickableScene} props={props} />
}

/** What the component's `ref` holds. */
export type TiledTerrain = Tiled

/**
 * Ground that is loaded in tiles as the camera moves, from a URL or a function. It never suspends. Props are
 * compared by content, and an inline function rebuilds nothing: give a new `key` for another world.
 */
export function TiledTerrain(props: TiledTerrainProps): ReactElement {
  return <TiledTerrainElement backend={webgpuBackend} props={props} />
}
