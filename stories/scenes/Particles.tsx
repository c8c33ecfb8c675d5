import { useFrame } from '@react-three/fiber'
import { useEffect, useMemo, type ReactElement } from 'react'
import { color, cos, float, Fn, hash, instancedArray, instanceIndex, mix, sin } from 'three/tsl'
import { uniform, uv, vec3 } from 'three/tsl'
import { Sprite, SpriteNodeMaterial, type WebGPURenderer } from 'three/webgpu'

export interface ParticlesProps {
  count: number
  /** Radians a second, near the centre. */
  speed: number
}

interface Galaxy {
  sprite: Sprite
  /** Turns each particle about the centre, the inner ones faster. */
  advance(renderer: WebGPURenderer, radians: number): void
  dispose(): void
}

function createGalaxy(count: number): Galaxy {
  // Only compute shaders ever write to this buffer.
  const positions = instancedArray(count, 'vec3')
  const turn = uniform(0)
  const random = (salt: number) => hash(instanceIndex.add(salt * count))

  const step = Fn(() => {
    const radius = random(1).sqrt().mul(4.5).add(0.3)
    const arm = float(instanceIndex.mod(3)).mul((2 * Math.PI) / 3)
    const angle = arm
      .add(radius.mul(0.9))
      .add(random(2).mul(0.9))
      .sub(turn.div(radius.mul(0.1).add(1)))
    const height = random(3).sub(0.5).div(radius.mul(0.3).add(0.7))
    positions.element(instanceIndex).assign(vec3(cos(angle).mul(radius), height, sin(angle).mul(radius)))
  })().compute(count)

  const material = new SpriteNodeMaterial({
    positionNode: positions.toAttribute(),
    scaleNode: random(4).mul(0.08).add(0.04),
    colorNode: mix(color('#d8f3ff'), color('#2f63d8'), random(1).sqrt()),
    maskNode: uv().sub(0.5).length().lessThan(0.5),
    transparent: false,
  })
  const sprite = Object.assign(new Sprite(material), { name: 'Particle', count, frustumCulled: false })
  return {
    sprite,
    advance(renderer, radians) {
      turn.value += radians
      void renderer.compute(step)
    },
    dispose() {
      material.dispose()
      step.dispose()
    },
  }
}

/** One sprite, drawn `count` times at the places that a compute shader works out. */
export function Particles({ count, speed }: ParticlesProps): ReactElement {
  const galaxy = useMemo(() => createGalaxy(count), [count])
  useEffect(() => () => galaxy.dispose(), [galaxy])
  useFrame(({ gl }, delta) => galaxy.advance(gl as unknown as WebGPURenderer, speed * delta))
  return <primitive object={galaxy.sprite} />
}
