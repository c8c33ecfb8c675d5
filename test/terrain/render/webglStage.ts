import * as library from 'pickable-scene'
import * as THREE from 'three'
import { gridGlsl } from '../../../src/terrain/render/webgl/glsl/grid.ts'
import { loseContext } from '../../support/contextLoss.ts'
import { createRig, range, readFrame } from '../../support/rig.ts'
import { bytesIn, watchCalls } from '../../support/watchCalls.ts'
import * as shaders from './shaders.ts'
import type { Stage } from './stage.ts'

function createTerrainRig(options) {
  const rig = createRig(options)
  return { ...rig, hits: async (request) => rig.picker.pickSync(request).hits }
}

function watchWork(renderer) {
  const watch = (...methods) => watchCalls(renderer.getContext(), ...methods)
  const compiles = watch('compileShader', 'linkProgram')
  const buffers = watch('bufferData')
  const uploads = watch('texSubImage2D', 'texSubImage3D')
  const arrays = watch('texImage3D')
  const layers = watch('framebufferTextureLayer')
  const textures = watch('texStorage2D', 'texStorage3D')
  const viewports = watch('viewport')
  return () => ({
    compiles: compiles().length,
    geometryUploads: buffers().length,
    uploadedBytes: bytesIn(uploads()),
    layerArrays: arrays().map(([, , , side, , depth]) => [side, depth]),
    layerDraws: layers().length,
    textureWidths: textures().map(([, , , width]) => width),
    largestViewport: Math.max(...viewports().map(([, , width, height]) => width * height)),
  })
}

function texturesBound(renderer, terrain) {
  const gl = renderer.getContext()
  const { program } = renderer.info.programs.find(({ name }) => name === terrain.material.name)
  const samplers = [
    gl.SAMPLER_2D,
    gl.SAMPLER_2D_ARRAY,
    gl.SAMPLER_CUBE,
    gl.SAMPLER_2D_SHADOW,
    gl.SAMPLER_CUBE_SHADOW,
    gl.UNSIGNED_INT_SAMPLER_2D,
  ]
  return range(gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS)).filter((i) =>
    samplers.includes(gl.getActiveUniform(program, i).type),
  ).length
}

async function readSplatMap({ renderer }, terrain, { width, height }) {
  const shader = { ...THREE.ShaderLib.standard, uniforms: {} }
  terrain.material.onBeforeCompile(shader)
  const reader = new THREE.Mesh(
    new THREE.PlaneGeometry(2, 2),
    new THREE.ShaderMaterial({
      uniforms: shader.uniforms,
      vertexShader: 'void main() { gl_Position = vec4(position, 1.0); }',
      fragmentShader: `${gridGlsl()} uniform highp sampler2DArray terrainSplat;
        void main() {
          ivec2 texel = ivec2(gl_FragCoord.xy);
          gl_FragColor = vec4(texelFetch(terrainSplat, terrainIn(terrainPage(texel), texel), 0).r);
        }`,
    }),
  )
  const target = new THREE.WebGLRenderTarget(width, height)
  renderer.setRenderTarget(target)
  renderer.render(reader, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1))
  renderer.setRenderTarget(null)
  const texels = new Uint8Array(width * height * 4)
  renderer.readRenderTargetPixels(target, 0, 0, width, height, texels)
  target.dispose()
  return texels.filter((_, i) => i % 4 === 0)
}

export const webglStage: Stage = {
  library,
  gl: {},
  shaders,
  createRig: createTerrainRig,
  createOwnRig: async (options) => createTerrainRig(options),
  readFrame,
  async lose(rig) {
    const restore = await loseContext(rig.renderer.getContext())
    return () => restore().then(() => rig)
  },
  limitTextures: (renderer, side) => void (renderer.capabilities.maxTextureSize = side),
  textureLimit: (renderer) => renderer.capabilities.maxTextureSize,
  held: ({ info }) => ({ ...info.memory, programs: info.programs.length }),
  watchWork,
  texturesBound,
  readSplatMap,
}
