// The tint's opacity, covered parts, outlines and faces, against the pixels that three draws for each unit.
import * as THREE from 'three'
import { expect, test } from 'vitest'
import { drawEachUnit } from '../support/picture.ts'
import {
  basic,
  box,
  createRig,
  holedTexture,
  instances,
  named,
  quad,
  range,
  sharedRig,
  ifReversible,
} from '../support/rig.ts'
import { addHighlight, around, differing, drawnPixels, reddish, tinted } from './highlighting.ts'
import { batch, fatLine, features, row, skinned } from './highlightScenes.ts'

const OUTLINE = { opacity: 0, outlineWidth: 2 }

const greenAt = (rig, frame, x, y) => frame[4 * (y * rig.width + x) + 1]

test('opacity is that of the tint in the open, and `through` decides on covered parts', () => {
  const rig = sharedRig()
  const white = rig.add(quad('white', 0, basic(), 5), quad('cover', 4, basic(), 1))
  const highlight = addHighlight(rig, { of: white })
  for (const [options, open, covered] of [
    [{ opacity: 1 }, 1, 0.4],
    [{ opacity: 0.5 }, 0.5, 0.2],
    [{ opacity: 0.5, through: false }, 0.5, 0],
    [{ opacity: 0, through: true }, 0, 0],
  ]) {
    highlight.set(options)
    const frame = rig.frame()
    expect(greenAt(rig, frame, 48, 55)).toBeCloseTo(255 * (1 - open), -0.5)
    expect(greenAt(rig, frame, 48, 36)).toBeCloseTo(255 * (1 - covered), -0.5)
  }
})

test('an outline goes around what the shaders draw, and around several units as one', () => {
  const rig = sharedRig()
  const highlight = addHighlight(rig, OUTLINE)
  const cutOut = quad('cut-out', 0, basic({ map: holedTexture(), alphaTest: 0.5 }), 4)
  for (const [object, units] of [
    [box('box').rotateY(0.5).rotateZ(0.3), [{}]],
    [cutOut, [{}]],
    [skinned(), [{}]],
    [instances('many', 3, row), [{ instanceId: 1 }]],
    [instances('many', 3, row), [{ instanceId: 0 }, { instanceId: 1 }]],
    [features(), [{ featureId: 70002 }]],
    [batch(), [{ batchId: 1 }]],
  ]) {
    highlight.set({ of: null })
    rig.add(object)
    const labels = units.map((ids) => [object.name, ...Object.values(ids)].join(':'))
    const silhouette = drawEachUnit(rig)
      .filter(({ label }) => labels.includes(label))
      .flatMap(drawnPixels)
    const changed = tinted(
      rig,
      highlight,
      units.map((ids) => ({ object, ...ids })),
    )
    expect(changed.length).toBeGreaterThan(100)
    expect(changed, labels.join()).toEqual(around(silhouette, 3, rig))
    object.removeFromParent()
  }
})

test('it keeps its width in CSS pixels at any pixel ratio, and in a target of any size', () => {
  const rig = createRig()
  const { renderer } = rig
  addHighlight(rig, { of: rig.add(quad('white')), opacity: 0, outlineWidth: 4 })
  const redInRow = (bytes) =>
    range(bytes.length / 4).filter((x) => bytes[4 * x] === 255 && bytes[4 * x + 1] === 0)
  for (const ratio of [1, 1.5, 3, 1]) {
    renderer.setPixelRatio(ratio)
    const rowBytes = 4 * rig.width * ratio
    expect(
      redInRow(
        rig
          .frame()
          .slice(36 * ratio * rowBytes)
          .slice(0, rowBytes),
      ),
    ).toHaveLength(2 * 4 * ratio)
  }
  const target = new THREE.WebGLRenderTarget(2 * rig.width, 2 * rig.height, { samples: 4 })
  renderer.setRenderTarget(target)
  rig.render()
  const bytes = new Uint8Array(4 * target.width)
  renderer.readRenderTargetPixels(target, 0, rig.height, target.width, 1, bytes)
  expect(redInRow(bytes)).toHaveLength(2 * 4 * 2)
})

test('a fat line is tinted at its own width in a target of another size than the canvas', () => {
  const rig = createRig()
  const target = new THREE.WebGLRenderTarget(96, 144)
  const read = () => {
    const bytes = new Uint8Array(4 * 96 * 144)
    rig.render()
    rig.renderer.readRenderTargetPixels(target, 0, 0, 96, 144, bytes)
    return bytes
  }
  rig.renderer.setRenderTarget(target)
  const line = rig.add(fatLine())
  const drawn = differing(new Uint8Array(4 * 96 * 144), read())
  addHighlight(rig, { of: line })
  expect(reddish(read())).toEqual(drawn)
})

