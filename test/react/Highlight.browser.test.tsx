import { Instance, Instances } from '@react-three/drei'
import { Canvas } from '@react-three/fiber'
import { render } from '@testing-library/react'
import { Highlight } from 'pickable-scene'
import { createRef, StrictMode, useState } from 'react'
import { expect, test } from 'vitest'
import { mouse } from './mouse.ts'
import { CAMERA, eventually, Frame, frames, mountScene, Quad, SIZE } from './scene.tsx'

const KEPT = { gl: { antialias: false, preserveDrawingBuffer: true }, frameloop: 'demand', meshEvents: 'gpu' }

/** Whether the pixels at the left and the right object lean to blue. */
function tints({ three }) {
  const gl = three().gl.getContext()
  return [50, 150].map((x) => {
    const pixel = new Uint8Array(4)
    gl.readPixels(x, SIZE / 2, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel)
    return pixel[2] > pixel[0] + 50
  })
}

function Selection({ children }) {
  const [selected, setSelected] = useState(null)
  return (
    <StrictMode>
      <group onClick={setSelected} onPointerMissed={() => setSelected(null)}>
        {children}
      </group>
      <Highlight of={selected} color="blue" />
    </StrictMode>
  )
}

test.each([
  ['a mesh', [50, 150].map((x) => <Quad key={x} at={[x, 100]} />)],
  [
    "drei's <Instance>",
    <Instances key={0} limit={2}>
      <planeGeometry args={[60, 60]} />
      <meshBasicMaterial />
      <Instance position-x={-50} />
      <Instance position-x={50} />
    </Instances>,
  ],
])('a click event marks %s, and asks for the frame', async (_, objects) => {
  const scene = await mountScene(<Selection>{objects}</Selection>, KEPT)
  expect(tints(scene)).toEqual([false, false])
  await mouse.click(150, 100)
  await eventually(() => tints(scene)).toEqual([false, true])
  await mouse.click(50, 100)
  await eventually(() => tints(scene)).toEqual([true, false])
  await mouse.click(100, 10)
  await eventually(() => tints(scene)).toEqual([false, false])
})

test('a list may have gaps, as [hovered, selected] does', async () => {
  const left = createRef()
  const content = (of) => [
    <Quad key="left" ref={left} at={[50, 100]} />,
    <Highlight key="mark" of={of} color="blue" />,
  ]
  const scene = await mountScene(content([null, undefined]), KEPT)
  await scene.rerender(content([null, { object: left.current }]))
  await eventually(() => tints(scene)).toEqual([true, false])
})

test('a ref that is still null marks nothing, and an <Instance> stays marked when an earlier one goes', async () => {
  const right = createRef()
  const content = (hasLeft) => (
    <>
      <Instances limit={2}>
        <planeGeometry args={[60, 60]} />
        <meshBasicMaterial />
        {hasLeft && <Instance position-x={-50} />}
        <Instance position-x={50} ref={right} />
      </Instances>
      <Highlight of={[{ object: right.current }].values()} color="blue" />
    </>
  )
  const scene = await mountScene(content(true), { ...KEPT, frameloop: 'always' })
  expect(tints(scene)).toEqual([false, false])
  for (const hasLeft of [true, false, true]) {
    await scene.rerender(content(hasLeft))
    await frames(3)
    expect(tints(scene)).toEqual([false, true])
  }
})

test('it works alone in a plain <Canvas>, and a change of look asks for a frame', async () => {
  let three
  function Marked(look) {
    const [mesh, setMesh] = useState(null)
    return (
      <>
        <Quad ref={setMesh} at={[50, 100]} />
        <Highlight of={mesh} color="blue" {...look} />
      </>
    )
  }
  const tree = (look) => (
    <Frame>
      <Canvas {...CAMERA} gl={KEPT.gl} frameloop="demand" onCreated={({ get }) => (three = get)}>
        <Marked {...look} />
      </Canvas>
    </Frame>
  )
  const { rerender } = render(tree({}))
  await eventually(() => three && tints({ three })).toEqual([true, false])
  rerender(tree({ opacity: 0 }))
  await eventually(() => tints({ three })).toEqual([false, false])
})
