import { NormalBlending } from 'three'
import { isBatched, isPoints } from '../../scene/drawn.ts'
import type { Draw } from '../candidates/Draw.ts'
import type { Purpose } from '../gpu/drawState.ts'
import { blendOf, type Blend } from '../samples/drawRules.ts'

/** What, beside the material and the object, decides the pick shaders. */
export interface Variant {
  purpose: Purpose
  /** What the draw's items are, where it has a list of them. */
  items?: 'members' | 'instances' | 'points'
  /** Its instances together are one unit. */
  oneUnit: boolean
  /** Whether three makes its alpha 1. */
  opaque: boolean
  /** three builds other shaders for such a camera. */
  orthographic: boolean
  /** Of a highlight: how many textures the picture's target has. */
  outputs?: number
  /** Given where how much of a fragment shows depends on its colour too. */
  blend?: Blend
  /** The names of the attributes that hold these ids. */
  feature?: string
  instanceId?: string
}

function itemsOf({ object, items }: Draw): Variant['items'] {
  if (isBatched(object)) return 'members'
  return items && (isPoints(object) ? 'points' : 'instances')
}

export function variantOf(
  draw: Draw,
  purpose: Purpose,
  target: Pick<Variant, 'orthographic' | 'outputs'>,
): Variant {
  const { kind, features, instanceIds, material, hitArea } = draw
  return {
    purpose,
    items: itemsOf(draw),
    oneUnit: kind.isOneUnit ?? false,
    opaque: !material.transparent && material.blending === NormalBlending && !material.alphaToCoverage,
    ...target,
    blend: hitArea ? undefined : blendOf(material),
    feature: purpose === 'deep' ? features?.name : undefined,
    instanceId: instanceIds?.name,
  }
}
