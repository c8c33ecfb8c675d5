import type { Camera, Matrix4 } from 'three'
import type { RayHit } from '../units/hit.ts'
import { xOf, zOf } from './ground/Heightfield.ts'
import { overlayCode } from './load/overlays.ts'
import type { Drape } from './overlay/Drape.ts'
import type { Site } from './overlay/placement.ts'
import { Stamp } from './render/Stamp.ts'
import type { TerrainState } from './TerrainState.ts'

/** Tells a hit the features under it. Lines are as wide as `camera` shows them in a view `height` CSS pixels high. */
export function nameFeatures(
  hit: Pick<RayHit, 'point' | 'terrain'>,
  drape: Drape | undefined,
  { camera, height, toWorld }: { camera: Camera | null | undefined; height: number; toWorld: Matrix4 },
): void {
  if (!drape?.hasShapes || !hit.terrain) return
  const viewpoint = camera && height > 0 ? { camera, height, toWorld } : undefined
  const { x, z } = hit.point.clone().applyMatrix4(toWorld.clone().invert())
  hit.terrain.overlayFeatures = drape.featuresAt(x, z, hit.terrain, viewpoint)
}

/** Keeps a terrain's drape in step with its overlays, its size and its place on Earth. */
export class Draping {
  readonly #siteInputs = new Stamp()
  readonly #drapeInputs = new Stamp()
  #site: Site | undefined
  #drape: Drape | undefined

  /** Undefined if there is no overlay. */
  of(state: TerrainState, failed: (error: unknown) => void): Drape | undefined {
    const { options, geo, tile } = state.model
    const { overlays } = options
    const code = overlayCode()
    if (!overlays?.length || !code) return (this.#drape = undefined)
    const { field } = state.ground.grids
    const { width, height, cellX, cellZ } = field
    if (this.#siteInputs.renew(width, height, cellX, cellZ, geo) || !this.#site) {
      const box = [xOf(field, 0), zOf(field, 0), xOf(field, width - 1), zOf(field, height - 1)] as const
      this.#site = { box, geo, origin: tile ? [tile.origin.x, tile.origin.y] : [0, 0] }
    }
    const site = this.#site
    if (this.#drapeInputs.renew(overlays, site, state.mapsVersion) || !this.#drape) {
      const contents = overlays.map((overlay) => state.sources.contentOf(overlay))
      const cell = Math.min(cellX, cellZ)
      this.#drape = new code.Drape({ overlays, contents, site, cell, failed }, this.#drape)
    }
    return this.#drape
  }
}
