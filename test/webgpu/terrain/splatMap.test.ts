import { floor } from 'three/tsl'
import * as THREE from 'three/webgpu'
import { expect, test } from 'vitest'
import { drawnTerrains } from '../../../src/terrain/render/webgpu/drawnTerrains.ts'
import { inPage, pageOf } from '../../../src/terrain/render/webgpu/tsl/grid.ts'
import { inputs, layerTexelAt } from '../../../src/terrain/render/webgpu/tsl/inputs.ts'
import { passNode } from '../../../src/terrain/render/webgpu/tsl/pass.ts'
import { grid, splatCase } from '../../terrain/grounds.ts'
import { BACKENDS } from '../backends.ts'
import { shareRenderers } from './rig.ts'

const createRig = shareRenderers()

/** Rows of this many texels are read back with no padding. */
const SIDE = 64

const reader = new THREE.QuadMesh(new THREE.NodeMaterial())
reader.material.fragmentNode = passNode(1, (at) => [
  layerTexelAt(inputs.terrainSplat, inPage(pageOf(floor(at)), floor(at))),
])

/** Counts the texels at which the splat map on the GPU and `sample()` name different textures. */
async function compareSplatMap({ renderer, render }, terrain, { width, height }) {
  // A terrain out of view bakes nothing.
  terrain.frustumCulled = false
  render()
  const target = new THREE.RenderTarget(SIDE, SIDE, { depthBuffer: false })
  drawnTerrains.set(reader, drawnTerrains.get(terrain.children[0]))
  renderer.setRenderTarget(target)
  reader.render(renderer)
  renderer.setRenderTarget(null)
  const ids = await renderer.readRenderTargetPixelsAsync(target, 0, 0, SIDE, SIDE)
  target.dispose()
  const names = [null, ...terrain.database.getTextures().map((texture) => texture.name)]
  const { min, max } = terrain.getBounds()
  const seen = new Set()
  let [compared, differing] = [0, 0]
  for (let i = 0; i < width * height; i++) {
    const [column, row] = [i % width, Math.floor(i / width)]
    const x = THREE.MathUtils.lerp(min.x, max.x, column / (width - 1))
    const sample = terrain.sample(x, THREE.MathUtils.lerp(min.z, max.z, row / (height - 1)))
    if (!sample) continue
    const id = ids[4 * (row * SIDE + column)]
    compared++
    if (sample.texture !== names[id]) differing++
    seen.add(id)
  }
  return { compared, differing, textures: seen.size }
}

test.each(BACKENDS)(
  'on $name the splat map equals sample() at every texel, seeds 0 to 15',
  async (backend) => {
    const rig = await createRig(backend)
    rig.camera.position.y = 1000
    const ramp = grid(50, 50, (x) => x * 3)
    const biomes = { 0: { gradient: [{ slope: [45, 45], texture: 'rock' }] } }
    const terrain = await rig.add({ heightmap: ramp, size: [147, 147], biomes })
    expect(terrain.sample(0, 0).texture).toBe('rock')
    expect(await compareSplatMap(rig, terrain, ramp)).toEqual({ compared: 2500, differing: 0, textures: 1 })
    let textures = 0
    for (let seed = 0; seed < 16; seed++) {
      const options = splatCase(seed)
      const { heightmap } = options
      await terrain.update(options)
      if (seed % 5 === 4) {
        rig.render()
        terrain.paint({ x: 2, z: 3, radius: 5, texture: 't1' })
      }
      const result = await compareSplatMap(rig, terrain, heightmap)
      const compared = heightmap.data.filter(Number.isFinite).length
      expect({ seed, ...result }).toMatchObject({ seed, compared, differing: 0 })
      textures += result.textures
    }
    expect(textures).toBeGreaterThan(16 * 5)
  },
  60_000,
)
