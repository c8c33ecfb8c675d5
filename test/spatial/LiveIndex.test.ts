import { execFileSync } from 'node:child_process'
import * as THREE from 'three'
import { afterEach, expect, test, vi } from 'vitest'
import { raycastAll, raycastNearest } from '../../src/core.ts'
import { prepareIndexes } from '../../src/scene/prepareIndexes.ts'
import { Instances } from '../../src/spatial/Placements.ts'
import { Primitives } from '../../src/spatial/Primitives.ts'
import { expectSameHits } from '../raycast/sameHits.ts'
import { down, group, quad, row } from '../raycast/shapes.ts'

afterEach(() => void vi.restoreAllMocks())

const grid = (side = 60) => quad('grid', 0, new THREE.PlaneGeometry(2, 2, side, side))
const ray = down(0.1234, 0.2345)

function scansDuring(kind, work) {
  const scan = vi.spyOn(kind.prototype, 'scan')
  work()
  const { length } = scan.mock.calls
  scan.mockRestore()
  return length
}

const isScanned = (mesh) =>
  scansDuring(mesh.isInstancedMesh ? Instances : Primitives, () => raycastNearest(ray, mesh)) > 0

/** Asks too seldom to pay for a tree, so only the background can build one. */
const untilIndexed = (mesh) =>
  vi.waitFor(() => expect(isScanned(mesh)).toBe(false), { interval: 150, timeout: 20_000 })

test("a merged mesh keeps its index, its bounds and three's faceIndex", async () => {
  const mesh = grid()
  const before = JSON.stringify(mesh.geometry)
  await prepareIndexes(mesh)
  const hits = raycastAll(ray, mesh)
  expect(JSON.stringify(mesh.geometry)).toBe(before)
  expect(mesh.geometry).toMatchObject({ boundingBox: null, boundingSphere: null })
  expect(hits).toHaveLength(1)
  expectSameHits(hits, ray.intersectObject(mesh))
})

test('edited and swapped geometry is right at once, and indexed again soon', async () => {
  const mesh = grid()
  await untilIndexed(mesh)
  mesh.geometry.translate(0, 0, 3)
  expect(raycastNearest(ray, mesh).distance).toBeCloseTo(7)
  await untilIndexed(mesh)
  expect(raycastNearest(ray, mesh).distance).toBeCloseTo(7)
  mesh.geometry = grid(50).geometry
  expect(raycastNearest(ray, mesh).distance).toBeCloseTo(10)
  await untilIndexed(mesh)
})

test('a moved instance is right at once, and indexed again soon', async () => {
  const mesh = row(5000)
  await untilIndexed(mesh)
  mesh.setMatrixAt(4321, new THREE.Matrix4().makeTranslation(0, 0, 1))
  mesh.instanceMatrix.needsUpdate = true
  expect(raycastNearest(ray, mesh).instanceId).toBe(4321)
  await untilIndexed(mesh)
  expect(raycastNearest(ray, mesh).instanceId).toBe(4321)
})

test('among siblings, a new child and one whose geometry moves into the ray are hit at once', () => {
  const aside = quad('aside', 1, new THREE.PlaneGeometry().translate(9, 0, 0))
  const root = group(quad('back'), aside)
  expect(raycastNearest(ray, root).object.name).toBe('back')
  aside.geometry.translate(-9, 0, 0)
  expect(raycastNearest(ray, root).object.name).toBe('aside')
  expect(raycastNearest(ray, root.add(quad('new', 2))).object.name).toBe('new')
})

test('a loop that never lets the event loop turn gets its tree after a few scans', () => {
  const mesh = grid(200)
  expect(
    scansDuring(Primitives, () => Array.from({ length: 100 }, () => raycastNearest(ray, mesh))),
  ).toBeLessThan(12)
})

test('data that changes before each query pays for no tree', () => {
  const mesh = row(5000)
  const grow = vi.spyOn(Instances.prototype, 'grow')
  for (let frame = 0; frame < 30; frame++) {
    mesh.instanceMatrix.needsUpdate = true
    raycastNearest(ray, mesh)
  }
  expect(grow.mock.calls.length).toBeLessThan(100)
})

test('data that is marked as changed every frame, and asked many times a frame, is not scanned', async () => {
  const mesh = row(5000)
  await prepareIndexes(mesh)
  const scans = [0, 1, 2].map(() => {
    mesh.instanceMatrix.needsUpdate = true
    return scansDuring(Instances, () => Array.from({ length: 20 }, () => raycastNearest(ray, mesh)))
  })
  expect(scans.slice(1)).toEqual([0, 0])
})

test('preparing lets other tasks run', async () => {
  const mesh = grid(400)
  let turns = 0
  const timer = setInterval(() => turns++)
  await prepareIndexes(mesh)
  clearInterval(timer)
  expect(turns).toBeGreaterThan(2)
  expect(isScanned(mesh)).toBe(false)
})

test('preparing ends though the data never rests', async () => {
  const mesh = grid(400)
  const timer = setInterval(() => {
    mesh.geometry.attributes.position.needsUpdate = true
    raycastNearest(ray, mesh)
  })
  await expect(prepareIndexes(mesh)).resolves.toBeUndefined()
  clearInterval(timer)
})

test('disposing frees the tree and the listener, and the geometry can still be asked', async () => {
  const mesh = grid()
  const listen = vi.spyOn(mesh.geometry, 'addEventListener')
  await prepareIndexes(mesh)
  mesh.geometry.dispose()
  expect(mesh.geometry.hasEventListener(...listen.mock.calls[0])).toBe(false)
  expect(isScanned(mesh)).toBe(true)
  expect(raycastNearest(ray, mesh).distance).toBeCloseTo(10)
})

test('coincident and exponentially spaced items make a sound tree', async () => {
  const places = Array.from({ length: 3000 }, (_, at) => new THREE.Vector3(at < 200 ? 1.5 ** at : 0, 0, 0))
  const points = new THREE.Points(new THREE.BufferGeometry().setFromPoints(places))
  await prepareIndexes(points)
  expect(raycastAll(down(0, 0), points)).toHaveLength(2800)
  expect(
    raycastAll(new THREE.Raycaster(new THREE.Vector3(-5, 0, 0), new THREE.Vector3(1, 0, 0)), points),
  ).toHaveLength(3000)
})

function runInNode(body) {
  const script = `
    import { Mesh, PlaneGeometry, Raycaster } from 'three'
    import { raycastNearest } from './src/raycast/index.ts'
    const make = () => new Mesh(new PlaneGeometry(2, 2, 100, 100).translate(0, 0, -1))
    ${body}`
  // A compiler that works on another thread holds on to the objects of the function that it compiles.
  const flags = ['--import=tsx', '--expose-gc', '--no-concurrent-recompilation', '--input-type=module']
  return execFileSync(process.execPath, [...flags, '--eval', script]).toString()
}

test('background work does not keep Node alive', () => {
  const added = runInNode(`
    const holding = () => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length
    const before = holding()
    raycastNearest(new Raycaster(), make())
    process.stdout.write(String(holding() - before))`)
  expect(added).toBe('0')
})

test('nothing of a query keeps a disposed geometry alive', () => {
  const kept = runInNode(`
    function queryAndDispose() {
      const { geometry } = raycastNearest(new Raycaster(), make()).object
      geometry.dispose()
      return new WeakRef(geometry.attributes.position.array)
    }
    const array = queryAndDispose()
    await new Promise((resolve) => setTimeout(resolve))
    gc()
    process.stdout.write(String(array.deref() !== undefined))`)
  expect(kept).toBe('false')
})
