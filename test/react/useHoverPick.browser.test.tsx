import { Html, Line } from '@react-three/drei'
import { Pickable, useDeepPick, useHoverPick } from 'pickable-scene'
import { useState } from 'react'
import { expect, test, vi } from 'vitest'
import { mouse } from './mouse.ts'
import {
  eventually,
  frames,
  mountScene,
  moveTwentyTimes,
  names,
  probeOf,
  Quad,
  settled,
  spyOnPicks,
  Stack,
} from './scene.tsx'

async function mountHover(content, options = {}, props = {}) {
  const hover = probeOf((more) => useHoverPick({ ...options, ...more }))
  const tree = (inner, more) => (
    <>
      {inner}
      <hover.Probe {...more} />
    </>
  )
  const scene = await mountScene(tree(content), props)
  return {
    ...scene,
    ...spyOnPicks(scene.picker),
    hover,
    hovered: () => hover.current?.object.name,
    rerender: (inner, more) => scene.rerender(tree(inner, more)),
  }
}

test('it renders when the key changes, while onMove gets every move', async () => {
  const onMove = vi.fn()
  const { hover, hovered, pickSync } = await mountHover(<Stack />, { onMove })
  await mouse.move(90, 100)
  await eventually(hovered).toBe('front')
  const renders = hover.renders
  await mouse.move(110, 100)
  await eventually(() => onMove.mock.lastCall[0].point.x).toBeCloseTo(10.5, 1)
  expect(hover.renders).toBe(renders)
  await mouse.move(10, 10)
  await eventually(() => hover.current).toBeNull()
  expect(pickSync).not.toHaveBeenCalled()
})

test('leaving the canvas, or moving onto an overlay, gives null', async () => {
  const overlay = (
    <Html key="overlay">
      <div style={{ width: 20, height: 20 }} />
    </Html>
  )
  const onMove = vi.fn()
  const { hovered } = await mountHover([<Stack key="stack" />, overlay], { onMove })
  for (const [x, y] of [
    [110, 110],
    [400, 100],
  ]) {
    await mouse.move(90, 90)
    await eventually(hovered).toBe('front')
    await mouse.move(x, y)
    await eventually(hovered).toBeUndefined()
    expect(onMove.mock.lastCall[0]).toBeNull()
  }
})

test('20 moves in a frame make one pick, shared by all listeners; with no listener, none', async () => {
  const deep = probeOf(({ enabled }) => useDeepPick(2, { on: 'hover', enabled }))
  const content = (enabled) => [<Stack key="stack" />, <deep.Probe key="deep" enabled={enabled} />]
  const { pick, hovered, rerender } = await mountHover(content(true))
  await moveTwentyTimes(100)
  await settled(pick)
  expect(pick).toHaveBeenCalledExactlyOnceWith({ x: 100, y: 100, depth: 2 })
  expect([hovered(), names(deep.current.hits)]).toEqual(['front', ['front', 'middle']])

  await rerender(content(false), { enabled: false })
  pick.mockClear()
  await moveTwentyTimes(100)
  await frames(5)
  expect(pick).not.toHaveBeenCalled()
  expect([hovered(), deep.current.hits]).toEqual([undefined, []])
})

test.each(['always', 'demand'])(
  'with frameloop %s, hover follows the scene under a still pointer, and rests',
  async (frameloop) => {
    const { pick, hovered, rerender, three } = await mountHover(
      <Quad name="a" at={[30, 30]} />,
      {},
      { frameloop },
    )
    await mouse.move(100, 100)
    await settled(pick)
    await rerender(<Quad name="a" />)
    await eventually(hovered).toBe('a')

    await settled(pick)
    pick.mockClear()
    await frames(10)
    expect(pick).not.toHaveBeenCalled()

    three().camera.position.x = 80
    three().invalidate()
    await eventually(hovered).toBeUndefined()
  },
)

