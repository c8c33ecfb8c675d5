import * as THREE from 'three'
import { expect, test, vi } from 'vitest'
import { createPicker, PickError, setPickOptions } from 'pickable-scene/core'
import { loseContext } from '../support/contextLoss.ts'
import {
  basic,
  box,
  cloud,
  createRig,
  holedTexture,
  instances,
  label,
  named,
  quad,
  range,
  shader,
  onCentre,
} from '../support/rig.ts'

const EVERYWHERE = { rect: { x: 0, y: 0, width: 96, height: 72 } }

function busyScene() {
  const light = Object.assign(new THREE.DirectionalLight(), { castShadow: true })
  light.shadow.mapSize.set(64, 64)
  const lit = Object.assign(box('lit', 0, new THREE.MeshStandardMaterial()), {
    castShadow: true,
    receiveShadow: true,
  })
  const uniforms = THREE.UniformsUtils.merge([THREE.UniformsLib.lights])
  const toon = quad('toon', -4, shader('', '', { lights: true, uniforms }), 9)
  toon.material.fragmentShader =
    '#include <common>\n#include <lights_pars_begin>\nvoid main() { gl_FragColor = vec4(directionalLights[0].color * 0.5, 1.0); }'
  const glass = quad('glass', 2, basic({ transparent: true, opacity: 0.4, side: THREE.DoubleSide }))
  const knot = named(
    new THREE.Mesh(new THREE.TorusKnotGeometry(0.5, 0.4), basic({ color: 'red' })),
    'knot',
    0,
    0,
    -2,
  )
  return [
    light,
    lit,
    toon,
    glass,
    knot,
    instances('many', 9, (i) => [i - 4, 0, -3]),
    cloud('dots', [[0, 0, 3]], new THREE.PointsMaterial()),
  ]
}

function stateOf(renderer) {
  const gl = renderer.getContext()
  const { autoClear, sortObjects, info, shadowMap, xr } = renderer
  return {
    flags: [autoClear, sortObjects, info.autoReset, shadowMap.autoUpdate, shadowMap.needsUpdate, xr.enabled],
    methods: ['render', 'clear', 'setRenderTarget', 'getViewport'].map((name) => renderer[name]),
    target: renderer.getRenderTarget(),
    counts: { ...info.render },
    gl: [gl.VIEWPORT, gl.SCISSOR_TEST, gl.FRAMEBUFFER_BINDING, gl.PIXEL_PACK_BUFFER_BINDING].map((name) =>
      gl.getParameter(name),
    ),
    error: gl.getError(),
  }
}

const codeOf = (promise) =>
  promise.then(
    () => 'resolved',
    (error) => (error instanceof PickError ? error.code : error),
  )

test('frames are the same with a pick on each of them', async () => {
  const [picked, left] = [createRig(), createRig()]
  for (const rig of [picked, left]) {
    rig.renderer.shadowMap.enabled = true
    Object.assign(rig.scene, { background: new THREE.Color('navy'), fog: new THREE.Fog('white', 5, 30) })
    rig.add(...busyScene())
  }
  for (const frame of range(6)) {
    for (const { scene } of [picked, left]) {
      scene.getObjectByName('lit').rotation.y = frame
      scene.getObjectByName('knot').geometry.translate(0.05, 0, 0)
      scene.getObjectByName('many').setMatrixAt(4, new THREE.Matrix4().makeTranslation(0, frame / 3, -3))
      scene.getObjectByName('many').instanceMatrix.needsUpdate = true
    }
    expect(picked.frame()).toEqual(left.frame())
    expect(picked.labels({ radius: frame }).length).toBeGreaterThan(3)
    await picked.picker.pickRegion({ ...EVERYWHERE, through: frame % 2 === 0 })
  }
  picked.picker.dispose()
  expect(picked.frame()).toEqual(left.frame())
})