test('it stays within a viewport and a scissor, which are as they were afterwards', () => {
  const rig = createRig()
  const { renderer } = rig
  const white = rig.add(quad('white', 0, basic(), 4))
  renderer.setViewport(30, 20, 48, 36)
  const plain = rig.frame()
  const silhouette = range(plain.length / 4).filter((at) => plain[4 * at] > 0)
  addHighlight(rig, { of: white, ...OUTLINE, color: 'blue' })
  addHighlight(rig, { of: white, ...OUTLINE })
  expect(reddish(rig.frame())).toEqual(around(silhouette, 3, rig))
  renderer.clear()
  renderer.setScissor(30, 20, 24, 36)
  renderer.setScissorTest(true)
  expect(reddish(rig.frame())).toEqual(around(silhouette, 3, rig).filter((at) => at % rig.width < 54))
})

const flatCamera = () => named(new THREE.OrthographicCamera(-4.8, 4.8, 3.6, -3.6, 0.5, 50), '', 0, 0, 10)

test.each([
  ['a perspective camera', () => ({})],
  ['an orthographic one', () => ({ camera: flatCamera() })],
  ...ifReversible(['reversed depth', () => ({ reversedDepthBuffer: true })]),
  ['logarithmic depth', () => ({ logarithmicDepthBuffer: true })],
])('what is in front covers an outline, and the wall around it does not, with %s', (_, parameters) => {
  const rig = createRig(parameters())
  const wall = new THREE.Group().add(quad('patch', 0.01), quad('wall', 0, basic(), 9)).rotateX(-0.7)
  rig.add(wall, named(quad('cover', 0, basic(), 1.3), 'cover', 1.2, 0, 3))
  const pictures = Object.fromEntries(drawEachUnit(rig).map((each) => [each.label, drawnPixels(each)]))
  const band = around(pictures.patch, 2.001, rig)
  const covered = band.filter((at) => pictures.cover.includes(at))
  expect(covered.length).toBeGreaterThan(10)
  const highlight = addHighlight(rig, { of: wall.children[0], ...OUTLINE })
  for (const [through, green] of [
    [true, 153],
    [false, 255],
  ]) {
    highlight.set({ through })
    const frame = rig.frame()
    expect(band.map((at) => frame[4 * at + 1])).toEqual(band.map((at) => (covered.includes(at) ? green : 0)))
  }
})

test('part="face" marks the side of a box that was hit, on a mesh, an instance and a member', () => {
  const rig = sharedRig()
  const geometry = new THREE.BoxGeometry(2, 2, 2, 2, 2, 2)
  const placement = new THREE.Matrix4().makeRotationY(0.6)
  const aside = new THREE.Matrix4().makeTranslation(3, 0, 0)
  const side = new THREE.Mesh(new THREE.PlaneGeometry(2, 2).translate(0, 0, 1), basic()).rotateY(0.6)
  rig.add(side)
  const expected = drawnPixels(drawEachUnit(rig)[0])
  side.removeFromParent()

  const many = new THREE.InstancedMesh(geometry, basic(), 2)
  const members = new THREE.BatchedMesh(2, 200, 400, basic())
  for (const shape of [new THREE.CircleGeometry(), geometry]) members.addInstance(members.addGeometry(shape))
  for (const object of [many, members])
    [aside, placement].forEach((matrix, at) => object.setMatrixAt(at, matrix))
  const highlight = addHighlight(rig, { part: 'face' })
  const sixMaterials = range(6).map(() => basic())
  const meshes = [basic(), sixMaterials].map((material) => new THREE.Mesh(geometry, material).rotateY(0.6))
  for (const object of [...meshes, many, members]) {
    rig.add(object)
    const [hit] = rig.picker.pickSync({ x: 52, y: 36 }).hits
    expect(tinted(rig, highlight, hit), object.type).toEqual(expected)
    const onFace = rig.frame()
    highlight.set({ part: 'unit' })
    expect(differing(onFace, rig.frame()).length).toBeGreaterThan(100)
    highlight.set({ part: 'face' })
    object.removeFromParent()
  }
})

test.each([
  [{ color: [1, 0, 0] }, 'color must be'],
  [{ opacity: 2 }, 'opacity must be a number from 0 to 1; got 2.'],
  [{ outlineWidth: NaN }, 'outlineWidth must be'],
  [{ through: 'no' }, 'through must be'],
  [{ part: 'edge' }, `part must be 'unit' or 'face'; got "edge".`],
  [{ of: [7] }, 'of must be'],
  [{ of: { current: null } }, 'of must be'],
])('%o is refused', (options, message) => {
  const renderer = { getPixelRatio: () => 1 }
  expect(() => addHighlight({ renderer, scene: new THREE.Scene() }, options)).toThrow(message)
})
