// What a highlight adds to a frame.
import { PositionMesh } from '@react-three/drei'
import { createHighlight, type HighlightOptions } from 'pickable-scene/core'
import * as THREE from 'three'
import { median, type Benchmark, type Row } from './measure.ts'

const renderer = new THREE.WebGLRenderer()
const camera = new THREE.OrthographicCamera(0, 1, 1, 0, -1, 1)
const pixel = new Uint8Array(4)

/** Waits for the GPU. */
function finish(): void {
  const gl = renderer.getContext()
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel)
}

function countRedPixels(): number {
  const gl = renderer.getContext()
  const bytes = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight)
  gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, bytes)
  return bytes.filter((red, at) => at % 4 === 0 && red > bytes[at + 1]).length
}

/** Box number `at` of a grid that fills the view. */
function placeOf(at: number, count: number): THREE.Matrix4 {
  const side = Math.ceil(Math.sqrt(count))
  const size = 0.6 / side
  const [x, y] = [((at % side) + 0.5) / side, (Math.floor(at / side) + 0.5) / side]
  return new THREE.Matrix4().makeScale(size, size, size).setPosition(x, y, 0)
}

/**
 * The median milliseconds of a frame under each highlight, which take turns. With `waits`, they include the GPU's
 * work; without, the GPU finishes between frames, so that only script is timed.
 */
function timeFrames(scene: THREE.Scene, looks: HighlightOptions[], waits: boolean, rounds: number): number[] {
  const holders = looks.map((look) => {
    const highlight = createHighlight({ renderer, scene, color: 'red', ...look })
    return { highlight, object: scene.children[scene.children.length - 1], times: [] as number[] }
  })
  for (let round = -3; round < rounds; round++) {
    holders.forEach(({ object, times }, at) => {
      for (const other of holders) other.object.visible = other.object === object
      const start = performance.now()
      renderer.render(scene, camera)
      if (waits) finish()
      if (round >= 0) times.push(performance.now() - start)
      finish()
      if (round === -3 && countRedPixels() > 0 !== Boolean(looks[at].of))
        throw new Error('The wrong thing is marked.')
    })
  }
  for (const { highlight } of holders) highlight.dispose()
  return holders.map(({ times }) => median(times))
}

const shared = new THREE.MeshLambertMaterial()
const white = Object.assign(new THREE.DataTexture(new Uint8Array(4).fill(255)), { needsUpdate: true })
const cutOut = new THREE.MeshLambertMaterial({ alphaTest: 0.5, map: white })
const MATERIALS = {
  'one material': () => shared,
  'a material each': () => new THREE.MeshLambertMaterial(),
  'one material with an alpha test': () => cutOut,
}

function separateMeshes(count: number, materials: keyof typeof MATERIALS): Row {
  const meshes = Array.from({ length: count }, (_, at) => {
    const mesh = new THREE.Mesh(new THREE.BoxGeometry(), MATERIALS[materials]())
    mesh.applyMatrix4(placeOf(at, count))
    return mesh
  })
  const scene = new THREE.Scene().add(new THREE.AmbientLight(), ...meshes)
  const of = meshes.map((object) => ({ object }))
  const [plain, marked] = timeFrames(scene, [{}, { of }], false, count > 1000 ? 5 : 15)
  for (const { geometry, material } of meshes) [geometry, material].forEach((resource) => resource.dispose())
  return {
    name: `Script that marking ${count} meshes adds to a frame, ${materials}`,
    ours: marked - plain,
    peer: { name: 'a frame of just those', value: plain },
    // A cut-out is drawn with its own shaders, through a stand-in. It is reported, and held to no goal.
    goal: meshes[0].material === cutOut ? undefined : { cost: 3 },
  }
}

function instancedBoxes(count: number): THREE.InstancedMesh {
  const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial(), count)
  for (let at = 0; at < count; at++) mesh.setMatrixAt(at, placeOf(at, count))
  return mesh
}

/** The objects that drei's `<Instances>` makes, without React, whose mounting would take far longer than this. */
function markDreiInstances(count: number): number {
  const host = instancedBoxes(count)
  host.geometry.setDrawRange(0, 3)
  const members = Array.from({ length: count }, () =>
    Object.assign(new PositionMesh(), { instance: { current: host } }),
  )
  host.userData.instances = members.map((current) => ({ current }))
  for (const member of members) host.add(member)
  const scene = new THREE.Scene().add(host)
  const highlight = createHighlight({ renderer, scene })
  const times = Array.from({ length: 9 }, () => {
    highlight.set({ of: null })
    const start = performance.now()
    highlight.set({ of: members.map((object) => ({ object })) })
    renderer.render(scene, camera)
    const time = performance.now() - start
    finish()
    return time
  })
  highlight.dispose()
  return median(times)
}

function outlines(): Row {
  renderer.setSize(800, 600)
  const object = instancedBoxes(1000)
  const all = Array.from({ length: 1000 }, (_, instanceId) => ({ object, instanceId }))
  const look = { opacity: 0, outlineWidth: 2 }
  const looks = [{}, { ...look, of: all[500] }, { ...look, of: all }]
  const [plain, one, thousand] = timeFrames(new THREE.Scene().add(object), looks, true, 7)
  return {
    name: 'Outlining 1,000 instances at 800 × 600, with the wait for the GPU',
    ours: thousand - plain,
    peer: { name: 'outlining one', value: one - plain },
    goal: { cost: 2 },
  }
}

const benchmark: Benchmark = async (report) => {
  renderer.setSize(128, 128)
  for (const materials of Object.keys(MATERIALS) as (keyof typeof MATERIALS)[])
    report(separateMeshes(1000, materials))
  report(separateMeshes(10_000, 'one material'))
  const few = markDreiInstances(3000)
  report({
    name: 'Marking 30,000 drei <Instance>s, to the end of the next frame’s script',
    ours: markDreiInstances(30_000),
    peer: { name: 'marking 3,000', value: few },
    goal: { cost: 15 },
  })
  report(outlines())
}
export default benchmark
