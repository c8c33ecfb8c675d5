import {
  BufferAttribute,
  BufferGeometry,
  Mesh,
  NoBlending,
  OrthographicCamera,
  type RenderTarget,
  type Texture,
} from 'three'
import { positionGeometry, vec4 } from 'three/tsl'
import { NodeMaterial, type Node, type Renderer } from 'three/webgpu'
import type { PassName, ShaderFeatures } from '../TerrainBackend.ts'
import type { Uniforms } from '../uniforms.ts'
import { drawnTerrains } from './drawnTerrains.ts'
import { detailNode } from './tsl/detail.ts'
import { reduction, showInputs } from './tsl/inputs.ts'
import { grainNode, layerNode } from './tsl/layers.ts'
import { overviewNode, reduceNode } from './tsl/overview.ts'

/** `reduce` makes a tile of one mipmap from the one before. */
export type Pass = PassName | 'reduce'

const NODES: Record<Pass, (features: ShaderFeatures) => Node> = {
  detail: detailNode,
  overview: overviewNode,
  layer: layerNode,
  grain: grainNode,
  reduce: reduceNode,
}

/** three shares what it builds among materials that have the very same nodes. */
const fragmentNodes = new Map<string, Node>()
const vertexNode = vec4(positionGeometry.xy, 0, 1)

function keyOf(pass: Pass, { plain, borders, debug }: ShaderFeatures): string {
  if (pass === 'detail') return `${pass} ${borders} ${debug}`
  return pass === 'overview' ? `${pass} ${plain} ${borders}` : pass
}

function createPass(pass: Pass, features: ShaderFeatures): NodeMaterial {
  const key = keyOf(pass, features)
  const fragmentNode = fragmentNodes.get(key) ?? NODES[pass](features)
  fragmentNodes.set(key, fragmentNode)
  const state = { blending: NoBlending, depthTest: false, depthWrite: false, fog: false }
  return Object.assign(new NodeMaterial(), state, { name: `SplatTerrain ${pass}`, vertexNode, fragmentNode })
}

/** One terrain's passes, and the triangle that they are drawn on. */
export class Passes {
  features: ShaderFeatures | undefined
  /** What `reduce` reads. */
  reduced: Texture | undefined
  readonly #materials = new Map<string, NodeMaterial>()
  readonly #triangle = new Mesh(new BufferGeometry())
  readonly #camera = new OrthographicCamera()

  constructor(uniforms: Uniforms) {
    const beforeDraw = (): void => {
      showInputs(uniforms)
      if (this.reduced) reduction.source.value = this.reduced
    }
    drawnTerrains.set(this.#triangle, { beforeDraw })
    const corners = new Float32Array([-1, -1, 0, 3, -1, 0, -1, 3, 0])
    this.#triangle.geometry.setAttribute('position', new BufferAttribute(corners, 3))
    this.#triangle.frustumCulled = false
  }

  /** Covers the viewport of `target`, which is the renderer's. */
  run(renderer: Renderer, pass: Pass, target: RenderTarget): void {
    if (!this.features) return
    // A material keeps one pipeline, and each format needs its own.
    const key = `${keyOf(pass, this.features)} ${target.texture.colorSpace}`
    const material = this.#materials.get(key) ?? createPass(pass, this.features)
    this.#materials.set(key, material)
    this.#triangle.material = material
    renderer.render(this.#triangle, this.#camera)
  }

  dispose(): void {
    this.#triangle.geometry.dispose()
    for (const material of this.#materials.values()) material.dispose()
    this.#materials.clear()
  }
}
