import { sameValues } from '../../spatial/memo.ts'
import type { TerrainChange } from '../edit/Edit.ts'
import { xOf, zOf } from '../ground/Heightfield.ts'
import type { Terrain } from '../Terrain.ts'
import { TerrainObject } from '../TerrainObject.ts'
import type { Area } from './sites.ts'

/** What scattering needs of the ground. */
export interface Plot extends Pick<Terrain, 'heightAt' | 'sample'> {
  /** Where there is ground now. */
  areas(): Area[]
  /** Calls back when the ground in an area has changed, or with no area when all of it has. Returns what stops it. */
  watch(listener: (area?: Area) => void): () => void
}

/** Samples from a changed height to the last slope that reads it, and on to the far corner of a triangle. */
const SLOPE_REACH = 2

export function plotOf(terrain: Terrain): Plot {
  const state = TerrainObject.stateOf(terrain)

  /** The rectangle of a change, and all around it whose samples may differ. */
  function reachOf({ column, row, width, height, layer }: TerrainChange): Area {
    const { field } = state.ground.grids
    const { blendRadius, borderRadius } = state.model
    const reach = SLOPE_REACH + blendRadius + (layer === 'biomes' ? borderRadius : 0)
    return {
      minX: xOf(field, column - reach),
      minZ: zOf(field, row - reach),
      maxX: xOf(field, column + width - 1 + reach),
      maxZ: zOf(field, row + height - 1 + reach),
    }
  }

  /** What an update may replace, and samples depend on. */
  function foundations(): unknown[] {
    const { generations, grids } = state.ground
    const { palette, jitter, blendRadius, borderRadius } = state.model
    const cell = [grids.field.cellX, grids.field.cellZ]
    return [
      ...Object.values(generations),
      ...cell,
      palette.ids,
      palette.rules,
      jitter,
      blendRadius,
      borderRadius,
    ]
  }

  return {
    heightAt: (x, z) => terrain.heightAt(x, z),
    sample: (x, z) => terrain.sample(x, z),
    areas() {
      const { field } = state.ground.grids
      const [minX, minZ] = [xOf(field, 0), zOf(field, 0)]
      return [{ minX, minZ, maxX: -minX, maxZ: -minZ }]
    },
    watch(listener) {
      let known = foundations()
      const onEdit = (change: TerrainChange): void => listener(reachOf(change))
      function onChange(): void {
        const before = known
        known = foundations()
        if (!sameValues(known, before)) listener()
      }
      terrain.addEventListener('edit', onEdit)
      terrain.addEventListener('change', onChange)
      return () => {
        terrain.removeEventListener('edit', onEdit)
        terrain.removeEventListener('change', onChange)
      }
    },
  }
}
