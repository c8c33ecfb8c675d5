import { useFrame } from '@react-three/fiber'
import { useRef, useState, type ReactElement } from 'react'
import { CanvasTexture, DoubleSide, SRGBColorSpace, type ShaderMaterial } from 'three'

const FLAG_VERTEX = /* glsl */ `
  uniform float time, lift;
  varying float shade;
  void main() {
    float phase = position.x * 3.0 + time * 2.0;
    shade = 0.8 + 0.2 * cos(phase);
    vec3 moved = position + vec3(0.0, lift + 0.2 * sin(phase), 0.2 * sin(phase));
    gl_Position = projectionMatrix * modelViewMatrix * vec4(moved, 1.0);
  }`

const FLAG_FRAGMENT = /* glsl */ `
  varying float shade;
  void main() { gl_FragColor = vec4(vec3(0.96, 0.45, 0.36) * shade, 1.0); }`

const SIEVE_VERTEX = /* glsl */ `
  varying vec2 place;
  void main() {
    place = uv;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`

const SIEVE_FRAGMENT = /* glsl */ `
  varying vec2 place;
  void main() {
    if (length(fract(place * 3.0) - 0.5) < 0.38) discard;
    gl_FragColor = vec4(mix(vec3(0.25, 0.5, 0.92), vec3(0.5, 0.76, 1.0), place.y), 1.0);
  }`

function drawFrond(): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), { width: 256, height: 256 })
  const pen = canvas.getContext('2d')!
  pen.fillStyle = '#2f8f62'
  pen.fillRect(125, 20, 6, 236)
  for (let pair = 0; pair < 6; pair++) {
    const length = 26 + pair * 7
    pen.fillStyle = `hsl(${135 + pair * 5} 55% ${62 - pair * 3}%)`
    for (const side of [-1, 1]) {
      pen.beginPath()
      pen.ellipse(128 + side * length * 0.92, 26 + pair * 37, length, 11, -side * 0.4, 0, Math.PI * 2)
      pen.fill()
    }
  }
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace })
}

export interface ShaderDrawnProps {
  /** How far the flag's shader lifts it from its geometry. */
  lift: number
  animate: boolean
}

/** Three things whose geometry is a plain rectangle, and whose picture is not, before a wall. */
export function ShaderDrawn({ lift, animate }: ShaderDrawnProps): ReactElement {
  const flag = useRef<ShaderMaterial>(null!)
  const [frond] = useState(drawFrond)
  const [uniforms] = useState({ time: { value: 0 }, lift: { value: lift } })
  useFrame((_, delta) => {
    flag.current.uniforms.lift.value = lift
    if (animate) flag.current.uniforms.time.value += delta
  })

  return (
    <>
      <mesh name="Flag, lifted by a shader" position={[-2.3, -0.7, 0]}>
        <planeGeometry args={[1.9, 0.9, 40]} />
        <shaderMaterial
          ref={flag}
          args={[{ uniforms, vertexShader: FLAG_VERTEX, fragmentShader: FLAG_FRAGMENT, side: DoubleSide }]}
        />
      </mesh>
      <mesh name="Sieve, cut by discard">
        <planeGeometry args={[2, 2]} />
        <shaderMaterial vertexShader={SIEVE_VERTEX} fragmentShader={SIEVE_FRAGMENT} side={DoubleSide} />
      </mesh>
      <mesh name="Frond, cut by alphaTest" position-x={2.3}>
        <planeGeometry args={[2.2, 2.2]} />
        <meshBasicMaterial map={frond} alphaTest={0.5} side={DoubleSide} toneMapped={false} />
      </mesh>
      <mesh name="Wall" position-z={-0.8}>
        <boxGeometry args={[8, 3.8, 0.1]} />
        <meshStandardMaterial color="#4a5368" />
      </mesh>
    </>
  )
}
