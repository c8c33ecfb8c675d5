// What only WebGLRenderer has: materials written in GLSL, and hooks that change the text of a shader.
import { createTerrain } from 'pickable-scene/core'
import * as THREE from 'three'
import { expect, test, vi } from 'vitest'
import { grid, randomHills } from './grounds.ts'
import { addTerrain, createTopView, differingBytes } from './render/terrainRig.ts'
import { createTwins, textureOf } from './render/twins.ts'

test('under an override material with GLSL of its own it draws as a plain mesh', async () => {
  const { rig, expectAlike } = await createTwins()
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
  const { rig, terrain, mesh, expectAlike } = await createTwins({ precision: 'mediump' })
  const map = textureOf((x, y) => [x * 32, y * 32, 200])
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

test('reading textures by gradients, as on a real GPU, gives the picture that software renderers get', async () => {
  const rig = createTopView(32, 48)
  const terrain = await addTerrain(rig, { heightmap: randomHills(1, 33, 33, { relief: 6 }) })
  const byLevel = rig.frame()
  terrain.material.onBeforeCompile = (shader) => {
    // The terrain sets its uniforms after this hook.
    Object.defineProperty(shader.uniforms, 'terrainIsAnisotropic', {
      enumerable: true,
      get: () => ({ value: true }),
      set() {},
    })
  }
  terrain.material.needsUpdate = true
  const byGradients = rig.frame()
  expect(new Set(byLevel).size).toBeGreaterThan(50)
  expect(differingBytes(byGradients, byLevel)).toBeGreaterThan(0)
  expect(differingBytes(byGradients, byLevel, 8)).toBeLessThan(0.01 * byLevel.length)
})
