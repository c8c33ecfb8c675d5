import * as maplibre from 'maplibre-gl'
import workerUrl from 'maplibre-gl/dist/maplibre-gl-worker.mjs?url'
import * as THREE from 'three'
import { expect, onTestFinished, test } from 'vitest'
import { createPicker } from 'pickable-scene/core'
import { basic, named, range } from '../support/rig.ts'

const [WIDTH, HEIGHT] = [160, 120]
const CENTRE = [11.58, 48.14]
const COLOURS = ['red', 'lime', 'blue']

/** Three boxes of 30 m in a custom layer, whose scene is in metres with y up, as MapLibre's own example has it. */
async function openMap(bearing) {
  maplibre.setWorkerUrl(workerUrl)
  const container = document.body.appendChild(document.createElement('div'))
  container.style.cssText = `width: ${WIDTH}px; height: ${HEIGHT}px`
  const style = {
    version: 8,
    sources: {},
    layers: [{ id: 'ground', type: 'background', paint: { 'background-color': '#444' } }],
  }
  const map = new maplibre.Map({
    container,
    style,
    center: CENTRE,
    zoom: 15.5,
    pitch: 60,
    bearing,
    pixelRatio: 1,
    attributionControl: false,
  })
  await map.once('load')

  const origin = maplibre.MercatorCoordinate.fromLngLat(CENTRE)
  const metre = origin.meterInMercatorCoordinateUnits()
  const toMap = new THREE.Matrix4()
    .makeTranslation(origin.x, origin.y, 0)
    .scale({ x: metre, y: -metre, z: metre })
    .multiply(new THREE.Matrix4().makeRotationX(Math.PI / 2))
  const [scene, camera] = [new THREE.Scene(), new THREE.Camera()]
  scene.add(
    ...COLOURS.map((color, i) =>
      named(
        new THREE.Mesh(new THREE.BoxGeometry(30, 30, 30), basic({ color })),
        color,
        12 * i - 12,
        15,
        35 * i - 35,
      ),
    ),
  )
  let renderer
  map.addLayer({
    id: 'boxes',
    type: 'custom',
    renderingMode: '3d',
    onAdd: (_, gl) =>
      (renderer = Object.assign(new THREE.WebGLRenderer({ canvas: map.getCanvas(), context: gl }), {
        autoClear: false,
      })),
    render(_, { defaultProjectionData }) {
      camera.projectionMatrix.fromArray(defaultProjectionData.mainMatrix).multiply(toMap)
      renderer.resetState()
      renderer.render(scene, camera)
    },
  })
  // The map goes on drawing after three has.
  map.addLayer({
    id: 'veil',
    type: 'background',
    paint: { 'background-color': '#000', 'background-opacity': 0.1 },
  })
  const picker = createPicker({ renderer, scene, camera })
  onTestFinished(() => {
    picker.dispose()
    map.remove()
    container.remove()
  })

  function frame() {
    map.redraw()
    const gl = renderer.getContext()
    const bytes = new Uint8Array(WIDTH * HEIGHT * 4)
    gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, bytes)
    return bytes
  }
  await map.once('idle')
  return { picker, frame }
}

test.each([0, 180])(
  'at bearing %i the front hit is the box that shows, on its surface, and the map is intact',
  async (bearing) => {
    const { picker, frame } = await openMap(bearing)
    const before = frame()
    const shownAt = (x, y) => COLOURS.find((_, channel) => before[4 * (y * WIDTH + x) + channel] > 150)
    let compared = 0
    for (const at of range(600)) {
      const [x, y] = [35 + (at % 30) * 3, 35 + Math.floor(at / 30) * 3]
      if (range(9).some((by) => shownAt(x + (by % 3) - 1, y + Math.floor(by / 3) - 1) !== shownAt(x, y)))
        continue
      for (const engine of ['gpu', 'cpu']) {
        const [hit] = picker.pickSync({ x: x + 0.5, y: HEIGHT - y - 0.5, engine }).hits
        expect(hit?.object.name, `${engine} at ${x}, ${y}`).toBe(shownAt(x, y))
        if (!hit) continue
        const fromCentre = hit.point.clone().sub(hit.object.position).toArray().map(Math.abs)
        expect(Math.max(...fromCentre)).toBeCloseTo(15, 2)
        compared++
      }
      if (at % 50 === 0) expect(frame().every((byte, place) => byte === before[place])).toBe(true)
    }
    expect(compared).toBeGreaterThan(100)
    await picker.pickRegion({ rect: { x: 0, y: 0, width: WIDTH, height: HEIGHT } })
    expect(frame().every((byte, place) => byte === before[place])).toBe(true)
  },
)
