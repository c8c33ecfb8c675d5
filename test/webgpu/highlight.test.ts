// Highlights, against the pixels that three draws for each unit.
import { mrt, normalView, output, pass, positionLocal, uv, vec3 } from 'three/tsl'
import * as THREE from 'three/webgpu'
import { describe, expect, onTestFinished, test } from 'vitest'
import { createHighlight } from 'pickable-scene/webgpu/core'
import { suiteFor } from '../picking/contract/suite.ts'
import { around, differing, drawnPixels } from '../picking/highlighting.ts'
import { batch, features, row, skinned } from '../picking/highlightScenes.ts'
import { basic, box, cloud, instances, label, named, quad, range } from '../support/rig.ts'
import { BACKENDS, ownRig, readFrame } from './backends.ts'
import { fatLine, sizedPoints } from './scenes.ts'

const OUTLINE = { opacity: 0, outlineWidth: 2 }

function addHighlight({ renderer, scene }, options) {
  const highlight = createHighlight({ renderer, scene, color: 'red', ...options })
  onTestFinished(() => highlight.dispose())
  return highlight
}

function changedBy(rig, highlight, options) {
  highlight.set({ of: null })
  const plain = readFrame(rig)
  highlight.set(options)
  return differing(plain, readFrame(rig))
}

/** This renderer blends before it encodes, so a share of white is a linear one. */
const linearGreen = (frame, at) => new THREE.Color(frame[4 * at + 1] << 8).g

const movedWithHole = () =>
  new THREE.MeshBasicNodeMaterial({
    positionNode: positionLocal.add(vec3(2, 0, 0)),
    maskNode: uv().sub(0.5).length().greaterThan(0.3),
  })

const MARKED = {
  'a box': () => [box('box').rotateY(0.5).rotateZ(0.3), [{}]],
  'what nodes move and cut': () => [quad('moved', 0, movedWithHole(), 4), [{}]],
  'a skin': () => [skinned(), [{}]],
  'two instances': () => [instances('many', 3, row), [{ instanceId: 0 }, { instanceId: 2 }]],
  'a feature': () => [features(), [{ featureId: 70002 }]],
  'a member': () => [batch(), [{ batchId: 1 }]],
  'a point': () => [
    cloud(
      'dots',
      range(3).map((i) => row(i + 0.1)),
      new THREE.PointsMaterial(),
    ),
    [{ index: 1 }],
  ],
  'a sized point': () => [sizedPoints(false), [{ instanceId: 2 }]],
  'a fat line': () => [fatLine(), [{}]],
}

