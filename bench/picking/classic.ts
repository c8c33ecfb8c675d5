import { InstancedMesh, ShaderMaterial, WebGLRenderTarget } from 'three'
import { HEIGHT, WIDTH, type Stage } from './boxes.ts'

/** The textbook deep pick on three.js: draw ids into one pixel, read it, leave that id out, and again. */
export function classicPicker(
  { renderer, camera }: Stage,
  boxes: InstancedMesh,
  depth: number,
): (x: number, y: number) => number[] {
  const excluded = new Int32Array(depth)
  const material = new ShaderMaterial({
    uniforms: { excluded: { value: excluded } },
    vertexShader: /* glsl */ `
      flat out int id;
      void main() {
        id = gl_InstanceID + 1;
        gl_Position = projectionMatrix * modelViewMatrix * instanceMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: /* glsl */ `
      flat in int id;
      uniform int excluded[${depth}];
      void main() {
        for (int at = 0; at < ${depth}; at++) if (excluded[at] == id) discard;
        gl_FragColor = vec4((ivec4(id) >> ivec4(0, 8, 16, 24)) & 255) / 255.0;
      }`,
  })
  const ids = new InstancedMesh(boxes.geometry, material, boxes.count)
  ids.instanceMatrix = boxes.instanceMatrix
  const target = new WebGLRenderTarget(1, 1)
  const eye = camera.clone()
  const pixel = new Uint8Array(4)

  return (x, y) => {
    const found: number[] = []
    excluded.fill(0)
    eye.setViewOffset(WIDTH, HEIGHT, x, y, 1, 1)
    renderer.setRenderTarget(target)
    while (found.length < depth) {
      renderer.render(ids, eye)
      renderer.readRenderTargetPixels(target, 0, 0, 1, 1, pixel)
      const id = pixel[0] | (pixel[1] << 8) | (pixel[2] << 16)
      if (id === 0) break
      excluded[found.length] = id
      found.push(id - 1)
    }
    renderer.setRenderTarget(null)
    return found
  }
}
