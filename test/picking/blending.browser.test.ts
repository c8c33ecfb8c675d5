// A blended fragment is hit if it changes the picture, whatever its alpha.
import * as THREE from 'three'
import { expect, test } from 'vitest'
import { basic, createRig, label, quad, shader } from '../support/rig.ts'

const colour = (rgba, parameters) => shader('', `gl_FragColor = vec4(${rgba});`, parameters)
const custom = (blendSrc, blendDst, more) => ({ blending: THREE.CustomBlending, blendSrc, blendDst, ...more })
const OVER = custom(THREE.SrcAlphaFactor, THREE.OneMinusSrcAlphaFactor)
const PREMULTIPLIED = { transparent: true, premultipliedAlpha: true }

const BLENDS = {
  'a premultiplied glow with no alpha': [true, () => colour('1.0, 0.5, 0.0, 0.0', PREMULTIPLIED)],
  'a premultiplied nothing': [false, () => colour('0.0', PREMULTIPLIED)],
  'a stock premultiplied material with no opacity': [false, () => basic({ ...PREMULTIPLIED, opacity: 0 })],
  'a custom blend with no opacity': [false, () => basic({ ...OVER, opacity: 0 })],
  'a custom blend with some opacity': [true, () => basic({ ...OVER, opacity: 0.3 })],
  'a custom blend that ignores alpha': [
    true,
    () => basic({ ...custom(THREE.OneFactor, THREE.OneFactor), opacity: 0, transparent: true }),
  ],
  'a custom blend that keeps what is behind': [false, () => basic(custom(THREE.ZeroFactor, THREE.OneFactor))],
  'added black': [false, () => basic({ color: 'black', blending: THREE.AdditiveBlending })],
  'a dim added colour': [true, () => basic({ color: '#101010', blending: THREE.AdditiveBlending })],
  'a lit added surface': [true, () => new THREE.MeshLambertMaterial({ blending: THREE.AdditiveBlending })],
  'multiplied white': [false, () => basic({ blending: THREE.MultiplyBlending, premultipliedAlpha: true })],
  'multiplied grey': [
    true,
    () => basic({ color: 'grey', blending: THREE.MultiplyBlending, premultipliedAlpha: true }),
  ],
  'no blending and no opacity': [
    true,
    () => basic({ blending: THREE.NoBlending, transparent: true, opacity: 0 }),
  ],
}

test('blended surfaces are hit, and are in regions, just where they show', async () => {
  const rig = createRig()
  rig.scene.background = new THREE.Color('#404040')
  rig.add(new THREE.AmbientLight('white', 2))
  const centre = () =>
    rig
      .frame()
      .slice((36 * 96 + 48) * 4)
      .slice(0, 3)
      .join()
  const empty = centre()
  for (const [name, [shows, material]] of Object.entries(BLENDS)) {
    const mesh = rig.add(quad('it', 0, material()))
    const { units } = await rig.picker.pickRegion({ rect: { x: 44, y: 32, width: 8, height: 8 } })
    expect([centre() !== empty, rig.labels().length > 0, units.length > 0], name).toEqual([
      shows,
      shows,
      shows,
    ])
    mesh.removeFromParent()
  }
})

test('a custom blend covers what is behind it only where it is opaque', async () => {
  const rig = createRig()
  const { material } = rig.add(quad('front', 1, basic({ ...OVER, transparent: true })), quad('back'))
  const shown = async () =>
    (await rig.picker.pickRegion({ rect: { x: 44, y: 32, width: 8, height: 8 } })).units.map(label)
  expect(await shown()).toEqual(['front'])
  material.opacity = 0.5
  expect(await shown()).toEqual(['front', 'back'])
})
