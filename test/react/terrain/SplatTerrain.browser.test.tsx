import { _roots } from '@react-three/fiber'
import { render } from '@testing-library/react'
import { SplatTerrain, TextureDatabase } from 'pickable-scene'
import { Component, StrictMode, Suspense, createRef, useEffect } from 'react'
import { Vector3 } from 'three'
import { expect, test, vi } from 'vitest'
import { grid, oneColor } from '../../terrain/grounds.ts'
import { mouse } from '../mouse.ts'
import { eventually, frames, mountScene } from '../scene.tsx'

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
  const { three, rerender } = await mountScene(null, { frameloop: 'demand' })
  await rerender(content())
  const terrain = ref.current
  const update = vi.spyOn(terrain, 'update')
  await rerender(content())
  expect(update).not.toHaveBeenCalled()
  expect(three().gl.info.render.triangles).toBeGreaterThan(0)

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
  const { rerender } = await mountScene(content('/a.asc'))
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

test('many mounts leave no geometry, texture, program or listener behind', async () => {
  const { three, rerender } = await mountScene(
    <mesh key="warm">
      <boxGeometry />
      <meshStandardMaterial />
    </mesh>,
    { frameloop: 'demand' },
  )
  const { gl } = three()
  await rerender(<Ground />)
  const counts = () => ({ ...gl.info.memory, programs: gl.info.programs.length })
  await rerender(null)
  const before = counts()
  expect(before).toMatchObject({ geometries: 0, programs: 0 })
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
  for (let key = 0; key < 6; key++) {
    await rerender(
      <StrictMode key={key}>
        <Ground database={database} textures={undefined} biomes={undefined} />
      </StrictMode>,
    )
    expect(listeners).toBe(1)
  }
  await rerender(null)
  expect([counts(), listeners, added.mock.calls.length]).toEqual([before, 0, removed.mock.calls.length])
})

test('alone, it frames a terrain of any size, even in a parent with no height', async () => {
  const requests = serve()
  const ref = createRef()
  const { container } = render(
    <div style={{ width: 160 }}>
      <SplatTerrain ref={ref} heightmap="/far.asc" canvas={{ frameloop: 'demand' }} />
    </div>,
  )
  await eventually(() => requests.length).toBe(1)
  requests[0].answer(ascii(2500))
  await eventually(() => ref.current).not.toBeNull()
  const canvas = container.querySelector('canvas')
  const three = () => _roots.get(canvas).store.getState()
  await eventually(() => three().controls).not.toBeNull()
  await frames(3)
  expect(canvas.clientHeight).toBe(90)
  const corners = [
    [-1, -1],
    [-1, 1],
    [1, -1],
    [1, 1],
  ].map(([x, z]) => new Vector3(x * 2000, 2500, z * 2000).project(three().camera))
  const reach = Math.max(...corners.flatMap(({ x, y }) => [Math.abs(x), Math.abs(y)]))
  expect(reach).toBeGreaterThan(0.85)
  expect(reach).toBeLessThan(1)
  expect(corners.every(({ z }) => Math.abs(z) < 1)).toBe(true)
})

test('an unmount cancels its download, and a failed one reaches an error boundary', async () => {
  const requests = serve()
  const element = (
    <Boundary>
      <Suspense>
        <SplatTerrain heightmap="/gone.asc" />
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
