// All that makes the ground's surface at a pixel, in order: textures, overlays, contours and the user's shader.
import {
  atan,
  bool,
  degrees,
  float,
  Fn,
  If,
  length,
  max,
  mix,
  normalize,
  uniform,
  vec2,
  vec3,
} from 'three/tsl'
import type { Node } from 'three/webgpu'
import type { TerrainShaderTSL, TerrainSurface } from '../../../shader.ts'
import type { ShaderFeatures } from '../../TerrainBackend.ts'
import { drawnTerrain, shaderFaults } from '../drawnTerrains.ts'
import { onBuildError } from '../threeInternals.ts'
import { contoursAt } from './contours.ts'
import { isBaked } from './grid.ts'
import { inputs, type Float, type Vec3 } from './inputs.ts'
import { overlaysAt } from './overlays.ts'
import { gatherPixel, pixelAt, shade, type Pixel, type Shade } from './picture.ts'
import { Slots } from './Slots.ts'

export interface Surface extends Shade {
  emissive: Vec3
}

/** No slot has it. */
const UNKNOWN_ID = -2

/** Each texture's share, by name. A shader that reads none does not count them. A debug view has none. */
function weightsAt({ cells }: Pixel, { debug, borders }: ShaderFeatures): Record<string, Float> {
  const slots = new Slots()
  const isCounted = bool(false).toVar()
  const weightOf = (name: string): Float => {
    const id = uniform(UNKNOWN_ID).onObjectUpdate(
      ({ object }) => drawnTerrain(object)?.textureIds?.get(name) ?? UNKNOWN_ID,
    )
    // The first one that is read may be in a branch of the user's, which a pixel need not take.
    If(isCounted.not().and(isBaked(cells)), () => {
      gatherPixel(slots, cells, borders)
      isCounted.assign(bool(true))
    })
    return slots.weightOf(id).div(max(slots.total(), 1e-20)).toVar()
  }
  return new Proxy({}, { get: (_, name) => (debug ? float(0) : weightOf(String(name))) })
}

function applyShader(
  shader: TerrainShaderTSL,
  surface: Surface,
  pixel: Pixel,
  features: ShaderFeatures,
): void {
  const { smoothNormal } = pixel
  const { terrainOrigin } = inputs
  const weights = weightsAt(pixel, features)
  const run = Fn(() => {
    const given: TerrainSurface = {
      albedo: surface.albedo,
      roughness: surface.finish.x.toVar(),
      normal: surface.normal,
      emissive: surface.emissive,
      position: pixel.place.add(vec3(terrainOrigin.x, 0, terrainOrigin.y)),
      slope: degrees(atan(length(smoothNormal.xz), smoothNormal.y)),
      weights,
    }
    const { albedo, roughness, normal, emissive } = { ...given, ...shader(given) }
    // All are worked out first, since each may read the others.
    const results = [vec3(albedo), normalize(vec3(normal)), vec3(emissive)].map((node) =>
      vec3(0).add(node).toVar(),
    )
    surface.finish.x.assign(float(roughness))
    surface.albedo.assign(results[0])
    surface.normal.assign(results[1])
    surface.emissive.assign(results[2])
  })
  onBuildError(run() as Node, (error) => shaderFaults.set(shader, String(error)))
}

export function surfaceAt(
  place: Vec3,
  features: ShaderFeatures,
  shader: TerrainShaderTSL | undefined,
): Surface {
  const pixel = pixelAt(place)
  const surface = { ...shade(pixel, features), emissive: vec3(0).toVar() }
  const { albedo, normal, finish } = surface
  if (features.images > 0 || features.shapes) {
    // Overlays are smooth and matt.
    const drape = overlaysAt(pixel, features)
    albedo.assign(albedo.mul(drape.a.oneMinus()).add(drape.rgb))
    normal.assign(normalize(mix(normal, pixel.smoothNormal, drape.a)))
    finish.assign(mix(finish, vec2(1), drape.a))
  }
  if (features.contours) albedo.assign(mix(albedo, inputs.terrainContourColor.rgb, contoursAt(pixel.cells)))
  if (shader) applyShader(shader, surface, pixel, features)
  return surface
}
