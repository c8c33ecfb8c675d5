import { describe, expect, test } from 'vitest'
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
