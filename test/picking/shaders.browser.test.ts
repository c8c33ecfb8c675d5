import * as THREE from 'three'
import { Line2 } from 'three/addons/lines/Line2.js'
import { LineGeometry } from 'three/addons/lines/LineGeometry.js'
import { LineMaterial } from 'three/addons/lines/LineMaterial.js'
import { Reflector } from 'three/addons/objects/Reflector.js'
import { expect, onTestFinished, test, vi } from 'vitest'
import { setPickOptions } from 'pickable-scene/core'
import { expectPicture } from '../support/picture.ts'
import {
  basic,
  box,
  cloud,
  createRig,
  sharedRig,
  holedTexture,
  instances,
  named,
  quad,
  range,
  shader,
} from '../support/rig.ts'

const hooked = (move, material = new THREE.MeshStandardMaterial()) =>
  Object.assign(material, {
    onBeforeCompile(program) {
      program.vertexShader = program.vertexShader.replace(
        '#include <begin_vertex>',
        `#include <begin_vertex>\n${move}`,
      )
    },
    customProgramCacheKey: () => move,
  })

function skinned() {
  const geometry = new THREE.PlaneGeometry(2, 4, 2, 4)
  const { count } = geometry.attributes.position
  const upper = (i) => (geometry.attributes.position.getY(i) + 2) / 4
  geometry.setAttribute(
    'skinIndex',
    new THREE.Uint16BufferAttribute(
      range(count).flatMap(() => [0, 1, 0, 0]),
      4,
    ),
  )
  geometry.setAttribute(
    'skinWeight',
    new THREE.Float32BufferAttribute(
      range(count).flatMap((i) => [1 - upper(i), upper(i), 0, 0]),
      4,
    ),
  )
  const mesh = named(new THREE.SkinnedMesh(geometry, basic()), 'skin')
  const bones = [new THREE.Bone(), new THREE.Bone()]
  mesh.add(...bones).bind(new THREE.Skeleton(bones))
  return mesh
}

function morphing() {
  const geometry = new THREE.PlaneGeometry(2, 2)
  geometry.morphAttributes.position = [geometry.clone().translate(3, 1, 1).attributes.position]
  return geometry
}

const fatLine = (parameters) =>
  named(
    new Line2(new LineGeometry().setPositions([-3, -2, 0, 0, 1, 1, 3, -1, -1]), new LineMaterial(parameters)),
    'line',
  )

const RAW_VERTEX = `uniform mat4 projectionMatrix, modelViewMatrix;
  attribute vec4 position; varying vec2 vAt;
  void main() { vAt = position.xy; gl_Position = projectionMatrix * modelViewMatrix * (position + vec4(2.0, 0.0, 0.0, 0.0)); }`

