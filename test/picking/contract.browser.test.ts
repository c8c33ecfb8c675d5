import * as THREE from 'three'
import { createPicker } from 'pickable-scene/core'
import { readFrame, shader } from '../support/rig.ts'
import { describeContract } from './contract/contract.ts'

const onWebGLRenderer = {
  createPicker,
  createRenderer: async (parameters) =>
    new THREE.WebGLRenderer({ alpha: true, stencil: true, ...parameters }),
  readFrame: async (rig) => readFrame(rig),
}
const custom = ({ shift = 0, pointSize = 1 } = {}) =>
  shader(`p.x += ${shift.toFixed(1)}; gl_PointSize = ${pointSize.toFixed(1)};`)

describeContract({ ...onWebGLRenderer, name: 'WebGL', engine: 'gpu', custom })
describeContract({ ...onWebGLRenderer, name: 'the CPU', engine: 'cpu' })
