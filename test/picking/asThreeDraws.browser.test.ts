// What three does beyond its stock classes and shaders: patches, hooks, raw GLSL, targets, and a shared context.
import * as THREE from 'three'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createPicker } from 'pickable-scene/core'
import { patchText } from '../support/patchText.ts'
import { expectPicture } from '../support/picture.ts'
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
} from '../support/rig.ts'

const { ShaderChunk, ShaderLib } = THREE

test.each([
  ['fog_vertex', ShaderChunk, 'fog_vertex', (text) => `${text}\ngl_Position.x += 0.6 * gl_Position.w;`],
  ['skinning_vertex', ShaderChunk, 'skinning_vertex', (text) => `${text}\ntransformed.x += 3.0;`],
  [
    'ShaderLib',
    ShaderLib.basic,
    'vertexShader',
    (text) => text.replace('#include <begin_vertex>', '$&\ntransformed.x += 3.0;'),
  ],
])('a patch to %s is followed, for meshes and instances', async (_, owner, name, change) => {
  patchText(owner, name, change)
  const rig = createRig()
  rig.add(
    quad('mesh', 0, basic(), 2),
    instances('many', 2, (i) => [-1, 2 * i - 1, -1]),
  )
  expect(rig.labels()).toEqual([])
  await expectPicture(rig, { step: 7 })
})

test('a shader that cuts by derivatives is hit on just the pixels that it draws', async () => {
  const rig = createRig()
  // The derivative is not zero only in the quads that a step of the staircase runs through.
  rig.add(quad('steps', 0, shader('', 'if (fwidth(floor(vUv.x * 13.0 + vUv.y * 3.0)) == 0.0) discard;'), 5))
  const frame = rig.frame()
  const row = range(30).map((at) => 33 + at)
  for (const y of [35, 36]) {
    const drawn = row.filter((x) => frame[4 * ((71 - y) * 96 + x) + 3] > 0)
    const regions = await Promise.all(
      row.map((x) => rig.picker.pickRegion({ rect: { x, y, width: 1, height: 1 } })),
    )
    expect(drawn.length).toBeGreaterThan(3)
    expect(row.filter((x) => rig.labels({ x, y }).length > 0)).toEqual(drawn)
    expect(row.filter((_, at) => regions[at].units.length > 0)).toEqual(drawn)
  }
})

test("depth that is written within a user's chunk decides the order", () => {
  patchText(ShaderChunk, 'own_depth', () => 'gl_FragDepth = 0.999;')
  onTestFinished(() => void Reflect.deleteProperty(ShaderChunk, 'own_depth'))
  const rig = createRig()
  rig.add(quad('pushed back', 1, shader('', '\n#include <own_depth>\n')), quad('plain'))
  expect(rig.labels()).toEqual(['plain', 'pushed back'])
})

const raw = (vertexShader, fragmentShader, parameters) =>
  new THREE.RawShaderMaterial({
    vertexShader: `uniform mat4 projectionMatrix, modelViewMatrix;\n${vertexShader}`,
    fragmentShader: `precision mediump float;\n${fragmentShader}`,
    ...parameters,
  })

test.each([
  [Int32Array, 'ivec3'],
  [Uint32Array, 'uvec3'],
  [Int16Array, 'ivec3'],
])('a raw shader may read its position from a %o', (Type, type) => {
  const rig = createRig()
  const position = new THREE.BufferAttribute(Type.of(0, 0, 0, 3, 0, 0, 0, 3, 0), 3)
  position.gpuType = THREE.IntType
  const material = raw(
    `in ${type} position; void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }`,
    'out vec4 colour; void main() { colour = vec4(1.0); }',
    { glslVersion: THREE.GLSL3 },
  )
  rig.add(
    named(
      new THREE.Mesh(new THREE.BufferGeometry().setAttribute('position', position), material),
      'whole',
      -1,
      -1,
    ),
  )
  expect(rig.picker.pickSync(rig.centre)).toMatchObject({ hits: [{ faceIndex: 0 }], complete: true })
})

test('a GLSL 1.00 shader may use words that 3.00 has taken', async () => {
  const rig = createRig()
  const material = raw(
    `attribute vec3 position; attribute float smooth; uniform float layout; varying vec2 at;
    float round(float x) { return floor(x + 0.5); }
    mat2 transpose(mat2 m) { return mat2(m[0][0], m[1][0], m[0][1], m[1][1]); }
    void main() {
      at = transpose(mat2(1.0)) * position.xy;
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position + vec3(round(layout), smooth, 0.0), 1.0);
    }`,
    'uniform sampler2D texture; varying vec2 at; void main() { gl_FragColor = texture2D(texture, at / 4.0 + 0.5); }',
    { transparent: true, uniforms: { texture: { value: holedTexture() }, layout: { value: 1.8 } } },
  )
  const mesh = quad('old', 0, material, 4)
  mesh.geometry.setAttribute('smooth', new THREE.Float32BufferAttribute([1, 1, 1, 1], 1))
  rig.add(mesh)
  await expectPicture(rig)
})

