// Effects that draw the scene with a material of their own, on a terrain and on a plain mesh of the same ground.
import { createTerrain } from 'pickable-scene/core'
import { EffectComposer as PmndrsComposer, NormalPass } from 'postprocessing'
import * as THREE from 'three'
import { BokehPass } from 'three/addons/postprocessing/BokehPass.js'
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js'
import { OutlinePass } from 'three/addons/postprocessing/OutlinePass.js'
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js'
import { expect, onTestFinished, test } from 'vitest'
import { createRig } from '../support/rig.ts'
import { grid, oneColor, plainMesh } from '../terrain/grounds.ts'
import { differingBytes } from '../terrain/render/terrainRig.ts'

const [WIDTH, HEIGHT] = [64, 48]

function threeComposer({ renderer, scene, camera }, pass) {
  const composer = new EffectComposer(renderer)
  composer.addPass(new RenderPass(scene, camera))
  composer.addPass(pass)
  return composer
}

const EFFECTS = {
  BokehPass: (rig) =>
    threeComposer(rig, new BokehPass(rig.scene, rig.camera, { focus: 35, aperture: 0.003, maxblur: 0.05 })),
  OutlinePass: (rig, grounds) =>
    threeComposer(rig, new OutlinePass(new THREE.Vector2(WIDTH, HEIGHT), rig.scene, rig.camera, grounds)),
  "postprocessing's NormalPass"({ renderer, scene, camera }) {
    const composer = new PmndrsComposer(renderer)
    composer.addPass(new NormalPass(scene, camera))
    return composer
  },
}

test('post-processing sees a terrain as a plain mesh', async () => {
  const rig = createRig({ width: WIDTH, height: HEIGHT })
  rig.camera.position.set(5, 30, 30)
  rig.camera.lookAt(0, 0, 0)
  const heightmap = grid(33, 33, (x, z) => 3 * Math.sin(x / 6) * Math.cos(z / 7))
  const [terrain, mesh] = [await createTerrain({ heightmap, ...oneColor('white') }), plainMesh(heightmap)]
  onTestFinished(() => terrain.dispose())
  mesh.geometry.computeVertexNormals()
  mesh.material = new THREE.MeshStandardMaterial()
  rig.scene.add(new THREE.DirectionalLight('white', 2))
  const gl = rig.renderer.getContext()

  for (const [name, create] of Object.entries(EFFECTS)) {
    const composer = create(rig, [terrain, mesh])
    const [ours, theirs] = [terrain, mesh].map((ground) => {
      rig.scene.add(ground)
      composer.render()
      rig.scene.remove(ground)
      const bytes = new Uint8Array(WIDTH * HEIGHT * 4)
      gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, bytes)
      return bytes
    })
    composer.dispose()
    expect(new Set(theirs).size, name).toBeGreaterThan(20)
    expect(differingBytes(ours, theirs, 6), name).toBeLessThan(0.002 * ours.length)
  }
})