describe.each(BACKENDS)('on $name', (backend) => {
  const { open } = suiteFor(backend)

  test.each(Object.keys(MARKED))('the tint covers %s, and the outline goes around that', async (name) => {
    const rig = await open()
    const [object, units] = MARKED[name]()
    rig.add(object)
    const of = units.map((ids) => ({ object, ...ids }))
    const pictures = (await rig.drawEachUnit()).filter((each) => of.map(label).includes(each.label))
    const silhouette = [...new Set(pictures.flatMap(drawnPixels))].sort((a, b) => a - b)
    expect(silhouette.length).toBeGreaterThan(0)
    const highlight = addHighlight(rig)
    expect(changedBy(rig, highlight, { of })).toEqual(silhouette)
    expect(changedBy(rig, highlight, { of, ...OUTLINE })).toEqual(around(silhouette, 3, rig))
  })

  test('opacity is that of the tint in the open, and `through` decides on covered parts', async () => {
    const rig = await open({ antialias: true })
    const highlight = addHighlight(rig, {
      of: rig.add(quad('white', 0, basic(), 5), quad('cover', 4, basic(), 1)),
    })
    for (const [options, open, covered] of [
      [{ opacity: 1 }, 1, 0.4],
      [{ opacity: 0.5, outlineWidth: 2 }, 0.5, 0.2],
      [{ opacity: 0.5, through: false }, 0.5, 0],
    ]) {
      highlight.set(options)
      const frame = readFrame(rig)
      const shares = [55, 36].map((y) => 1 - linearGreen(frame, 96 * y + 48))
      expect(shares).toEqual([expect.closeTo(open, 1.5), expect.closeTo(covered, 1.5)])
    }
  })

  test.each([
    ['a perspective camera', () => ({})],
    [
      'an orthographic one',
      () => ({ camera: new THREE.OrthographicCamera(-4.8, 4.8, 3.6, -3.6, 0.5, 50).translateZ(10) }),
    ],
    ['reversed depth', () => ({ reversedDepthBuffer: true })],
    ['logarithmic depth', () => ({ logarithmicDepthBuffer: true })],
  ])(
    'what is in front covers an outline, and the wall around it does not, with %s',
    async (_, parameters) => {
      const rig = await open(parameters())
      const wall = new THREE.Group().add(quad('patch', 0.01), quad('wall', 0, basic(), 9)).rotateX(-0.7)
      rig.add(wall, named(quad('', 0, basic(), 1.3), 'cover', 1.2, 0, 3))
      const pictures = Object.fromEntries(
        (await rig.drawEachUnit()).map((each) => [each.label, drawnPixels(each)]),
      )
      const band = around(pictures.patch, 2.001, rig)
      const isCovered = band.map((at) => pictures.cover.includes(at))
      expect(isCovered.filter(Boolean).length).toBeGreaterThan(10)
      addHighlight(rig, { of: wall.children[0], ...OUTLINE, through: false })
      const frame = readFrame(rig)
      expect(band.map((at) => frame[4 * at + 1])).toEqual(isCovered.map((covered) => (covered ? 255 : 0)))
    },
  )

  test('part="face" marks the side that was hit', async () => {
    const rig = await open()
    const side = rig.add(
      new THREE.Mesh(new THREE.PlaneGeometry(2, 2).translate(0, 0, 1), basic()).rotateY(0.6),
    )
    const expected = drawnPixels((await rig.drawEachUnit())[0])
    side.removeFromParent()
    rig.add(box('box').rotateY(0.6))
    const [hit] = (await rig.pick({ x: 52 })).hits
    expect(changedBy(rig, addHighlight(rig), { of: hit, part: 'face' })).toEqual(expected)
  })

  test("under post-processing it marks the colour, and leaves the pass's other outputs alone", async () => {
    const rig = ownRig(backend, await backend.createRenderer())
    const { renderer, scene, camera } = rig
    scene.add(box('box').rotateY(0.5))
    const scenePass = pass(scene, camera).setMRT(mrt({ output, normal: normalView }))
    const highlight = addHighlight(rig, { outlineWidth: 2 })
    const [inColour, inNormals] = ['output', 'normal']
      .map((name) => new THREE.RenderPipeline(renderer, scenePass.getTextureNode(name)))
      .map((pipeline) => {
        const render = () => {
          renderer.updateFrame()
          pipeline.render()
        }
        return changedBy({ renderer, render }, highlight, { of: scene.children[0] }).length
      })
    expect([inColour > 500, inNormals]).toEqual([true, 0])
  })

  test('it is never picked, and frees what it made', async () => {
    const rig = ownRig(backend, await backend.createRenderer())
    const many = instances('many', 3, row)
    rig.scene.add(many)
    const labels = async () => (await rig.picker.pick(rig.centre)).hits.map(label)
    rig.render()
    const [before, memory] = [await labels(), { ...rig.renderer.info.memory }]
    const highlight = addHighlight(rig, { of: { object: many, instanceId: 1 }, outlineWidth: 2 })
    rig.render()
    expect([await labels(), before]).toEqual([['many:1'], ['many:1']])
    highlight.dispose()
    expect(rig.renderer.info.memory).toEqual(memory)
  })
})
