import { createTiledTerrain as createOnWebGL } from 'pickable-scene/core'
import { createPicker, createTiledTerrain } from 'pickable-scene/webgpu/core'
import * as THREE from 'three/webgpu'
import { expect, onTestFinished, test, vi } from 'vitest'
import { gridOf, hills } from '../../terrain/tiles/worlds.ts'
import { BACKENDS } from '../backends.ts'
import { differingShare, HEIGHT, ON_WEBGL, shareRenderers, WIDTH } from './rig.ts'

const createRig = shareRenderers()

/** The same hills, under a camera that is `away` units to the east. */
async function createWorld(backend, away = 0) {
  const rig = await createRig(backend)
  const terrain = (backend === ON_WEBGL ? createOnWebGL : createTiledTerrain)({
    tiles: (square) => gridOf((x, z) => hills(x - away, z) / 3, square),
    tileSize: 32,
    samples: 33,
    biomes: { 0: { altitude: [{ upTo: 0, texture: 'grass' }, { texture: 'rock' }] } },
  })
  onTestFinished(() => terrain.dispose())
  const sun = new THREE.DirectionalLight('white', 3)
  sun.position.set(2, 3, 1)
  rig.scene.add(terrain, sun)
  rig.camera.far = 150
  rig.camera.updateProjectionMatrix()
  rig.camera.position.set(away + 3.03, 30, 20)
  rig.camera.lookAt(away, 0, -10)
  rig.render()
  await terrain.settled()
  return { ...rig, terrain, picture: await rig.frame() }
}

let onWebGL

test.each(BACKENDS)(
  'tiles on $name look as on WebGL, share their shaders, and are picked as one',
  async (backend) => {
    const expected = (onWebGL ??= (await createWorld(ON_WEBGL)).picture)
    const built = vi.fn()
    ;(await createRig(backend)).renderer.debug.onNodeBuilderCreated = (builder) =>
      built(builder.material?.name)
    const { renderer, scene, camera, terrain, picture } = await createWorld(backend)
    expect(differingShare(expected, new Uint8Array(expected.length))).toBeGreaterThan(0.8)
    expect(differingShare(picture, expected)).toBeLessThan(0.01)
    expect(built.mock.calls.length).toBeLessThan(12)

    const picker = createPicker({ renderer, scene, camera })
    onTestFinished(() => picker.dispose())
    const { hits } = await picker.pick({ x: WIDTH / 2, y: HEIGHT / 2, depth: 3 })
    expect(hits.map((hit) => hit.object)).toEqual([terrain])
    const { x, y, z } = hits[0].point
    expect(Math.abs(y - terrain.heightAt(x, z))).toBeLessThan(0.5)
  },
  120_000,
)

test.each(BACKENDS)(
  'on $name ground 1,000 km from the origin looks as it does at the origin',
  async (backend) => {
    const [near, far] = [await createWorld(backend), await createWorld(backend, 2 ** 20)]
    expect(differingShare(far.picture, near.picture)).toBe(0)
  },
)
