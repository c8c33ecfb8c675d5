import { OrthographicCamera, PerspectiveCamera, RenderTexture, View } from '@react-three/drei'
import { Canvas } from '@react-three/fiber'
import { render } from '@testing-library/react'
import {
  PickableScene,
  Picking,
  PickProvider,
  useDeepPick,
  useHoverPick,
  useRegionPick,
} from 'pickable-scene'
import { expect, test, vi } from 'vitest'
import { mouse, withShift } from './mouse.ts'
import { CAMERA, eventually, Frame, frames, mountScene, names, probeOf, Quad } from './scene.tsx'

const useAll = () => ({ hits: useDeepPick().hits, hovered: useHoverPick(), units: useRegionPick().units })

test('two Views, after a scroll, each use their own rectangle, scene and camera', async () => {
  const [upper, lower, sidebar] = [probeOf(useAll), probeOf(useAll), probeOf(useAll)]
  const clicks = []
  const onClick = (event) => clicks.push([event.object.name, event.pixelDistance])
  render(
    <PickProvider>
      <div style={{ height: 2000, paddingTop: 150 }}>
        <View style={{ width: 200, height: 100, marginLeft: 20 }}>
          <Picking meshEvents="gpu">
            <OrthographicCamera makeDefault position={[50, 0, 100]} />
            <Quad name="upper" size={20} onClick={onClick} />
            <upper.Probe />
          </Picking>
        </View>
        <View style={{ width: 100, height: 100, marginLeft: 150 }}>
          <Picking meshEvents="gpu">
            <PerspectiveCamera makeDefault fov={90} position={[0, 20, 50]} />
            <Quad name="lower" size={20} onClick={onClick} />
            <lower.Probe />
          </Picking>
        </View>
      </div>
      <Canvas
        dpr={1}
        eventSource={document.body}
        style={{ position: 'fixed', top: 0, width: 300, height: 400 }}
      >
        <View.Port />
      </Canvas>
      <sidebar.Probe />
    </PickProvider>,
  )
  await eventually(() => upper.current && lower.current).toBeDefined()
  await frames(4)
  scrollTo(0, 100)
  await frames(4)

  await mouse.click(70, 100)
  await eventually(() => [names(upper.current.hits), names(sidebar.current.hits)]).toEqual([
    ['upper'],
    ['upper'],
  ])
  await eventually(() => upper.current.hovered?.object.name).toBe('upper')
  expect(lower.current).toMatchObject({ hits: [], hovered: null })

  await mouse.click(200, 220)
  await eventually(() => [names(lower.current.hits), names(sidebar.current.hits)]).toEqual([
    ['lower'],
    ['lower'],
  ])
  await eventually(() => [upper.current.hovered, sidebar.current.hovered?.object.name]).toEqual([
    null,
    'lower',
  ])
  expect(lower.current.hits[0].camera.isPerspectiveCamera).toBe(true)
  expect(names(upper.current.hits)).toEqual(['upper'])

  await mouse.click(200, 200)
  await eventually(() => lower.current.hits).toEqual([])
  expect(clicks).toEqual([
    ['upper', 0],
    ['lower', 0],
  ])

  await withShift(() =>
    mouse.drag([
      [160, 160],
      [240, 240],
    ]),
  )
  await eventually(() => [names(lower.current.units), upper.current.units]).toEqual([['lower'], []])
})

test('in a portal shown on a texture, the pointer is mapped as R3F maps it', async () => {
  const inner = probeOf(() => useDeepPick())
  const clicks = []
  await mountScene(
    <mesh position={[50, 50, 0]}>
      <planeGeometry args={[100, 100]} />
      <meshBasicMaterial>
        <RenderTexture attach="map" width={64} height={64} samples={0}>
          <Picking meshEvents="gpu">
            <OrthographicCamera makeDefault position-z={100} />
            <Quad name="inner" at={[50, 150]} onClick={(event) => clicks.push(event)} />
            <inner.Probe />
          </Picking>
        </RenderTexture>
      </meshBasicMaterial>
    </mesh>,
  )
  await mouse.click(125, 75)
  await eventually(() => names(inner.current.hits)).toEqual(['inner'])
  expect(clicks.map((event) => event.key)).toEqual([inner.current.hits[0].key])
  expect(names(await inner.current.pick(clicks[0]))).toEqual(['inner'])
  await mouse.click(50, 150)
  await eventually(() => inner.current.hits).toEqual([])
  expect(clicks).toHaveLength(1)
})

test.each([
  ['scaled', { transform: 'scale(1.5)', transformOrigin: '0 0' }, [45, 45], [25, 25]],
  ['turned', { transform: 'rotate(90deg)' }, [170, 30], [30, 30]],
  ['mirrored', { transform: 'scaleX(-1)' }, [170, 30], [30, 30]],
  ['zoomed', { zoom: 1.5 }, [45, 45], [25, 25]],
  ['bordered', { border: '20px solid' }, [50, 50], [30, 30]],
])('in a %s frame, hooks and handlers hit what is under the cursor', async (_, style, on, beside) => {
  const probe = probeOf(useAll)
  const onClick = vi.fn()
  render(
    <Frame style={style}>
      <PickableScene {...CAMERA} dpr={1.5} resize={{ offsetSize: true }} meshEvents="gpu">
        <Quad name="small" at={[30, 30]} size={10} onClick={onClick} />
        <probe.Probe />
      </PickableScene>
    </Frame>,
  )
  await eventually(() => probe.current).toBeDefined()
  await frames(3)
  const seen = () => [
    names(probe.current.hits),
    probe.current.hovered?.object.name,
    onClick.mock.calls.length,
  ]
  await mouse.click(...on)
  await eventually(seen).toEqual([['small'], 'small', 1])
  await mouse.click(...beside)
  await eventually(seen).toEqual([[], undefined, 1])
})

test('under object-fit, hooks and handlers hit what is under the cursor', async () => {
  const probe = probeOf(useAll)
  const onClick = vi.fn()
  await mountScene(
    [
      <Quad key="small" name="small" at={[30, 30]} size={20} onClick={onClick} />,
      <probe.Probe key="probe" />,
    ],
    { meshEvents: 'gpu' },
  )
  // The picture is then 100 px square, from x = 50.
  Object.assign(document.querySelector('canvas').style, { maxHeight: '100px', objectFit: 'contain' })
  await mouse.click(30, 30)
  await mouse.click(65, 15)
  await eventually(() => [names(probe.current.hits), probe.current.hovered?.object.name]).toEqual([
    ['small'],
    'small',
  ])
  expect(onClick.mock.calls.map(([event]) => event.clientX)).toEqual([65])
})
