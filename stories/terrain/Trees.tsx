import { useThree } from '@react-three/fiber'
import type { Terrain } from 'pickable-scene'
import { useEffect, useRef, type ReactElement } from 'react'
import { Color, Matrix4, Vector2, Vector3, type InstancedMesh } from 'three'
import { ISLAND_WIDTH } from './island.ts'
import { hash } from './noise.ts'

/** The share of the places tried that get a tree, by the texture there. */
const DENSITY: Record<string, number> = { moss: 0.6, grass: 0.025, heath: 0.06 }

const MAX_TREES = 4000

/** A fir's outline, from the foot of its trunk to its tip. */
const OUTLINE = [
  [0.07, -0.2],
  [0.06, 0.16],
  [0.34, 0.14],
  [0.13, 0.55],
  [0.24, 0.53],
  [0, 1.05],
].map(([x, y]) => new Vector2(x, y))

function plant(trees: InstancedMesh, terrain: Terrain): void {
  const [matrix, size, color] = [new Matrix4(), new Vector3(), new Color()]
  trees.count = 0
  for (let i = 0; i < 24_000 && trees.count < MAX_TREES; i++) {
    const [x, z] = [(hash(i, 0, 1) - 0.5) * ISLAND_WIDTH * 0.9, (hash(i, 1, 1) - 0.5) * ISLAND_WIDTH * 0.9]
    const ground = terrain.sample(x, z)
    if (!ground?.texture || ground.altitude < 4 || ground.altitude > 85) continue
    if (hash(i, 2, 1) >= (DENSITY[ground.texture] ?? 0)) continue
    matrix
      .makeRotationY(i)
      .scale(size.setScalar(6 + 6 * hash(i, 3, 1)))
      .setPosition(x, ground.altitude, z)
    trees.setMatrixAt(trees.count, matrix)
    trees.setColorAt(
      trees.count++,
      color.setHSL(0.24 + 0.1 * hash(i, 4, 1), 0.55, 0.06 + 0.08 * hash(i, 5, 1)),
    )
  }
  trees.instanceMatrix.needsUpdate = true
  if (trees.instanceColor) trees.instanceColor.needsUpdate = true
  trees.computeBoundingSphere()
}

/** Firs wherever `terrain.sample` finds ground that suits them, planted again when the terrain changes. */
export function Trees({ terrain }: { terrain: Terrain }): ReactElement {
  const trees = useRef<InstancedMesh>(null)
  const invalidate = useThree((state) => state.invalidate)
  useEffect(() => {
    const replant = (): void => {
      if (trees.current) plant(trees.current, terrain)
      invalidate()
    }
    replant()
    terrain.addEventListener('change', replant)
    return () => terrain.removeEventListener('change', replant)
  }, [terrain, invalidate])
  return (
    <instancedMesh ref={trees} name="tree" args={[undefined, undefined, MAX_TREES]} castShadow>
      <latheGeometry args={[OUTLINE, 5]} />
      <meshStandardMaterial flatShading />
    </instancedMesh>
  )
}
