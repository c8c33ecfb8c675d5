import * as THREE from 'three'
import { expect, onTestFinished, test } from 'vitest'
import { expectPicture } from '../../support/picture.ts'
import { basic, box, cloud, instances, label, named, quad, range } from '../../support/rig.ts'

const stack = () => [
  box('box', 2).rotateY(0.5),
  instances('many', 3, (i) => [i - 1, 0, -1 - i]),
  named(
    new THREE.Mesh(new THREE.SphereGeometry(2, 20, 12), new THREE.MeshNormalMaterial()),
    'ball',
    1,
    0,
    -6,
  ),
  cloud('dot', [[-2, 1, 0]], new THREE.PointsMaterial({ size: 14, sizeAttenuation: false })),
]

function handSet() {
  const camera = new THREE.PerspectiveCamera()
  camera.position.z = 10
  camera.projectionMatrix.makePerspective(-0.3, 0.6, 0.4, -0.3, 1, 100)
  return camera
}

function offset() {
  const camera = new THREE.PerspectiveCamera(60, 4 / 3, 1, 100)
  camera.position.set(3, 2, 9)
  camera.lookAt(0, 0, 0)
  camera.setViewOffset(192, 144, 40, 30, 96, 72)
  return camera
}

export const flat = () => new THREE.OrthographicCamera(-4, 4, 3, -3, -20, 20)

/** As a map library hands it over: at the origin, with the view in its projection. The world may be mirrored and tiny. */
function mapCamera(real, worldScale = [1, 1, 1]) {
  real.position.set(2, 5, 9)
  real.lookAt(0, 0, 0)
  real.updateMatrixWorld()
  real.updateProjectionMatrix()
  const camera = Object.assign(new THREE.Camera(), { coordinateSystem: real.coordinateSystem })
  const scale = new THREE.Matrix4().makeScale(...worldScale)
  camera.projectionMatrix.copy(real.projectionMatrix).multiply(real.matrixWorldInverse).multiply(scale)
  return [camera, real]
}

export function camerasContract({ open, backend, materials }) {
  test.each(
    [
      ['orthographic with a negative near', () => ({ camera: flat() })],
      ['a hand-set projection', () => ({ camera: handSet() })],
      ['a view offset', () => ({ camera: offset() })],
      ['logarithmic depth', () => ({ logarithmicDepthBuffer: true })],
      ['reversed depth', () => ({ reversedDepthBuffer: true })],
      ['reversed orthographic depth', () => ({ reversedDepthBuffer: true, camera: flat() })],
    ].filter(([name]) => Number(THREE.REVISION) >= 187 || !name.includes('reversed')),
  )('%s', async (_, options) => {
    const rig = await open(options())
    rig.add(...stack())
    await expectPicture(rig)
  })

  test.each(materials)('%s quads one unit apart at a distance of 4,000', async (_, material) => {
    const rig = await open({ camera: new THREE.PerspectiveCamera(40, 4 / 3, 0.1, 100000) })
    const depths = [4002, 4000, 4004, 4001, 4003]
    rig.add(...depths.map((depth) => quad(`${depth}`, -depth, material(), 900)))
    const { hits } = await rig.pick({ x: 50, y: 33 })
    expect(hits.map(label)).toEqual(range(5).map((i) => `${4000 + i}`))
    for (const hit of hits) expect(Math.abs(hit.point.z + Number(hit.object.name))).toBeLessThan(0.02)
  })

  test('the pixel ratio may change between picks', async () => {
    const rig = await open({ width: 71, height: 53 })
    rig.add(...stack())
    for (const ratio of [0.8, 1.5, 3]) {
      rig.renderer.setPixelRatio(ratio)
      const bytes = await rig.frame()
      const { width, height } = rig.renderer.domElement
      const y = Math.floor(height / 2)
      const drawn = range(width).map((x) => bytes[(y * width + x) * 4 + 3] > 0)
      const picked = await Promise.all(
        range(width).map(
          async (x) =>
            (await rig.labels({ x: ((x + 0.2) * 71) / width, y: 53 - ((y + 0.7) * 53) / height })).length > 0,
        ),
      )
      expect(picked).toEqual(drawn)
    }
  })

  test('a viewport has its own rectangle, and nothing is hit outside it', async () => {
    const rig = await open({ width: 200, height: 100, camera: flat() })
    rig.add(quad('all', -1, basic(), 20), named(quad('small', 0, basic(), 1), 'small', 2, 1.5))
    const viewport = { x: 100, y: 10, width: 80, height: 60 }
    const picker = backend.createPicker({ ...rig, camera: () => rig.camera, viewport: () => viewport })
    onTestFinished(() => picker.dispose())
    const at = async (x, y) =>
      (await picker.pick({ x, y, radius: x === 99 ? 8 : 0, engine: backend.engine })).hits.map(label)
    expect(await Promise.all([at(160, 25), at(110, 25), at(99, 25), at(160, 70)])).toEqual([
      ['small', 'all'],
      ['all'],
      [],
      [],
    ])
    expect([
      await rig.labels({ x: -0.1 }),
      await rig.labels({ x: 200 }),
      await rig.labels({ x: 0, y: 0 }),
    ]).toEqual([[], [], ['all']])
  })

  test('an ArrayCamera picks through the camera under the point', async () => {
    const cameras = [0, 1].map((i) =>
      Object.assign(flat().translateX(20 * i), { viewport: new THREE.Vector4(48 * i, 0, 48, 72) }),
    )
    for (const camera of cameras) camera.updateMatrixWorld()
    const rig = await open({ camera: new THREE.ArrayCamera(cameras) })
    rig.add(
      ...['left', 'right'].map((name, i) =>
        Object.assign(named(quad(name), name, 20 * i), { frustumCulled: false }),
      ),
    )
    expect([await rig.labels({ x: 24 }), await rig.labels({ x: 72 })]).toEqual([['left'], ['right']])
  })

  test.each([
    ['perspective', () => new THREE.PerspectiveCamera(40, 4 / 3, 1, 100), 1],
    ['orthographic', () => new THREE.OrthographicCamera(-4, 4, 3, -3, 1, 100), 1],
    ['perspective, with its world turned round,', () => new THREE.PerspectiveCamera(40, 4 / 3, 1, 100), -1],
  ])('a %s camera whose projection holds the view gives the hits of a real one', async (_, create, turn) => {
    const { coordinateSystem } = (await open()).renderer
    const [camera, real] = mapCamera(Object.assign(create(), { coordinateSystem }), [turn, 1, turn])
    const rig = await open({ camera })
    rig.add(...stack().slice(0, 3))
    const points = range(60).map((at) => ({ x: 25 + (at % 10) * 5, y: 15 + Math.floor(at / 10) * 8 }))
    const found = await Promise.all(points.map((point) => rig.pick(point)))
    real.position.multiply({ x: turn, y: 1, z: turn })
    real.lookAt(0, 0, 0)
    const other = await open({ camera: real })
    other.render()
    const expected = await Promise.all(points.map((point) => other.pick(point)))
    const hitsOf = (results) => results.flatMap(({ hits }) => hits)
    expect(found.map(({ hits }) => hits.map(label))).toEqual(expected.map(({ hits }) => hits.map(label)))
    expect(hitsOf(found).length).toBeGreaterThan(10)
    hitsOf(found).forEach((hit, at) =>
      expect(hit.point.distanceTo(hitsOf(expected)[at].point)).toBeLessThan(1e-3),
    )
  })
}
