import type { Terrain } from 'pickable-scene/core'

/** A stroke's dabs, each a little further on. */
export function dabber(terrain: Terrain, radius: number): () => void {
  let count = 0
  return () => {
    const along = count++ % 100
    terrain.sculpt({ x: along - 50, z: along / 3, radius, mode: count % 2 ? 'raise' : 'lower', amount: 0.5 })
  }
}
