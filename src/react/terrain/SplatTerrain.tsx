import type { ReactElement } from 'react'
import { webglBackend } from '../../terrain/webgl.ts'
import { PickableScene } from '../webgl.tsx'
import { TerrainElement, type SplatTerrainProps } from './TerrainElement.tsx'

/**
 * Textured ground from heights and rules. Props are compared by content, and only a new file suspends.
 * Outside a canvas it brings its own, with light, orbit controls and a camera that frames it.
 */
export function SplatTerrain(props: SplatTerrainProps): ReactElement {
  return <TerrainElement backend={webglBackend} Scene={PickableScene} props={props} />
}
