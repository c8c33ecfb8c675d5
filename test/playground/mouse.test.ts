import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { decode } from 'fast-png'
import { describe, expect, onTestFinished, test } from 'vitest'
import { frames, openStory, serveStorybook } from './site.ts'

const site = await serveStorybook()
const eventually = (read) => expect.poll(read, { timeout: 30_000 })
const rows = (page) => page.locator('.stage-hits li').allInnerTexts()

test('the list of instances follows a wheel zoom', async () => {
  const page = await openStory(site, 'picking-instances--ten-thousand-boxes')
  await page.mouse.move(450, 260)
  await eventually(() => rows(page)).not.toEqual([])
  const before = await rows(page)
  await page.mouse.wheel(0, -300)
  await eventually(() => rows(page)).not.toEqual(before)
})

test('a part of the building that is cut away loses its gizmo', async () => {
  const page = await openStory(site, 'applications-building-inspector--building-inspector')
  const gizmos = () => page.evaluate(() => findObjects((object) => object.isTransformControls).length)
  await page.mouse.click(450, 200)
  await eventually(gizmos).toBe(1)
  await page.getByLabel('Section').fill('0.1')
  await eventually(gizmos).toBe(0)
})

test('towers of the strategy map keep apart, and Escape ends building', async () => {
  const page = await openStory(site, 'applications-strategy-map--strategy-map')
  const towers = () => page.evaluate(() => findObjects(({ name }) => name === 'tower').length)
  await page.getByRole('button', { name: 'Build towers' }).click()
  await page.mouse.click(420, 330)
  await eventually(towers).toBe(1)
  await page.mouse.click(423, 330)
  await frames(page, 10)
  await page.mouse.click(420, 400)
  await eventually(towers).toBeGreaterThan(1)
  expect(await towers()).toBe(2)
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: 'Build towers', pressed: false }).waitFor()
})

test('the strategy map still shows when zoomed all the way out', async () => {
  const page = await openStory(site, 'applications-strategy-map--strategy-map')
  const height = () =>
    page.evaluate(() => findObjects(({ name }) => name === 'army')[0].__r3f.root.getState().camera.position.y)
  await page.mouse.move(500, 240)
  await page.mouse.wheel(0, 100)
  const before = await height()
  // The controls take one step for each turn of the wheel, however far it goes.
  await page.evaluate(() => {
    for (let turn = 0; turn < 100; turn++)
      document.querySelector('canvas').dispatchEvent(new WheelEvent('wheel', { deltaY: 100, bubbles: true }))
  })
  await eventually(height).toBeGreaterThan(1.5 * before)
  await frames(page)
  const { data, channels } = decode(
    await page.screenshot({ clip: { x: 380, y: 200, width: 100, height: 80 } }),
  )
  const blues = data.filter((_, at) => at % channels === 2)
  // The sky and its fog have a blue of 232.
  expect(blues.filter((blue) => blue < 150).length / blues.length).toBeGreaterThan(0.8)
})

test('pointing at a wall in the rays story stands the tower on that roof', async () => {
  const page = await openStory(site, 'rays-useraycast--line-of-sight')
  const { pixel, roof } = await page.evaluate(() => {
    const [tower] = findObjects(({ name }) => name === 'tower')
    const [houses] = findObjects(({ name }) => name === 'house')
    const { camera, size } = tower.__r3f.root.getState()
    const placed = (house, x, y, z) =>
      tower.position.clone().set(x, y, z).applyMatrix4(houses.getMatrixAt(house, tower.matrix.clone()))
    const distance = (point) => point.distanceTo(camera.position)
    const walls = Array.from({ length: houses.count }, (_, house) =>
      [
        [1.5, 0],
        [-1.5, 0],
        [0, 2],
        [0, -2],
      ].map(([x, z]) => ({ house, middle: placed(house, x, 1.3, z) })),
    )
    const [{ house, middle }] = walls
      .flat()
      .filter((wall) => Math.abs(wall.middle.clone().project(camera).y) < 0.9 && wall.middle.x > 0)
      .toSorted((a, b) => distance(a.middle) - distance(b.middle))
    const { x, y } = middle.project(camera)
    return {
      pixel: [((1 + x) * size.width) / 2, ((1 - y) * size.height) / 2],
      roof: placed(house, 0, 2.5, 0).y,
    }
  })
  await page.mouse.move(...pixel)
  const tower = () => page.evaluate(() => findObjects(({ name }) => name === 'tower')[0].position.y)
  await eventually(tower).toBeCloseTo(roof, 3)
})

