// A highlight in a WebXR session of the iwer emulator, which draws both eyes side by side on the canvas.
import { metaQuest3, XRDevice } from 'iwer'
import * as THREE from 'three'
import { expect, onTestFinished, test } from 'vitest'
import { addHighlight, differing } from '../picking/highlighting.ts'
import { basic, createRig, instances, range } from '../support/rig.ts'

async function enterXR({ renderer }) {
  const device = new XRDevice(metaQuest3, { stereoEnabled: true })
  device.installRuntime({ forceInstall: true })
  const session = await navigator.xr.requestSession('immersive-vr', { requiredFeatures: ['local-floor'] })
  onTestFinished(async () => {
    renderer.setAnimationLoop(null)
    await session.end()
    device.uninstallRuntime()
  })
  renderer.xr.enabled = true
  await renderer.xr.setSession(session)
}

const nextFrame = (rig) =>
  new Promise((resolve) =>
    rig.renderer.setAnimationLoop(() => {
      rig.renderer.setAnimationLoop(null)
      resolve(rig.frame())
    }),
  )

const colorAt = (frame, at) => frame.slice(4 * at, 4 * at + 4).join()

test('with the rig moved 1 m, tint and outline are on their object in both eyes, in the colour of the screen', async () => {
  const rig = createRig()
  const { camera, renderer } = rig
  camera.position.set(0, 1.6, 0)
  const player = new THREE.Group().add(camera)
  player.position.x = 1
  const shape = new THREE.PlaneGeometry(0.6, 0.6)
  const object = rig.add(
    instances('panel', 1, () => [1, 1.6, -2], basic(), shape),
    player,
  )
  const highlight = addHighlight(rig, { of: { object, instanceId: 0 }, color: '#ffb020' })
  const onScreen = colorAt(rig.frame(), 36 * rig.width + 48)

  await enterXR(rig)
  const frameWith = (options) => {
    highlight.set(options)
    return nextFrame(rig)
  }
  await frameWith({ opacity: 0 })
  const plain = await nextFrame(rig)
  const { width } = renderer.domElement
  const drawn = range(plain.length / 4).filter((at) => plain[4 * at] === 255)
  const inLeftEye = (at) => at % width < width / 2
  expect(new Set(drawn.map(inLeftEye))).toEqual(new Set([true, false]))

  const tinted = await frameWith({ opacity: undefined })
  expect(differing(plain, tinted).join()).toBe(drawn.join())
  expect(new Set(drawn.map((at) => colorAt(tinted, at)))).toEqual(new Set([onScreen]))

  const outlined = await frameWith({ opacity: 0, outlineWidth: 1 })
  const inside = new Set(drawn)
  const beside = (steps) =>
    new Set(drawn.flatMap((at) => steps.map((by) => at + by)).filter((at) => !inside.has(at)))
  const sides = [-1, 1, -width, width]
  expect(new Set(differing(plain, outlined))).toEqual(
    beside([...sides, -width - 1, 1 - width, width - 1, width + 1]),
  )
  expect(new Set([...beside(sides)].map((at) => colorAt(outlined, at)))).toEqual(new Set(['255,176,32,255']))
})
