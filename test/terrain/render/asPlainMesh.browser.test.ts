// What users and libraries do to any mesh, compared with a plain mesh of the same ground.
import { createTerrain } from 'pickable-scene/core'
import * as THREE from 'three'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createRig } from '../../support/rig.ts'
import { grid, oneColor, plainMesh } from '../grounds.ts'
import { differingBytes, frameOf, image } from './terrainRig.ts'

async function createPair(parameters = {}) {
  const rig = createRig({ width: 64, height: 48, ...parameters })
  Object.assign(rig.camera, { near: 15, far: 90 }).updateProjectionMatrix()
  rig.camera.position.set(5, 30, 30)
  rig.camera.lookAt(0, 0, 0)
  const sun = new THREE.DirectionalLight('white', 3)
  sun.position.set(1, 1, 0)
  rig.scene.add(sun)
  const heightmap = grid(33, 33, (x, z) => 3 * Math.sin(x / 6) * Math.cos(z / 7))
  const whole = plainMesh(heightmap).geometry
  whole.computeVertexNormals()
  heightmap.data.fill(NaN, 33 * 20 + 10, 33 * 20 + 20)
  const mesh = plainMesh(heightmap)
  mesh.geometry.setAttribute('normal', whole.attributes.normal)
  mesh.material = new THREE.MeshStandardMaterial()
  const terrain = await createTerrain({ heightmap, ...oneColor('white') })
  onTestFinished(() => terrain.dispose())
  const expectAlike = (name) => {
    const [ours, theirs] = [frameOf(rig, terrain), frameOf(rig, mesh)]
    expect(new Set(theirs).size, name).toBeGreaterThan(20)
    // The normals of the rim and of the hole's rim are made from other neighbours.
    expect(differingBytes(ours, theirs, 6), name).toBeLessThan(0.002 * ours.length)
  }
  return { rig, terrain, mesh, expectAlike }
}

test('under scene.overrideMaterial it draws as a plain mesh', async () => {
  const { rig, expectAlike } = await createPair()
  const shaders = {
    vertexShader: `varying vec3 vColor;
      void main() {
        vColor = vec3(uv, 0.5 + 0.1 * position.y) * normal.y;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader:
      'uniform float gain; varying vec3 vColor; void main() { gl_FragColor = vec4(gain * vColor, 1.0); }',
    uniforms: { gain: { value: 1 } },
  }
  const prefix =
    'attribute vec3 position; attribute vec3 normal; attribute vec2 uv; uniform mat4 projectionMatrix, modelViewMatrix;'
  const hooked = new THREE.MeshDepthMaterial()
  hooked.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace(
      'vec3( 1.0 - fragCoordZ )',
      'vec3( 0.0, fragCoordZ, 0.0 )',
    )
  }
  const overrides = {
    normals: new THREE.MeshNormalMaterial(),
    'depth with a hook': hooked,
    shader: new THREE.ShaderMaterial(shaders),
    raw: new THREE.RawShaderMaterial({
      ...shaders,
      vertexShader: prefix + shaders.vertexShader,
      fragmentShader: `precision highp float;${shaders.fragmentShader}`,
    }),
  }
  for (const [name, material] of Object.entries(overrides)) {
    rig.scene.overrideMaterial = material
    expectAlike(name)
  }
  shaders.uniforms.gain.value = 0.5
  expectAlike('a changed uniform')
  expect(Object.keys(shaders.uniforms)).toEqual(['gain'])
  for (const material of Object.values(overrides)) material.dispose()
  expect(rig.renderer.info.programs.filter(({ cacheKey }) => cacheKey.includes('stand-in'))).toEqual([])
})

test("its material takes a map and hooks as any does, with no float target and whatever the renderer's precision", async () => {
  // three warns of the missing extension.
  vi.spyOn(console, 'warn').mockImplementation(() => {})
  const getExtension = Reflect.get(WebGL2RenderingContext.prototype, 'getExtension')
  vi.spyOn(WebGL2RenderingContext.prototype, 'getExtension').mockImplementation(function (name) {
    return name.startsWith('EXT_color_buffer') ? null : getExtension.call(this, name)
  })
  const { rig, terrain, mesh, expectAlike } = await createPair({ precision: 'mediump' })
  const map = Object.assign(new THREE.Texture(image(8, 8, (x, y) => [x * 32, y * 32, 200])), {
    needsUpdate: true,
  })
  const onBeforeRender = vi.fn()
  for (const { material } of [terrain, mesh]) {
    Object.assign(material, { map, onBeforeRender })
    material.onBeforeCompile = (shader) => {
      shader.vertexShader = shader.vertexShader.replace(
        'void main() {',
        'varying float vAltitude; void main() { vAltitude = position.y;',
      )
    }
    const earlier = material.onBeforeCompile
    material.onBeforeCompile = (shader, renderer) => {
      earlier(shader, renderer)
      shader.fragmentShader = shader.fragmentShader
        .replace('void main() {', 'varying float vAltitude; void main() {')
        .replace('#include <color_fragment>', 'diffuseColor.b *= 0.5 + vAltitude / 6.0;')
    }
  }
  expectAlike('a map and two hooks')
  expect(onBeforeRender).toHaveBeenCalledTimes(2)
  rig.scene.add(terrain)
  terrain.sculpt({ x: 0, z: 0, radius: 30, mode: 'flatten', altitude: 2 })
  expect(rig.picker.pickSync(rig.centre).hits[0].point.y).toBeCloseTo(2, 1)

  const { fragmentShader, vertexShader } = rig.renderer.info.programs.find(
    ({ name }) => name === 'SplatTerrain',
  )
  for (const shader of [vertexShader, fragmentShader]) {
    expect(rig.renderer.getContext().getShaderSource(shader)).toMatch(/precision highp float/)
  }
})

test('a chunk that three no longer has is reported by name', async () => {
  vi.spyOn(console, 'error').mockImplementation(() => {})
  const terrain = await createTerrain({ heightmap: grid(2, 2, () => 0) })
  const onError = vi.fn()
  terrain.addEventListener('error', onError)
  const { vertexShader, fragmentShader } = THREE.ShaderLib.standard
  terrain.material.onBeforeCompile({
    uniforms: {},
    vertexShader,
    fragmentShader: fragmentShader.replace('<aomap_fragment>', '<ao>'),
  })
  expect(onError.mock.calls.map(([{ error }]) => error.message)).toEqual([
    expect.stringMatching(/no #include <aomap_fragment>/),
  ])
  vi.mocked(console.error).mockClear()
})
