import { ShaderChunk, ShaderLib } from 'three'
import { expect, onTestFinished, test, vi } from 'vitest'

async function loadAnew() {
  vi.resetModules()
  return (await import('../../src/picking/stock.ts')).areShadersStock
}

function append(owner, name, text) {
  const before = owner[name]
  owner[name] += text
  onTestFinished(() => void (owner[name] = before))
}

test("three's own shaders count as stock", async () => {
  expect((await loadAnew())()).toBe(true)
})

test.each([
  ['a chunk', ShaderChunk, 'fog_vertex'],
  ["a material's vertex shader", ShaderLib.physical, 'vertexShader'],
])('a later patch to %s is seen', async (_, owner, name) => {
  const areShadersStock = await loadAnew()
  append(owner, name, ' ')
  expect(areShadersStock()).toBe(false)
})

test.each(['discard;', 'gl_FragDepth = 0.0;'])('an earlier patch with %s is seen', async (text) => {
  append(ShaderChunk, 'clipping_planes_fragment', text)
  expect((await loadAnew())()).toBe(false)
})
