import { DirectionalLight, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three'

interface Stage {
  renderer: WebGLRenderer
  scene: Scene
  camera: PerspectiveCamera
  /** Draws a frame, and waits until the GPU has done all of it. */
  frame: () => void
}

/** A lit scene on a canvas of its own. */
export function createStage(width: number, height: number): Stage {
  const renderer = new WebGLRenderer()
  renderer.setSize(width, height)
  const gl = renderer.getContext()
  const scene = new Scene().add(new DirectionalLight(), new HemisphereLight())
  const camera = new PerspectiveCamera(60, width / height, 1, 20_000)
  const frame = (): void => {
    renderer.render(scene, camera)
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
  }
  return { renderer, scene, camera, frame }
}
