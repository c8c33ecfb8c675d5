import * as THREE from 'three'
import { seeded } from '../../support/random.ts'
import { basic, cloud, holedTexture, instances, named, quad, range } from '../../support/rig.ts'

/** Flat things that face the camera, each at a depth of its own, so that no order is in doubt. */
export function scatter(seed, { custom }) {
  const random = seeded(seed)
  let z = 3
  const place = () => [random() * 8 - 4, random() * 6 - 3, (z -= 0.1)]
  const features = new THREE.BufferGeometry().setFromPoints(
    range(6).flatMap(() => {
      const at = place()
      return [
        [0, 0],
        [2, 0],
        [0, 2],
        [2, 0],
        [2, 2],
        [0, 2],
      ].map(([x, y]) => new THREE.Vector3(at[0] + x - 1, at[1] + y - 1, at[2]))
    }),
  )
  features.setAttribute(
    'featureId',
    new THREE.Float32BufferAttribute(
      range(36).map((i) => 70000 + Math.floor(i / 6)),
      1,
    ),
  )
  const inside = () => place().map((value, axis) => (axis < 2 ? value * 0.7 : value))
  return [
    named(new THREE.Mesh(features, basic()), 'merged'),
    cloud('dots', range(25).map(inside), new THREE.PointsMaterial({ size: 3, sizeAttenuation: false })),
    instances('many', 12, place, basic(), new THREE.CircleGeometry(0.8, 9)),
    instances('moved', 6, place, custom?.({ shift: 1 }) ?? basic(), new THREE.PlaneGeometry(1.5, 1)),
    named(
      quad('holed', 0, basic(custom ? { map: holedTexture(), alphaTest: 0.5 } : {})),
      'holed',
      ...place(),
    ),
    cloud('far dots', range(25).map(inside), new THREE.PointsMaterial({ size: 0.9 })),
  ]
}
