// drei's components that draw. Text, lines and its materials are held against the picture in `test/picking`.
import * as drei from '@react-three/drei'
import { createRef, Suspense } from 'react'
import * as THREE from 'three'
import { expect, onTestFinished, test } from 'vitest'
import { Pickable } from 'pickable-scene'
import { eventually, frames, mountScene } from '../react/scene.tsx'
import { holedTexture, label } from '../support/rig.ts'
import { drawUntil, expectHitWhereDrawn, isDrawnAt } from './coverage.ts'

const CENTRE = { x: 100, y: 100 }

async function mount(children) {
  const root = createRef()
  const { three, picker } = await mountScene(
    <Suspense>
      <group ref={root}>{children}</group>
    </Suspense>,
    {
      orthographic: false,
      camera: { position: [0, 0, 5], fov: 40 },
      frameloop: 'demand',
    },
  )
  await eventually(() => root.current).toBeTruthy()
  const { gl: renderer, scene, camera, advance } = three()
  const rig = { renderer, scene, camera, picker, root: root.current, advance: () => advance(0) }
  for (const _ of [0, 1, 2]) await frames(1).then(rig.advance)
  return rig
}

const expectAllHitWhereDrawn = (rig, options) =>
  expectHitWhereDrawn(rig, rig.root, { isIts: () => true, step: 11, ...options })
const box = <boxGeometry args={[1.5, 1.5, 1.5]} />
const SQUARE = [
  [-1, -1, 0],
  [1, -1, 0],
  [1, 1, 0],
]

test.each(
  Object.entries({
    RoundedBox: () => <drei.RoundedBox args={[2, 2, 1]} radius={0.4} />,
    Image: () => <drei.Image texture={holedTexture()} scale={3} radius={0.5} transparent />,
    Edges: () => (
      <mesh rotation={[0.5, 0.5, 0]}>
        {box}
        <meshBasicMaterial visible={false} />
        <drei.Edges lineWidth={14} />
      </mesh>
    ),
    Segments: () => (
      <drei.Segments limit={2} lineWidth={50}>
        <drei.Segment start={SQUARE[0]} end={SQUARE[1]} />
        <drei.Segment start={SQUARE[0]} end={SQUARE[2]} />
      </drei.Segments>
    ),
    QuadraticBezierLine: () => (
      <drei.QuadraticBezierLine start={SQUARE[0]} end={SQUARE[2]} mid={SQUARE[1]} lineWidth={25} />
    ),
    Decal: () => (
      <mesh>
        {box}
        <meshBasicMaterial visible={false} />
        <drei.Decal position={[0, 0, 0.75]} rotation={[0, 0, 0.4]} map={holedTexture()} />
      </mesh>
    ),
    Detailed: () => (
      <drei.Detailed distances={[0, 3]}>
        <drei.Box />
        <drei.Sphere />
      </drei.Detailed>
    ),
    PointMaterial: () => (
      <drei.Points positions={Float32Array.from(SQUARE.flat())}>
        <drei.PointMaterial size={40} sizeAttenuation={false} transparent />
      </drei.Points>
    ),
    Shadow: () => <drei.Shadow rotation={[0, 0, 0]} scale={3} opacity={1} />,
    Sky: () => <drei.Sky distance={100} />,
    ScreenQuad: () => (
      <drei.ScreenQuad>
        <shaderMaterial
          vertexShader="void main() { gl_Position = vec4(position.xy, 0.5, 1.0); }"
          fragmentShader="void main() { if (gl_FragCoord.x > 90.0) discard; gl_FragColor = vec4(1.0); }"
        />
      </drei.ScreenQuad>
    ),
    Wireframe: () => (
      <mesh>
        <icosahedronGeometry args={[1.5]} />
        <meshBasicMaterial transparent />
        <drei.Wireframe thickness={0.5} fillOpacity={0} />
      </mesh>
    ),
  }),
)('<%s> is hit where drawn', async (_, create) => {
  await expectAllHitWhereDrawn(await mount(create()), { least: 3 })
})

