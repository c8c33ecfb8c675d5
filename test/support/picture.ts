// The picture oracle: three draws each unit alone, with its real material, and we note its pixels and depths.
import * as THREE from 'three'
import { expect } from 'vitest'
import { label, pickEach, range } from './rig.ts'

/** Each unit of an object, with a function that hides the others and returns one that undoes that. */
export function unitsOf(object) {
  const { geometry, material } = object
  const withRange = (start, count) => () => {
    const before = { ...geometry.drawRange }
    geometry.setDrawRange(start, count)
    return () => geometry.setDrawRange(before.start, before.count)
  }
  // Copies that only a shader places are hidden by the test's own shader, through this uniform.
  const only = material.uniforms?.only ?? object.userData.only
  if (only) {
    return range(geometry.instanceCount ?? object.count).map((instanceId) => ({
      instanceId,
      isolate() {
        only.value = instanceId
        return () => (only.value = -1)
      },
    }))
  }
  if (object.isInstancedMesh) {
    return range(object.count).map((instanceId) => ({
      instanceId,
      isolate() {
        const { array } = object.instanceMatrix
        const before = array.slice()
        for (const other of range(object.count)) {
          if (other !== instanceId) for (const at of range(12)) array[other * 16 + at] = 0
        }
        object.instanceMatrix.needsUpdate = true
        return () => {
          array.set(before)
          object.instanceMatrix.needsUpdate = true
        }
      },
    }))
  }
  if (object.isBatchedMesh) {
    const shown = object.userData.members.filter((id) => object.getVisibleAt(id))
    return shown.map((batchId) => ({
      batchId,
      isolate() {
        for (const id of shown) object.setVisibleAt(id, id === batchId)
        return () => shown.forEach((id) => object.setVisibleAt(id, true))
      },
    }))
  }
  if (object.isPoints && !object.userData.together) {
    return range(geometry.attributes.position.count).map((index) => ({ index, isolate: withRange(index, 1) }))
  }
  const features = geometry.attributes.featureId ?? geometry.attributes._feature_id_0
  if (!features) return [{ isolate: () => () => {} }]
  const ids = range((geometry.index ?? features).count).map((at) =>
    features.getX(geometry.index?.getX(at) ?? at),
  )
  return [...new Set(ids)].map((featureId) => {
    const start = ids.indexOf(featureId)
    return { featureId, isolate: withRange(start, ids.lastIndexOf(featureId) + 1 - start) }
  })
}

/** Makes an object's materials write their depth, and returns a function that undoes that. */
function writeDepth(object) {
  const materials = [object.material].flat()
  const states = materials.map(({ depthWrite, depthTest, alphaTest }) => ({
    depthWrite,
    depthTest,
    alphaTest,
  }))
  for (const material of materials) {
    Object.assign(material, { depthWrite: true, depthTest: true })
    // Or the clear part of one leaf would write its depth over the next leaf of the same mesh.
    if (material.transparent && !material.isShaderMaterial) material.alphaTest ||= 0.01
  }
  return () => materials.forEach((material, i) => Object.assign(material, states[i]))
}

/** Calls `draw` with each unit's `{ label, object }` while the camera sees that unit alone. Gives the results. */
export function withEachUnitAlone({ scene, camera }, draw) {
  const objects = []
  scene.traverseVisible((object) => {
    if (object.material && object.material.colorWrite !== false && object.layers.test(camera.layers))
      objects.push(object)
  })
  const masks = objects.map(({ layers }) => layers.mask)
  for (const object of objects) object.layers.disableAll()
  const results = objects.flatMap((object, at) => {
    const restoreMaterials = writeDepth(object)
    object.layers.mask = masks[at]
    const own = unitsOf(object).map(({ isolate, ...ids }) => {
      const showOthers = isolate()
      const result = draw({ label: label({ object, ...ids }), object })
      showOthers()
      return result
    })
    object.layers.disableAll()
    restoreMaterials()
    return own
  })
  objects.forEach(({ layers }, at) => (layers.mask = masks[at]))
  return results
}

