import * as THREE from 'three/webgpu'
import { expect, test, vi } from 'vitest'
import { grid } from '../../terrain/grounds.ts'
import { BACKENDS } from '../backends.ts'
import { pixelAt, shareRenderers } from './rig.ts'

const createRig = shareRenderers()

/** Has the renderer say that its textures are up to this many texels a side. */
function limitTextures({ backend: { gl, device } }, side) {
  if (device) return vi.spyOn(device.limits, 'maxTextureDimension2D', 'get').mockReturnValue(side)
  const getParameter = gl.getParameter.bind(gl)
  vi.spyOn(gl, 'getParameter').mockImplementation((name) =>
    name === gl.MAX_TEXTURE_SIZE ? side : getParameter(name),
  )
}

test.each(BACKENDS)(
  'on $name a grid in pages is baked over several frames, and takes a map',
  async (backend) => {
    const { renderer, scene, camera, add, frame } = await createRig(backend)
    limitTextures(renderer, 512)
    camera.position.y = 60
    camera.rotation.x = -Math.PI / 2
    scene.add(new THREE.AmbientLight('white', Math.PI))
    const terrain = await add({
      heightmap: grid(1281, 1281, (x) => Number(x > 900)),
      size: [50, 50],
      textures: { low: { color: 'yellow' }, high: { color: 'cyan' } },
      biomes: { 0: { altitude: [{ upTo: 0.5, texture: 'low' }, { texture: 'high' }] } },
    })
    // White in the south, and green in the north.
    const map = new THREE.DataTexture(Uint8Array.of(255, 255, 255, 255, 0, 255, 0, 255), 1, 2)
    map.needsUpdate = true
    terrain.material.map = map
    const colors = async () => {
      const bytes = await frame()
      const colorAt = ([x, z]) =>
        pixelAt(bytes, camera, x, 0, z)
          .slice(0, 3)
          .map((byte) => Number(byte > 128))
          .join('')
      return [
        [7, 20],
        [13, 20],
        [-20, -20],
      ].map(colorAt)
    }
    expect(await colors(), 'the preview').toEqual(['110', '011', '010'])
    await terrain.settled()
    expect(await colors()).toEqual(['110', '011', '010'])
  },
  120_000,
)
