// Whatever a node material does to its vertices and fragments, picks agree with the picture.
import * as TSL from 'three/tsl'
import * as THREE from 'three/webgpu'
import { describe, expect, onTestFinished, test } from 'vitest'
import { setPickOptions } from 'pickable-scene/webgpu/core'
import { flat } from '../picking/contract/cameras.ts'
import { suiteFor } from '../picking/contract/suite.ts'
import { cssPoint, expectPicture } from '../support/picture.ts'
import { basic, box, holedTexture, instances, label, named, quad, range } from '../support/rig.ts'
import { BACKENDS, readFrame } from './backends.ts'
import { fatLine, sizedPoints } from './scenes.ts'

const { Discard, float, Fn, instanceIndex, positionLocal, uniform, uv, vec3, vec4 } = TSL

const nodes = (parameters, Class = THREE.MeshBasicNodeMaterial) => Object.assign(new Class(), parameters)
const isInHole = () => uv().sub(0.5).length().lessThan(0.3)
const discarding = (result, where = isInHole) =>
  Fn(() => {
    Discard(where())
    return result
  })()

class Shifted extends THREE.MeshStandardNodeMaterial {
  #shift = uniform(2)
  #isCut() {
    return isInHole()
  }
  setupPosition(builder) {
    positionLocal.x.addAssign(this.#shift)
    return super.setupPosition(builder)
  }
  setupDiffuseColor(builder) {
    Discard(this.#isCut())
    super.setupDiffuseColor(builder)
  }
}

function skinnedAndMorphed() {
  const geometry = new THREE.PlaneGeometry(2, 2)
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(Array(16).fill(0), 4))
  const weights = range(16).map((at) => (at % 4 === 0 ? 1 : 0))
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights, 4))
  geometry.morphAttributes.position = [geometry.clone().scale(1, 3, 1).attributes.position]
  const mesh = named(new THREE.SkinnedMesh(geometry, basic()), 'it')
  const bone = new THREE.Bone()
  mesh.add(bone).bind(new THREE.Skeleton([bone]))
  bone.position.x = 2
  mesh.morphTargetInfluences[0] = 0.5
  return mesh
}

function clipped(clipIntersection) {
  const planeAt = (x, y, constant) => new THREE.Plane(new THREE.Vector3(x, y, 0), constant)
  const inner = Object.assign(new THREE.ClippingGroup(), {
    clippingPlanes: [planeAt(1, 0, 0.5), planeAt(0, 1, 0.5)],
    clipIntersection,
  })
  const outer = Object.assign(new THREE.ClippingGroup(), { clippingPlanes: [planeAt(-1, 0, 1.5)] })
  return outer.add(inner.add(box('it', 0, basic({ side: THREE.DoubleSide }), 4).rotateY(0.3)))
}

/** Every other instance is masked away, by its number or by an attribute that only a node knows. */
function everyOther(isOdd) {
  const material = nodes({ maskNode: isOdd })
  return instances('it', 6, (i) => [1.2 * i - 3, 0, -i / 4], material)
}

const sheet = (parameters, Class) => () => quad('it', 0, nodes(parameters(), Class), 5)

