import * as THREE from 'three'
import { createPicker } from 'pickable-scene/core'

/** A scene, a camera at z = 10 and a picker for `engine: 'cpu'`, which needs nothing of a renderer but its size. */
export function createCpuRig({ width = 240, height = 180, pixelRatio = 1, camera = null } = {}) {
  const renderer = {
    domElement: { width: width * pixelRatio, height: height * pixelRatio } as HTMLCanvasElement,
    getSize: (target) => target.set(width, height),
    getPixelRatio: () => pixelRatio,
    sortObjects: true,
    clippingPlanes: [],
    localClippingEnabled: true,
  }
  const scene = new THREE.Scene()
  if (!camera) {
    camera = new THREE.PerspectiveCamera(40, width / height, 0.5, 500)
    camera.position.z = 10
  }
  const render = () => [scene, camera].forEach((each) => each.updateMatrixWorld())
  return {
    renderer,
    scene,
    camera,
    picker: createPicker({ renderer, scene, camera }),
    width,
    height,
    centre: { x: width / 2, y: height / 2 },
    render,
    add(...objects) {
      scene.add(...objects)
      render()
      return objects[0]
    },
  }
}

/** Where a point of the world shows, in CSS pixels, moved by so many. */
export function onScreen({ camera, width, height }, point, right = 0, down = 0) {
  const { x, y } = new THREE.Vector3(...point).project(camera)
  return { x: ((x + 1) / 2) * width + right, y: ((1 - y) / 2) * height + down }
}