test('an object whose render hook moves it, or raises its count, is hit where drawn', async () => {
  const rig = createRig()
  const moved = Object.assign(quad('moved', 0, basic(), 2), {
    onBeforeRender: () => moved.matrixWorld.makeTranslation(3, 1, 0),
    onAfterRender: () => moved.matrixWorld.identity(),
  })
  const many = instances('many', 2, (i) => [-3, 3 * i - 2, 0])
  Object.assign(many, {
    count: 0,
    frustumCulled: false,
    onBeforeRender: () => (many.count = 2),
    onAfterRender: () => (many.count = 0),
  })
  rig.add(moved, many)
  const at = (x, y) => rig.labels({ x, y })
  expect([at(48, 36), at(78, 26), at(18, 26), at(18, 56)]).toEqual([[], ['moved'], ['many:1'], ['many:0']])
  expect(rig.picker.pickSync({ x: 78, y: 26 }).hits[0].point.x).toBeCloseTo(3.08, 1)
})

test('a pick leaves no trace on a material, or on what its hook kept', async () => {
  const rig = createRig()
  const material = new THREE.MeshStandardMaterial()
  let kept
  material.onBeforeCompile = (program) => {
    program.uniforms.shift = { value: 0 }
    program.vertexShader = `uniform float shift;\n${program.vertexShader}`.replace(
      '#include <begin_vertex>',
      '$&\ntransformed.x += shift;',
    )
    program.uniforms = Object.assign(program.uniforms, material.uniforms)
    material.uniforms = kept = program.uniforms
    material.userData.shader = program
  }
  rig.add(box('lit', 0, material), named(new THREE.DirectionalLight(), '', 1, 2, 3))
  kept.shift.value = 0.5
  const picture = rig.frame()
  const state = () => [
    kept,
    material.uniforms,
    material.userData.shader,
    kept.shift,
    kept.directionalLights.value,
    kept.shift.value,
  ]
  const before = state()
  expect(rig.labels()).toEqual(['lit'])
  await rig.picker.pickRegion({ rect: { x: 0, y: 0, width: 96, height: 72 } })
  state().forEach((value, at) => expect(value).toBe(before[at]))
  expect(rig.frame()).toEqual(picture)
})

function masked() {
  const stencil = { stencilWrite: true, stencilRef: 1 }
  const mask = quad(
    'mask',
    1,
    basic({ ...stencil, colorWrite: false, depthWrite: false, stencilZPass: THREE.ReplaceStencilOp }),
    1,
  )
  mask.renderOrder = -1
  return [mask, quad('masked', 0, basic({ ...stencil, stencilFunc: THREE.NotEqualStencilFunc }))]
}

test.each([false, true])(
  'a stencil mask counts if the target that is drawn to has a stencil buffer, with %s for the canvas',
  (stencil) => {
    const rig = createRig({ stencil })
    rig.add(...masked())
    expect(rig.labels()).toEqual(stencil ? [] : ['masked'])
    for (const stencilBuffer of [true, false]) {
      const target = new THREE.WebGLRenderTarget(96, 72, { stencilBuffer })
      rig.renderer.setRenderTarget(target)
      rig.render()
      rig.renderer.setRenderTarget(null)
      const expected = stencilBuffer ? [] : ['masked']
      expect([rig.labels(), rig.labels({ engine: 'cpu' })]).toEqual([expected, expected])
      target.dispose()
    }
  },
)

test('a picker that is made after the frame takes a mask in a target to count', () => {
  const rig = createRig({ stencil: false })
  rig.picker.dispose()
  rig.renderer.setRenderTarget(new THREE.WebGLRenderTarget(96, 72, { stencilBuffer: true }))
  rig.add(...masked())
  rig.renderer.setRenderTarget(null)
  const picker = createPicker(rig)
  onTestFinished(() => picker.dispose())
  expect(picker.pickSync(rig.centre).hits).toEqual([])
})

test('a pick makes no copy of a morph texture', () => {
  const rig = createRig()
  const geometry = new THREE.PlaneGeometry(3, 3, 20, 20)
  geometry.morphAttributes.position = range(3).map(() => geometry.attributes.position.clone())
  geometry.setAttribute('featureId', new THREE.Float32BufferAttribute(Array(441).fill(4), 1))
  rig.add(named(new THREE.Mesh(geometry, basic()), 'morph'))
  const arrays = vi.spyOn(rig.renderer.getContext(), 'texStorage3D')
  expect([rig.labels(), arrays.mock.calls]).toEqual([['morph:4'], []])
})

