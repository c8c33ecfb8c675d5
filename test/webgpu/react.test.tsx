import { useThree } from '@react-three/fiber'
import { render } from '@testing-library/react'
import * as released from 'pickable-scene'
import { PickableScene, SplatTerrain } from 'pickable-scene/webgpu'
import { StrictMode } from 'react'
import { positionLocal, uniform, vec3 } from 'three/tsl'
import { MeshBasicNodeMaterial, NoToneMapping } from 'three/webgpu'
import { describe, expect, test } from 'vitest'
import { mouse } from '../react/mouse.ts'
import { CAMERA, eventually, Frame, frames, names, probeOf, Quad, SIZE, Stack } from '../react/scene.tsx'
import { grid, oneColor } from '../terrain/grounds.ts'
import { BACKENDS, readFrame } from './backends.ts'

/** Its node draws it 60 pixels to the right of its geometry. */
function Shifted(props) {
  return (
    <mesh name="shifted" {...props}>
      <planeGeometry args={[40, 40]} />
      <primitive object={new MeshBasicNodeMaterial({ positionNode: positionLocal.add(vec3(60, 0, 0)) })} />
    </mesh>
  )
}

describe.each(BACKENDS)('on $name', ({ forceWebGL }) => {
  async function mount(children, props = {}) {
    const inside = probeOf(() => useThree((state) => state.get))
    render(
      <StrictMode>
        <Frame>
          <PickableScene
            {...CAMERA}
            gl={{ antialias: false, forceWebGL, toneMapping: NoToneMapping }}
            {...props}
          >
            {children}
            <inside.Probe />
          </PickableScene>
        </Frame>
      </StrictMode>,
    )
    await eventually(() => inside.current).toBeDefined()
    await frames(3)
    const { gl: renderer, scene, camera } = inside.current()
    expect([renderer.backend.isWebGPUBackend === true, renderer.toneMapping]).toEqual([
      !forceWebGL,
      NoToneMapping,
    ])
    return { renderer, scene, camera }
  }

  test('<SplatTerrain> is drawn, and the hooks pick it', async () => {
    const deep = probeOf(() => released.useDeepPick(5))
    const rig = await mount(
      <>
        <ambientLight intensity={Math.PI} />
        <SplatTerrain
          heightmap={grid(9, 9, () => 0)}
          size={[400, 400]}
          rotation-x={Math.PI / 2}
          {...oneColor('lime')}
        />
        <deep.Probe />
      </>,
    )
    await eventually(() => [...readFrame(rig).subarray(0, 3)].map((byte) => byte > 128)).toEqual([
      false,
      true,
      false,
    ])
    await mouse.click(100, 100)
    await eventually(() => deep.current.hits.map(({ terrain }) => terrain.altitude)).toEqual([0])
  }, 60_000)

  test('hooks and <Highlight> of the released entry point work in a <PickableScene> of this one', async () => {
    const deep = probeOf(() => released.useDeepPick(5))
    function Hovered() {
      return <released.Highlight of={released.useHoverPick()} color="red" opacity={1} />
    }
    const rig = await mount([
      <Stack key="stack" />,
      <Shifted key="shifted" />,
      <deep.Probe key="deep" />,
      <Hovered key="hovered" />,
    ])
    const greenAt = (x) => readFrame(rig)[4 * (100 * SIZE + x) + 1]
    await mouse.click(100, 100)
    await eventually(() => names(deep.current.hits)).toEqual(['front', 'middle', 'back'])
    await mouse.move(160, 100)
    await eventually(() => [greenAt(100), greenAt(160)]).toEqual([255, 0])
  })

  test('a still pointer follows a uniform that moves what it is over', async () => {
    const shift = uniform(0)
    const material = new MeshBasicNodeMaterial({ positionNode: positionLocal.add(vec3(shift, 0, 0)) })
    const hover = probeOf(() => released.useHoverPick())
    await mount(
      <>
        <mesh name="runner" material={material}>
          <planeGeometry args={[40, 40]} />
        </mesh>
        <hover.Probe />
      </>,
      { frameloop: 'always' },
    )
    await mouse.move(100, 100)
    await eventually(() => hover.current?.object.name).toBe('runner')
    shift.value = 60
    await eventually(() => hover.current?.object.name).toBeUndefined()
  })

  test('GPU mesh events fire where nodes draw, and keep their order', async () => {
    const log = []
    const handlers = Object.fromEntries(
      ['Over', 'Down', 'Up', 'Out'].map((type) => [
        `onPointer${type}`,
        ({ object }) => log.push(`${type} ${object.name}`),
      ]),
    )
    const onClick = ({ object }) => log.push(`Click ${object.name}`)
    await mount(
      <>
        <Shifted {...handlers} onClick={onClick} />
        <Quad name="corner" at={[30, 30]} onClick={onClick} />
      </>,
      { meshEvents: 'gpu', frameloop: 'always', onPointerMissed: () => log.push('Missed') },
    )
    await mouse.click(160, 100)
    await mouse.click(100, 100)
    await mouse.click(30, 30)
    await eventually(() => log).toEqual([
      'Over shifted',
      'Down shifted',
      'Up shifted',
      'Click shifted',
      'Out shifted',
      'Missed',
      'Click corner',
    ])
  })
})
