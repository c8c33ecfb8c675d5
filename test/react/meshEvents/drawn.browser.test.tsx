import { Hud, Line, OrthographicCamera, Point, Points } from '@react-three/drei'
import { Pickable, SplatTerrain } from 'pickable-scene'
import { BatchedMesh, BufferAttribute, Matrix4, Mesh, MeshBasicMaterial, PlaneGeometry } from 'three'
import { expect, test, vi } from 'vitest'
import { mouse } from '../mouse.ts'
import {
  eventually,
  frames,
  inOneFrame,
  mountScene,
  moveTwentyTimes,
  Quad,
  settled,
  spyOnPicks,
} from '../scene.tsx'

const GPU = { meshEvents: 'gpu' }

/** Clicks at a place, and gives the names of the objects that got it, in order. */
function clickLog() {
  const log = []
  return {
    onClick: (event) => log.push(event.object.name),
    at: async (x, y) => {
      await mouse.click(x, y)
      return log.splice(0)
    },
  }
}

function Shifted(props) {
  const vertexShader =
    'void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position + vec3(60, 0, 0), 1); }'
  return (
    <mesh {...props}>
      <planeGeometry args={[40, 40]} />
      <shaderMaterial vertexShader={vertexShader} />
    </mesh>
  )
}

test('handlers fire where a shader draws, and meshEvents can change while mounted', async () => {
  const { onClick, at } = clickLog()
  const content = <Shifted name="shifted" onClick={onClick} />
  const { rerender } = await mountScene(content)
  const both = async () => [await at(100, 100), await at(160, 100)]
  expect(await both()).toEqual([['shifted'], []])
  await rerender(content, GPU)
  expect(await both()).toEqual([[], ['shifted']])
  await rerender(content)
  expect(await both()).toEqual([['shifted'], []])
})

test("a click's handler runs within the DOM event, with data, and finds the raycaster as it was", async () => {
  const seen = []
  const onClick = (event) =>
    seen.push([
      event.nativeEvent.eventPhase,
      event.data,
      Object.hasOwn(three().raycaster, 'intersectObject'),
      three().events.filter,
    ])
  const { three } = await mountScene(
    <Pickable data="door" onClick={onClick}>
      <Quad />
      <Quad z={-1} visible={false} />
    </Pickable>,
    GPU,
  )
  await mouse.click(100, 100)
  const expected = [Event.BUBBLING_PHASE, 'door', false, undefined]
  expect(seen).toEqual([expected, expected])
})

test.each([false, true])(
  "objects with their own raycast, and invisible ones, keep R3F's path, merged by distance; rigid %s",
  async (rigid) => {
    const { onClick, at } = clickLog()
    function always(_, hits) {
      hits.push({ distance: 95, point: this.position, object: this })
    }
    await mountScene(
      <Pickable rigid={rigid} onClick={onClick}>
        <Quad name="on top" z={-30} material={{ depthTest: false }} renderOrder={1} />
        <Quad name="near" z={10} />
        <Quad name="own raycast" at={[20, 20]} size={5} raycast={always} />
        <Quad name="middle" />
        <Quad name="hidden" z={-5} visible={false} />
        <Quad name="clear" z={-6} material={{ transparent: true, opacity: 0 }} />
        <Quad name="far" z={-10} />
        <Quad name="opted out" z={20} raycast={() => null} />
        <Pickable disabled>
          <Quad name="disabled" z={30} />
          <Quad name="disabled and hidden" z={30} visible={false} />
        </Pickable>
      </Pickable>,
      GPU,
    )
    expect(await at(100, 100)).toEqual(['on top', 'near', 'own raycast', 'middle', 'hidden', 'clear', 'far'])
  },
)

test('a list of materials may have gaps, as three allows', async () => {
  const { onClick, at } = clickLog()
  // The fifth side of a box faces the camera.
  const materials = [null, null, null, null, new MeshBasicMaterial(), null]
  await mountScene(
    <mesh name="open box" material={materials} onClick={onClick}>
      <boxGeometry args={[80, 80, 10]} />
    </mesh>,
    GPU,
  )
  expect(await at(100, 100)).toEqual(['open box'])
})

test('blockEvents makes drawn meshes with no handler block those behind', async () => {
  const { onClick, at } = clickLog()
  const onPointerMissed = vi.fn()
  const content = (
    <>
      <Quad name="wall" at={[50, 100]} z={10} />
      <Quad name="opted out" at={[150, 100]} z={10} raycast={() => null} />
      <Quad name="target" size={200} onClick={onClick} />
      <Quad name="hidden" size={200} z={-1} visible={false} onClick={onClick} />
    </>
  )
  const { rerender } = await mountScene(content, { ...GPU, onPointerMissed })
  expect(await at(50, 100)).toEqual(['target', 'hidden'])
  await rerender(content, { blockEvents: true })
  expect(await at(50, 100)).toEqual([])
  expect(onPointerMissed).toHaveBeenCalledOnce()
  expect(await at(150, 100)).toEqual(['target', 'hidden'])
})

test("drei's <Line> and <Point> are hit as drawn, with the scene's radius", async () => {
  const { onClick, at } = clickLog()
  await mountScene(
    <>
      <Line name="line" points={[-50, -90, 0, -50, 90, 0]} lineWidth={2} onClick={onClick} />
      <Points>
        <pointsMaterial size={20} sizeAttenuation={false} />
        <Point name="first" onClick={onClick} />
        <Point name="second" position={[50, 0, 0]} onClick={onClick} />
      </Points>
    </>,
    { ...GPU, radius: 6 },
  )
  expect([await at(55, 100), await at(162, 100), await at(125, 100)]).toEqual([['line'], ['second'], []])
})

