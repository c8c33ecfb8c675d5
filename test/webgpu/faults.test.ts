import { float, Fn, glslFn, positionLocal, uniform, vec3, vec4, wgslFn } from 'three/tsl'
import * as THREE from 'three/webgpu'
import { describe, expect, test, vi } from 'vitest'
import { createPicker } from 'pickable-scene/webgpu/core'
import { loseContext } from '../support/contextLoss.ts'
import { takeGlErrors } from '../support/glErrors.ts'
import { basic, box, instances, label, quad, range } from '../support/rig.ts'
import { batched } from '../picking/contract/units.ts'
import { BACKENDS, ON_WEBGPU, ownRig, readFrame } from './backends.ts'

const ALL = { rect: { x: 0, y: 0, width: 96, height: 72 } }
const labelsAt = async (rig, options) =>
  (await rig.picker.pick({ ...rig.centre, ...options })).hits.map(label)
const codeOf = (promise) => promise.then(() => 'answered').catch(({ code }) => code)
const openRig = async (backend, parameters) => ownRig(backend, await backend.createRenderer(parameters))
const coloured = (colorNode) => new THREE.MeshBasicNodeMaterial({ colorNode })

function muteConsole() {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  const error = vi.mocked(console.error).mockImplementation(() => {})
  return () => {
    error.mockClear()
    takeGlErrors()
    return warn.mock.calls.map(([text]) => String(text)).filter((text) => text.startsWith('pickable-scene'))
  }
}

