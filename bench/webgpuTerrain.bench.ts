import { createTerrain } from 'pickable-scene/webgpu/core'
import { DirectionalLight, HemisphereLight, PerspectiveCamera, RenderTarget, Scene } from 'three'
import { WebGPURenderer } from 'three/webgpu'
import { awaitInTurns, type Benchmark } from './measure.ts'
import { dabber } from './terrain/dabber.ts'
import { hills } from './terrain/hills.ts'

const [WIDTH, HEIGHT] = [640, 360]

const benchmark: Benchmark = async (report) => {
  const heightmap = hills(1025)
  for (const forceWebGL of [false, true]) {
    const renderer = await new WebGPURenderer({ forceWebGL }).init()
    if ('isWebGPUBackend' in renderer.backend === forceWebGL) throw new Error('This browser has no WebGPU.')
    const terrain = await createTerrain({ heightmap })
    const scene = new Scene().add(terrain, new DirectionalLight(), new HemisphereLight())
    const camera = new PerspectiveCamera(60, WIDTH / HEIGHT, 1, 20_000)
    const centre = terrain.heightAt(0, 0) ?? 0
    camera.position.set(0, centre + 150, 200)
    camera.lookAt(0, centre, 0)
    // Reading a pixel back waits until the GPU has done all of the frame.
    const target = new RenderTarget(WIDTH, HEIGHT)
    renderer.setRenderTarget(target)
    const frame = (): Promise<unknown> => {
      renderer.render(scene, camera)
      return renderer.readRenderTargetPixelsAsync(target, 0, 0, 1, 1)
    }
    const dab = dabber(terrain, 8)
    const dabAndFrame = (): Promise<unknown> => {
      dab()
      return frame()
    }
    const [ours, value] = await awaitInTurns([dabAndFrame, frame], 9, 2)
    const name = `${forceWebGL ? 'forceWebGL' : 'WebGPU'}: a dab of radius 8 at 1025² and its 640×360 frame`
    report({ name, ours, peer: { name: 'an idle frame', value }, goal: { cost: 1.3 } })
    for (const each of [terrain, target]) each.dispose()
    await renderer.dispose()
  }
}

export default benchmark