const SCENES = {
  positionNode: () => quad('it', 0, nodes({ positionNode: positionLocal.add(vec3(3, 1, uv().x)) })),
  vertexNode: sheet(() => ({
    vertexNode: TSL.cameraProjectionMatrix.mul(vec4(TSL.positionGeometry.xy.add(1), -12, 1)),
  })),
  maskNode: sheet(() => ({ maskNode: isInHole().not() })),
  opacityNode: sheet(() => ({
    opacityNode: TSL.select(isInHole(), float(0), float(0.5)),
    transparent: true,
  })),
  alphaTestNode: sheet(() => ({ opacityNode: uv().x, alphaTestNode: float(0.5) })),
  depthNode: sheet(() => ({ depthNode: uv().x.mul(0.02).add(0.94) })),
  'a discard in colorNode': sheet(() => ({ colorNode: discarding(vec4(1)) })),
  'a discard in emissiveNode': sheet(
    () => ({ emissiveNode: discarding(vec3(1)) }),
    THREE.MeshStandardNodeMaterial,
  ),
  'a discard in roughnessNode': sheet(
    () => ({ roughnessNode: discarding(float(1)) }),
    THREE.MeshStandardNodeMaterial,
  ),
  'a discard in normalNode': sheet(
    () => ({ normalNode: discarding(vec3(0, 0, 1)) }),
    THREE.MeshStandardNodeMaterial,
  ),
  'a discard in outputNode': sheet(() => ({ outputNode: discarding(TSL.output) })),
  'a cut by derivatives': sheet(() => ({ maskNode: TSL.fwidth(TSL.step(0.5, uv().y)).lessThan(0.5) })),
  'the alpha of a fragmentNode': sheet(() => ({
    fragmentNode: vec4(1, 1, 1, TSL.step(0.5, uv().y).mul(0.5)),
    transparent: true,
  })),
  screenCoordinate: sheet(() => ({
    maskNode: TSL.screenCoordinate.x.lessThan(52).and(TSL.screenCoordinate.y.lessThan(44)),
  })),
  'screenUV and viewportUV': sheet(() => ({
    maskNode: TSL.screenUV.y.greaterThan(0.4).and(TSL.viewportUV.x.greaterThan(0.45)),
  })),
  'a material that reads the picture behind it': sheet(() => ({
    colorNode: vec4(TSL.viewportTexture().rgb, 1),
    maskNode: isInHole().not(),
    transparent: true,
  })),
  'a subclass with private fields': () => quad('it', 0, new Shifted(), 4),
  'a classic material with a cut-out map': () =>
    quad('it', 0, new THREE.MeshStandardMaterial({ map: holedTexture(), alphaTest: 0.5 }), 5),
  'a classic material that was given a node': () =>
    quad('it', 0, Object.assign(basic(), { positionNode: positionLocal.add(vec3(3, 0, 0)) })),
  'a skin with a morph': skinnedAndMorphed,
  'a sprite': () => named(new THREE.Sprite(new THREE.SpriteMaterial({ rotation: 0.5 })), 'it').translateX(1),
  'instances masked by instanceIndex': () => everyOther(instanceIndex.mod(2).equal(1)),
  'instances masked by the attribute of a node': () => {
    const odd = new THREE.InstancedBufferAttribute(Float32Array.of(0, 1, 0, 1, 0, 1), 1)
    return everyOther(TSL.instancedBufferAttribute(odd).greaterThan(0.5))
  },
  'instances masked by a storage buffer': () =>
    everyOther(
      TSL.instancedArray(Float32Array.of(0, 1, 0, 1, 0, 1))
        .toAttribute()
        .greaterThan(0.5),
    ),
  'a ClippingGroup within another': () => clipped(false),
  'a ClippingGroup with clipIntersection': () => clipped(true),
  'sized points': () => sizedPoints(false),
  'sized points that shrink with distance': () => sizedPoints(true),
  'a fat line': () => fatLine(),
  'a dashed fat line in world units': () =>
    fatLine({ worldUnits: true, linewidth: 1.2, dashed: true, dashSize: 2 }),
  'a transparent fat line': () => fatLine({ transparent: true, opacity: 0.5 }),
}