describe.each(BACKENDS)('on $name', (backend) => {
  const broken = () =>
    backend.forceWebGL
      ? glslFn('vec4 broken() { return missing; }')()
      : wgslFn('fn broken() -> vec4f { return missing; }')()

  test("picks and regions leave the next frame, and the renderer's settings, as they were", async () => {
    const rig = await openRig(backend, { antialias: true })
    const { renderer, scene, picker } = rig
    let frames = 0
    const counter = uniform(0).onFrameUpdate(() => ++frames)
    const sun = Object.assign(new THREE.DirectionalLight(), { castShadow: true })
    const lit = Object.assign(box('lit', 2, new THREE.MeshStandardMaterial()), {
      castShadow: true,
      receiveShadow: true,
    })
    const glass = quad('glass', 4, basic({ transparent: true, opacity: 0.4, side: THREE.DoubleSide }))
    const many = instances('many', 9, (i) => [i - 4, 1, -i], coloured(vec4(1, counter.mul(0), 0, 1)))
    Object.assign(renderer, { frameAutoUpdate: false, toneMapping: THREE.AgXToneMapping })
    renderer.shadowMap.enabled = true
    scene.add(sun, lit, glass, many, batched(), new THREE.Mesh(new THREE.SphereGeometry(2, 32, 16), basic()))
    scene.background = new THREE.Color('navy')
    renderer.updateFrame()
    const before = readFrame(rig)
    const target = new THREE.RenderTarget(4, 4)
    renderer.setRenderTarget(target)
    renderer.setClearStencil(3)
    renderer.updateFrame()
    const [framesBefore, { drawCalls }] = [frames, renderer.info.render]
    expect((await labelsAt(rig, { radius: 12 })).length).toBeGreaterThan(5)
    for (const through of [false, true]) await picker.pickRegion({ ...ALL, through })
    expect([renderer.getRenderTarget(), renderer.getClearStencil()]).toEqual([target, 3])
    expect([frames, renderer.info.render.drawCalls]).toEqual([framesBefore, drawCalls])
    renderer.setRenderTarget(null)
    expect(readFrame(rig)).toEqual(before)
  })

  test('a pick before the renderer has started waits, whether or not the app draws first', async () => {
    for (const drawsFirst of [true, false]) {
      const rig = ownRig(backend, backend.makeRenderer())
      rig.scene.add(quad('back', -1), quad('front', 1), quad('aside').translateX(4))
      const pending = rig.picker.pick(rig.centre)
      if (drawsFirst) await rig.renderer.init().then(rig.render)
      const { hits, stats } = await pending
      expect([hits.map(label), stats.engine, hits[0].point.z]).toEqual([
        ['front', 'back'],
        'gpu',
        expect.closeTo(1),
      ])
    }
  })

  test("a pick while the app's shaders or its own compile waits, and prepare leaves none to compile", async () => {
    const rig = await openRig(backend)
    const { renderer, scene, camera, picker } = rig
    scene.add(
      quad('plain'),
      quad('node', 1, coloured(vec4(0.3))),
      instances('many', 2, (i) => [0, 0, -1 - i]),
    )
    const compiling = Promise.all([renderer.compileAsync(scene, camera), picker.prepare()])
    const expected = ['node', 'plain', 'many:0', 'many:1']
    expect(await Promise.all([labelsAt(rig), labelsAt(rig)])).toEqual([expected, expected])
    await compiling
    const { programs } = renderer.info.memory
    for (const through of [false, true]) await picker.pickRegion({ ...ALL, through })
    expect([renderer.info.memory.programs, programs > 0]).toEqual([programs, true])
  })

  test('a material that fails for a pick alone is picked on the CPU, with one warning', async () => {
    const rig = await openRig(backend)
    const inPicks = (make) => coloured(Fn(({ context }) => (context.pickPass ? make() : vec4(1)))())
    const throwing = () => {
      throw new Error('no')
    }
    rig.scene.add(
      quad('good', 1),
      quad('unlinked', 0, inPicks(broken)),
      quad('throwing', -1, inPicks(throwing)),
    )
    rig.render()
    const takeWarnings = muteConsole()
    for (const _ of range(2)) {
      const { hits, complete } = await rig.picker.pick(rig.centre)
      expect([hits.map(label), complete]).toEqual([['good', 'unlinked', 'throwing'], false])
    }
    expect(takeWarnings().sort()).toEqual([
      expect.stringMatching(/"throwing" is picked on the CPU/),
      expect.stringMatching(/"unlinked" is picked on the CPU/),
    ])
  })

  test('a material that fails for the picture too is not picked', async () => {
    const rig = await openRig(backend)
    const takeWarnings = muteConsole()
    rig.scene.add(quad('good', 1), quad('unlinked', 0, coloured(broken())))
    rig.render()
    const { hits, complete } = await rig.picker.pick(rig.centre)
    expect([hits.map(label), complete, takeWarnings()]).toEqual([['good'], true, []])
  })

  test('a lost device rejects the picks under way and all later ones', async () => {
    const rig = await openRig(backend)
    const takeWarnings = muteConsole()
    rig.scene.add(quad('front'))
    rig.render()
    await labelsAt(rig)
    const pending = [labelsAt(rig), rig.picker.pickRegion(ALL)].map(codeOf)
    const { device, gl } = rig.renderer.backend
    const lost = device?.lost ?? loseContext(gl)
    device?.destroy()
    expect(await Promise.all(pending)).toEqual(['context-lost', 'context-lost'])
    const restore = await lost
    if (gl) await restore()
    expect(await codeOf(labelsAt(rig))).toBe('context-lost')
    expect(await labelsAt(rig, { engine: 'cpu' })).toEqual(['front'])
    takeWarnings()
  })

  test('pickSync needs the CPU, and a disposed picker has freed all that it made', async () => {
    const rig = await openRig(backend)
    const { renderer, picker, centre } = rig
    const moved = new THREE.MeshBasicNodeMaterial({ positionNode: positionLocal.add(vec3(0, 0, float(-9))) })
    const ball = new THREE.Mesh(new THREE.SphereGeometry(2, 32, 16), basic())
    rig.scene.add(
      quad('front', 4),
      quad('moved', 0, moved),
      instances('many', 3, (i) => [0, 0, -i]),
      batched(),
      ball,
    )
    rig.render()
    expect(() => picker.pickSync(centre)).toThrow(/Use pick, or pass engine: 'cpu'/)
    expect(picker.pickSync({ ...centre, engine: 'cpu' }).hits[0].object.name).toBe('front')

    const before = { ...renderer.info.memory }
    const useAll = () => Promise.all([labelsAt(rig), labelsAt(rig, { radius: 9 }), picker.pickRegion(ALL)])
    await useAll()
    const inUse = { ...renderer.info.memory }
    for (const _ of range(5)) await useAll()
    expect(renderer.info.memory).toEqual(inUse)
    const pending = codeOf(labelsAt(rig))
    picker.dispose()
    expect([await pending, renderer.info.memory]).toEqual(['disposed', before])
  })
})

test('a draw that makes WebGPU drop the pass leaves no old answer behind', async () => {
  const rig = await openRig(ON_WEBGPU)
  const [good, bad] = [quad('good', 1), quad('bad')]
  rig.scene.add(good, bad, quad('far', -1))
  rig.render()
  expect(await labelsAt(rig)).toEqual(['good', 'bad', 'far'])
  const takeWarnings = muteConsole()
  // An index that has outgrown its buffer is an invalid command.
  Object.assign(bad.geometry.index, {
    array: new Uint16Array([...bad.geometry.index.array, 0, 0, 0]),
    count: 9,
  })
  good.position.z = -3
  good.updateMatrixWorld()
  const { hits, complete } = await rig.picker.pick(rig.centre)
  expect([hits.map(label), complete]).toEqual([['bad', 'far', 'good'], false])
  expect(takeWarnings()).toEqual([expect.stringMatching(/"bad" is picked on the CPU.*refused/)])
})

test('under WebGLRenderer it refuses, and names the entry point for that', async () => {
  const { WebGLRenderer } = await import('three')
  const renderer = new WebGLRenderer()
  const picker = createPicker({ renderer, scene: new THREE.Scene(), camera: new THREE.PerspectiveCamera() })
  await expect(picker.pick({ x: 0, y: 0 })).rejects.toThrow(/'pickable-scene\/core'/)
  renderer.dispose()
})
