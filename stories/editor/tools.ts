import type { Terrain, TerrainBrush, TerrainEdit } from 'pickable-scene'
import { CatmullRomCurve3, type Vector3 } from 'three'

export const TOOLS = [
  'Look',
  'Raise',
  'Lower',
  'Flatten',
  'Smooth',
  'Paint',
  'Unpaint',
  'Trees',
  'Road',
  'Cut',
  'Mend',
] as const

export interface ToolSettings {
  tool: (typeof TOOLS)[number]
  radius: number
  /** From 0 to 1. */
  strength: number
  texture: string
}

/** Null for the tools that leave drags to the camera. */
export function brushOf({ tool, radius, strength, texture }: ToolSettings): TerrainBrush | null {
  const lift = { radius, amount: (strength * radius) / 6, hardness: 0.1 }
  const brushes: Record<ToolSettings['tool'], TerrainBrush | null> = {
    Look: null,
    Raise: { ...lift, mode: 'raise' },
    Lower: { ...lift, mode: 'lower' },
    Flatten: { radius, mode: 'flatten', amount: strength },
    Smooth: { radius, mode: 'smooth', amount: strength },
    Paint: { radius, texture, hardness: 0.7 },
    Unpaint: { radius, texture: null },
    Trees: { radius, texture: 'forest', hardness: 0.5 },
    Road: null,
    Cut: { radius, hole: true },
    Mend: { radius, hole: false },
  }
  return brushes[tool]
}

/** Levels a smooth curve through the stops, and paves it. */
export function buildRoad(terrain: Terrain, stops: Vector3[]): TerrainEdit[] {
  const path = new CatmullRomCurve3(stops).getPoints(12 * stops.length)
  if (!terrain.database.getTexture('road')) terrain.database.addTexture('road', { color: '#b9a27c' })
  return [
    terrain.sculpt({ path, radius: 7, mode: 'flatten', hardness: 0.45 }),
    terrain.paint({ path, radius: 2.6, texture: 'road' }),
  ]
}
