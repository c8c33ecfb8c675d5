// The tools, with what only WebGLRenderer draws. `contract/tools.ts` has what holds on every back end.
import * as THREE from 'three'
import { Line2 } from 'three/addons/lines/Line2.js'
import { LineGeometry } from 'three/addons/lines/LineGeometry.js'
import { LineMaterial } from 'three/addons/lines/LineMaterial.js'
import { expect, onTestFinished, test } from 'vitest'
import { createTerrain, explainPick, pickRay, snap } from 'pickable-scene/core'
import { basic, box, cloud, holedTexture, label, named, quad, shader, sharedRig } from '../../support/rig.ts'
import { rayOf } from '../contract/tools.ts'
import { onScreen } from './cpuRig.ts'

const fatLine = (name, positions, linewidth) =>
  named(new Line2(new LineGeometry().setPositions(positions), new LineMaterial({ linewidth })), name)

test('a point that another covers is not snapped to', async () => {
  const rig = sharedRig()
  const material = new THREE.PointsMaterial({ size: 14, sizeAttenuation: false })
  rig.add(
    cloud(
      'dots',
      [
        [0.25, 0, -1],
        [0, 0, 0],
      ],
      material,
    ),
  )
  expect((await snap(rig.picker, onScreen(rig, [0.25, 0, -1]))).hit.index).toBe(1)
})

test('terrain stops a ray from any side, covers corners, and gives a surface', async () => {
  const rig = sharedRig()
  const data = Float32Array.from({ length: 33 * 33 }, (_, at) => Math.sin((at % 33) / 4) + Math.cos(at / 132))
  const terrain = await createTerrain({
    heightmap: { width: 33, height: 33, data },
    size: [60, 60],
    heightScale: 1,
  })
  onTestFinished(() => terrain.dispose())
  rig.camera.position.set(0, 8, 10)
  rig.camera.lookAt(0, 0, 0)
  rig.add(terrain, named(box(''), 'buried', 0, -5, -5))
  for (const ray of [rayOf([3, 9, 20], [0, -1, 0]), rayOf([-20, 6, 15], [1, -1, 1])]) {
    const [hit] = (await pickRay(rig.picker, { ray })).hits
    expect(hit.object).toBe(terrain)
    expect(hit.point.y).toBeCloseTo(terrain.heightAt(hit.point.x, hit.point.z), 1)
  }
  expect(await snap(rig.picker, onScreen(rig, [1, -4, -4]))).toMatchObject({
    kind: 'surface',
    hit: { object: terrain },
  })
  const request = { ...rig.centre, object: terrain }
  expect((await explainPick(rig.picker, request)).reason).toBe('hit')
  expect((await explainPick(rig.picker, { ...request, filter: (object) => object !== terrain })).reason).toBe(
    'filtered',
  )
})

test.each([0, 20])(
  'points, fat lines and the alpha of sprites at z = %i are those of the camera',
  async (z) => {
    const rig = sharedRig()
    // Ten units from the camera, on either side of it, this is one CSS pixel.
    const pixel = (20 * Math.tan(Math.PI / 9)) / rig.height
    const sprite = (name, x, parameters) =>
      named(new THREE.Sprite(new THREE.SpriteMaterial(parameters)), name, x, 0, z)
    const fixed = sprite('fixed', -8, { sizeAttenuation: false, map: holedTexture() })
    fixed.scale.setScalar(0.2)
    rig.add(
      fixed,
      cloud(
        'dots',
        [
          [0, 9, z],
          [0, 0, z],
        ],
        new THREE.PointsMaterial({ size: 10, sizeAttenuation: false }),
      ),
      cloud('sized', [[12, 0, z]], new THREE.PointsMaterial({ size: 10 / 3.6 })),
      fatLine('wire', [0, -9, z, 3, 0, z, 5, 0, z], 10),
    )
    /** A slanting ray that starts close by, and passes `y` above the place. */
    const past = async (x, y) => {
      const { hits } = await pickRay(rig.picker, { ray: rayOf([x - 1, y, z + 2], [1, 0, -2]) })
      return hits.map(
        (hit) => `${label(hit)}${hit.object.isLine2 ? `:${hit.faceIndex}` : ''} ${hit.distance.toFixed(1)}`,
      )
    }
    for (const [x, hit, inside, outside] of [
      [-8, 'fixed', 0.9, 1.1],
      [0, 'dots:1', 4.5 * pixel, 5.5 * pixel],
      [12, 'sized:0', 4.5 * pixel, 5.5 * pixel],
      [4, 'wire:1', 4.5 * pixel, 5.5 * pixel],
    ] as const) {
      expect(await past(x, inside)).toEqual([`${hit} 2.2`])
      expect(await past(x, outside)).toEqual([])
    }
    expect(await past(-8, 0)).toEqual([])
  },
)

test('explainPick tells alpha, discard and stencil from a shader that moves the surface', async () => {
  const rig = sharedRig()
  const explain = async (material) => {
    rig.scene.clear()
    const object = rig.add(quad('sheet', 0, material))
    const { reason, message } = await explainPick(rig.picker, { ...rig.centre, object })
    return `${reason}: ${message}`
  }
  const masked = { stencilWrite: true, stencilFunc: THREE.EqualStencilFunc, stencilRef: 1 } as const
  expect(await explain(basic({ transparent: true, opacity: 0 }))).toMatch(
    /^transparent.*opacity is 0.*hitArea/,
  )
  expect(await explain(basic(masked))).toMatch(/^transparent.*stencil/)
  expect(await explain(shader('', 'discard;'))).toMatch(/^transparent.*discards/)
  expect(await explain(shader('p.x += 3.0;'))).toMatch(/^missed.*vertex shader/)
})

test('`inside` goes by the centres of points, whatever their shader', async () => {
  const rig = sharedRig()
  const dots = new THREE.ShaderMaterial({
    vertexShader:
      'void main() { gl_PointSize = 10.0; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }',
  })
  rig.add(
    cloud(
      'dots',
      [
        [1.8, 1.5, 0],
        [2.2, 1.5, 0],
        [0, 1.5, 0],
      ],
      dots,
    ),
  )
  const corner = onScreen(rig, [-2, 2, 0])
  const rect = { ...corner, width: rig.width - 2 * corner.x, height: rig.height - 2 * corner.y }
  const { units } = await rig.picker.pickRegion({ rect, inside: true, through: true })
  expect(units.map(label).sort()).toEqual(['dots:0', 'dots:2'])
})
