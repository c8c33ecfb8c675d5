// WebGPURenderer, on either of its back ends, as the tests of drawn terrain want it described.
import * as library from 'pickable-scene/webgpu'
import { floor } from 'three/tsl'
import * as THREE from 'three/webgpu'
import { expect, onTestFinished, vi } from 'vitest'
import { drawnTerrains } from '../../../src/terrain/render/webgpu/drawnTerrains.ts'
import { inPage, pageOf } from '../../../src/terrain/render/webgpu/tsl/grid.ts'
import { inputs, layerTexelAt } from '../../../src/terrain/render/webgpu/tsl/inputs.ts'
import { passNode } from '../../../src/terrain/render/webgpu/tsl/pass.ts'
import { loseContext } from '../../support/contextLoss.ts'
import { cameraFor, range } from '../../support/rig.ts'
import { bytesIn, watchCalls } from '../../support/watchCalls.ts'
import type { Stage } from '../../terrain/render/stage.ts'
import { BACKENDS, readFrame } from '../backends.ts'
import * as shaders from './shaders.ts'

/** three draws a shadow map once for each of its own frames, so each picture is given one. */
function drawFrame({ renderer, scene, camera }) {
  renderer.updateFrame()
  renderer.render(scene, camera)
}

const readNewFrame = (parts) => readFrame({ ...parts, render: () => drawFrame(parts) })

function rigOn(renderer, { width = 96, height = 72, camera = null, scene = new THREE.Scene() } = {}) {
  const parts = { renderer, scene, camera: camera ?? cameraFor(width, height) }
  renderer.frameAutoUpdate = renderer.shadowMap.enabled = false
  renderer.setSize(width, height)
  document.body.append(renderer.domElement)
  const picker = library.createPicker(parts)
  onTestFinished(() => {
    picker.dispose()
    renderer.domElement.remove()
  })
  return {
    ...parts,
    picker,
    width,
    height,
    centre: { x: width / 2, y: height / 2 },
    render: () => drawFrame(parts),
    frame: () => readNewFrame(parts),
    async hits(request) {
      const { hits, complete, stats } = await picker.pick(request)
      expect([complete, stats.engine]).toEqual([true, 'gpu'])
      return hits
    },
  }
}

async function loseDevice(renderer) {
  const { device, gl } = renderer.backend
  vi.mocked(console.error).mockImplementationOnce(() => {})
  if (gl) await loseContext(gl)
  else {
    device.destroy()
    // A page can lose a device only in this way, which three takes for the app's wish and passes over.
    renderer.onDeviceLost({ api: 'WebGPU', message: (await device.lost).message })
  }
  expect(console.error).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('Device Lost'))
  vi.mocked(console.error).mockClear()
}

function limitTextures({ backend: { gl, device } }, side) {
  if (device) return void vi.spyOn(device.limits, 'maxTextureDimension2D', 'get').mockReturnValue(side)
  vi.spyOn(gl, 'getParameter').mockImplementation((name) =>
    name === gl.MAX_TEXTURE_SIZE ? side : WebGL2RenderingContext.prototype.getParameter.call(gl, name),
  )
}

/** The counts, without the sizes in bytes. */
const held = ({ info }) =>
  Object.fromEntries(Object.entries(info.memory).filter(([name]) => !/Size$|^total$/.test(name)))

const isLayerArray = (texture) => Boolean(texture?.isArrayTexture && texture.isRenderTargetTexture)

function watchWork({ backend }) {
  const compiles = watchCalls(backend, 'createProgram', 'createRenderPipeline')
  const buffers = watchCalls(backend, 'createAttribute', 'createIndexAttribute', 'updateAttribute')
  const textures = watchCalls(backend, 'createTexture')
  const uploads = backend.gl
    ? watchCalls(backend.gl, 'texSubImage2D', 'texSubImage3D')
    : watchCalls(backend.device.queue, 'writeTexture')
  // three changes one context from pass to pass, so it is read at once.
  const passes = []
  const beginRender = backend.beginRender.bind(backend)
  vi.spyOn(backend, 'beginRender').mockImplementation((context) => {
    const { width, height } = context.viewportValue
    passes.push({ pixels: width * height, isToLayer: isLayerArray(context.textures?.[0]) })
    beginRender(context)
  })
  return () => {
    const [made, drawn] = [textures(), passes.splice(0)]
    return {
      compiles: compiles().length,
      geometryUploads: buffers().length,
      uploadedBytes: bytesIn(uploads()),
      layerArrays: made
        .filter(([texture]) => isLayerArray(texture))
        .map(([, size]) => [size.width, size.depth]),
      layerDraws: drawn.filter(({ isToLayer }) => isToLayer).length,
      textureWidths: made.filter(([texture]) => !isLayerArray(texture)).map(([, size]) => size.width),
      largestViewport: Math.max(...drawn.map(({ pixels }) => pixels)),
    }
  }
}

function texturesBound(renderer, terrain) {
  const drawn = [...renderer._objects._renderObjects].findLast(
    ({ material }) => material === terrain.material,
  )
  return drawn.getNodeBuilderState().fragmentShader.match(/ : texture_|^uniform .*sampler/gm).length
}

const reader = new THREE.QuadMesh(new THREE.NodeMaterial())
reader.material.fragmentNode = passNode(1, (at) => [
  layerTexelAt(inputs.terrainSplat, inPage(pageOf(floor(at)), floor(at))),
])

async function readSplatMap({ renderer }, terrain, { width, height }) {
  // Rows of a multiple of 64 texels are read back with no padding.
  const stride = 64 * Math.ceil(width / 64)
  const target = new THREE.RenderTarget(stride, height, { depthBuffer: false })
  drawnTerrains.set(reader, drawnTerrains.get(terrain.children[0]))
  renderer.setRenderTarget(target)
  reader.render(renderer)
  renderer.setRenderTarget(null)
  const texels = await renderer.readRenderTargetPixelsAsync(target, 0, 0, stride, height)
  target.dispose()
  return range(width * height).map((i) => texels[4 * (Math.floor(i / width) * stride + (i % width))])
}

export async function createStage(name: string): Promise<Stage> {
  const backend = BACKENDS.find((each) => each.name === name)
  // Tests take turns with it, since a new device takes long to start and has to compile every shader.
  const shared = await backend.createRenderer()

  async function createOwnRig(options) {
    const renderer = await backend.createRenderer()
    onTestFinished(() => renderer.dispose())
    return rigOn(renderer, options)
  }

  return {
    library,
    gl: { forceWebGL: backend.forceWebGL },
    shaders,
    createRig: (options) => rigOn(shared, options),
    createOwnRig,
    readFrame: readNewFrame,
    async lose(rig) {
      await loseDevice(rig.renderer)
      // This renderer never draws again, so an app makes another.
      return () => createOwnRig(rig)
    },
    limitTextures,
    textureLimit: ({ backend: { gl, device } }) =>
      device?.limits.maxTextureDimension2D ?? gl.getParameter(gl.MAX_TEXTURE_SIZE),
    held,
    watchWork,
    texturesBound,
    readSplatMap,
  }
}
