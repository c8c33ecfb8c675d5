import { MathUtils } from 'three'
import { runInSlices, type Steps } from '../../tasks/steps.ts'
import type { Plot } from '../scatter/Plot.ts'
import type { Area } from '../scatter/sites.ts'
import type { TiledTerrain } from './TiledTerrain.ts'
import type { TileGround } from './TileGround.ts'

/** A coarser tile that is more spacings wide than this is too far off for plants to be told apart, and gets none. */
const MAX_SPACINGS = 100

/** A tile is planted in pieces of this many spacings a side, so that no task is long. */
const PIECE_SPACINGS = 32

function* piecesOf({ minX, minZ, maxX, maxZ }: Area, side: number): Generator<Area> {
  const count = Math.ceil((maxX - minX) / side)
  const xAt = (column: number): number => MathUtils.lerp(minX, maxX, column / count)
  const zAt = (row: number): number => MathUtils.lerp(minZ, maxZ, row / count)
  for (let row = 0; row < count; row++) {
    for (let column = 0; column < count; column++)
      yield { minX: xAt(column), minZ: zAt(row), maxX: xAt(column + 1), maxZ: zAt(row + 1) }
  }
}

/** What a tile's samples depend on. */
function foundationsOf({ state }: TileGround): unknown[] {
  const { palette, jitter, blendRadius, borderRadius } = state.model
  return [state.ground.revision, palette.ids, palette.rules, jitter, blendRadius, borderRadius]
}

/** The drawn tiles that are near enough for plants of this spacing. */
export function tiledPlot(terrain: TiledTerrain, drawn: () => readonly TileGround[], spacing: number): Plot {
  const isPlanted = ({ description: { level, size } }: TileGround): boolean =>
    level === 0 || size[0] <= MAX_SPACINGS * spacing
  const plantedGrounds = (): TileGround[] => drawn().filter(isPlanted)
  let grounds = plantedGrounds()
  const groundAt = (x: number, z: number): TileGround | undefined =>
    grounds.find(({ square }) => x >= square.minX && x < square.maxX && z >= square.minZ && z < square.maxZ)

  return {
    heightAt: (x, z) => groundAt(x, z)?.heightAt(x, z) ?? null,
    sample: (x, z) => groundAt(x, z)?.sample(x, z) ?? null,
    areas: () => grounds.map(({ square }) => square),
    watch(listener) {
      const survey = (): Map<Area, unknown[]> =>
        new Map(grounds.map((ground) => [ground.square, foundationsOf(ground)]))
      let known = survey()
      const stale = new Set<Area>()
      let isPlanting = false
      let isStopped = false

      function* replant(): Steps {
        isPlanting = true
        try {
          for (const area of stale) {
            stale.delete(area)
            for (const piece of piecesOf(area, PIECE_SPACINGS * spacing)) {
              if (isStopped) return
              yield listener(piece)
            }
          }
        } finally {
          isPlanting = false
        }
      }

      function onChange(): void {
        const before = known
        grounds = plantedGrounds()
        known = survey()
        for (const [area, foundations] of known)
          if (foundations.some((value, i) => value !== before.get(area)?.[i])) stale.add(area)
        for (const area of before.keys()) if (!known.has(area)) stale.add(area)
        if (!isPlanting) void runInSlices(replant())
      }

      terrain.addEventListener('change', onChange)
      return () => {
        isStopped = true
        terrain.removeEventListener('change', onChange)
      }
    },
  }
}