test('the rule editor tells of the ground that is clicked, and its sliders have room', async () => {
  const page = await openStory(site, 'terrain-splatterrain--edit-rules', {
    viewport: { width: 900, height: 400 },
  })
  await page.mouse.click(520, 200)
  await page.getByText(/rule \d+ chose/).waitFor()
  const widths = await page.getByRole('slider').evaluateAll((all) => all.map((one) => one.clientWidth))
  expect(widths.length).toBeGreaterThan(0)
  expect(Math.min(...widths)).toBeGreaterThan(100)
})

describe('the model inspector', () => {
  const file = (name, content) => ({
    name,
    mimeType: 'application/octet-stream',
    buffer: Buffer.from(content),
  })
  const asset = { version: '2.0' }
  const corners = new Float32Array([-1, -1, 0, 1, -1, 0, 0, 1, 0])
  /** One node of two primitives, which the loader turns into a named group of unnamed meshes. */
  const wall = {
    asset,
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'North wall', mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }, { attributes: { POSITION: 0 } }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 3, type: 'VEC3', min: [-1, -1, 0], max: [1, 1, 0] },
    ],
    bufferViews: [{ buffer: 0, byteLength: corners.byteLength }],
    buffers: [{ uri: 'data/the%20wall.bin', byteLength: corners.byteLength }],
  }

  async function openInspector() {
    const page = await openStory(site, 'applications-model-inspector--model-inspector')
    const choose = (...files) => page.getByLabel('Open a file').setInputFiles(files)
    return { page, choose, problem: () => page.getByRole('alert').allInnerTexts() }
  }

  test('names the side files that a .gltf lacks, opens it once they come, and names its meshes', async () => {
    const { page, choose, problem } = await openInspector()
    await choose(file('wall.gltf', JSON.stringify(wall)))
    await eventually(problem).toEqual([expect.stringMatching(/also needs data\/the.*wall\.bin/)])
    await choose(file('the wall.bin', corners.buffer))
    await page.getByText('wall.gltf', { exact: true }).waitFor()
    await frames(page)
    await page.mouse.click(400, 240)
    await eventually(() => rows(page)).toEqual([0, 1].map(() => expect.stringContaining('North wall')))
  })

  test('opens a dropped folder', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'model-'))
    onTestFinished(() => rmSync(folder, { recursive: true }))
    mkdirSync(join(folder, 'data'))
    writeFileSync(join(folder, 'wall.gltf'), JSON.stringify(wall))
    writeFileSync(join(folder, 'data', 'the wall.bin'), corners)
    const { page } = await openInspector()
    const input = await page.context().newCDPSession(page)
    const data = { items: [], files: [folder], dragOperationsMask: 1 }
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await input.send('Input.dispatchDragEvent', { type, x: 500, y: 240, data })
    await page.getByText(/\/wall\.gltf$/).waitFor()
    await frames(page)
    await page.mouse.click(400, 240)
    await eventually(() => rows(page)).toHaveLength(2)
  })

  test('says in plain words why a file was not opened', async () => {
    const { choose, problem } = await openInspector()
    await choose(file('empty.gltf', JSON.stringify({ asset })))
    await eventually(problem).toEqual(['empty.gltf was not opened. It holds no scene.'])
    await choose(file('photo.glb', [0x89, 0x50, 0x4e, 0x47, 0, 1, 2, 3]))
    await eventually(problem).toEqual([
      'photo.glb was not opened. It is no glTF model, or it is damaged or cut short.',
    ])
  })
})