test("a pick beside the app's own pending read gives its hits, and leaves that read's buffer bound", async () => {
  const rig = createRig()
  rig.add(quad('a'))
  const gl = rig.renderer.getContext()
  const buffer = gl.createBuffer()
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer)
  expect([rig.labels(), (await rig.picker.pick(rig.centre)).hits.map(label)]).toEqual([['a'], ['a']])
  expect(gl.getParameter(gl.PIXEL_PACK_BUFFER_BINDING)).toBe(buffer)
})

test('other code may have used the context since the frame', () => {
  const rig = createRig()
  rig.add(box('a').rotateY(0.4), quad('b', -3))
  const expected = rig.picker.pickSync(rig.centre).hits
  const gl = rig.renderer.getContext()
  gl.useProgram(null)
  gl.depthFunc(gl.NEVER)
  gl.depthRange(0.5, 0.6)
  gl.frontFace(gl.CW)
  gl.colorMask(false, false, false, false)
  gl.enable(gl.STENCIL_TEST)
  gl.stencilFunc(gl.NEVER, 0, 0)
  expect(rig.picker.pickSync(rig.centre).hits).toEqual(expected)
  expect([gl.getParameter(gl.FRAMEBUFFER_BINDING), gl.isEnabled(gl.SCISSOR_TEST)]).toEqual([null, false])
})

test("with no choice of provoking vertex, a feature is still its first corner's", async () => {
  const rig = createRig()
  const gl = rig.renderer.getContext()
  const getExtension = gl.getExtension.bind(gl)
  vi.spyOn(gl, 'getExtension').mockImplementation((name) =>
    name === 'WEBGL_provoking_vertex' ? null : getExtension(name),
  )
  const withFeatures = (corners, ids) =>
    new THREE.BufferGeometry()
      .setFromPoints(corners.map((at) => new THREE.Vector3(...at)))
      .setAttribute('featureId', new THREE.Float32BufferAttribute(ids, 1))
  const triangles = range(2).flatMap((i) => [
    [-2, -2, -i],
    [2, -2, -i],
    [0, 2, -i],
  ])
  rig.add(
    named(new THREE.Mesh(withFeatures(triangles, [1, 5, 9, 2, 5, 9]), basic()), 'mesh'),
    named(
      new THREE.Line(
        withFeatures(
          [
            [-4, 3, 0],
            [0, 3, 0],
            [4, 3, 0],
          ],
          [6, 7, 8],
        ),
      ),
      'line',
    ),
  )
  expect([rig.labels(), rig.labels({ x: 30, y: 6, radius: 2 })]).toEqual([['mesh:1', 'mesh:2'], ['line:6']])
  const { units } = await rig.picker.pickRegion({
    rect: { x: 0, y: 0, width: 96, height: 72 },
    through: true,
  })
  expect(units.map(label).sort()).toEqual(['line:6', 'line:7', 'mesh:1', 'mesh:2'])
})

test('the CPU names what it cannot read, and says that its answer is not complete', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  const rig = createRig()
  rig.add(quad('freed'), quad('kept', -1)).geometry.attributes.position.array = null
  const { hits, complete } = rig.picker.pickSync({ ...rig.centre, engine: 'cpu' })
  expect([hits.map(label), complete]).toEqual([['kept'], false])
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/Mesh "freed" is not picked.*on the GPU alone/)]])
})

test.each(['gpu', 'cpu'])(
  'a time limit ends the search of a large cloud before it is through, on the %s',
  async (engine) => {
    const rig = createRig()
    const dots = cloud('dots', [], new THREE.PointsMaterial({ size: 1, sizeAttenuation: false }))
    dots.geometry.setAttribute('position', new THREE.BufferAttribute(new Float32Array(3 * 600_000), 3))
    rig.scene.add(dots)
    rig.camera.updateMatrixWorld()
    const request = { ...rig.centre, radius: 8, timeLimit: 0, engine }
    for (const result of [rig.picker.pickSync(request), await rig.picker.pick(request)])
      expect(result).toMatchObject({ hits: [], complete: false, stats: { readbacks: 0 } })
    dots.geometry.dispose()
  },
)

test('a reversed depth buffer is refused on a release that draws it wrongly, and taken on the others', () => {
  const rig = createRig({ reversedDepthBuffer: true })
  rig.add(quad('a'))
  if (Number(THREE.REVISION) < 187)
    expect(() => rig.labels()).toThrow(/reversedDepthBuffer needs three 0.187/)
  else expect(rig.labels()).toEqual(['a'])
})
