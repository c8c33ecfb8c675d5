// The scene of the picking benchmarks: instanced boxes in a cube, seen from outside it.
import { PerspectiveCamera, Scene, ShaderMaterial, WebGLRenderer, type InstancedMesh } from 'three'
import { instancedBoxes } from '../raysScenes.ts'

export const [WIDTH, HEIGHT, FOV, DISTANCE] = [1280, 720, 40, 150]

export interface Stage {
  renderer: WebGLRenderer
  scene: Scene
  camera: PerspectiveCamera
}

export function createStage(): Stage {
  const renderer = new WebGLRenderer()
  renderer.setSize(WIDTH, HEIGHT)
  const camera = new PerspectiveCamera(FOV, WIDTH / HEIGHT, 10, 500)
  camera.position.z = DISTANCE
  camera.updateMatrixWorld()
  return { renderer, scene: new Scene(), camera }
}

export function stageBoxes(): Stage & { boxes: InstancedMesh } {
  const stage = createStage()
  const boxes = instancedBoxes(10_000)
  stage.scene.add(boxes).updateMatrixWorld()
  return { ...stage, boxes }
}

/** It moves nothing, but the picker cannot know that, so it must draw every instance. */
export function uncullable(): ShaderMaterial {
  return new ShaderMaterial({
    vertexShader:
      'void main() { gl_Position = projectionMatrix * modelViewMatrix * instanceMatrix * vec4(position, 1.0); }',
  })
}