test('a pick leaves the objects and the renderer as they were', async () => {
  const rig = createRig()
  rig.add(...busyScene())
  const target = new THREE.WebGLRenderTarget(8, 8)
  rig.renderer.setRenderTarget(target)
  rig.renderer.shadowMap.needsUpdate = rig.renderer.xr.enabled = true
  const snapshot = () => [
    JSON.stringify(rig.scene),
    rig.scene.children.map((object) => [object.material?.version, object.modelViewMatrix.toArray()]),
    stateOf(rig.renderer),
  ]
  const before = snapshot()
  rig.labels()
  await rig.picker.pick({ ...rig.centre, radius: 4 })
  await rig.picker.pickRegion(EVERYWHERE)
  await rig.picker.prepare()
  expect(snapshot()).toEqual(before)
})

test('a picker that is not used, or finds no candidate, touches nothing', () => {
  const rig = createRig()
  rig.add(quad('small', 0, basic(), 1))
  const counts = () => [{ ...rig.renderer.info.memory }, rig.renderer.info.programs.length]
  const before = counts()
  expect(rig.picker.pickSync({ x: 3, y: 3 })).toMatchObject({
    hits: [],
    complete: true,
    stats: { passes: 0, readbacks: 0 },
  })
  expect(counts()).toEqual(before)
})

test('after prepare, a pick compiles nothing', async () => {
  const rig = createRig()
  rig.add(...busyScene().filter(({ name }) => name !== 'toon'))
  await rig.picker.prepare()
  const programs = rig.renderer.info.programs.length
  expect(rig.labels().length).toBeGreaterThan(3)
  expect(rig.renderer.info.programs).toHaveLength(programs)
})

test('pick makes no blocking read', async () => {
  const rig = createRig()
  rig.add(quad('a'))
  const read = vi.spyOn(rig.renderer.getContext(), 'readPixels')
  await rig.picker.pick(rig.centre)
  expect(read.mock.calls.map((call) => call[6])).toEqual([0])
})

test.each([
  [{ depth: 0 }, /depth must be a whole number from 1 to 1024; got 0/],
  [{ depth: 1025 }, /depth.*1024/],
  [{ depth: 1.5 }, /depth/],
  [{ depth: '3' }, /depth.*"3"/],
  [{ radius: 33 }, /radius.*0 to 32/],
  [{ radius: NaN }, /radius/],
  [{ x: undefined }, /^x must be a finite number/],
  [{ y: Infinity }, /^y must/],
  [{ timeLimit: -1 }, /timeLimit.*from 0/],
  [{ engine: 'webgpu' }, /engine must be 'gpu' or 'cpu'/],
  [{ filter: true }, /filter must be a function/],
  [{ groupBy: 'parent' }, /groupBy/],
  [{ signal: {} }, /signal/],
])('%o is refused by name', async (options, message) => {
  const rig = createRig()
  expect(() => rig.labels(options)).toThrow(message)
  expect(await codeOf(rig.picker.pick({ ...rig.centre, ...options }))).toBe('invalid-option')
})

test('a bad region or picker is refused by name', async () => {
  const { picker, renderer, scene } = createRig()
  await expect(picker.pickRegion({})).rejects.toThrow(/rect or polygon/)
  await expect(picker.pickRegion({ rect: { x: 0, y: 0, width: NaN, height: 1 } })).rejects.toThrow(
    /rect.width/,
  )
  await expect(picker.pickRegion({ polygon: [[0, 0], [1, 1], [2]] })).rejects.toThrow(/polygon\[2\]/)
  expect(() => createPicker({ renderer, scene })).toThrow(/camera/)
})

