import * as forWebGL from 'pickable-scene/core'
import * as forWebGPU from 'pickable-scene/webgpu/core'
import { expect, onTestFinished, test, vi } from 'vitest'
import * as THREE from 'three/webgpu'
import { grid } from '../../terrain/grounds.ts'
import { ON_FALLBACK, ON_WEBGPU } from '../backends.ts'
import { ON_WEBGL, shareRenderers } from './rig.ts'

const createRig = shareRenderers()

test.each([
  { backend: ON_WEBGL, library: forWebGPU, cure: 'pickable-scene/core' },
  { backend: ON_WEBGPU, library: forWebGL, cure: 'pickable-scene/webgpu/core' },
  { backend: ON_FALLBACK, library: forWebGL, cure: 'pickable-scene/webgpu/core' },
])(
  "on $backend.name the other renderer's terrain draws nothing, and says once to import from $cure",
  async ({ backend, library, cure }) => {
    vi.mocked(console.error).mockImplementation(() => {})
    const { scene, camera, frame } = await createRig(backend)
    const terrain = await library.createTerrain({ heightmap: grid(17, 17, () => 0) })
    onTestFinished(() => terrain.dispose())
    scene.add(terrain, Object.assign(new THREE.DirectionalLight(), { castShadow: true }))
    camera.position.set(0, 9, 9)
    camera.lookAt(0, 0, 0)
    for (const bytes of [await frame(), await frame()]) expect(new Set(bytes)).toEqual(new Set([0]))
    expect(console.error).toHaveBeenCalledExactlyOnceWith(
      expect.objectContaining({ code: 'invalid-option', message: expect.stringContaining(`'${cure}'`) }),
    )
    vi.mocked(console.error).mockClear()
  },
)
