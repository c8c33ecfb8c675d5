import { useFrame } from '@react-three/fiber'
import { useRef, useState, type ReactElement } from 'react'
import { DoubleSide, type ShaderMaterial } from 'three'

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

export interface FlagMaterialProps {
  /** How far the flag's shader lifts it from its geometry. */
  lift: number
  animate: boolean
}

export function FlagMaterial({ lift, animate }: FlagMaterialProps): ReactElement {
  const flag = useRef<ShaderMaterial>(null!)
  const [uniforms] = useState({ time: { value: 0 }, lift: { value: lift } })
  useFrame((_, delta) => {
    flag.current.uniforms.lift.value = lift
    if (animate) flag.current.uniforms.time.value += delta
  })
  return (
    <shaderMaterial
      ref={flag}
      args={[{ uniforms, vertexShader: FLAG_VERTEX, fragmentShader: FLAG_FRAGMENT, side: DoubleSide }]}
    />
  )
}

export function SieveMaterial(): ReactElement {
  return <shaderMaterial vertexShader={SIEVE_VERTEX} fragmentShader={SIEVE_FRAGMENT} side={DoubleSide} />
}