const SCENES = {
  'vertices moved in a ShaderMaterial': () => quad('moved', 0, shader('p.x += 2.5; p.z += p.y;')),
  'vertices moved in onBeforeCompile': () =>
    box('moved', 0, hooked('transformed.xy += vec2(2.5, transformed.x);')),
  'instances moved by gl_InstanceID': () =>
    instances('moved', 4, (i) => [0, 0, -i], shader('p.x += float(gl_InstanceID) - 1.5;')),
  'culled instances that read gl_InstanceID and their own attribute'() {
    const material = shader('p.y += lift + 0.1 * float(gl_InstanceID);', '', {
      head: 'attribute float lift;',
    })
    const mesh = instances('padded', 6, (i) => [1.5 * i - 4, 0, -i / 2], material)
    mesh.geometry.setAttribute(
      'lift',
      new THREE.InstancedBufferAttribute(new Int8Array([60, -60, 0]), 1, true, 2),
    )
    setPickOptions(mesh, { boundsPadding: 1.1 })
    return mesh
  },
  'a displacement map'() {
    const material = new THREE.MeshPhongMaterial({ displacementMap: holedTexture(), displacementScale: 3 })
    const mesh = named(new THREE.Mesh(new THREE.PlaneGeometry(4, 4, 16, 16), material), 'relief')
    mesh.rotation.y = 1
    return mesh
  },
  discard: () => quad('holed', 0, shader('', 'if (distance(vUv, vec2(0.5)) < 0.3) discard;'), 5),
  'discard by gl_FragCoord': () =>
    quad(
      'striped',
      0,
      shader('', 'if (mod(gl_FragCoord.x + 2.0 * gl_FragCoord.y, 40.0) < 20.0) discard;'),
      6,
    ),
  'discard by derivatives': () =>
    quad('scaled', 0, shader('', 'if (vUv.x < 20.0 * fwidth(vUv.x)) discard;'), 5),
  alphaTest: () => quad('cut', 0, new THREE.MeshStandardMaterial({ map: holedTexture(), alphaTest: 0.5 }), 5),
  'an alpha map': () => quad('cut', 0, basic({ alphaMap: holedTexture(), alphaTest: 0.5 }), 5),
  'blended leaves': () =>
    quad(
      'leaves',
      0,
      new THREE.MeshLambertMaterial({ map: holedTexture(), transparent: true, side: THREE.DoubleSide }),
      5,
    ),
  'alpha that an opaque material ignores': () => quad('solid', 0, basic({ map: holedTexture() }), 5),
  'a rotated sprite'() {
    const sprite = named(
      new THREE.Sprite(new THREE.SpriteMaterial({ map: holedTexture(), alphaTest: 0.5, rotation: 0.6 })),
      'sprite',
    )
    sprite.scale.set(5, 3, 1)
    sprite.center.set(0.2, 0.7)
    return sprite
  },
  'a sprite of fixed size'() {
    const sprite = named(
      new THREE.Sprite(new THREE.SpriteMaterial({ sizeAttenuation: false })),
      'sprite',
      1,
      0,
      -2,
    )
    sprite.scale.setScalar(0.3)
    return sprite
  },
  'round, shrinking points': () =>
    cloud(
      'dots',
      [
        [0, 0, 0],
        [2, 1, 3],
        [-3, -1, -2],
      ],
      new THREE.PointsMaterial({ size: 8, map: holedTexture(), alphaTest: 0.5 }),
    ),
  'points sized by a shader': () =>
    cloud(
      'dots',
      [
        [0, 0, 0],
        [2, 1, 1],
      ],
      shader('gl_PointSize = 30.0 + 10.0 * p.x;', 'if (length(gl_PointCoord - 0.5) > 0.5) discard;'),
    ),
  'a fat line': () => fatLine({ linewidth: 30 }),
  'a dashed fat line in world units': () =>
    fatLine({
      linewidth: 1.2,
      worldUnits: true,
      dashed: true,
      dashSize: 2,
      gapSize: 1,
    }).computeLineDistances(),
  'a raw GLSL 1 shader': () =>
    quad(
      'raw',
      0,
      new THREE.RawShaderMaterial({
        transparent: true,
        uniforms: { map: { value: holedTexture() } },
        vertexShader: RAW_VERTEX,
        fragmentShader: `precision mediump float; uniform sampler2D map; varying vec2 vAt;
        void main() { gl_FragColor = texture2D(map, vAt / 4.0 + 0.5); }`,
      }),
      4,
    ),
  'a raw GLSL 3 shader': () =>
    quad(
      'raw',
      0,
      new THREE.RawShaderMaterial({
        glslVersion: THREE.GLSL3,
        transparent: true,
        vertexShader: RAW_VERTEX.replace('attribute', 'in').replace('varying', 'out'),
        fragmentShader: `precision highp float; in vec2 vAt;
        // out vec4 commented;
        layout(location = 0) out highp vec4 shade;
        void fill(out vec4 colour) { colour = vec4(step(0.0, vAt.x)); }
        void main(void) { fill(shade); }`,
      }),
      4,
    ),
  'a shader that needs the lights'() {
    const material = hooked('transformed.x += 2.0;')
    const onBeforeCompile = material.onBeforeCompile.bind(material)
    material.onBeforeCompile = (program) => {
      onBeforeCompile(program)
      program.fragmentShader = program.fragmentShader.replace(
        '#include <opaque_fragment>',
        'outgoingLight += directionalLights[0].color;\n#include <opaque_fragment>',
      )
    }
    return quad('lit', 0, material).add(new THREE.DirectionalLight())
  },
  'an impostor that writes its depth': () =>
    quad(
      'ball',
      0,
      shader(
        '',
        'float r = distance(vUv, vec2(0.5)); if (r > 0.5) discard; gl_FragDepth = gl_FragCoord.z - 0.05 * (0.5 - r);',
      ),
      5,
    ),
  'a quad placed in clip space': () =>
    quad(
      'screen',
      0,
      new THREE.ShaderMaterial({
        vertexShader: 'void main() { gl_Position = vec4(position.xy * 0.3, 0.95, 1.0); }',
      }),
    ),
  'a mirrored scale and back faces'() {
    const mesh = box('inside', 0, basic({ side: THREE.BackSide })).add(
      quad('away', 2, basic()).rotateY(Math.PI),
      quad('towards', 1.5),
    )
    mesh.scale.x = -1.5
    return mesh
  },
  'morph targets'() {
    const mesh = named(new THREE.Mesh(morphing(), basic()), 'morph')
    mesh.morphTargetInfluences[0] = 0.8
    return mesh
  },
  'morphs by instance'() {
    const mesh = instances('morphs', 3, (i) => [-2, i - 1, -i], basic(), morphing())
    for (const i of range(3)) mesh.setMorphAt(i, { morphTargetInfluences: [i / 2] })
    mesh.morphTexture.needsUpdate = true
    return mesh
  },
  'uniforms set for each object in onBeforeRender'() {
    const material = shader('p.x += shift;', '', {
      head: 'uniform float shift;',
      uniforms: { shift: { value: 0 } },
    })
    const meshes = [-2, 2].map((shift) =>
      Object.assign(quad(`by ${shift}`, shift), {
        material,
        onBeforeRender() {
          material.uniforms.shift.value = shift
          material.uniformsNeedUpdate = true
        },
      }),
    )
    return new THREE.Group().add(...meshes)
  },
  glass: () =>
    box('glass', 1, new THREE.MeshPhysicalMaterial({ transmission: 1, transparent: true, opacity: 0.5 })),
}

