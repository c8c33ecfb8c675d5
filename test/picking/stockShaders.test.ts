import * as THREE from 'three'
import { expect, test } from 'vitest'
import { fingerprintOf, StockShaders } from '../../src/picking/webgl/stockShaders.ts'
import { patchText } from '../support/patchText.ts'

const { ShaderChunk, ShaderLib } = THREE
const STAGES = ['vertexShader', 'fragmentShader']
const MATERIALS = ['LineBasic', 'LineDashed', 'Points', 'Shadow', 'Sprite']
  .concat(
    ['Basic', 'Depth', 'Lambert', 'Matcap', 'Normal', 'Phong', 'Physical', 'Standard', 'Toon'].map(
      (name) => `Mesh${name}`,
    ),
  )
  .map((name) => new (Reflect.get(THREE, `${name}Material`))())
const standard = new THREE.MeshStandardMaterial()

function verdicts(shaders = new StockShaders(), material = standard) {
  shaders.refresh()
  return STAGES.map((stage) => shaders.isStock(material, stage))
}

test("three's own shaders count as stock", () => {
  const prints = Object.entries(ShaderLib).map(
    ([name, shader]) => `${name}: ${STAGES.map((stage) => fingerprintOf(shader[stage], stage)).join()}`,
  )
  for (const material of MATERIALS)
    expect(verdicts(undefined, material), `${material.type}; ${prints.join('; ')}`).toEqual([true, true])
})

test.each([
  ['begin_vertex', 'transformed.x += 1.0;'],
  ['fog_vertex', 'gl_Position.y *= 2.0;'],
  ['skinning_vertex', 'transformed = bend( transformed );'],
  ['skinbase_vertex', 'boneMatX[3].x = 0.0;'],
  ['morphtarget_vertex', 'sway( transformed );'],
  ['uv_vertex', 'if ( uv.x < 0.5 ) return;'],
  ['common', '\n#define position ( position * 2.0 )\n'],
])('a patch to %s that moves vertices is seen, whether it came earlier or later', (name, text) => {
  const before = new StockShaders()
  expect(verdicts(before)).toEqual([true, true])
  patchText(ShaderChunk, name, (chunk) => `${chunk}\n${text}`)
  expect([verdicts(before)[0], verdicts()[0]]).toEqual([false, false])
})

test("a patch to a material's vertex shader is seen, also one that takes a chunk out", () => {
  patchText(ShaderLib.physical, 'vertexShader', (text) => text.replace('#include <skinning_vertex>', ''))
  expect(verdicts()).toEqual([false, true])
})

test.each(['discard;', 'gl_FragDepth = 0.0;', 'diffuseColor.a *= 0.5;'])(
  'a patch with %s is seen',
  (text) => {
    patchText(ShaderChunk, 'clipping_planes_fragment', (chunk) => `${chunk}\n${text}`)
    expect(verdicts()).toEqual([true, false])
  },
)

test('a patch that only lights or colours costs nothing', () => {
  patchText(ShaderChunk, 'lights_fragment_begin', (chunk) => `${chunk}\ndiffuseColor.rgb *= 0.5;`)
  patchText(ShaderChunk, 'fog_vertex', (chunk) => `${chunk}\nvHeight = transformed.y;`)
  expect(verdicts()).toEqual([true, true])
})

test('a shader stays in doubt after its patch is taken back, since programs keep it', () => {
  const shaders = new StockShaders()
  const undo = patchText(ShaderChunk, 'begin_vertex', (chunk) => `${chunk}\ntransformed.x += 1.0;`)
  verdicts(shaders)
  undo()
  expect(verdicts(shaders)).toEqual([false, true])
})

test('a hook for all materials is seen', () => {
  patchText(THREE.Material.prototype, 'onBeforeCompile', () => (shader) => (shader.vertexShader += ' '))
  expect(verdicts()).toEqual([false, false])
})
