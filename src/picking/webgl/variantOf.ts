import { IntType, type BufferAttribute } from 'three'
import { isBatched, isPoints } from '../../scene/drawn.ts'
import type { Attribute } from '../../spatial/Vertices.ts'
import type { Draw } from '../candidates/Draw.ts'
import type { Purpose } from '../gpu/drawState.ts'
import { blendOf } from '../samples/drawRules.ts'
import type { NumberType, Variant } from './glsl/patch.ts'
import { newerNamesAmong } from './glsl/upgrade.ts'

const GL_INT = 0x1404
const GL_UNSIGNED_INT = 0x1405

/** How three hands the attribute to a shader: 32-bit integers stay integers, and the others do if they are marked. */
function numberTypeOf(attribute: Attribute): NumberType {
  const { array, gpuType, type } = attribute as BufferAttribute & { type?: number }
  if (array instanceof Uint32Array || type === GL_UNSIGNED_INT) return 'uint'
  if (array instanceof Int32Array || type === GL_INT) return 'int'
  if (gpuType !== IntType) return 'float'
  return array.constructor.name.startsWith('U') ? 'uint' : 'int'
}

function itemsOf({ object, items }: Draw): Variant['items'] {
  if (isBatched(object)) return 'members'
  return items && (isPoints(object) ? 'gathered points' : 'gathered instances')
}

const isRaw = ({ material }: Draw): boolean => 'isRawShaderMaterial' in material

export function variantOf(draw: Draw, purpose: Purpose, isMerged: boolean): Variant {
  const { kind, features, instanceIds, geometry, material, hitArea } = draw
  const { position } = geometry.attributes
  return {
    purpose,
    items: isMerged ? 'merged triangles' : itemsOf(draw),
    oneUnit: kind.isOneUnit ?? false,
    blended: !hitArea && blendOf(material) !== undefined,
    feature: features && purpose === 'deep' ? numberTypeOf(features.attribute) : undefined,
    instanceId: instanceIds && numberTypeOf(instanceIds.attribute),
    position: isRaw(draw) && position ? numberTypeOf(position) : undefined,
  }
}

/** The names by which the variant's shader reads attributes, each with the geometry's own. None can clash with the user's. */
export function aliasesOf(draw: Draw, variant: Variant): [alias: string, name: string][] {
  const aliases: [string, string][] = []
  if (variant.feature && draw.features) aliases.push(['pickFeature', draw.features.name])
  if (draw.instanceIds) aliases.push(['pickInstanceId', draw.instanceIds.name])
  if (variant.position) aliases.push(['pickPosition', 'position'])
  const renamed = isRaw(draw) ? newerNamesAmong(Object.keys(draw.geometry.attributes)) : []
  return [...aliases, ...renamed.map(([name, alias]): [string, string] => [alias, name])]
}