test('a lost context rejects the picks under way, and picks work again once it is restored', async () => {
  const warn = vi.spyOn(console, 'warn')
  const rig = createRig()
  rig.add(...busyScene())
  const expected = rig.labels()
  const pending = [rig.picker.pick(rig.centre), rig.picker.pickRegion(EVERYWHERE)].map(codeOf)
  const restore = await loseContext(rig.renderer.getContext())
  expect(await Promise.all([...pending, codeOf(rig.picker.pick(rig.centre))])).toEqual(
    range(3).map(() => 'context-lost'),
  )
  expect(() => rig.labels()).toThrow(/context is lost/)
  await restore()
  rig.render()
  expect((await rig.picker.pick(rig.centre)).hits.map(label)).toEqual(expected)
  expect(rig.renderer.getContext().getError()).toBe(0)
  expect(warn.mock.calls.join()).not.toContain('pickable-scene')
})

test('abort and dispose reject a pick under way', async () => {
  const rig = createRig()
  rig.add(quad('a'))
  const controller = new AbortController()
  const request = { ...rig.centre, signal: controller.signal }
  const aborted = codeOf(rig.picker.pick(request))
  controller.abort()
  expect([await aborted, await codeOf(rig.picker.pick(request))]).toEqual(['aborted', 'aborted'])
  const pending = [rig.picker.pick(rig.centre), rig.picker.pickRegion(EVERYWHERE), rig.picker.prepare()].map(
    codeOf,
  )
  rig.picker.dispose()
  expect((await Promise.all(pending)).slice(0, 2)).toEqual(['disposed', 'disposed'])
  expect(() => rig.labels()).toThrow(/disposed/)
})

test('a resize or a removed object between request and result', async () => {
  const rig = createRig()
  const mesh = rig.add(quad('gone'), quad('kept', -1))
  rig.labels()
  const pending = rig.picker.pick(rig.centre)
  rig.renderer.setSize(10, 10)
  mesh.removeFromParent().geometry.dispose()
  mesh.material.dispose()
  expect((await pending).hits.map(label)).toEqual(['gone', 'kept'])
})

test('an object that leaves its parent between request and result keeps the data that it inherited', async () => {
  const rig = createRig()
  const group = rig.add(new THREE.Group().add(quad('gone')))
  setPickOptions(group, { data: 'inherited' })
  rig.labels()
  const pending = rig.picker.pick(rig.centre)
  group.clear()
  expect((await pending).hits.map((hit) => hit.data)).toEqual(['inherited'])
})

const cause = new Error('mine')
function thrower() {
  throw cause
}

test.each(['filter', 'filterUnit', 'groupBy'])('a %s that throws fails that pick alone', async (name) => {
  const rig = createRig()
  rig.add(quad('a'))
  const picture = rig.frame()
  const before = stateOf(rig.renderer)
  await expect(rig.picker.pick({ ...rig.centre, [name]: thrower })).rejects.toMatchObject({
    code: 'failed',
    cause,
  })
  expect(stateOf(rig.renderer)).toEqual(before)
  expect(rig.labels()).toEqual(['a'])
  expect(rig.frame()).toEqual(picture)
})

test.each(['onBeforeRender', 'onAfterRender', 'onBeforeCompile'])(
  'an object whose %s throws is picked on the CPU, with one warning',
  async (name) => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
    const rig = createRig()
    const mesh = rig.add(quad('a'), quad('b', -1))
    const picture = rig.frame()
    const before = stateOf(rig.renderer)
    const owner = name === 'onBeforeCompile' ? mesh.material : mesh
    owner[name] = thrower
    const { hits, complete } = await rig.picker.pick(rig.centre)
    expect([hits.map(label), complete]).toEqual([['a', 'b'], false])
    const region = await rig.picker.pickRegion(EVERYWHERE)
    expect([region.units.map(label).includes('a'), region.complete]).toEqual([true, false])
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/Mesh "a" is picked on the CPU.* threw: mine/)]])
    delete owner[name]
    expect(stateOf(rig.renderer)).toEqual(before)
    expect(rig.picker.pickSync(rig.centre)).toMatchObject({ hits: [{ object: mesh }, {}], complete: true })
    expect(rig.frame()).toEqual(picture)
  },
)

