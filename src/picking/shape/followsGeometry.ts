// When the geometry alone tells what a draw looks like, so that no GPU need be asked.
import type { MeshStandardMaterial } from 'three'
import { ownHook } from '../../scene/drawn.ts'
import type { Draw } from '../candidates/Draw.ts'
import { blendOf, leastStrength } from '../samples/drawRules.ts'
import type { SearchQuery } from '../search/runSearch.ts'

type Engine = Pick<SearchQuery, 'engine' | 'facts'>

/** Whether no shader and no hook can move its vertices. The CPU engine sees neither. */
export function keepsPlace({ object, material }: Draw, { engine, facts }: Engine): boolean {
  if (engine === 'cpu') return true
  const hasHook = ownHook(object, 'onBeforeRender') ?? ownHook(material, 'onBeforeRender')
  return (
    facts.keepsVertices(material, object) && !hasHook && !(material as MeshStandardMaterial).displacementMap
  )
}

/** Whether all of its primitives show: no alpha, discard or stencil takes anything away. Clipping still may. */
export function keepsAllFragments(draw: Draw, { engine, facts }: Engine): boolean {
  const { material, geometry } = draw
  if (material.stencilWrite && facts.hasStencil) return false
  if (engine === 'cpu') return true
  const { map, alphaMap, vertexColors, opacity, alphaTest, alphaHash } = material as MeshStandardMaterial
  // A little over the limit, since the GPU rounds.
  const leastAlpha = Math.max(1.1 * leastStrength(draw), alphaTest || -1)
  const alphaVaries = map ?? alphaMap ?? (vertexColors && geometry.attributes.color?.itemSize === 4)
  const alphaShows = leastAlpha < 0 || (!alphaVaries && opacity > leastAlpha)
  return facts.keepsFragments(material) && alphaShows && !alphaHash && !blendOf(material)
}
