import * as THREE from 'three'
import { expect, test } from 'vitest'
import { trackSceneChanges } from '../../src/picking/hover/trackSceneChanges.ts'
import { setPickOptions } from '../../src/scene/setPickOptions.ts'
import { createRig, quad } from '../support/rig.ts'

function setUp() {
  const { renderer, scene, camera, picker, centre } = createRig()
  const material = new THREE.MeshBasicMaterial({
    alphaTest: 0.5,
    map: new THREE.Texture(),
    clippingPlanes: [new THREE.Plane()],
  })
  const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), material, 2)
  const uniforms = { waves: { value: [{ direction: new THREE.Vector2() }] }, unset: { value: NaN } }
  const shaded = new THREE.Mesh(new THREE.BoxGeometry(), [new THREE.ShaderMaterial({ uniforms })])
  shaded.morphTargetInfluences = [0]
  const batch = new THREE.BatchedMesh(1, 4, 6)
  batch.addInstance(batch.addGeometry(new THREE.PlaneGeometry()))
  const sprite = new THREE.Sprite()
  scene.add(mesh, batch, sprite, shaded)
  const track = trackSceneChanges(picker)
  const changed = () => track(centre)
  function frame() {
    renderer.info.render.frame++
    scene.updateMatrixWorld()
    camera.updateMatrixWorld()
    return changed()
  }
  frame()
  return { renderer, camera, material, mesh, batch, sprite, uniforms, shaded, scene, frame, changed }
}

test.each(
  Object.entries({
    'the camera moves': ({ camera }) => camera.translateX(1e-9),
    'the camera zooms': ({ camera }) => camera.setFocalLength(80),
    'the canvas is resized': ({ renderer }) => renderer.domElement.width++,
    'an object moves': ({ mesh }) => mesh.translateY(1),
    'an object is hidden': ({ mesh }) => (mesh.visible = false),
    'an object is disabled': ({ mesh }) => setPickOptions(mesh, { disabled: true }),
    'the last object is removed': ({ shaded }) => shaded.removeFromParent(),
    'an instance moves': ({ mesh }) => (mesh.instanceMatrix.needsUpdate = true),
    'a member moves': ({ batch }) => batch.setMatrixAt(0, new THREE.Matrix4()),
    'a member is hidden': ({ batch }) => batch.setVisibleAt(0, false),
    'fewer instances are drawn': ({ mesh }) => mesh.count--,
    'vertices are edited': ({ mesh }) => mesh.geometry.translate(1, 0, 0),
    'an attribute is swapped': ({ mesh }) =>
      mesh.geometry.setAttribute('uv', mesh.geometry.attributes.uv.clone()),
    'a morph target plays': ({ shaded }) => (shaded.morphTargetInfluences[0] = 0.5),
    'a section plane slides': ({ material }) => material.clippingPlanes[0].constant++,
    'local clipping is switched on': ({ renderer }) => (renderer.localClippingEnabled = true),
    'a material stops writing colour': ({ material }) => (material.colorWrite = false),
    "a geometry's groups are edited": ({ shaded }) => (shaded.geometry.groups[0].count = 0),
    "a sprite's anchor moves": ({ sprite }) => sprite.center.setX(0),
    'a cut-out is repainted': ({ material }) => (material.map.needsUpdate = true),
    'a sprite stops shrinking with distance': ({ sprite }) => (sprite.material.sizeAttenuation = false),
    'a field of a subclass is set': ({ material }) => (material.dashSize = 2),
    'all materials are overridden': ({ scene }) => (scene.overrideMaterial = new THREE.MeshNormalMaterial()),
    'the data is replaced': ({ scene }) => setPickOptions(scene, { data: () => 'row' }),
    'a nested uniform is set': ({ uniforms }) => uniforms.waves.value[0].direction.setY(1),
  }),
)('one change is seen when %s', (_, edit) => {
  const parts = setUp()
  expect(parts.frame()).toBe(false)
  edit(parts)
  expect([parts.frame(), parts.frame()]).toEqual([true, false])
})

test('what is disabled may move, come and go', () => {
  const { mesh, frame } = setUp()
  setPickOptions(mesh, { disabled: true })
  frame()
  mesh.translateX(1).add(new THREE.Mesh())
  expect(frame()).toBe(false)
})

test('a disabled stencil mask is followed, since it decides what else is drawn', () => {
  const { mesh, material, frame } = setUp()
  setPickOptions(mesh, { disabled: true })
  material.stencilWrite = true
  frame()
  mesh.translateX(1)
  expect(frame()).toBe(true)
})

test('a new colour is no change', () => {
  const { material, frame } = setUp()
  material.color.set('red')
  material.needsUpdate = true
  expect(frame()).toBe(false)
})

test('where a shader reads a render target, every drawn frame is a change, and nothing else is', () => {
  const { uniforms, frame, changed } = setUp()
  uniforms.unset.value = new THREE.WebGLRenderTarget().texture
  expect([frame(), frame(), changed()]).toEqual([true, true, false])
})

test('what moves elsewhere is no change, until it comes under the pointer', () => {
  const { scene, frame } = setUp()
  const far = quad('far').translateX(4)
  scene.add(far)
  expect(frame()).toBe(false)
  far.translateY(1)
  expect(frame()).toBe(false)
  far.position.set(0, 0, 0)
  expect([frame(), frame()]).toEqual([true, false])
})