describe.each(BACKENDS)('on $name', (backend) => {
  const { open } = suiteFor(backend)

  test.each(Object.keys(SCENES))('%s', async (name) => {
    const rig = await open()
    const object = SCENES[name]()
    if (object.isSprite && object.count === 1) object.scale.setScalar(3)
    rig.add(object, quad('wall', -4, basic(), 6))
    const compared = await expectPicture(rig, { step: 7 })
    expect(compared.filter((each) => each.startsWith('it')).length).toBeGreaterThan(2)
  })

  test('a triangle that a node has moved has the face and the uv that show there', async () => {
    const rig = await open()
    const bent = positionLocal.add(vec3(1, 0, positionLocal.x.mul(positionLocal.y).mul(0.2)))
    const material = nodes({ positionNode: bent, colorNode: vec4(uv(), 0, 1) })
    const geometry = new THREE.PlaneGeometry(6, 6, 4, 4)
    const { matrixWorld } = rig.add(named(new THREE.Mesh(geometry, material), 'bent'))
    const frame = await rig.frame()
    rig.add(quad('in front', 3, basic(), 9))
    for (const [x, y] of range(16).map((at) => [40 + 9 * (at % 4), 20 + 9 * (at >> 2)])) {
      const { uv: found, face, barycoord, point } = (await rig.pick(cssPoint(rig, x, y))).hits[1]
      const [red, green] = frame.slice(4 * (y * 96 + x))
      const shown = new THREE.Color().setRGB(red / 255, green / 255, 0, THREE.SRGBColorSpace)
      expect(found.distanceTo({ x: shown.r, y: shown.g })).toBeLessThan(0.01)
      expect(Math.min(...barycoord)).toBeGreaterThan(-0.01)
      const rest = THREE.Triangle.getInterpolatedAttribute(
        geometry.attributes.position,
        face.a,
        face.b,
        face.c,
        barycoord,
        new THREE.Vector3(),
      )
      expect(rest.applyMatrix4(matrixWorld).x + 1).toBeCloseTo(point.x, 1)
    }
  })

  test('a scene that is drawn through post-processing, with several outputs', async () => {
    const rig = await open()
    const { renderer, scene, camera } = rig
    const scenePass = TSL.pass(scene, camera).setMRT(TSL.mrt({ output: TSL.output, normal: TSL.normalView }))
    const both = vec4(scenePass.getTextureNode('normal').rgb.abs(), scenePass.getTextureNode().a)
    const pipeline = new THREE.RenderPipeline(renderer, both)
    onTestFinished(() => [pipeline, scenePass].forEach((each) => each.dispose()))
    // The pass's target has no stencil buffer, though the canvas has, so this test of it always passes.
    const unmasked = basic({ stencilWrite: true, stencilRef: 1, stencilFunc: THREE.EqualStencilFunc })
    scene.add(SCENES.screenCoordinate(), named(quad('', 0, unmasked, 2), 'beside', 3.5, 0, 0))
    const frame = readFrame({ renderer, render: () => pipeline.render() })
    const pixels = range(96 * 72).filter((at) => at % 37 === 0)
    const picked = await Promise.all(
      pixels.map((at) => rig.labels(cssPoint(rig, at % 96, Math.floor(at / 96)))),
    )
    expect(picked.map(({ length }) => length > 0)).toEqual(pixels.map((at) => frame[4 * at + 3] > 0))
    expect(new Set(picked.flat())).toEqual(new Set(['it', 'beside']))
  })

  test('a uniform that an object sets for itself, and one that its hook sets, are its own', async () => {
    const rig = await open()
    const byObject = uniform(0).onObjectUpdate(({ object }) => shifts.get(object) ?? 0)
    const byHook = uniform(0)
    const material = nodes({ positionNode: positionLocal.add(vec3(byObject.add(byHook), 0, 0)) })
    const [left, right] = [quad('left', 0, material, 2), quad('right', 0, material, 2)]
    const shifts = new Map([[left, -3]])
    right.onBeforeRender = () => (byHook.value = 3)
    right.onAfterRender = () => (byHook.value = 0)
    rig.add(left, right)
    expect(await Promise.all([18, 48, 78].map((x) => rig.labels({ x })))).toEqual([['left'], [], ['right']])
  })

  test('a material that goes by the time is hit where the last frame drew it', async () => {
    const rig = await open()
    const start = uniform(0)
    const material = nodes({ positionNode: positionLocal.add(vec3(TSL.time.sub(start).mul(1000), 0, 0)) })
    rig.add(quad('runner', 0, material))
    start.value = TSL.time.value
    rig.render()
    rig.renderer.updateFrame(5)
    expect(await rig.labels()).toEqual(['runner'])
  })

  test("an ArrayCamera's viewports count from the top, in CSS pixels", async () => {
    const cameras = [0, 1].map((i) =>
      Object.assign(flat().translateX(20 * i), { viewport: new THREE.Vector4(0, 36 * i, 96, 36) }),
    )
    for (const camera of cameras) camera.updateMatrixWorld()
    const rig = await open({ camera: new THREE.ArrayCamera(cameras) })
    rig.renderer.setPixelRatio(2)
    const colours = ['red', 'blue'].map((color, i) => named(quad('', 0, basic({ color })), color, 20 * i))
    rig.add(...colours.map((each) => Object.assign(each, { frustumCulled: false })))
    const frame = await rig.frame()
    const shownAt = (y) => (frame[4 * (192 * (144 - 2 * y) + 96)] > 0 ? 'red' : 'blue')
    for (const y of [18, 54]) expect(await rig.labels({ y })).toEqual([shownAt(y)])
    expect([shownAt(18), shownAt(54)]).toEqual(['red', 'blue'])
  })

  test('what adds no light is not hit', async () => {
    const rig = await open()
    const glow = (name, z, color) => quad(name, z, basic({ color, blending: THREE.AdditiveBlending }))
    const lit = new THREE.MeshLambertMaterial({ blending: THREE.AdditiveBlending })
    rig.add(
      glow('dark', 2, 'black'),
      glow('faint', 1, '#101010'),
      quad('lit', 0, lit),
      new THREE.AmbientLight(),
    )
    expect(await rig.labels()).toEqual(['faint', 'lit'])
  })

  test('a material with only colour nodes is culled, and one that moves vertices is culled by its promise', async () => {
    const rig = await open()
    const place = (i) => [3 * i - 150, 0, 0]
    const coloured = instances('coloured', 100, place, nodes({ colorNode: vec4(uv(), 0, 1) }))
    const moved = instances('moved', 100, place, nodes({ positionNode: positionLocal.add(vec3(0, 0, -1)) }))
    rig.add(coloured, moved)
    expect((await rig.pick()).stats.candidates).toBe(101)
    setPickOptions(moved, { boundsPadding: 1 })
    const { hits, stats } = await rig.pick()
    expect([hits.map(label), stats.candidates < 5]).toEqual([['coloured:50', 'moved:50'], true])
  })
})