test('a canvas of no size has no hits', async () => {
  const rig = createRig()
  rig.add(quad('a', 0, shader()))
  rig.renderer.setSize(0, 0)
  expect(rig.labels({ x: 0, y: 0, radius: 5 })).toEqual([])
  expect((await rig.picker.pickRegion(EVERYWHERE)).units).toEqual([])
})

test('200 picks at once each get their own answer', async () => {
  const rig = createRig()
  rig.add(
    instances('row', 8, (i) => [i - 3.5, 0, -i / 10]),
    quad('custom', -2, shader()),
  )
  const requests = range(200).map((i) => ({ x: (i * 7) % 96, y: 36, depth: 1 + (i % 4), radius: i % 3 }))
  const results = await Promise.all(requests.map((request) => rig.picker.pick(request)))
  expect(results.map(({ hits }) => hits.map(label))).toEqual(requests.map(rig.labels))
})

test('10,000 picks with changing materials and geometries leak nothing', async () => {
  const rig = createRig({ width: 8, height: 8 })
  const { info } = rig.renderer
  const counts = () => ({ ...info.memory, programs: info.programs.length })
  const kept = rig.add(instances('kept', 2, (i) => [0, 0, -1 - i]))
  const listeners = () => [kept.material, kept.geometry].map((source) => source._listeners.dispose.length)
  const before = [counts(), listeners()]
  let hits = 0
  let warm
  for (const round of range(20)) {
    const material = basic({
      transparent: round % 2 === 0,
      side: THREE.DoubleSide,
      alphaMap: round % 4 ? null : holedTexture(),
    })
    const mesh = instances(
      'changing',
      1 + round,
      (i) => [0.5, 0.5, i / 100],
      material,
      new THREE.PlaneGeometry(9, 9),
    )
    rig.add(mesh)
    // Each pick that waits has a timer of its own, so hundreds at once would mostly poll.
    for (const _ of range(10)) {
      const picks = range(50).map(async (pick) => {
        material.needsUpdate = true
        return rig.picker[pick > 0 ? 'pick' : 'pickSync']({ x: 4, y: 4, depth: 1 })
      })
      for (const result of await Promise.all(picks)) hits += result.hits.length
    }
    for (const resource of [mesh.removeFromParent(), mesh.geometry, material, material.alphaMap])
      resource?.dispose()
    expect(counts()).toEqual((warm ??= counts()))
  }
  rig.picker.dispose()
  expect(hits).toBe(10000)
  expect([counts(), listeners()]).toEqual(before)
}, 600_000)

test('under WebGPURenderer it refuses and names the entry point for that, unless the CPU is asked for', async () => {
  const { WebGPURenderer } = await import('three/webgpu')
  const rig = createRig()
  rig.add(
    quad('front', 1),
    quad('back', -1, basic(), 1),
    cloud('dots', [[3, 2, 0], onCentre(0)], new THREE.PointsMaterial()),
  )
  const renderer = new WebGPURenderer({ forceWebGL: true })
  renderer.setSize(96, 72)
  const picker = createPicker({ ...rig, renderer })
  await expect(picker.pick(rig.centre)).rejects.toThrow(/'pickable-scene\/webgpu'/)
  await expect(picker.pickRegion(EVERYWHERE)).rejects.toMatchObject({ code: 'invalid-option' })
  expect(() => picker.pickSync(rig.centre)).toThrow(/'pickable-scene\/webgpu'/)
  const { hits, stats } = await picker.pick({ ...rig.centre, engine: 'cpu' })
  expect([hits.map(label), stats.engine]).toEqual([['front', 'dots:1', 'back'], 'cpu'])
  const units = async (through) =>
    new Set((await picker.pickRegion({ ...EVERYWHERE, through, engine: 'cpu' })).units.map(label))
  expect(await units(false)).toEqual(new Set(['front', 'dots:0']))
  expect(await units(true)).toEqual(new Set(['front', 'back', 'dots:0', 'dots:1']))
})
