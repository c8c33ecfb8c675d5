import { _roots } from '@react-three/fiber'
import { render } from '@testing-library/react'
import { encode } from 'fast-png'
import { Component, StrictMode, Suspense, createRef, useEffect } from 'react'
import { Box2, Matrix4, Vector2 } from 'three'
import { expect, test, vi } from 'vitest'
import { loseContext } from '../../support/contextLoss.ts'
import { grid, oneColor } from '../../terrain/grounds.ts'
import { isOnWebGLRenderer, stage } from '../../terrain/render/stage.ts'
import { mouse } from '../mouse.ts'
import { eventually, frames } from '../scene.tsx'
import { mountOnStage } from './mount.ts'

const { SplatTerrain, TextureDatabase } = stage.library

const ascii = (altitude) =>
  `ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 4000\n${`${altitude} `.repeat(4)}`

/** Answers each fetch when the test says so. */
function serve() {
  const requests = []
  vi.spyOn(globalThis, 'fetch').mockImplementation(
    (url, { signal }) =>
      new Promise((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason))
        requests.push({ url, signal, answer: (body, init) => resolve(new Response(body, init)) })
      }),
  )
  return requests
}

/** Facing the camera, with every prop written inline. */
function Ground({ upTo = 9, ...props }) {
  return (
    <SplatTerrain
      heightmap={grid(5, 5, () => 5)}
      size={[40, 40]}
      textures={{ low: { color: 'red' }, high: { color: 'blue' } }}
      biomes={{ 0: { altitude: [{ upTo, texture: 'low' }, { texture: 'high' }] } }}
      rotation-x={Math.PI / 2}
      {...props}
    />
  )
}

class Boundary extends Component {
  state = { error: undefined }
  static getDerivedStateFromError = (error) => ({ error })
  render() {
    return this.state.error ? <p role="alert">{this.state.error.code}</p> : this.props.children
  }
}

test('under StrictMode and frameloop="demand", inline props redo nothing and a new rule draws a frame', async () => {
  const [ref, onClick] = [createRef(), vi.fn()]
  const content = (props) => (
    <StrictMode>
      <Ground ref={ref} onClick={onClick} {...props} />
    </StrictMode>
  )
  const { three, rerender } = await mountOnStage(null, { frameloop: 'demand' })
  const triangles = []
  three().scene.onAfterRender = ({ info }) => triangles.push(info.render.triangles)
  await rerender(content())
  const terrain = ref.current
  const update = vi.spyOn(terrain, 'update')
  await rerender(content())
  expect(update).not.toHaveBeenCalled()
  expect(Math.max(...triangles)).toBeGreaterThan(1)

  await rerender(content({ upTo: 1 }))
  expect(update.mock.calls.map(([changes]) => Object.keys(changes))).toEqual([['biomes']])
  expect(ref.current).toBe(terrain)
  await mouse.click(100, 100)
  expect(onClick).toHaveBeenCalledOnce()
  expect(onClick.mock.calls[0][0]).toMatchObject({ terrain: { altitude: 5, texture: 'high' } })

  const draw = vi.spyOn(three().gl, 'render')
  await frames(3)
  draw.mockClear()
  terrain.database.updateTexture('high', { color: 'lime' })
  await eventually(() => draw.mock.calls.length).toBeGreaterThan(0)
})

test('only a new file suspends, a slow one gives way, and the ref stays the same', async () => {
  const requests = serve()
  const [ref, waits, seen] = [createRef(), vi.fn(), []]
  function Waiting() {
    useEffect(() => void waits(), [])
    return null
  }
  function Parent(props) {
    useEffect(() => void seen.push(ref.current.sample(0, 0).altitude), [])
    return <Ground ref={ref} {...props} />
  }
  const content = (source, upTo) => (
    <Suspense fallback={<Waiting />}>
      <Parent heightmap={{ source, onProgress: () => {} }} upTo={upTo} />
    </Suspense>
  )
  const { rerender } = await mountOnStage(content('/a.asc'))
  requests[0].answer(ascii(3))
  await eventually(() => seen).toEqual([3])
  const terrain = ref.current
  await rerender(content('/a.asc', 1))
  expect([terrain.sample(0, 0).texture, waits.mock.calls.length, requests.length]).toEqual(['high', 1, 1])

  await rerender(content('/slow.asc'))
  await rerender(content('/b.asc'))
  expect(waits).toHaveBeenCalledTimes(2)
  requests[2].answer(ascii(7))
  await eventually(() => terrain.sample(0, 0).altitude).toBe(7)
  expect(requests.map(({ url, signal }) => [url, signal.aborted])).toEqual([
    ['/a.asc', false],
    ['/slow.asc', true],
    ['/b.asc', false],
  ])
  expect([ref.current, terrain.visible]).toEqual([terrain, true])
})