test('an outlined box is one hit, also on its outline', async () => {
  const rig = await mount(
    <mesh name="box">
      {box}
      <drei.Outlines thickness={20} color="red" />
    </mesh>,
  )
  const hits = await expectAllHitWhereDrawn(rig, { step: 7 })
  expect(new Set(hits.map(label))).toEqual(new Set(['box']))
  expect(hits.some(({ face }) => !face)).toBe(true)
  for (const engine of ['gpu', 'cpu']) {
    expect(rig.picker.pickSync({ ...CENTRE, engine }).hits.map(label)).toEqual(['box'])
    const { units } = await rig.picker.pickRegion({
      rect: { x: 0, y: 0, width: 200, height: 200 },
      through: true,
      engine,
    })
    expect(units.map(label)).toEqual(['box'])
  }
})

test.each(['gpu', 'cpu'])('each <Instance> has its own pick options, on the %s', async (engine) => {
  const rig = await mount(
    <Pickable data="all">
      <drei.Instances name="many" limit={4}>
        <planeGeometry args={[2, 2]} />
        <meshBasicMaterial />
        <Pickable disabled>
          <drei.Instance />
        </Pickable>
        <Pickable data="second">
          <drei.Instance position-z={-1} />
        </Pickable>
        <drei.Instance position-z={-2} />
      </drei.Instances>
    </Pickable>,
  )
  const facts = (units) => units.map((unit) => [label(unit), unit.data])
  expect(facts(rig.picker.pickSync({ ...CENTRE, engine }).hits)).toEqual([
    ['many:1', 'second'],
    ['many:2', 'all'],
  ])
  expect(facts(rig.picker.pickSync({ ...CENTRE, engine, depth: 1 }).hits)).toEqual([['many:1', 'second']])
  const { units } = await rig.picker.pickRegion({ rect: { x: 90, y: 90, width: 20, height: 20 }, engine })
  expect(facts(units)).toEqual([['many:1', 'second']])
})

test.each(['gpu', 'cpu'])('<Merged> and <Points> are hit where drawn, on the %s', async (engine) => {
  const meshes = [new THREE.BoxGeometry(), new THREE.SphereGeometry(0.6)].map(
    (shape) => new THREE.Mesh(shape),
  )
  const rig = await mount(
    <>
      <drei.Merged meshes={meshes} limit={2}>
        {(Box, Ball) => (
          <>
            <Box position-x={-1} />
            <Ball position-x={1} />
          </>
        )}
      </drei.Merged>
      <drei.Points limit={2}>
        <pointsMaterial size={30} sizeAttenuation={false} />
        <drei.Point position-y={1.2} />
      </drei.Points>
    </>,
  )
  const hits = await expectAllHitWhereDrawn(rig, { engine })
  expect(new Set(hits.map(({ object }) => object)).size).toBe(3)
})

test('a <Splat> is named by its index in the file, not by its place in the sort', async () => {
  // The file's y and z point the other way. The depths put the splats in another order than the file's.
  const places = [
    [-1.2, 0.5],
    [-0.4, -0.5],
    [0.4, 1],
    [1.2, 0],
  ]
  const rows = places.flatMap(([x, z]) => [
    Float32Array.of(x, 0, z, 0.08, 0.12, 0.08),
    Uint8Array.of(255, 255, 255, 255, 255, 128, 128, 128),
  ])
  const src = URL.createObjectURL(new Blob(rows))
  onTestFinished(() => URL.revokeObjectURL(src))
  const rig = await mount(<drei.Splat src={src} />)
  await drawUntil(
    rig.advance,
    () => rig.root.children[0].geometry.instanceCount === 4 && isDrawnAt(rig, { x: 166, y: 100 }),
  )
  const hits = await expectAllHitWhereDrawn(rig, { step: 7 })
  expect(new Set(hits.map(({ instanceId }) => instanceId))).toEqual(new Set([0, 1, 2, 3]))
  for (const { instanceId, point } of hits)
    expect(Math.abs(point.x - places[instanceId][0])).toBeLessThan(0.35)
})
