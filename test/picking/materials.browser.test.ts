// Less common materials, geometries and ways of writing a shader, against the picture.
import * as THREE from 'three'
import { expect, test } from 'vitest'
import { expectPicture } from '../support/picture.ts'
import { compareWithRaycaster } from '../support/raycaster.ts'
import {
  basic,
  box,
  createRig,
  sharedRig,
  holedTexture,
  instances,
  named,
  quad,
  range,
  shader,
} from '../support/rig.ts'

const PLACE = 'gl_Position = projectionMatrix * modelViewMatrix * vec4(position + vec3(1.5, 0.0, 0.0), 1.0);'
const written = (vertexShader, fragmentShader, parameters = {}) =>
  quad('it', 0, new THREE.ShaderMaterial({ vertexShader, fragmentShader, ...parameters }))
const shaded = (fragmentShader, parameters) =>
  written(
    `varying vec2 vUv; void main() { vUv = uv; ${PLACE} }`,
    `varying vec2 vUv;\n${fragmentShader}`,
    parameters,
  )

function changed(object, change) {
  change(object)
  return object
}

const SCENES = {
  'main(void) that returns early': () =>
    written(
      `void main( void ) { ${PLACE} return; }`,
      'void\nmain\n(void) { gl_FragColor = vec4(1.0); if (gl_FragCoord.y > 36.0) return; discard; }',
    ),
  'a main for each branch of an #if': () =>
    shaded(
      '#ifdef CUT\nvoid main() { if (vUv.x > 0.5) discard; gl_FragColor = vec4(1.0); }\n#else\nvoid main() {}\n#endif',
      {
        defines: { CUT: '' },
      },
    ),
  'names like those of the pick shader': () =>
    shaded(
      'uniform float id, depth, view, normal, pixel, corner, key; float hash(float x) { return x; } const float quad = 0.5;' +
        'void main() { if (hash(vUv.x) + id + depth + view + normal + pixel + corner + key > quad) discard; gl_FragColor = vec4(1.0); }',
    ),
  'defines named like the locals of the pick shader': () =>
    shaded('#define key 1.0\nvoid main() { if (vUv.x > depth) discard; gl_FragColor = vec4(key); }', {
      defines: { depth: '0.5', pass: 1, slots: 2, rest: 3, corner: 4 },
    }),
  'functions with out parameters': () =>
    shaded(
      'void shade(in vec2 at, out vec4 colour) { colour = vec4(1.0, 1.0, 1.0, step(at.x, 0.5)); }\nvoid main() { shade(vUv, gl_FragColor); }',
      {
        transparent: true,
      },
    ),
  'low precision': () =>
    shaded('precision lowp float; precision lowp int;\nvoid main() { gl_FragColor = vec4(1.0); }', {
      precision: 'mediump',
    }),
  'several outputs': () =>
    shaded(
      'layout(location = 0) out vec4 colour;\nlayout(location = 1) out vec4 extra;\nvoid main() { colour = vec4(step(vUv.y, 0.5)); extra = vec4(0.0); }',
      {
        glslVersion: THREE.GLSL3,
        transparent: true,
      },
    ),
  'a uniform block': () => {
    const block = new THREE.UniformsGroup()
      .setName('Shift')
      .add(new THREE.Uniform(new THREE.Vector4(-2, 1, 0, 0)))
    return changed(
      quad('it', 0, shader('p += shift;', '', { head: 'uniform Shift { vec4 shift; };' })),
      ({ material }) => {
        material.uniformsGroups = [block]
      },
    )
  },
  'fog in a ShaderMaterial': (scene) => {
    scene.fog = new THREE.Fog('white', 1, 20)
    return shaded(
      'uniform float fogFar;\nvoid main() { if (vUv.x * 40.0 > fogFar) discard; gl_FragColor = vec4(1.0); }',
      {
        fog: true,
        uniforms: THREE.UniformsUtils.clone(THREE.UniformsLib.fog),
      },
    )
  },
  'a volume that is marched from the camera': () => {
    const data = new Uint8Array(512).map((_, at) => ((at & 7) < 4 ? 255 : 0))
    const volume = Object.assign(new THREE.Data3DTexture(data, 8, 8, 8), {
      format: THREE.RedFormat,
      needsUpdate: true,
    })
    return box(
      'it',
      0,
      new THREE.ShaderMaterial({
        side: THREE.BackSide,
        uniforms: { volume: { value: volume } },
        vertexShader:
          'varying vec3 at; void main() { at = position; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }',
        fragmentShader: `precision highp sampler3D; uniform sampler3D volume; varying vec3 at;
        void main() { if (texture(volume, (at + normalize(cameraPosition - at)) / 4.0 + 0.5).r < 0.5) discard; gl_FragColor = vec4(1.0); }`,
      }),
      4,
    )
  },
  gl_FrontFacing: () =>
    changed(
      shaded('void main() { if (gl_FrontFacing == (vUv.x > 0.5)) discard; gl_FragColor = vec4(1.0); }', {
        side: THREE.DoubleSide,
      }),
      (mesh) => mesh.rotateY(3),
    ),
  'vertex alpha': () =>
    changed(quad('it', 0, basic({ vertexColors: true, transparent: true }), 5), ({ geometry }) =>
      geometry.setAttribute(
        'color',
        new THREE.Float32BufferAttribute(
          range(4).flatMap((i) => [1, 1, 1, i % 2 ? 1 : -1]),
          4,
        ),
      ),
    ),
  'hashed alpha': () => quad('it', 0, basic({ map: holedTexture(), alphaHash: true }), 6),
  'a texture that repeats and turns': () =>
    quad(
      'it',
      0,
      basic({
        map: changed(holedTexture(), (map) =>
          Object.assign(map, { rotation: 0.4, wrapS: THREE.RepeatWrapping }).repeat.set(2, 1),
        ),
        alphaTest: 0.5,
      }),
      6,
    ),
  'additive blending': () =>
    quad('it', 0, basic({ map: holedTexture(), blending: THREE.AdditiveBlending }), 6),
  'quantized, interleaved positions': () =>
    changed(quad('it'), (mesh) => {
      const corners = new THREE.InterleavedBuffer(
        Int16Array.from([-1, 1, 0, 0, 1, 1, 0, 0, -1, -1, 0, 0, 1, -1, 0, 0], (v) => v * 30000),
        4,
      )
      mesh.geometry.setAttribute('position', new THREE.InterleavedBufferAttribute(corners, 3, 0, true))
      mesh.scale.setScalar(2)
    }),
  'positions of two numbers': () =>
    changed(quad('it'), (mesh) => {
      mesh.geometry.setAttribute(
        'position',
        new THREE.Float32BufferAttribute([-2, 2, 2, 2, -2, -2, 2, -2], 2),
      )
      mesh.geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 3)
    }),
  'no positions at all': () =>
    changed(
      written(
        'void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(gl_VertexID & 1, gl_VertexID >> 1, 0.0, 0.3); }',
        'void main() { gl_FragColor = vec4(1.0); }',
      ),
      (mesh) => {
        mesh.geometry = new THREE.BufferGeometry()
        mesh.geometry.setDrawRange(0, 3)
        mesh.frustumCulled = false
      },
    ),
  'a sheared parent and mirrored instances': () =>
    changed(
      new THREE.Group().add(instances('it', 3, (i) => [i - 1, 0, -i], basic({ side: THREE.DoubleSide }))),
      (group) => {
        group.children[0].setMatrixAt(1, new THREE.Matrix4().makeScale(-1, 2, 1))
        group.matrixAutoUpdate = false
        group.matrix.makeShear(0.5, 0, 0.3, 0, 0, 0.2)
      },
    ),
  'a floor that runs far behind the camera': () =>
    named(quad('', 0, shader(), 5000).rotateX(-Math.PI / 2), 'it', 0, -1, 0),
  'a matrix that is set in onBeforeRender': () =>
    changed(quad('it'), (mesh) => {
      mesh.onBeforeRender = () => mesh.matrixWorld.makeTranslation(3, 1, 0)
    }),
  ...Object.fromEntries(
    ['Lambert', 'Phong', 'Toon', 'Matcap', 'Normal', 'Depth', 'Physical'].map((kind) => [
      `Mesh${kind}Material`,
      () =>
        named(
          new THREE.Mesh(
            new THREE.SphereGeometry(2),
            THREE.MaterialLoader.createMaterialFromType(`Mesh${kind}Material`),
          ),
          'it',
        ),
    ]),
  ),
}

test.each(Object.keys(SCENES))('%s: hit where drawn, and nowhere else', async (name) => {
  // Older releases of three hand a material's precision on to all that the renderer compiles later.
  const rig = name === 'low precision' ? createRig() : sharedRig()
  rig.add(SCENES[name](rig.scene), quad('wall', -6, basic(), 3))
  expect((await expectPicture(rig)).filter((hit) => hit !== 'wall').length).toBeGreaterThan(3)
})

// The Raycaster is the oracle here: SwiftShader's own picture has wrong depths for such a floor.
test.each([20, 20.00001])('a floor of side %f, whose corners lie beside the camera', async (size) => {
  const rig = createRig()
  rig.add(named(quad('', 0, basic(), size).rotateX(-Math.PI / 2), 'floor', 0, -1, 0))
  const { same, other } = await compareWithRaycaster(rig, { tolerance: 1e-3 })
  expect(same).toBeGreaterThan(80)
  expect(other).toBeLessThan(3)
})