test('mounts leave no geometry, texture, program or listener behind', async () => {
  const { three, rerender } = await mountOnStage(null, { frameloop: 'demand' })
  const { gl } = three()
  // None on WebGLRenderer. WebGPURenderer has those of its last pass.
  const { geometries, programs } = stage.held(gl)
  await rerender(
    <mesh key="warm">
      <boxGeometry />
      <meshStandardMaterial />
    </mesh>,
  )
  // While one terrain stays, the others share its programs and need no compile.
  const stays = <Ground key="stays" />
  await rerender(stays)
  const counts = () => stage.held(gl)
  await rerender(null)
  const before = counts()
  expect(before).toMatchObject({ geometries, programs })
  const database = TextureDatabase.from(oneColor('red'))
  const subscribe = database.subscribe.bind(database)
  let listeners = 0
  database.subscribe = (listener) => {
    const unsubscribe = subscribe(listener)
    listeners++
    return () => (listeners--, unsubscribe())
  }
  const [added, removed] = ['addEventListener', 'removeEventListener'].map((name) =>
    vi.spyOn(gl.domElement, name),
  )
  for (let key = 0; key < 10; key++) {
    await rerender([
      stays,
      <StrictMode key={key}>
        <Ground database={database} textures={undefined} biomes={undefined} />
      </StrictMode>,
    ])
    expect(listeners).toBe(1)
  }
  await rerender(null)
  expect([counts(), listeners, added.mock.calls.length]).toEqual([before, 0, removed.mock.calls.length])
})

test('a prop that is taken away goes back to its default', async () => {
  const ref = createRef()
  const heightmap = grid(2, 2, () => 0)
  const props = { scale: 2, rotation: [1, 0, 0], position: [1, 2, 3], visible: false, castShadow: false }
  const { rerender } = await mountOnStage(<SplatTerrain ref={ref} heightmap={heightmap} {...props} />)
  expect([ref.current.scale.x, ref.current.rotation.x, ref.current.visible]).toEqual([2, 1, false])
  await rerender(<SplatTerrain ref={ref} heightmap={heightmap} />)
  expect(ref.current).toMatchObject({ matrix: new Matrix4(), visible: true, castShadow: true })
})

// WebGPURenderer never takes up a restored context.
test.runIf(isOnWebGLRenderer)(
  'with frameloop="demand", it is drawn and picked again after a lost context is restored',
  async () => {
    const { three, picker } = await mountOnStage([<Ground key="ground" />, <ambientLight key="light" />], {
      frameloop: 'demand',
      gl: { preserveDrawingBuffer: true },
    })
    const { gl } = three()
    const picture = () => gl.domElement.toDataURL()
    const before = picture()
    const restore = await loseContext(gl.getContext())
    await frames()
    expect(picture()).not.toBe(before)
    await restore()
    await eventually(picture).toBe(before)
    const { hits } = await picker.pick({ x: 100, y: 100 })
    expect(hits.map((hit) => hit.terrain.texture)).toEqual(['low'])
  },
)

/** What the canvas has drawn by itself. That of WebGPURenderer keeps no frame, so it is drawn again. */
function pictureOn(canvas) {
  const { gl: renderer, scene, camera } = _roots.get(canvas).store.getState()
  if (!isOnWebGLRenderer) return stage.readFrame({ renderer, scene, camera })
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d')
  context.drawImage(canvas, 0, 0)
  return context.getImageData(0, 0, canvas.width, canvas.height).data
}

/** A cone off the middle of a grid that is otherwise holes. */
const cone = grid(129, 129, (x, z) => {
  const out = Math.hypot(x - 80, z - 50) / 45
  return out > 1 ? NaN : 2500 + 900 * (1 - out)
})

test.each([false, true])(
  'alone, it centres its ground in the picture, even in a parent with no height; orthographic: %s',
  async (orthographic) => {
    const { container } = render(
      <div style={{ width: 160 }}>
        <SplatTerrain
          heightmap={cone}
          size={[4000, 4000]}
          canvas={{
            orthographic,
            dpr: 1,
            frameloop: 'demand',
            gl: { ...stage.gl, preserveDrawingBuffer: true },
          }}
        />
      </div>,
    )
    const canvas = container.querySelector('canvas')
    await eventually(() => _roots.get(canvas)?.store.getState().controls).toBeTruthy()
    await frames(3)
    expect(canvas.clientHeight).toBe(90)
    const data = pictureOn(canvas)
    const covered = new Box2()
    let green = 0
    for (let i = 0; i < 160 * 90; i++) {
      if (data[i * 4 + 3] > 0) covered.expandByPoint(new Vector2((i % 160) + 0.5, Math.floor(i / 160) + 0.5))
      if (data[i * 4 + 1] > data[i * 4 + 2] + 20) green++
    }
    expect(covered.getCenter(new Vector2()).distanceTo(new Vector2(80, 45))).toBeLessThan(5)
    expect(covered.max.y - covered.min.y).toBeGreaterThan(0.85 * 90)
    expect([covered.min.y > 1, covered.max.y < 89]).toEqual([true, true])
    expect(green).toBeGreaterThan(1000)
  },
)

