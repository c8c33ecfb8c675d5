import { LineGeometry } from 'three/addons/lines/LineGeometry.js'
import { Line2 } from 'three/addons/lines/webgpu/Line2.js'
import { float, instancedBufferAttribute, instanceIndex, uniform } from 'three/tsl'
import * as THREE from 'three/webgpu'
import { named } from '../support/rig.ts'

/** A sprite that is drawn `count` times, which is how this renderer draws points wider than a pixel. */
export function sizedPoints(sizeAttenuation) {
  const places = new THREE.InstancedBufferAttribute(Float32Array.of(-1, 0, 1, 0, 0.5, 0, 1, 0, -1), 3)
  const only = uniform(-1)
  const material = new THREE.PointsNodeMaterial({
    positionNode: instancedBufferAttribute(places),
    maskNode: only.lessThan(0).or(only.equal(float(instanceIndex))),
    size: sizeAttenuation ? 6 : 24,
    sizeAttenuation,
  })
  return Object.assign(named(new THREE.Sprite(material), 'it'), { count: 3, userData: { only } })
}

export function fatLine(parameters) {
  const geometry = new LineGeometry().setPositions([-4, -2, 0, 0, 2, 1, 4, -1, 0])
  const material = new THREE.Line2NodeMaterial({ linewidth: 14, ...parameters })
  return named(new Line2(geometry, material).computeLineDistances(), 'it')
}
