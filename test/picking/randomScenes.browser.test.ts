// Seeded scenes with what an app may add to three's plain drawing. The oracle is the frame on the canvas.
import * as THREE from 'three'
import { expect, test } from 'vitest'
import { patchText } from '../support/patchText.ts'
import { unitsOf } from '../support/picture.ts'
import { seeded } from '../support/random.ts'
import { basic, cloud, createRig, instances, label, pickEach, range } from '../support/rig.ts'

const [WIDTH, HEIGHT] = [64, 48]
const STENCIL = { stencilWrite: true, stencilRef: 1 }
const PATCHES = [
  ['begin_vertex', 'transformed.x += 0.7;'],
  ['skinning_vertex', 'transformed.y *= 1.4;'],
  ['fog_vertex', 'gl_Position.x -= 0.2 * gl_Position.w;'],
]

function sceneMaker(random) {
  const between = (low, high) => low + random() * (high - low)
  const oneOf = (list) => list[Math.floor(random() * list.length)]
  const side = () => oneOf([THREE.FrontSide, THREE.FrontSide, THREE.DoubleSide])
  const shape = () => oneOf([new THREE.PlaneGeometry(3, 3), new THREE.BoxGeometry(2, 2, 2)])
  const scale = () => range(3).map(() => between(0.7, 1.4) * (random() < 0.2 ? -1 : 1))
  const matrix = (spread) =>
    new THREE.Matrix4().compose(
      new THREE.Vector3(between(-spread, spread), between(-spread, spread), between(-spread, spread)),
      new THREE.Quaternion().setFromEuler(
        new THREE.Euler(between(-0.6, 0.6), between(-0.6, 0.6), between(0, 3)),
      ),
      new THREE.Vector3(...scale()),
    )

  /** Each hides what is behind it, but for the blends, whose alpha and colour the CPU cannot see. */
  const states = [
    () => ({}),
    () => ({}),
    () => ({ depthTest: false, transparent: true }),
    () => ({ ...STENCIL, stencilFunc: oneOf([THREE.EqualStencilFunc, THREE.NotEqualStencilFunc]) }),
    () => ({ blending: THREE.AdditiveBlending, opacity: oneOf([0, 0.5]), depthWrite: false, name: 'blend' }),
    () => ({ blending: THREE.CustomBlending, opacity: oneOf([0, 0.5]), depthWrite: false, name: 'blend' }),
  ]
  const material = () => basic({ side: side(), ...oneOf(states)() })

  const kinds = [
    () => new THREE.Mesh(shape(), material()),
    () => new THREE.Mesh(shape(), material()),
    () => {
      const mesh = instances('', 2, () => [0, 0, 0], material(), shape())
      for (const i of range(2)) mesh.setMatrixAt(i, matrix(1.5))
      return mesh
    },
    () => {
      const mesh = new THREE.BatchedMesh(2, 24, 36, material())
      const geometry = mesh.addGeometry(shape())
      mesh.userData.members = range(2).map(() => mesh.addInstance(geometry))
      for (const i of range(2)) mesh.setMatrixAt(i, matrix(1.5))
      return mesh
    },
    () => {
      const lod = new THREE.LOD()
      for (const distance of [0, oneOf([5, 50])])
        lod.addLevel(
          new THREE.Mesh(shape(), material()).translateX(distance ? 1 : 0).translateZ(distance ? 0.3 : 0),
          distance,
        )
      return Object.assign(lod, { autoUpdate: random() < 0.5 })
    },
    () => cloud('', [[0, 0, 0]], new THREE.PointsMaterial({ size: 8, sizeAttenuation: false })),
  ]

  /** Under a parent of its own, so that scales nest. */
  function object() {
    const [parent, child] = [new THREE.Group(), oneOf(kinds)()]
    parent.applyMatrix4(matrix(1.2))
    child.applyMatrix4(matrix(0.8))
    return parent.add(child)
  }

  function mask() {
    const state = { ...STENCIL, colorWrite: false, depthWrite: false, stencilZPass: THREE.ReplaceStencilOp }
    return Object.assign(new THREE.Mesh(new THREE.CircleGeometry(2), basic(state)), { renderOrder: -1 })
  }

  return { object, mask, oneOf }
}