test('a load that one mount aborted does not fail the next', async () => {
  const requests = serve()
  const [ref, controller] = [createRef(), new AbortController()]
  const content = (signal) => (
    <Suspense>
      <Ground ref={ref} heightmap="/again.asc" signal={signal} />
    </Suspense>
  )
  const { rerender } = await mountOnStage(content(controller.signal))
  await rerender(null)
  controller.abort()
  await rerender(content(new AbortController().signal))
  expect(requests.map(({ signal }) => signal.aborted)).toEqual([true, false])
  requests[1].answer(ascii(4))
  await eventually(() => ref.current?.sample(0, 0).altitude).toBe(4)
})

test('an unmount cancels the download of a later heightmap', async () => {
  const requests = serve()
  const content = (props) => (
    <Suspense>
      <Ground {...props} />
    </Suspense>
  )
  const { rerender } = await mountOnStage(content())
  await rerender(content({ heightmap: '/later.asc' }))
  await rerender(null)
  expect(requests.map(({ signal }) => signal.aborted)).toEqual([true])
})

test('alone, an unmount cancels its download, and a failed one reaches an error boundary', async () => {
  const requests = serve()
  const element = (
    <Boundary>
      <Suspense>
        <SplatTerrain heightmap="/gone.asc" canvas={{ gl: stage.gl }} />
      </Suspense>
    </Boundary>
  )
  const first = render(element)
  await eventually(() => requests.length).toBe(1)
  first.unmount()
  await eventually(() => requests[0].signal.aborted).toBe(true)

  vi.mocked(console.error).mockImplementation(() => {})
  vi.spyOn(globalThis, 'reportError').mockImplementation(() => {})
  const second = render(element)
  await eventually(() => requests.length).toBe(2)
  requests[1].answer('', { status: 404 })
  await eventually(() => second.queryByRole('alert')?.textContent).toBe('load-failed')
  expect(requests).toHaveLength(2)
  vi.mocked(console.error).mockClear()
})

test('an unmount of the scene cancels a first download', async () => {
  const requests = serve()
  const { unmount } = await mountOnStage(
    <Suspense>
      <Ground heightmap="/first.asc" textures={{ low: { albedo: '/first.png' }, high: {} }} />
    </Suspense>,
  )
  await eventually(() => requests.length).toBe(2)
  unmount()
  await eventually(() => requests.map(({ signal }) => signal.aborted)).toEqual([true, true])
})

test('edits outlast renders, while changed heights, a changed encoding and a replaced map all apply', async () => {
  const requests = serve()
  const [ref, onEdit] = [createRef(), vi.fn()]
  const content = (props) => (
    <Suspense>
      <Ground ref={ref} onEdit={onEdit} {...props} />
    </Suspense>
  )
  const heightmap = grid(5, 5, () => 7)
  const { rerender } = await mountOnStage(content({ heightmap }), { frameloop: 'demand' })
  const terrain = ref.current
  terrain.sculpt({ x: 0, z: 0, radius: 1, mode: 'raise' })
  expect(onEdit.mock.calls).toEqual([[{ layer: 'heights', column: 2, row: 2, width: 1, height: 1 }]])
  await rerender(content({ heightmap: grid(5, 5, () => 7), upTo: 3 }))
  expect(terrain.sample(0, 0)).toMatchObject({ altitude: 8, texture: 'high' })
  await rerender(content({ heightmap }))
  heightmap.data.fill(9)
  await rerender(content({ heightmap: { ...heightmap, data: heightmap.data.slice() } }))
  expect(terrain.heightAt(0, 0)).toBe(9)

  const source = encode({ width: 2, height: 2, channels: 3, data: new Uint8Array(12).map((_, i) => i % 3) })
  for (const odd of [3, 4]) {
    await rerender(content({ heightmap: { source, encoding: (r, g, b) => (b === 2 ? odd : r + g) } }))
    await eventually(() => terrain.heightAt(0, 0)).toBe(odd)
  }

  // The first map fails after the props have dropped it, and before the second has arrived.
  for (const albedo of ['/gone.png', '/good.png'])
    await rerender(content({ textures: { low: { albedo }, high: {} }, upTo: 1 }))
  await eventually(() => requests.length).toBe(2)
  requests[0].answer('', { status: 404 })
  await frames(3)
  requests[1].answer(source)
  await eventually(() => terrain.database.getMap('low', 'albedo')?.source).toBe('/good.png')
  expect([ref.current, terrain.sample(0, 0).texture]).toEqual([terrain, 'high'])
})
