// Objects and effects from the R3F ecosystem, against the picture.
import inter from '@pmndrs/assets/fonts/inter_bold.woff.js'
import * as drei from '@react-three/drei'
import { Bloom, EffectComposer, ToneMapping } from '@react-three/postprocessing'
import { Suspense } from 'react'
import { expect, test } from 'vitest'
import { eventually, frames, mountScene, names, Quad, SIZE, Stack } from '../react/scene.tsx'
import { expectPicture } from '../support/picture.ts'

const PERSPECTIVE = { orthographic: false, camera: { position: [0, 0, 5], fov: 40 } }
const STILL = { frameloop: 'demand' }
const CENTRE = { x: 100, y: 100 }

async function mountRig(children, props) {
  const { three, picker } = await mountScene(<Suspense>{children}</Suspense>, { ...STILL, ...props })
  const { gl: renderer, scene, camera } = three()
  return { renderer, scene, camera, picker, three, width: SIZE, height: SIZE }
}

const sphere = <sphereGeometry args={[1, 24, 16]} />
const wall = (
  <mesh name="wall" position-z={-2}>
    <planeGeometry args={[2, 9]} />
  </mesh>
)

test.each([
  ['plain', {}],
  ['outlined', { outlineWidth: 0.12, outlineColor: 'red' }],
  ['curved', { curveRadius: 2 }],
])('%s Text is hit on its glyphs, as one unit', async (_, props) => {
  let synced = false
  const rig = await mountRig(
    <>
      <drei.Text name="text" font={inter} fontSize={2} onSync={() => (synced = true)} {...props}>
        Og
      </drei.Text>
      {wall}
    </>,
    PERSPECTIVE,
  )
  await eventually(() => synced).toBe(true)
  const compared = await expectPicture(rig, { step: 9 })
  expect(compared.filter((name) => name === 'text').length).toBeGreaterThan(20)
})

test.each([
  [
    'a 30 px Line',
    <drei.Line key={0} name="it" points={[-1.5, -1, 0, 0, 1, 0, 1.5, -1, -1]} lineWidth={30} />,
  ],
  [
    'MeshDistortMaterial',
    <mesh key={0} name="it">
      {sphere}
      <drei.MeshDistortMaterial distort={0.9} speed={0} />
    </mesh>,
  ],
  [
    'MeshWobbleMaterial',
    <mesh key={0} name="it">
      <boxGeometry args={[2, 2, 0.2, 8, 8]} />
      <drei.MeshWobbleMaterial factor={4} speed={0} />
    </mesh>,
  ],
  [
    'a Billboard',
    <drei.Billboard key={0} position={[0.5, 0, 0]} rotation-y={1}>
      <drei.Circle name="it" />
    </drei.Billboard>,
  ],
  [
    'a Grid',
    <drei.Grid key={0} name="it" args={[4, 4]} rotation-x={1.2} sectionThickness={12} cellThickness={0} />,
  ],
])('%s is hit where drawn', async (_, object) => {
  const rig = await mountRig(
    <>
      {object}
      {wall}
    </>,
    PERSPECTIVE,
  )
  const compared = await expectPicture(rig, { step: 11 })
  expect(compared.filter((name) => name === 'it').length).toBeGreaterThan(10)
})

function pixelsOf({ three, renderer }) {
  three().advance(0)
  const gl = renderer.getContext()
  const bytes = new Uint8Array(SIZE * SIZE * 4)
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, bytes)
  return bytes
}

const differences = (a, b) => a.filter((byte, at) => byte !== b[at]).length

const sheet = (material) => (
  <mesh name="sheet" position-z={10} castShadow receiveShadow>
    <planeGeometry args={[40, 40]} />
    {material}
  </mesh>
)

test.each([
  [
    'an effect composer',
    <>
      {sheet(<meshStandardMaterial />)}
      <EffectComposer multisampling={0}>
        <Bloom luminanceThreshold={0} levels={2} />
        <ToneMapping />
      </EffectComposer>
    </>,
  ],
  ['shadows', sheet(<meshStandardMaterial />)],
  ['MeshReflectorMaterial', sheet(<drei.MeshReflectorMaterial resolution={32} blur={[4, 4]} mirror={1} />)],
  ['MeshTransmissionMaterial', sheet(<drei.MeshTransmissionMaterial resolution={32} samples={1} backside />)],
  [
    'MeshPortalMaterial',
    sheet(
      <drei.MeshPortalMaterial blur={0} resolution={32}>
        <Quad name="elsewhere" />
      </drei.MeshPortalMaterial>,
    ),
  ],
])('beside %s, picks are right and the picture is unchanged', async (_, extra) => {
  const rig = await mountRig(
    <>
      <directionalLight castShadow position={[1, 2, 9]} shadow-mapSize={[64, 64]} />
      <Stack />
      {extra}
    </>,
    { shadows: 'percentage' },
  )
  await frames(3)
  pixelsOf(rig)
  const before = pixelsOf(rig)
  expect(before.some((byte) => byte > 0)).toBe(true)
  const { hits, stats } = await rig.picker.pick(CENTRE)
  expect([names(hits), stats.engine]).toEqual([['sheet', 'front', 'middle', 'back'], 'gpu'])
  expect(hits.map(({ point }) => Math.round(point.z) + 0)).toEqual([10, 0, -10, -20])
  expect(names(rig.picker.pickSync({ x: 125, y: 100 }).hits)).toEqual(['front', 'middle', 'back'])
  expect(differences(pixelsOf(rig), before)).toBe(0)
})