test.each(Object.keys(SCENES))('%s: hit where drawn, and nowhere else', async (name) => {
  const rig = sharedRig()
  rig.add(SCENES[name](), quad('wall', -6, basic(), 8))
  expect((await expectPicture(rig)).filter((hit) => hit !== 'wall').length).toBeGreaterThan(3)
})

test('a new pose needs no call from the user', async () => {
  const rig = createRig()
  const skin = skinned()
  const many = instances('many', 3, (i) => [0, 0, -1 - i])
  const morph = named(new THREE.Mesh(morphing(), basic()), 'morph', 0, 0, -5)
  rig.add(skin, many, morph)
  expect(rig.labels()).toHaveLength(5)
  for (const bone of skin.skeleton.bones) bone.position.x = -3.5
  skin.skeleton.bones[1].rotation.y = 0.7
  for (const i of range(3)) many.setMatrixAt(i, new THREE.Matrix4().makeTranslation(3, 2 * i - 2, -i))
  many.instanceMatrix.needsUpdate = true
  morph.morphTargetInfluences[0] = 1
  rig.render()
  expect(rig.labels()).toEqual([])
  await expectPicture(rig)
})

test.each([2, 200])(
  'a 20 px point at distance %i is hit 9 px from its centre and missed at 11',
  (distance) => {
    const rig = createRig()
    rig.add(
      cloud('dot', [[0, 0, 10 - distance]], new THREE.PointsMaterial({ size: 20, sizeAttenuation: false })),
    )
    for (const engine of ['gpu', 'cpu']) {
      expect([-11, -9, 9, 11].map((by) => rig.labels({ x: 48 + by, engine }).length)).toEqual([0, 1, 1, 0])
    }
  },
)

test('thin lines are hit on the pixels that they draw', async () => {
  const rig = createRig()
  const points = [
    new THREE.Vector3(-3, 0.05, 0),
    new THREE.Vector3(2.05, 0.05, 0),
    new THREE.Vector3(2.05, 3, 0),
  ]
  rig.add(named(new THREE.Line(new THREE.BufferGeometry().setFromPoints(points)), 'line'))
  await expectPicture(rig, { step: 1, margin: 0, least: 60 })
})

test('clipping planes, global and local', async () => {
  const rig = createRig()
  rig.renderer.localClippingEnabled = true
  rig.renderer.clippingPlanes = [new THREE.Plane(new THREE.Vector3(0, 1, 0), 1)]
  const clippingPlanes = [new THREE.Plane(new THREE.Vector3(-1, 0, -1).normalize(), 0.3)]
  rig.add(box('cut', 0, basic({ clippingPlanes, side: THREE.DoubleSide }), 3), quad('wall', -4, basic(), 8))
  await expectPicture(rig)
  await expectPicture(rig, { engine: 'cpu' })
})

test('a stencil mask is not hit, and nor is what it masks away', async () => {
  const rig = createRig()
  const stencil = { stencilWrite: true, stencilRef: 1 }
  const mask = quad(
    'mask',
    2,
    basic({ ...stencil, colorWrite: false, depthWrite: false, stencilZPass: THREE.ReplaceStencilOp }),
    2,
  )
  mask.renderOrder = -1
  const masked = (name, z, stencilFunc) => quad(name, z, basic({ ...stencil, stencilFunc }), 6)
  rig.add(
    mask,
    ...range(5).map((i) => masked(`in ${i}`, -i, THREE.EqualStencilFunc)),
    masked('out', 1, THREE.NotEqualStencilFunc),
    quad('plain', -1.5),
  )
  await expectPicture(rig)
  expect(rig.labels({ depth: 3, filter: (object) => object !== mask })).toEqual(['in 0', 'in 1', 'plain'])
})