/** Gives each unit a shade of red of its own, and returns their labels by shade. */
function colourUnits(objects) {
  const labels = [undefined]
  for (const object of objects) {
    object.name = `${object.type}${object.id}`
    for (const { instanceId, batchId, index } of unitsOf(object)) {
      const colour = new THREE.Color().setRGB(
        (labels.push(label({ object, instanceId, batchId, index })) - 1) / 32,
        1,
        0,
        THREE.SRGBColorSpace,
      )
      if (object.setColorAt) object.setColorAt(instanceId ?? batchId, colour)
      else object.material.color.copy(colour)
    }
    if (object.instanceColor) object.instanceColor.needsUpdate = true
  }
  return labels
}

/** What `read` makes of each pixel of a frame in which only `shown` are drawn, beside the masks. */
function frameOf(rig, objects, shown, read) {
  for (const object of objects) object.layers.mask = shown.includes(object) ? 1 : 0
  const bytes = rig.frame()
  for (const object of objects) object.layers.mask = 1
  return range(WIDTH * HEIGHT).map((pixel) => read(bytes[4 * pixel], bytes[4 * pixel + 1]))
}

const AROUND = range(9).map((at) => (Math.floor(at / 3) - 1) * WIDTH + (at % 3) - 1)
const isSure = (frame, pixel) => AROUND.every((by) => frame[pixel + by] === frame[pixel])

test.each(range(8))('picks equal the picture, and the CPU agrees where it can, seed %i', async (seed) => {
  const maker = sceneMaker(seeded(seed + 1))
  const isPatched = seed % 4 === 3
  if (isPatched) {
    const [chunk, text] = maker.oneOf(PATCHES)
    patchText(THREE.ShaderChunk, chunk, (stock) => `${stock}\n${text}`)
  }
  const rig = createRig({ width: WIDTH, height: HEIGHT })
  if (seed % 2) rig.renderer.setTransparentSort((a, b) => ((a.id * 7) % 5) - ((b.id * 7) % 5) || a.id - b.id)
  rig.add(maker.mask(), ...range(7).map(maker.object))
  const objects = []
  rig.scene.traverse((object) => object.material?.colorWrite && objects.push(object))
  const labels = colourUnits(objects)
  const solid = objects.filter(({ material }) => material.name !== 'blend')
  const alone = objects.flatMap((object) =>
    unitsOf(object).map(({ isolate, ...ids }) => {
      const restore = isolate()
      const covered = frameOf(rig, objects, [object], (_, green) => green > 0)
      restore()
      return { object, label: label({ object, ...ids }), covered }
    }),
  )
  const front = frameOf(rig, objects, solid, (red) => labels[Math.round((red / 255) * 32)])
  rig.render()
  rig.scene.add(...range(3).map(maker.object))

  let compared = 0
  const pixels = range(WIDTH * HEIGHT).filter(
    (pixel) => pixel % 23 === 0 && pixel > WIDTH && pixel < WIDTH * (HEIGHT - 1) - 1,
  )
  for (const engine of isPatched ? ['gpu'] : ['gpu', 'cpu']) {
    const filter = (object) => engine === 'gpu' || object.material.name !== 'blend'
    const requests = pixels.map((pixel) => ({
      x: (pixel % WIDTH) + 0.5,
      y: HEIGHT - Math.floor(pixel / WIDTH) - 0.5,
      depth: 99,
      engine,
      filter,
    }))
    const results = await pickEach(rig, requests)
    pixels.forEach((pixel, at) => {
      const { hits, complete } = results[at]
      const where = `${engine} at ${pixel % WIDTH}, ${Math.floor(pixel / WIDTH)}`
      const unsure = alone.filter(({ covered }) => !isSure(covered, pixel)).map((unit) => unit.label)
      const expected = alone
        .filter(({ object, covered }) => filter(object) && covered[pixel])
        .map((unit) => unit.label)
      const sure = (names) => names.filter((name) => !unsure.includes(name)).sort()
      expect([sure(hits.map(label)), complete], where).toEqual([sure(expected), true])
      const first = hits.find(({ object }) => solid.includes(object))
      if (isSure(front, pixel)) expect(first && label(first), where).toBe(front[pixel])
      compared += sure(expected).length
    })
  }
  expect(compared).toBeGreaterThan(15)
})
