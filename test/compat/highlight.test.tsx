// Highlights on what other libraries draw, and under their post-processing.
import { Splat } from '@react-three/drei'
import { EffectComposer, Vignette } from '@react-three/postprocessing'
import { Highlight } from 'pickable-scene'
import { createRef, Suspense, useState } from 'react'
import * as THREE from 'three'
import CustomShaderMaterial from 'three-custom-shader-material/vanilla'
import { expect, onTestFinished, test } from 'vitest'
import { addHighlight, differing, reddish, tinted } from '../picking/highlighting.ts'
import { eventually, mountScene, Quad, SIZE } from '../react/scene.tsx'
import { box, createRig, named, range } from '../support/rig.ts'
import { withInstancedMesh2 } from './withInstancedMesh2.ts'

const drawnIn = (frame) => range(frame.length / 4).filter((at) => frame[4 * at + 3] > 0)

function readCanvas(renderer) {
  const gl = renderer.getContext()
  const bytes = new Uint8Array(4 * SIZE * SIZE)
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, bytes)
  return bytes
}

test.each([
  [
    'three-custom-shader-material',
    (shift) =>
      new CustomShaderMaterial({
        baseMaterial: THREE.MeshStandardMaterial,
        uniforms: { shift },
        vertexShader: 'uniform float shift; void main() { csm_Position.x += shift; }',
      }),
  ],
  [
    'a hook that keeps its uniforms',
    (shift) => {
      const material = new THREE.MeshLambertMaterial()
      material.onBeforeCompile = (shader) => {
        material.userData.uniforms = Object.assign(shader.uniforms, { shift })
        const moved = shader.vertexShader.replace('#include <begin_vertex>', '$&\ntransformed.x += shift;')
        shader.vertexShader = `uniform float shift;\n${moved}`
      }
      return material
    },
  ],
])('it follows %s under a light, and leaves no trace on it', (_, create) => {
  const rig = createRig()
  const shift = { value: 2.5 }
  const material = create(shift)
  const mesh = rig.add(box('moved', 0, material), named(new THREE.DirectionalLight('white', 2), '', 1, 2, 3))
  const kept = () => [
    material.uniforms,
    material.userData.uniforms,
    material.version,
    Object.keys(material).join(),
  ]
  const [plain, before] = [rig.frame(), kept()]
  const highlight = addHighlight(rig)
  for (const value of [2.5, -2.5, 2.5]) {
    shift.value = value
    highlight.set({ of: null })
    const drawn = drawnIn(rig.frame())
    expect(tinted(rig, highlight, mesh)).toEqual(drawn)
  }
  highlight.set({ outlineWidth: 2 })
  rig.render()
  highlight.dispose()
  kept().forEach((value, at) => expect(value).toBe(before[at]))
  expect(differing(plain, rig.frame())).toEqual([])
})

test('it stays on an instance of InstancedMesh2 as the camera pans', async () => {
  const { InstancedMesh2, restore } = await withInstancedMesh2()
  onTestFinished(restore)
  const rig = createRig()
  const { renderer, camera } = rig
  const shape = new THREE.PlaneGeometry(1.6, 1.6)
  const row = new InstancedMesh2(shape, new THREE.MeshBasicMaterial(), { capacity: 128, renderer })
  row.addInstances(100, (instance, id) => instance.position.set(2 * id, 0, 0))
  rig.add(Object.assign(row, { sortObjects: true }))
  const twin = new THREE.Scene().add(named(new THREE.Mesh(shape), 'twin', 100))
  const alone = () => {
    row.visible = false
    rig.scene.add(twin)
    const frame = rig.frame()
    twin.removeFromParent()
    row.visible = true
    return drawnIn(frame)
  }
  addHighlight(rig, { of: { object: row, instanceId: 50 } })
  const counts = [20, 100, 97, 103, 140].map((x) => {
    camera.position.x = x
    const marked = reddish(rig.frame())
    expect(marked, `from x = ${x}`).toEqual(alone())
    return marked.length > 0
  })
  expect(counts).toEqual([false, true, true, true, false])
})

test("it stays on one of drei's splats as they are sorted anew", async () => {
  const rows = [-1.2, -0.4, 0.4, 1.2].flatMap((x) => [
    Float32Array.of(x, 0, 0, 0.06, 0.1, 0.06),
    Uint8Array.of(255, 255, 255, 255, 255, 128, 128, 128),
  ])
  const src = URL.createObjectURL(new Blob(rows))
  onTestFinished(() => URL.revokeObjectURL(src))
  const root = createRef()
  const { three } = await mountScene(
    <Suspense>
      <group ref={root}>
        <Splat src={src} />
      </group>
    </Suspense>,
    { orthographic: false, camera: { position: [0, 0, 5], fov: 40 }, frameloop: 'demand' },
  )
  await eventually(() => root.current).toBeTruthy()
  const { gl: renderer, scene, camera, advance } = three()
  const [object] = root.current.children
  addHighlight({ renderer, scene, camera }, { of: { object, instanceId: 2 } })
  for (const [x, farthest] of [
    [2, 0],
    [-2, 3],
  ]) {
    camera.position.x = x
    camera.lookAt(0, 0, 0)
    const sortedFirst = () => {
      advance(0)
      const { geometry } = object
      const isSorted = geometry.instanceCount === 4 && geometry.attributes.splatIndex.getX(0) === farthest
      return isSorted && reddish(readCanvas(renderer)).length > 0
    }
    await eventually(sortedFirst).toBe(true)
    advance(0)
    const columns = reddish(readCanvas(renderer)).map((at) => at % SIZE)
    const centre = ((new THREE.Vector3(0.4, 0, 0).project(camera).x + 1) * SIZE) / 2
    for (const column of [Math.min(...columns), Math.max(...columns)])
      expect(Math.abs(column - centre)).toBeLessThan(11)
  }
})

test('an outline survives @react-three/postprocessing, at its width and in its colour', async () => {
  function Outlined() {
    const [mesh, setMesh] = useState(null)
    return (
      <>
        <color attach="background" args={['black']} />
        <Quad ref={setMesh} />
        <Highlight of={mesh} color="#ff8000" opacity={0} outlineWidth={3} />
        <EffectComposer multisampling={4} enableNormalPass>
          <Vignette darkness={0} eskil={false} offset={0} />
        </EffectComposer>
      </>
    )
  }
  const { three } = await mountScene(<Outlined />, { frameloop: 'demand' })
  const { gl: renderer, advance } = three()
  const orangeInRow = () => {
    advance(0)
    const row = readCanvas(renderer).slice(4 * SIZE * 100)
    return range(SIZE).filter(
      (x) => row[4 * x] > 250 && Math.abs(row[4 * x + 1] - 128) < 4 && row[4 * x + 2] < 4,
    )
  }
  // The composer takes over the drawing once it has a priority.
  await eventually(() => three().internal.priority).toBeGreaterThan(0)
  await eventually(orangeInRow).toEqual([67, 68, 69, 130, 131, 132])
})