test('hover follows a uniform, a disabled group and a removal', async () => {
  const uniforms = { shift: { value: 0 } }
  const vertexShader = `uniform float shift;
    void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position + vec3(shift, 0, 0), 1); }`
  const content = (disabled, last = true) => (
    <>
      <mesh name="shader" position-z={10}>
        <planeGeometry args={[20, 20]} />
        <shaderMaterial args={[{ uniforms, vertexShader }]} />
      </mesh>
      <Pickable disabled={disabled}>
        <Quad name="grouped" />
      </Pickable>
      {last && <Quad name="last" z={-10} />}
    </>
  )
  const { hovered, rerender, three } = await mountHover(content(false), {}, { frameloop: 'demand' })
  await mouse.move(100, 100)
  await eventually(hovered).toBe('shader')
  uniforms.shift.value = 50
  three().invalidate()
  await eventually(hovered).toBe('grouped')
  await rerender(content(true))
  await eventually(hovered).toBe('last')
  await rerender(content(true, false))
  await eventually(hovered).toBeUndefined()
})

test("hover follows a uniform that onBeforeCompile adds, and rests beside shadows and drei's <Line>", async () => {
  const shift = { value: 0 }
  function onBeforeCompile(shader) {
    shader.uniforms.shift = shift
    shader.vertexShader = `uniform float shift;\n${shader.vertexShader}`.replace(
      '<begin_vertex>',
      '$&\ntransformed.x += shift;',
    )
  }
  const { hovered, pick } = await mountHover(
    <>
      <directionalLight castShadow shadow-mapSize={[16, 16]} />
      <Line points={[-90, 90, 0, 90, 90, 0]} />
      <mesh name="hooked" receiveShadow>
        <planeGeometry args={[20, 20]} />
        <meshLambertMaterial onBeforeCompile={onBeforeCompile} />
      </mesh>
    </>,
    {},
    { shadows: 'percentage', frameloop: 'always' },
  )
  await mouse.move(100, 100)
  await eventually(hovered).toBe('hooked')
  await settled(pick)
  shift.value = 50
  await eventually(hovered).toBeUndefined()
})

test('it keeps up while a button is held', async () => {
  const { hovered } = await mountHover(<Stack />)
  await mouse.move(10, 10)
  await mouse.down()
  await mouse.move(100, 100)
  await eventually(hovered).toBe('front')
  await mouse.up()
})

test('a new filter applies under a still pointer', async () => {
  const { hovered, rerender } = await mountHover(<Stack />)
  await mouse.move(100, 100)
  await eventually(hovered).toBe('front')
  await rerender(<Stack />, { filter: (object) => object.name !== 'front' })
  await eventually(hovered).toBe('middle')
})

test("so does the scene's new groupBy", async () => {
  const hover = probeOf(() => useHoverPick())
  const content = (
    <group name="assembly">
      <Stack />
      <hover.Probe />
    </group>
  )
  const { rerender, picker } = await mountScene(content)
  const { pick } = spyOnPicks(picker)
  await mouse.move(100, 100)
  await eventually(() => hover.current?.owner.name).toBe('front')
  await settled(pick)
  await rerender(content, { groupBy: (object) => object.parent })
  await eventually(() => hover.current?.owner.name).toBe('assembly')
})

test('inline options and an onMove that sets state do not pick for ever', async () => {
  const hover = probeOf(() => {
    const [live, setLive] = useState(null)
    useDeepPick(3, { on: 'hover', filter: () => true })
    useHoverPick({ filter: () => true, onMove: setLive })
    return live
  })
  const { picker } = await mountScene([<Stack key="stack" />, <hover.Probe key="hover" />])
  const { pick } = spyOnPicks(picker)
  await mouse.move(100, 100)
  await eventually(() => hover.current?.object.name).toBe('front')
  await settled(pick)
  // Each hook picks for the move, and at most once more for each of the two renders that the answers cause.
  expect(pick.mock.calls.length).toBeLessThanOrEqual(6)
})

test('6 px from a 1 px line with radius 8, hover, click and handler agree', async () => {
  const deep = probeOf(() => useDeepPick())
  const onClick = vi.fn()
  const ends = new Float32Array([0.5, -90, 0, 0.5, 90, 0])
  const { hover } = await mountHover(
    <>
      <lineSegments name="line" onClick={onClick}>
        <bufferGeometry>
          <bufferAttribute attach="attributes-position" args={[ends, 3]} />
        </bufferGeometry>
      </lineSegments>
      <deep.Probe />
    </>,
    {},
    { radius: 8, meshEvents: 'gpu' },
  )
  await mouse.click(106, 100)
  await eventually(() => deep.current.hits[0]?.pixelDistance).toBe(6)
  await eventually(() => hover.current?.key).toBe(deep.current.hits[0].key)
  expect(onClick.mock.calls.map(([event]) => event.key)).toEqual([hover.current.key])
})