/** For each unit, its label and the depth in front of the camera at each pixel: NaN where it is not drawn. */
export function drawEachUnit({ renderer, scene, camera }) {
  const { width, height } = renderer.domElement
  const depthTexture = new THREE.DepthTexture(width, height, THREE.FloatType)
  depthTexture.format = THREE.DepthStencilFormat
  depthTexture.type = THREE.UnsignedInt248Type
  const drawn = new THREE.WebGLRenderTarget(width, height, { depthTexture, stencilBuffer: true })
  const merged = new THREE.WebGLRenderTarget(width, height, { type: THREE.FloatType })
  const merge = new THREE.Mesh(
    new THREE.PlaneGeometry(2, 2),
    new THREE.ShaderMaterial({
      depthTest: false,
      // Older releases of three hand the last precision that a material named on to the next.
      precision: 'highp',
      uniforms: { colour: { value: drawn.texture }, depth: { value: depthTexture } },
      vertexShader: 'void main() { gl_Position = vec4(position.xy, 0.5, 1.0); }',
      fragmentShader: `uniform sampler2D colour, depth;
        void main() {
          ivec2 at = ivec2(gl_FragCoord.xy);
          gl_FragColor = vec4(texelFetch(colour, at, 0).a, texelFetch(depth, at, 0).x, 0.0, 1.0);
        }`,
    }),
  )
  merge.frustumCulled = false

  renderer.render(scene, camera)
  const inverse = camera.projectionMatrix.clone().invert()
  const toDepth = (z) => {
    if (renderer.capabilities.logarithmicDepthBuffer) return (camera.far + 1) ** z - 1
    return -new THREE.Vector3(0, 0, camera.reversedDepth ? z : z * 2 - 1).applyMatrix4(inverse).z
  }
  const pixels = new Float32Array(width * height * 4)
  const units = withEachUnitAlone({ scene, camera }, (unit) => {
    renderer.setRenderTarget(drawn)
    renderer.render(scene, camera)
    renderer.setRenderTarget(merged)
    renderer.render(merge, new THREE.OrthographicCamera())
    renderer.readRenderTargetPixels(merged, 0, 0, width, height, pixels)
    const depths = new Float64Array(width * height).map((_, i) =>
      pixels[i * 4] >= 0.01 ? toDepth(pixels[i * 4 + 1]) : NaN,
    )
    return { ...unit, depths }
  })
  renderer.setRenderTarget(null)
  // The material stays, so that the next test on this renderer finds its program.
  for (const resource of [drawn, merged, merge.geometry]) resource.dispose()
  renderer.render(scene, camera)
  return units
}

/** By the rig's own oracle, where its renderer needs one. */
export const picturesOf = async (rig) => (rig.drawEachUnit ?? drawEachUnit)(rig)

/** The CSS point at the centre of a drawing-buffer pixel. */
export function cssPoint({ renderer, width, height }, x, y) {
  const canvas = renderer.domElement
  return { x: ((x + 0.5) * width) / canvas.width, y: height - ((y + 0.5) * height) / canvas.height }
}

/**
 * Picks at a grid of pixels. Away from edges, the hits must be the units that cover the pixel, in order, at
 * their depths. Returns the labels of the hits that were compared.
 */
export async function expectPicture(rig, { step = 5, least = 10, margin = 1, ...options } = {}) {
  const units = await picturesOf(rig)
  const { width, height } = rig.renderer.domElement
  const around = range(2 * margin + 1).flatMap((j) =>
    range(2 * margin + 1).map((i) => (j - margin) * width + i - margin),
  )
  const pixels = []
  for (let y = 2; y < height - 2; y += step)
    for (let x = 1 + (y % 3); x < width - 2; x += step) pixels.push([x, y])
  const results = await pickEach(
    rig,
    pixels.map(([x, y]) => ({ ...cssPoint(rig, x, y), depth: 256, ...options })),
  )
  const compared = []
  // Several `expect`s for each pixel would take as long as its pick.
  const faults = []
  for (const [place, [x, y]] of pixels.entries()) {
    const at = y * width + x
    const unsure = new Set(
      units
        .filter(({ depths }) => around.some((by) => isNaN(depths[at + by]) !== isNaN(depths[at])))
        .map((unit) => unit.label),
    )
    const expected = units.filter((unit) => !isNaN(unit.depths[at]) && !unsure.has(unit.label))
    const { hits, complete } = results[place]
    const found = hits.filter((hit) => !unsure.has(label(hit)))
    const where = `at pixel ${x}, ${y}`
    const [foundLabels, expectedLabels] = [found.map(label), expected.map((unit) => unit.label)]
    if (complete !== true) faults.push(`the pick ${where} is not complete`)
    if (foundLabels.toSorted().join() !== expectedLabels.toSorted().join()) {
      faults.push(`the hits ${where} are [${foundLabels}], and the picture has [${expectedLabels}]`)
      continue
    }
    let nearest = -Infinity
    for (const hit of found) {
      const { depths } = expected.find((unit) => unit.label === label(hit))
      // Corners snap to a sixteenth of a pixel, which moves the depth of a slanted surface.
      const slope = Math.max(...around.map((by) => Math.abs(depths[at + by] - depths[at]) || 0))
      const tolerance = 2e-3 * Math.max(1, Math.abs(depths[at]) / 10) + slope / 4
      const depth = -hit.point.clone().applyMatrix4(rig.camera.matrixWorldInverse).z
      const isAtItsDepth = Math.abs(depth - depths[at]) < tolerance
      const isInOrder = depths[at] > nearest - tolerance
      if (!isAtItsDepth)
        faults.push(`${label(hit)} ${where} is at depth ${depth}, and drawn at ${depths[at]}`)
      if (!isInOrder) faults.push(`${label(hit)} ${where} is out of order`)
      nearest = Math.max(nearest, depths[at] - tolerance)
      compared.push(label(hit))
    }
  }
  expect(faults).toEqual([])
  expect(compared.length).toBeGreaterThanOrEqual(least)
  return compared
}