test('a terrain puts its sample on the event, and with no handler it blocks', async () => {
  const events = []
  const onClick = (event) => events.push(event)
  const heightmap = { width: 3, height: 3, data: new Float32Array(9).fill(7) }
  const ground = {
    heightmap,
    size: [100, 100],
    textures: { sand: { color: 'tan' } },
    biomes: { 0: { altitude: [{ texture: 'sand' }] } },
  }
  const content = (handlers) => (
    <Pickable data="map">
      <SplatTerrain {...ground} {...handlers} rotation-x={Math.PI / 2} />
      <Quad name="below" size={200} z={-10} onClick={onClick} />
    </Pickable>
  )
  const { rerender } = await mountScene(content({ onClick }), { ...GPU, blockEvents: true })
  await mouse.click(100, 100)
  expect(events.splice(0)).toMatchObject([
    { data: 'map', terrain: { altitude: 7, texture: 'sand' } },
    { object: { name: 'below' } },
  ])
  await rerender(content({}))
  await mouse.click(100, 100)
  expect(events).toEqual([])
})

function batchOfTwo() {
  const batch = new BatchedMesh(2, 4, 6, new MeshBasicMaterial())
  const geometry = batch.addGeometry(new PlaneGeometry(50, 50))
  for (const x of [-25, 25])
    batch.setMatrixAt(batch.addInstance(geometry), new Matrix4().makeTranslation(x, 0, 0))
  return batch
}

function featuresOfTwo() {
  const geometry = new PlaneGeometry(100, 50, 2).toNonIndexed()
  geometry.setAttribute('featureId', new BufferAttribute(new Float32Array(12).fill(1, 6), 1))
  return new Mesh(geometry, new MeshBasicMaterial())
}

test.each([
  ['batchId', batchOfTwo],
  ['featureId', featuresOfTwo],
])('moving from one %s to the next gives out, then over', async (id, make) => {
  const log = []
  await mountScene(
    <primitive
      object={make()}
      onPointerOver={(event) => log.push(`over ${event[id]}`)}
      onPointerOut={(event) => log.push(`out ${event[id]}`)}
    />,
    GPU,
  )
  await mouse.move(75, 100)
  await eventually(() => log).toEqual(['over 0'])
  await mouse.move(125, 100)
  await eventually(() => log).toEqual(['over 0', 'out 0', 'over 1'])
})

test.each(['always', 'demand'])(
  'with frameloop %s, over and out follow a mesh under a still pointer',
  async (frameloop) => {
    const log = []
    const content = (x) => (
      <Quad at={[x, 100]} onPointerOver={() => log.push('over')} onPointerOut={() => log.push('out')} />
    )
    const { rerender, picker } = await mountScene(content(30), { ...GPU, frameloop })
    const { pick } = spyOnPicks(picker)
    await mouse.move(100, 100)
    await settled(pick)
    await rerender(content(100))
    await eventually(() => log).toEqual(['over'])
    await rerender(content(170))
    await eventually(() => log).toEqual(['over', 'out'])
    await settled(pick)
    pick.mockClear()
    await frames(10)
    expect(pick).not.toHaveBeenCalled()
  },
)

test('20 moves in a frame make one pick that does not stall; with no hover handler, none', async () => {
  const onPointerMove = vi.fn()
  const { picker, rerender, three } = await mountScene(<Quad onPointerMove={onPointerMove} />, GPU)
  const { pick, pickSync } = spyOnPicks(picker)
  await moveTwentyTimes(110)
  expect(three().pointer.x).toBeCloseTo(0.1)
  await settled(pick)
  expect(onPointerMove.mock.calls.map(([event]) => event.clientX)).toEqual([110])

  await rerender(<Quad onClick={() => {}} />)
  await moveTwentyTimes(110)
  const wheel = new WheelEvent('wheel', { clientX: 100, clientY: 100, bubbles: true })
  document.querySelector('canvas').dispatchEvent(wheel)
  await settled(pick)
  expect([pick.mock.calls.length, pickSync.mock.calls.length]).toEqual([1, 0])
})

test('press on A, move to B before any result arrives: events keep their order, and the click goes to A', async () => {
  const log = []
  const handlers = (name) =>
    Object.fromEntries(
      ['PointerOver', 'PointerDown', 'Click', 'PointerOut'].map((type) => [
        `on${type}`,
        () => log.push(`${name} ${type}`),
      ]),
    )
  await mountScene(
    [<Quad key="A" at={[50, 100]} {...handlers('A')} />, <Quad key="B" at={[150, 100]} {...handlers('B')} />],
    GPU,
  )
  await inOneFrame(async () => {
    await mouse.click(50, 100)
    await mouse.move(150, 100)
  })
  await eventually(() => log).toEqual([
    'A PointerOver',
    'A PointerDown',
    'A Click',
    'A PointerOut',
    'B PointerOver',
  ])
})

test("a layer of higher priority keeps R3F's path and comes first", async () => {
  const { onClick, at } = clickLog()
  await mountScene(
    <>
      <Quad name="world" z={50} onClick={onClick} />
      <Hud renderPriority={1}>
        <OrthographicCamera makeDefault position-z={100} />
        <Quad name="hud" onClick={onClick} />
      </Hud>
    </>,
    GPU,
  )
  expect(await at(100, 100)).toEqual(['hud', 'world'])
})