test('an object that was found still masks its own outline', () => {
  const rig = createRig()
  const stencil = { stencilWrite: true, stencilRef: 1 }
  const outline = quad('outline', -1, basic({ ...stencil, stencilFunc: THREE.NotEqualStencilFunc }), 6)
  outline.renderOrder = 1
  rig.add(quad('body', 0, basic({ ...stencil, stencilZPass: THREE.ReplaceStencilOp })), outline)
  expect([rig.labels(), rig.labels({ x: 70 })]).toEqual([['body'], ['outline']])
})

test.each([
  [
    'the shader',
    (program, material) => (material.userData.set = (value) => (program.uniforms.shift.value = value)),
  ],
  [
    'the uniform',
    ({ uniforms: { shift } }, material) => (material.userData.set = (value) => (shift.value = value)),
  ],
])('a hook that keeps %s still animates the picture after a pick', (_, keep) => {
  const rig = createRig()
  const material = hooked('transformed.x += shift;', basic())
  const onBeforeCompile = material.onBeforeCompile.bind(material)
  material.onBeforeCompile = (program) => {
    onBeforeCompile(program)
    program.vertexShader = `uniform float shift;\n${program.vertexShader}`
    program.uniforms.shift = { value: 0 }
    keep(program, material)
  }
  rig.add(quad('moving', 0, material))
  expect(rig.labels()).toEqual(['moving'])
  material.userData.set(3)
  expect(rig.frame()[(36 * 96 + 48) * 4 + 3]).toBe(0)
  expect([rig.labels(), rig.labels({ x: 78 })]).toEqual([[], ['moving']])
})

test('edits to a material are followed', () => {
  const rig = createRig()
  const material = basic({ map: holedTexture() })
  rig.add(quad('sheet', 0, material))
  expect(rig.labels()).toEqual(['sheet'])
  Object.assign(material, { transparent: true, needsUpdate: true })
  expect(rig.labels()).toEqual([])
  Object.assign(material, { map: null, needsUpdate: true })
  expect(rig.labels()).toEqual(['sheet'])
  material.opacity = 0.005
  expect(rig.labels()).toEqual([])
})

test('shader chunks that bend every material', () => {
  const { project_vertex: before } = THREE.ShaderChunk
  THREE.ShaderChunk.project_vertex = `transformed.x += 3.0;\n${before}`
  onTestFinished(() => void (THREE.ShaderChunk.project_vertex = before))
  const rig = createRig()
  rig.add(quad('bent'))
  expect([rig.labels(), rig.labels({ x: 78 })]).toEqual([[], ['bent']])
})

test('a mirror is hit, and does not draw its reflection for a pick', () => {
  const rig = createRig()
  const mirror = rig.add(
    named(new Reflector(new THREE.PlaneGeometry(3, 3), { textureWidth: 32, textureHeight: 32 }), 'mirror'),
    box('behind', -3),
  )
  const drawn = (rig.scene.onBeforeRender = vi.fn())
  expect(rig.labels()).toEqual(['mirror', 'behind'])
  expect(drawn).not.toHaveBeenCalled()
  expect(mirror.visible).toBe(true)
})

test('a material that takes every texture unit is picked on the CPU, with one warning', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  const rig = createRig()
  const count = rig.renderer.capabilities.maxTextures
  const material = shader()
  material.uniforms.maps = { value: range(count).map(holedTexture) }
  material.fragmentShader = `varying vec2 vUv; uniform sampler2D maps[${count}];
    void main() { gl_FragColor = ${range(count)
      .map((i) => `texture2D(maps[${i}], vUv)`)
      .join(' + ')}; }`
  rig.add(quad('greedy', 0, material), quad('front', 1), quad('back', -1))
  expect([rig.labels(), rig.labels()]).toEqual(range(2).map(() => ['front', 'greedy', 'back']))
  expect(warn.mock.calls.filter(([text]) => text.includes('did not link'))).toHaveLength(1)
})

test('a material that does not link for the picture is not picked', async () => {
  vi.mocked(console.error).mockImplementation(() => {})
  const rig = createRig()
  rig.add(quad('broken', 1, shader('nonsense')), quad('sound'))
  vi.mocked(console.error).mockClear()
  // three's own draw with it is a GL error.
  rig.renderer.getContext().getError()
  expect((await rig.picker.pick(rig.centre)).hits.map((hit) => hit.object.name)).toEqual(['sound'])
})

test('what three culls by a sphere that is off screen is not drawn, so it is not hit', () => {
  const rig = createRig()
  const mesh = quad('moved', 0, shader('p.x -= 50.0;'))
  mesh.position.x = 50
  rig.add(mesh)
  expect(rig.labels()).toEqual([])
  mesh.frustumCulled = false
  expect(rig.labels()).toEqual(['moved'])
})
