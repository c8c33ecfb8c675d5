import { Material, Matrix3, Matrix4, Mesh, type Object3D, type WebGLRenderer } from 'three'
import { overlay } from '../../scene/overlay.ts'
import type { Draw } from '../candidates/Draw.ts'
import { Dependents } from '../gpu/Dependents.ts'
import type { Purpose } from '../gpu/drawState.ts'
import { mixesFeatures } from '../gpu/slotRule.ts'
import { MOST_KEPT_BYTES } from '../gpu/targets.ts'
import type { Variant } from './glsl/patch.ts'
import type { MergedRange } from './Merger.ts'
import { PickMaterial } from './PickMaterial.ts'
import { createPickUniforms } from './pickUniforms.ts'
import { ProvokingVertex } from '../gpu/ProvokingVertex.ts'
import type { Loan, Scratch, StandIn } from './StandIn.ts'
import type { StockShaders } from './stockShaders.ts'
import { SubsetBuffers, type Subset } from './SubsetBuffers.ts'
import { aliasesOf, variantOf } from './variantOf.ts'

/** three uploads the buffers of an object whose material is hidden, and does not draw it. */
function uploadOnly(): object {
  const material = Object.assign(new Material(), { visible: false })
  return { children: [], visible: true, frustumCulled: false, layers: { test: () => true }, material }
}

function loanFor(draw: Draw, variant: Variant, subset: Subset | undefined): Loan | undefined {
  const aliases = aliasesOf(draw, variant)
  if (!subset && aliases.length === 0) return undefined
  return { fields: { ...subset?.geometry, attributes: {} }, copies: subset?.attributes ?? {}, aliases }
}

/** Makes stand-ins, and keeps the materials and scratch buffers that they need. */
export class Casting {
  readonly uniforms = createPickUniforms()
  /** Draw stand-ins within `provoking.first`, so that flat values come from the first corner. */
  readonly provoking: ProvokingVertex
  private readonly renderer: WebGLRenderer
  private readonly shaders: StockShaders
  private readonly materials = new Dependents<PickMaterial>()
  private readonly scratch: Scratch[] = []
  private readonly uploadOnly = uploadOnly()
  private readonly matrices = { modelViewMatrix: new Matrix4(), normalMatrix: new Matrix3() }
  private scratchInUse = 0

  constructor(renderer: WebGLRenderer, shaders: StockShaders) {
    this.renderer = renderer
    this.shaders = shaders
    this.provoking = new ProvokingVertex(renderer.getContext())
  }

  /** Takes back the scratch buffers, so the stand-ins that were cast until now must not be drawn again. */
  reset(): void {
    let bytes = 0
    for (const { buffers } of this.scratch) {
      buffers.forgetSources()
      if ((bytes += buffers.bytes) > MOST_KEPT_BYTES) buffers.dispose()
    }
    this.scratchInUse = 0
  }

  cast(range: MergedRange, purpose: Purpose): StandIn {
    const { draw } = range
    const variant = variantOf(draw, purpose, range.merged !== undefined)
    const turnCorners =
      !this.provoking.canBeFirst && mixesFeatures(draw) && draw.geometry.index?.array !== null
    const scratch = draw.items || draw.faces || turnCorners ? this.nextScratch() : undefined
    const subset = scratch?.buffers.fill(draw, turnCorners)
    return {
      ...range,
      variant,
      material: this.materialFor(draw, variant),
      object: this.objectFor(draw, subset),
      scratch,
      loan: loanFor(draw, variant, subset),
    }
  }

  dispose(): void {
    this.materials.dispose()
    for (const { buffers } of this.scratch) buffers.dispose()
  }

  private objectFor({ object, geometry }: Draw, subset: Subset | undefined): Object3D {
    return overlay(object, {
      ...this.uploadOnly,
      ...this.matrices,
      ...subset?.object,
      geometry,
      // three frees an InstancedMesh's buffers through a listener, which belongs on the real one.
      addEventListener: object.addEventListener.bind(object),
    })
  }

  private materialFor({ object, material }: Draw, variant: Variant): PickMaterial {
    const { renderer, uniforms, shaders } = this
    const isStock = shaders.isStock(material, 'vertexShader') && shaders.isStock(material, 'fragmentShader')
    // One for each program that three would make, so that each is checked and none is switched between draws.
    const key = `${Object.values(variant).join()}${object.type}${'isInstancedMesh' in object}${isStock}`
    return this.materials.get(
      material,
      key,
      () => new PickMaterial(renderer, material, variant, uniforms, shaders),
    )
  }

  private nextScratch(): Scratch {
    if (this.scratchInUse === this.scratch.length) {
      const buffers = new SubsetBuffers()
      this.scratch.push({ buffers, carrier: Object.assign(new Mesh(buffers.carrier), this.uploadOnly) })
    }
    return this.scratch[this.scratchInUse++]
  }
}
